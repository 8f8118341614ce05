/* Draws from the plan: a row by its mass, and then a column from that row's law. */
#include "random/noise.h"
#include "sinkhorn/sinkhorn_private.h"

#include <math.h>

enum {
    ROW_STEP,
    PARTNER_STEP
};

enum {
    AT_ONCE = 64
};

typedef struct {
    const sbi_kernels_t *kernels;
    uint64_t seed;
    sbi_scan_t scan;
    /* The scan's row r has the draws firsts[r] to firsts[r + 1], or per_row of them. */
    const int64_t *firsts;
    int64_t per_row;
    const int64_t *places; /* of each draw in `partners`; NULL for in order */
    int64_t *partners;
} job_t;

static void draw_partners(const job_t *job, const double *cumulative, int64_t first, int64_t end) {
    const sbi_margin_t *columns = &job->scan.problem->margins[sbi_other(job->scan.side)];
    const int64_t count = columns->active_count;
    uint32_t bits[AT_ONCE][2];
    for (int64_t draw = first; draw < end; draw++) {
        if ((draw - first) % AT_ONCE == 0)
            job->kernels->random_bits(sbi_counter(job->seed, SBI_STREAM_PLAN, draw, PARTNER_STEP),
                                      sbi_min(AT_ONCE, end - draw), 2, bits[0]);
        const int64_t j = sbi_pick(cumulative, count, bits[(draw - first) % AT_ONCE]);
        job->partners[job->places ? job->places[draw] : draw] =
            cumulative[count - 1] > 0 ? columns->active[j] : -1;
    }
}

static sbdm_status_t draw_block(void *owner, const sbi_scan_block_t *block) {
    const job_t *job = owner;
    const int64_t count = job->scan.problem->margins[sbi_other(job->scan.side)].active_count;
    for (int64_t i = 0; i < block->count; i++) {
        double *cumulative = block->weights + i * block->stride;
        sbi_accumulate(count, cumulative);
        const int64_t r = block->first + i;
        draw_partners(job, cumulative, job->firsts ? job->firsts[r] : r * job->per_row,
                      job->firsts ? job->firsts[r + 1] : (r + 1) * job->per_row);
    }
    return SBDM_OK;
}

static sbdm_status_t run(sbdm_context_t *context, job_t *job) {
    job->kernels = sbi_kernels(context->isa);
    job->scan.owner = job;
    job->scan.visit = draw_block;
    return sbi_run_scan(context, &job->scan);
}

sbdm_status_t sinkhorn_draw_partners(sbdm_context_t *context, const sinkhorn_t *solver,
                                     sinkhorn_side_t side, uint64_t seed, int64_t per_point,
                                     int64_t *partners) {
    SBI_TRY(sbi_require_solved(context, solver, side));
    SBI_TRY(sbi_require(context, "partners", partners));
    SBI_TRY(sbi_check_integer(context, "per_point", per_point, 1, 1 << 24));
    job_t job = {.seed = sbi_take_seed(context, seed, 0),
                 .scan = sbi_scan_of(solver, side),
                 .per_row = per_point,
                 .partners = partners};
    return run(context, &job);
}

/* The masses that the potentials ask for, up to a factor, by active point. */
static void fill_masses(const sbi_margin_t *m, double *masses) {
    double peak = -INFINITY;
    for (int64_t i = 0; i < m->active_count; i++) {
        const int64_t row = m->active[i];
        masses[i] = log(m->weights[row]) - (m->offsets[row] + m->potential[row]) / m->penalty;
        peak = fmax(peak, masses[i]);
    }
    for (int64_t i = 0; i < m->active_count; i++)
        masses[i] = exp(masses[i] - peak);
}

/* Sorts the draws by row, so that each row that was drawn is formed once. */
static sbdm_status_t draw_pairs(sbdm_context_t *context, job_t *job, int64_t count, int64_t *own) {
    const sbi_margin_t *m = &job->scan.problem->margins[job->scan.side];
    double *cumulative = sbi_scratch(context, m->active_count, sizeof *cumulative);
    int64_t *cursors = sbi_scratch(context, m->count, sizeof *cursors);
    int64_t *rows = sbi_scratch(context, m->count, sizeof *rows);
    int64_t *firsts = sbi_scratch(context, m->count + 1, sizeof *firsts);
    int64_t *places = sbi_scratch(context, count, sizeof *places);
    uint32_t *bits = sbi_scratch(context, count, 2 * sizeof *bits);
    if (!cumulative || !cursors || !rows || !firsts || !places || !bits)
        return SBDM_OUT_OF_MEMORY;
    fill_masses(m, cumulative);
    sbi_accumulate(m->active_count, cumulative);
    sbi_kernels(context->isa)
        ->random_bits(sbi_counter(job->seed, SBI_STREAM_PLAN, 0, ROW_STEP), count, 2, bits);
    for (int64_t k = 0; k < count; k++) {
        own[k] = m->active[sbi_pick(cumulative, m->active_count, bits + 2 * k)];
        cursors[own[k]]++;
    }
    int64_t drawn = 0;
    for (int64_t row = 0; row < m->count; row++) {
        if (cursors[row] == 0)
            continue;
        rows[drawn] = row;
        firsts[drawn + 1] = firsts[drawn] + cursors[row];
        cursors[row] = firsts[drawn++];
    }
    for (int64_t k = 0; k < count; k++)
        places[cursors[own[k]]++] = k;
    job->scan.rows = rows;
    job->scan.count = drawn;
    job->firsts = firsts;
    job->places = places;
    return run(context, job);
}

sbdm_status_t sinkhorn_draw_pairs(sbdm_context_t *context, const sinkhorn_t *solver, uint64_t seed,
                                  int64_t count, int64_t *source_indices, int64_t *target_indices) {
    SBI_TRY(sbi_require_solved(context, solver, SINKHORN_SOURCE));
    SBI_TRY(sbi_require(context, "source_indices", source_indices));
    SBI_TRY(sbi_require(context, "target_indices", target_indices));
    SBI_TRY(sbi_check_integer(context, "count", count, 1, INT64_C(1) << 40));
    job_t job = {.seed = sbi_take_seed(context, seed, 0),
                 .scan = sbi_scan_of(solver, SINKHORN_SOURCE),
                 .partners = target_indices};
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, draw_pairs(context, &job, count, source_indices));
}
