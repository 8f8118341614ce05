/* Each label is coupled alone. A large one is dealt at random into blocks, so that time grows only
 * as the number of points does. */
#include "bridge/fit/pairs/coupling.h"

#include "bridge/fit/pairs/blocks.h"
#include "core/cpu.h"
#include "core/strata.h"
#include "linalg/product.h"
#include "random/noise.h"
#include "train/phases.h"

enum {
    PAIRS_PER_POINT = 32, /* of either side: about one for each partner */
    LEAST_PAIRS = 1 << 16,
    MOST_PAIRS = 1 << 22,
    AT_ONCE = 256,
    /* The detail that a block resolves grows only as the log of its size. */
    LEAST_BLOCK = 256,
    USUAL_BLOCK = 2048,
    MOST_BLOCK = 8192,
    ROWS_TIMES_BLOCK = 1 << 27, /* about a second */
};

/* To choose ε and solve, for each pair of points and for each of its columns, with AVX2. */
static const double PAIR_SECONDS = 2e-8, COLUMN_SECONDS = 6e-11;

/* Past this, a pair has next to no weight at one end. */
static const double MOST_GROWTH = 8;

typedef struct {
    sbdm_context_t *context;
    const sbi_coupling_t *coupling;
    sinkhorn_t *solver;
    int64_t half; /* of the pairs, which follow one side's weights */
    int64_t block_rows;
    double heaviest; /* of the labels so far */
    uint64_t draws;  /* of partners so far, each with its own seed */
    sbi_phases_t phases;
    sbi_pairs_t *pairs;
} job_t;

/* A plan that was loaded has not had these options checked. */
static sbdm_status_t create_solver(sbdm_context_t *context, const sinkhorn_options_t *options,
                                   sinkhorn_t **solver) {
    SBI_TRY(sbi_read_sinkhorn_options(context, options, &(sinkhorn_options_t){0}));
    return sinkhorn_create(context, solver);
}

static bool needs_solver(const sbi_coupling_t *c) {
    return c->kind == DFM_COUPLING_ENTROPIC || c->segment->populations->conditioning->columns > 0;
}

sbdm_status_t sbi_solve_potentials(sbdm_context_t *context, sbi_arena_t *memory,
                                   const sinkhorn_options_t *options, sbi_segment_t *segment) {
    sbdm_input_t weights[2];
    const sbi_clouds_t clouds = sbi_segment_clouds(segment, weights);
    sbi_block_plan_t plan = {0};
    sinkhorn_t *solver;
    SBI_TRY(create_solver(context, options, &solver));
    sbdm_status_t status = sbi_solve_clouds(context, solver, &clouds, options, &plan);
    if (status == SBDM_OK)
        status = sbi_keep_potentials(context, memory, solver, segment);
    sinkhorn_destroy(solver);
    segment->coupling_error = plan.error;
    segment->partners = plan.partners;
    return status;
}

static void shuffle(job_t *job, int64_t count, int64_t *indices) {
    const uint64_t seed = sbi_derive_seed(job->coupling->seed, job->draws++);
    uint32_t bits[AT_ONCE][2];
    for (int64_t i = 0; i < count; i++) {
        if (i % AT_ONCE == 0)
            sbi_kernels(job->context->isa)
                ->random_bits(sbi_counter(seed, SBI_STREAM_COUPLING, i, 0), AT_ONCE, 2, bits[0]);
        sbi_swap_entries(indices, sizeof *indices, i, sbi_uniform_index(bits[i % AT_ONCE], i + 1));
    }
}

/* Writes `each` partners for every member of a side. */
static sbdm_status_t draw_partners(job_t *job, const sbi_block_plan_t *block, int side,
                                   int64_t each, int64_t *partners) {
    const sbi_members_t *other = &block->sides[1 - side];
    if (needs_solver(job->coupling))
        return sinkhorn_draw_partners(job->context, job->solver, (sinkhorn_side_t)side,
                                      sbi_derive_seed(job->coupling->seed, job->draws++), each,
                                      partners);
    sbi_spread_over_mass(other->count, other->weights, each * block->sides[side].count, partners);
    shuffle(job, each * block->sides[side].count, partners);
    return SBDM_OK;
}

/* Adds pairs that follow one side's weights. Under a penalty the plan's marginals are a·e^(−f/ρ)
 * and b·e^(−g/ρ), so a pair that takes a to b grows by (g − f)/ρ, beyond its guess. */
static sbdm_status_t add_pairs(job_t *job, const sbi_block_plan_t *block, int side, int64_t count) {
    sbdm_context_t *context = job->context;
    const sbi_members_t *own = &block->sides[side];
    const int64_t each = sbi_divide_up(count, own->count), sources = block->sides[0].count;
    int64_t *places = sbi_scratch(context, count + each * own->count, sizeof *places);
    double *f = sbi_scratch(context, sources + block->sides[1].count, sizeof *f);
    if (!places || !f)
        return SBDM_OUT_OF_MEMORY;
    for (int end = 0; block->penalty > 0 && end < 2; end++) {
        const sbdm_output_t out = sbdm_output_f64(f + end * sources, block->sides[end].count, 1);
        SBI_TRY(sinkhorn_potential(context, job->solver, (sinkhorn_side_t)end, &out));
    }
    sbi_spread_over_mass(own->count, own->weights, count, places);
    SBI_TRY(draw_partners(job, block, side, each, places + count));
    for (int64_t k = 0; k < count; k++) {
        int64_t ends[2];
        ends[side] = places[k];
        ends[1 - side] = places[count + places[k] * each + k % each];
        const double growth =
            (block->log_priors ? block->log_priors[ends[0]] : 0) +
            (block->penalty > 0 ? (f[sources + ends[1]] - f[ends[0]]) / block->penalty : 0);
        job->pairs->list[job->pairs->count++] = (sbi_pair_t){
            {(int32_t)block->sides[0].rows[ends[0]], (int32_t)block->sides[1].rows[ends[1]]},
            (float)fmax(-MOST_GROWTH, fmin(growth, MOST_GROWTH))};
    }
    return SBDM_OK;
}

/* One side of a label. If it has several parts, its members are a shuffled sample of equal weights,
 * so that a heavy point is in all of them. The held-out ones come first, to be paired with each
 * other. */
typedef struct {
    sbi_members_t members;
    double share;
    int64_t parts;
} stratum_t;

static sbdm_status_t find_stratum(job_t *job, const sbi_population_t *p, int64_t label,
                                  stratum_t *s) {
    sbi_members_t *m = &s->members;
    *s = (stratum_t){0};
    for (int64_t i = 0; i < p->count; i++)
        m->count += p->weights[i] > 0 && sbi_label_of(p->conditions, i) == label;
    m->rows = sbi_scratch(job->context, 2 * m->count, sizeof *m->rows);
    m->weights = sbi_scratch(job->context, m->count, sizeof *m->weights);
    if (!m->rows || !m->weights)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0, k = 0; i < p->count; i++) {
        if (p->weights[i] > 0 && sbi_label_of(p->conditions, i) == label) {
            m->rows[k] = i;
            s->share += m->weights[k++] = p->weights[i];
        }
    }
    for (int64_t k = 0; k < m->count; k++)
        m->weights[k] /= s->share;
    s->parts = sbi_divide_up(m->count, job->block_rows);
    if (s->parts < 2)
        return SBDM_OK;
    int64_t *sample = m->rows + m->count;
    sbi_spread_over_mass(m->count, m->weights, m->count, sample);
    for (int64_t k = 0; k < m->count; k++)
        sample[k] = m->rows[sample[k]];
    shuffle(job, m->count, sample);
    for (int64_t k = 0, held = 0, rest = m->count; k < m->count; k++)
        m->rows[p->held_out[sample[k]] ? held++ : --rest] = sample[k];
    return SBDM_OK;
}

static sbi_members_t part_of(const stratum_t *s, int64_t part) {
    const sbi_members_t *all = &s->members;
    const int64_t first = part * all->count / s->parts;
    const sbi_members_t m = {(part + 1) * all->count / s->parts - first, all->rows + first,
                             all->weights + first};
    for (int64_t k = 0; s->parts > 1 && k < m.count; k++)
        m.weights[k] = 1 / (double)m.count;
    return m;
}

static sbdm_status_t couple_block(job_t *job, double share, sbi_block_plan_t *block) {
    const sbi_members_t *target = &block->sides[1];
    if (job->pairs->ends->conditioning->columns > 0)
        SBI_TRY(sbi_match_conditions(job->context, job->coupling, job->solver, block));
    else
        block->partners = 1 / sbi_dot(target->count, target->weights, target->weights);
    if (job->coupling->kind == DFM_COUPLING_ENTROPIC)
        SBI_TRY(sbi_solve_block(job->context, job->coupling, job->solver, block));
    for (int side = 0; side < 2; side++)
        SBI_TRY(add_pairs(job, block, side, 1 + (int64_t)(share * (double)job->half)));
    job->pairs->error = fmax(job->pairs->error, block->error);
    return SBDM_OK;
}

/* Past the deadline, the blocks so far stand for the rest. They are taken from both ends of the
 * order, so that some are held out and some are not. */
static sbdm_status_t couple_label(job_t *job, int32_t label) {
    const sbi_population_t *p = job->pairs->ends;
    stratum_t strata[2];
    if (p[1].stand_ins[label] != label)
        return SBDM_OK;
    for (int side = 0; side < 2; side++)
        SBI_TRY(find_stratum(job, &p[side], p[side].stand_ins[label], &strata[side]));
    if (strata[0].parts == 0 || strata[1].parts == 0)
        return SBDM_OK;
    /* Labels that share a large past take a part of it each. */
    const int64_t blocks =
        p->stand_ins[label] == label ? sbi_max(strata[0].parts, strata[1].parts) : strata[1].parts;
    const double share = strata[1].share, deadline = sbi_seconds() + share * job->coupling->seconds;
    sbi_block_plan_t block = {.shift = sbi_scratch(job->context, p->columns, sizeof(double))};
    if (!block.shift)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t b = 0; b < blocks; b++) {
        sbi_phases_next(&job->phases, share / (double)blocks);
        if (b > 1 && job->coupling->seconds > 0 && sbi_seconds() > deadline)
            continue;
        for (int side = 0; side < 2; side++)
            block.sides[side] = part_of(&strata[side], (b % 2 ? blocks - 1 - b / 2 : b / 2) *
                                                           strata[side].parts / blocks);
        sbi_mark_t mark = sbi_scratch_begin(job->context);
        SBI_TRY(
            sbi_scratch_end(job->context, mark, couple_block(job, share / (double)blocks, &block)));
    }
    if (share > job->heaviest) {
        job->heaviest = share;
        job->pairs->epsilon = block.epsilon;
        job->pairs->partners = block.partners;
    }
    return SBDM_OK;
}

static sbdm_status_t couple_labels(job_t *job) {
    for (int32_t label = 0; label < sbi_stratum_count(job->pairs->ends->conditioning); label++) {
        sbi_mark_t mark = sbi_scratch_begin(job->context);
        SBI_TRY(sbi_scratch_end(job->context, mark, couple_label(job, label)));
    }
    return SBDM_OK;
}

static int64_t block_rows_for(const sbi_coupling_t *c, int64_t points) {
    if (!needs_solver(c))
        return MOST_BLOCK;
    const int64_t rows = sbi_clamp(ROWS_TIMES_BLOCK / points, USUAL_BLOCK, MOST_BLOCK);
    const double pairs =
        c->seconds / (PAIR_SECONDS + COLUMN_SECONDS * (double)c->segment->dimension);
    return c->seconds > 0 ? sbi_clamp((int64_t)(pairs / (double)points), LEAST_BLOCK, rows) : rows;
}

static sbdm_status_t list_given_pairs(sbdm_context_t *context, int64_t count, sbi_pairs_t *pairs) {
    const sbi_population_t *p = pairs->ends;
    int64_t *rows = sbi_scratch(context, count, sizeof *rows);
    if (!rows)
        return SBDM_OUT_OF_MEMORY;
    sbi_spread_over_mass(p->count, p->weights, count, rows);
    for (; pairs->count < count; pairs->count++)
        pairs->list[pairs->count] =
            (sbi_pair_t){{(int32_t)rows[pairs->count], (int32_t)rows[pairs->count]}, 0};
    pairs->partners = 1;
    return SBDM_OK;
}

sbdm_status_t sbi_list_pairs(sbdm_context_t *context, const sbi_coupling_t *c, sbi_pairs_t *pairs) {
    const sbi_population_t *p = c->segment->populations;
    const int64_t points = sbi_max(p[0].count, p[1].count),
                  count = c->pairs ? c->pairs
                                   : sbi_clamp(PAIRS_PER_POINT * (p[0].count + p[1].count),
                                               LEAST_PAIRS, sbi_max(MOST_PAIRS, 2 * points));
    job_t job = {context, c, .half = count / 2, .block_rows = block_rows_for(c, points),
                 .pairs = pairs};
    /* Each block rounds both its halves up. */
    const int64_t most_blocks = 2 * (points / job.block_rows + sbi_stratum_count(p->conditioning));
    *pairs =
        (sbi_pairs_t){p, .list = sbi_take_uncleared(context, &context->scratch,
                                                    count + 2 * most_blocks, sizeof(sbi_pair_t))};
    if (!pairs->list)
        return SBDM_OUT_OF_MEMORY;
    if (c->kind == DFM_COUPLING_PAIRED)
        return list_given_pairs(context, count / points * points, pairs);
    if (needs_solver(c))
        SBI_TRY(create_solver(context, c->sinkhorn, &job.solver));
    sbi_phases_begin(context, &job.phases, 0, 0);
    const sbdm_status_t status = sbi_phases_end(context, &job.phases, couple_labels(&job));
    sinkhorn_destroy(job.solver);
    return status;
}

sbdm_status_t sbi_draw_pairs(sbdm_context_t *context, dfm_draw_fn draw, void *user, int64_t first,
                             int64_t count, int64_t columns, sbdm_input_t drawn[2]) {
    static const char *const names[] = {"the drawn source", "the drawn target"};
    double *values = sbi_scratch(context, count * columns, 2 * sizeof *values);
    if (!values)
        return SBDM_OUT_OF_MEMORY;
    const sbdm_output_t outputs[2] = {sbdm_output_f64(values, count, columns),
                                      sbdm_output_f64(values + count * columns, count, columns)};
    SBI_TRY(sbi_check_callback(context, "draw", draw(user, first, &outputs[0], &outputs[1])));
    for (int side = 0; side < 2; side++) {
        drawn[side] = sbi_as_input(&outputs[side]);
        SBI_TRY(sbi_check_input(context, names[side], &drawn[side], SBI_ANY, SBI_ANY));
    }
    return SBDM_OK;
}
