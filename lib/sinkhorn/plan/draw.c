/* Draws from the plan: a row by its mass, and then a column from that row's law. */
#include "random/noise.h"
#include "sinkhorn/plan/rows.h"

enum {
    ROW_STEP,
    PARTNER_STEP,
    FIRST_TRIAL_STEP
};

enum {
    AT_ONCE = 64,
    TRIALS_AT_ONCE = 8,
    MOST_RUN = 64,      /* of weights that a running sum takes as one */
    ROUGHEST_BOX = 6,   /* in bits, which bounds the trials of a draw */
    TRIAL_PAIRS = 100,  /* take about as long as a trial */
    PROPOSAL_ROWS = 12, /* take about as long as making a box's proposals, or as halving it */
};

typedef struct {
    const sinkhorn_t *solver;
    uint64_t seed;
    sbi_scan_t scan;
    /* The scan's row r has the draws firsts[r] to firsts[r + 1], or per_row of them. */
    const int64_t *firsts;
    int64_t per_row;
    const int64_t *places; /* of each draw in `partners`; NULL for in order */
    int64_t *partners;
    sbi_per_worker_t sums;
} job_t;

static int64_t first_draw(const job_t *job, int64_t row) {
    return job->firsts ? job->firsts[row] : row * job->per_row;
}

static int64_t *partner_of(const job_t *job, int64_t draw) {
    return &job->partners[job->places ? job->places[draw] : draw];
}

/* A running sum waits for each term, so it goes over runs, whose own sums do not. */
static int64_t sum_runs(const sbi_plan_row_t *row, int64_t run, double *sums) {
    const int64_t count = sbi_divide_up(row->count, run);
    for (int64_t r = 0; r < count; r++) {
        const int64_t end = sbi_min((r + 1) * run, row->count);
        double parts[4] = {0};
        int64_t k = r * run;
        for (; k + 4 <= end; k += 4)
            for (int lane = 0; lane < 4; lane++)
                parts[lane] += row->weights[k + lane];
        for (; k < end; k++)
            parts[0] += row->weights[k];
        sums[r] = (parts[0] + parts[1]) + (parts[2] + parts[3]);
    }
    sbi_accumulate(count, sums);
    return count;
}

/* The last weight of the run that is not 0 takes what rounding leaves. */
static int64_t pick(const sbi_plan_row_t *row, int64_t run, int64_t runs, const double *sums,
                    const uint32_t bits[2]) {
    const int64_t r = sbi_pick(sums, runs, bits);
    double left = sbi_fine_uniform(bits) * sums[runs - 1] - (r ? sums[r - 1] : 0);
    int64_t last = r * run;
    for (int64_t k = last; k < sbi_min((r + 1) * run, row->count); k++) {
        last = row->weights[k] > 0 ? k : last;
        if (row->weights[k] > 0 && (left -= row->weights[k]) < 0)
            break;
    }
    return sbi_partner(row, last);
}

static sbdm_status_t draw_from_row(void *owner, const sbi_plan_row_t *row) {
    const job_t *job = owner;
    const int64_t first = first_draw(job, row->place), end = first_draw(job, row->place + 1);
    const int64_t run = sbi_clamp(row->count / (end - first), 1, MOST_RUN);
    double *sums = sbi_worker_block(&job->sums, row->worker);
    const int64_t runs = sum_runs(row, run, sums);
    uint32_t bits[AT_ONCE][2];
    for (int64_t draw = first; draw < end; draw++) {
        if ((draw - first) % AT_ONCE == 0)
            sbi_kernels(job->scan.context->isa)
                ->random_bits(sbi_counter(job->seed, SBI_STREAM_PLAN, draw, PARTNER_STEP),
                              sbi_min(AT_ONCE, end - draw), 2, bits[0]);
        *partner_of(job, draw) =
            row->normaliser > 0 ? pick(row, run, runs, sums, bits[(draw - first) % AT_ONCE]) : -1;
    }
    return SBDM_OK;
}

/* Proposes columns by truncation's bound for the box, and accepts each with the row's own weight
 * over that. It needs no log-sum. */
static int64_t draw_by_rejection(const job_t *job, const sbi_tile_t *tile, const sbi_view_t *view,
                                 const double *point, int64_t draw) {
    const sbi_softmax_t *softmax = &job->scan.softmax;
    const double *sums = sbi_worker_block(&job->sums, tile->worker),
                 *coordinates = tile->columns.coordinates;
    for (int64_t step = FIRST_TRIAL_STEP;; step++) {
        uint32_t bits[TRIALS_AT_ONCE][4];
        softmax->affinity.kernels->random_bits(sbi_counter(job->seed, SBI_STREAM_PLAN, draw, step),
                                               1, (int64_t)4 * TRIALS_AT_ONCE, bits[0]);
        for (int trial = 0; trial < TRIALS_AT_ONCE; trial++) {
            const int64_t j = sbi_pick(sums, tile->columns.count, bits[trial]);
            double exponent = 0;
            for (int64_t k = 0; k < tile->rows.dimension; k++) {
                const double gap =
                    coordinates[k * tile->columns.strides.row + j] - view->box.partner[k];
                exponent += (point[k] - view->centre[k]) * gap - view->radii[k] * fabs(gap);
            }
            if (sbi_uniform(bits[trial][2]) < exp(2 * exponent / softmax->epsilon))
                return softmax->affinity.columns.indices[sbi_column_place(&tile->columns, j)];
        }
    }
}

static sbi_shortcut_t draw_from_box(void *owner, const sbi_tile_t *tile, sbi_view_t *view) {
    const job_t *job = owner;
    const sbi_kernels_t *kernels = job->scan.softmax.affinity.kernels;
    const sbi_cloud_t rows = tile->rows;
    int64_t draws = 0;
    for (int64_t i = 0; i < rows.count; i++)
        draws += first_draw(job, rows.places[i] + 1) - first_draw(job, rows.places[i]);
    const double pairs = (double)(TRIAL_PAIRS * draws) * exp2(view->roughness + 1);
    if (rows.count < (int64_t)2 * PROPOSAL_ROWS ||
        pairs > (double)(tile->columns.count * (view->roughness < 1 ? rows.count : PROPOSAL_ROWS)))
        return SBI_DECLINED;
    double *sums = sbi_worker_block(&job->sums, tile->worker);
    sbi_gibbs_t centre = sbi_view_gibbs(&job->scan.softmax, tile, view, sums);
    kernels->f64.bound(&centre, &view->box);
    kernels->powers(centre.length, sums);
    sbi_accumulate(tile->columns.count, sums);
    for (int64_t i = 0; i < rows.count; i++)
        for (int64_t draw = first_draw(job, rows.places[i]);
             draw < first_draw(job, rows.places[i] + 1); draw++)
            *partner_of(job, draw) =
                draw_by_rejection(job, tile, view, rows.values + i * rows.dimension, draw);
    return SBI_DONE;
}

static sbdm_status_t run(job_t *job) {
    sbdm_context_t *context = job->scan.context;
    SBI_TRY(sbi_open_plan_rows(job->solver, &job->scan));
    SBI_TRY(sbi_per_worker(context, context->threads,
                           job->scan.softmax.affinity.columns.count + SBI_PANEL, sizeof(double),
                           &job->sums));
    const sbi_law_visitor_t extras = {.shortcut = draw_from_box, .roughest = ROUGHEST_BOX};
    return sbi_visit_plan_rows(job->solver, &job->scan, draw_from_row, job,
                               sbi_is_dot(&job->solver->problem) ? &extras : NULL);
}

sbdm_status_t sinkhorn_draw_partners(sbdm_context_t *context, const sinkhorn_t *solver,
                                     sinkhorn_side_t side, uint64_t seed, int64_t per_point,
                                     int64_t *partners) {
    SBI_TRY(sbi_require_solved(context, solver, side));
    SBI_TRY(sbi_require(context, "partners", partners));
    SBI_TRY(sbi_check_integer(context, "per_point", per_point, 1, 1 << 24));
    job_t job = {.solver = solver,
                 .seed = sbi_take_seed(context, seed, 0),
                 .scan = sbi_plan_scan(context, solver, side),
                 .per_row = per_point,
                 .partners = partners};
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, run(&job));
}

/* The masses that the potentials ask for, up to a factor, by weighted point. */
static void fill_masses(const sbi_margin_t *m, double *masses) {
    double peak = -INFINITY;
    for (int64_t i = 0; i < m->weighted.count; i++) {
        const int64_t row = m->weighted.indices[i];
        masses[i] = log(m->weights[row]) - (sbi_level(m, row) + m->potential[row]) / m->penalty;
        peak = fmax(peak, masses[i]);
    }
    for (int64_t i = 0; i < m->weighted.count; i++)
        masses[i] = exp(masses[i] - peak);
}

/* A partial plan's potentials only bound them, so they are summed. */
static sbdm_status_t sum_masses(sbdm_context_t *context, const sinkhorn_t *solver, double *masses) {
    const sbi_margin_t *m = solver->problem.margins;
    const sbdm_input_t no_values = sbdm_input_f64(m[1].weights, m[1].count, 0);
    sbi_plan_means_t rows = {.values = &no_values};
    SBI_TRY(sbi_plan_means(context, solver, SINKHORN_SOURCE, &rows));
    for (int64_t i = 0; i < m[0].weighted.count; i++)
        masses[i] = rows.masses[m[0].weighted.indices[i]];
    return SBDM_OK;
}

/* Sorts the draws by row, so that each row that was drawn is formed once. */
static sbdm_status_t draw_pairs(sbdm_context_t *context, job_t *job, int64_t count, int64_t *own) {
    const sbi_margin_t *m = &job->solver->problem.margins[SINKHORN_SOURCE];
    double *cumulative = sbi_scratch(context, m->weighted.count, sizeof *cumulative);
    int64_t *cursors = sbi_scratch(context, m->count, sizeof *cursors);
    int64_t *rows = sbi_scratch(context, m->count, sizeof *rows);
    int64_t *firsts = sbi_scratch(context, m->count + 1, sizeof *firsts);
    int64_t *places = sbi_scratch(context, count, sizeof *places);
    uint32_t *bits = sbi_scratch(context, count, 2 * sizeof *bits);
    if (!cumulative || !cursors || !rows || !firsts || !places || !bits)
        return SBDM_OUT_OF_MEMORY;
    if (job->solver->problem.mass > 0)
        SBI_TRY(sum_masses(context, job->solver, cumulative));
    else
        fill_masses(m, cumulative);
    sbi_accumulate(m->weighted.count, cumulative);
    sbi_kernels(context->isa)
        ->random_bits(sbi_counter(job->seed, SBI_STREAM_PLAN, 0, ROW_STEP), count, 2, bits);
    for (int64_t k = 0; k < count; k++) {
        own[k] = m->weighted.indices[sbi_pick(cumulative, m->weighted.count, bits + 2 * k)];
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
    job->scan.softmax.affinity.rows = (sbi_list_t){drawn, rows};
    job->firsts = firsts;
    job->places = places;
    return run(job);
}

sbdm_status_t sinkhorn_draw_pairs(sbdm_context_t *context, const sinkhorn_t *solver, uint64_t seed,
                                  int64_t count, int64_t *source_indices, int64_t *target_indices) {
    SBI_TRY(sbi_require_solved(context, solver, SINKHORN_SOURCE));
    SBI_TRY(sbi_require(context, "source_indices", source_indices));
    SBI_TRY(sbi_require(context, "target_indices", target_indices));
    SBI_TRY(sbi_check_integer(context, "count", count, 1, INT64_C(1) << 40));
    job_t job = {.solver = solver,
                 .seed = sbi_take_seed(context, seed, 0),
                 .scan = sbi_plan_scan(context, solver, SINKHORN_SOURCE),
                 .partners = target_indices};
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, draw_pairs(context, &job, count, source_indices));
}
