#include "sinkhorn/problem.h"

#include "sinkhorn/offsets.h"

#include <math.h>
#include <string.h>

enum {
    SCALE_SAMPLES = 256,
    MAX_POINTS = INT32_MAX - 16,
    COPY_BYTES = 1 << 20,
};

/* A smaller share of the mass counts as none: its products would be subnormal. */
static const double LEAST_WEIGHT = 1e-60;

static int64_t double_count(const sbi_margin_t *m) {
    return 2 * m->points.columns + 4 * m->count;
}

/* The arrays of doubles share one block, which starts with the centre. */
static sbdm_status_t take_arrays(sbdm_context_t *context, sbi_arena_t *memory, sbi_margin_t *m) {
    m->centre = sbi_take(context, memory, double_count(m), sizeof *m->centre);
    m->active = sbi_take(context, memory, m->count, sizeof *m->active);
    if (!m->centre || !m->active)
        return SBDM_OUT_OF_MEMORY;
    m->gap = m->centre + m->points.columns;
    m->squares = m->gap + m->points.columns;
    m->weights = m->squares + m->count;
    m->offsets = m->weights + m->count;
    m->potential = m->offsets + m->count;
    return SBDM_OK;
}

static sbdm_status_t read_margin(sbdm_context_t *context, sbi_arena_t *memory,
                                 const sbdm_input_t *weights, sinkhorn_side_t side,
                                 sbi_problem_t *problem) {
    static const char *const names[] = {"source_weights", "target_weights"};
    sbi_margin_t *m = &problem->margins[side];
    SBI_TRY(sbi_check_integer(context, "the number of points", m->count, 1, MAX_POINTS));
    if (!(m->penalty > 0))
        return SBI_REFUSE(context, "%s_penalty is %g, but must be positive", sbi_side_name(side),
                          m->penalty);
    SBI_TRY(take_arrays(context, memory, m));
    SBI_TRY(sbi_read_weights(context, names[side], weights, m->count, m->weights, &m->total));
    for (int64_t i = 0; i < m->count; i++)
        if (m->weights[i] >= LEAST_WEIGHT)
            m->active[m->active_count++] = i;
    return SBDM_OK;
}

/* Weights that were ever stored as float32 have that much rounding in their totals. */
static sbdm_status_t check_totals(sbdm_context_t *context, const sbi_statement_t *statement,
                                  const sbi_problem_t *problem) {
    const double source = problem->margins[0].total, target = problem->margins[1].total;
    double rounding = 1e-6;
    for (int side = 0; side < 2; side++)
        if (statement->weights[side] && statement->weights[side]->type == SBDM_FLOAT32)
            rounding = 1e-5;
    if (!problem->balanced || fabs(source - target) <= rounding * source)
        return SBDM_OK;
    return SBI_REFUSE(context,
                      "the source has total mass %.9g and the target %.9g; make them equal, or "
                      "give a penalty for an unbalanced problem",
                      source, target);
}

static sbdm_status_t read_shape(sbdm_context_t *context, const sbi_statement_t *statement,
                                sbi_problem_t *problem) {
    if (statement->cost) {
        SBI_TRY(sbi_check_view(context, "cost", statement->cost, SBI_ANY, SBI_ANY));
        problem->cost = *statement->cost;
        problem->margins[SINKHORN_SOURCE].count = problem->cost.rows;
        problem->margins[SINKHORN_TARGET].count = problem->cost.columns;
        return SBDM_OK;
    }
    problem->dimension = SBI_ANY;
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        const sbdm_input_t *points = statement->points[side];
        SBI_TRY(sbi_check_view(context, sbi_side_name(side), points, SBI_ANY, problem->dimension));
        problem->dimension = points->columns;
        problem->margins[side].points = *points;
        problem->margins[side].count = points->rows;
    }
    return SBDM_OK;
}

/* Points give a bound; a matrix is sampled. */
static double typical_affinity(const sbi_problem_t *problem) {
    const sbi_margin_t *m = problem->margins;
    if (problem->dimension > 0)
        return 2 * sqrt(m[0].spread) * sqrt(m[1].spread);
    double sum = 0, finite = 0;
    for (int k = 0; k < SCALE_SAMPLES; k++) {
        const int64_t i = m[0].active[k * m[0].active_count / SCALE_SAMPLES];
        const int64_t j = m[1].active[sbi_scattered_row(k, 0, m[1].active_count)];
        const double excess = sbi_element(&problem->cost, i, j) - m[0].offsets[i] - m[1].offsets[j];
        sum += excess < INFINITY ? excess : 0;
        finite += excess < INFINITY;
    }
    return finite > 0 ? sum / finite : 0;
}

static bool is_symmetric(const sbi_problem_t *problem) {
    const sbi_margin_t *a = &problem->margins[0], *b = &problem->margins[1];
    bool same = problem->dimension > 0 && a->count == b->count && a->penalty == b->penalty &&
                a->total == b->total;
    for (int64_t i = 0; same && i < a->count; i++) {
        same = a->weights[i] == b->weights[i];
        for (int64_t k = 0; same && k < problem->dimension; k++)
            same = sbi_element(&a->points, i, k) == sbi_element(&b->points, i, k);
    }
    return same;
}

sbdm_status_t sbi_problem_read(sbdm_context_t *context, sbi_arena_t *memory,
                               const sbi_statement_t *statement, const sinkhorn_options_t *options,
                               sbi_problem_t *problem) {
    *problem = (sbi_problem_t){
        .margins = {{.penalty = options->source_penalty}, {.penalty = options->target_penalty}},
        .balanced = isinf(options->source_penalty) && isinf(options->target_penalty)};
    if (!(statement->epsilon > 0) || isinf(statement->epsilon))
        return SBI_REFUSE(context, "epsilon is %g, but must be positive and finite",
                          statement->epsilon);
    SBI_TRY(read_shape(context, statement, problem));
    for (sinkhorn_side_t side = 0; side < 2; side++)
        SBI_TRY(read_margin(context, memory, statement->weights[side], side, problem));
    SBI_TRY(check_totals(context, statement, problem));

    double mean_cost = 0, *wanted = options->relative_epsilon ? &mean_cost : NULL;
    SBI_TRY(statement->cost ? sbi_offsets_of_matrix(context, problem, wanted)
                            : sbi_offsets_of_points(context, memory, problem, wanted));
    problem->typical_affinity = typical_affinity(problem);
    problem->symmetric = is_symmetric(problem);
    problem->epsilon = statement->epsilon * (mean_cost > 0 ? mean_cost : 1);
    return sbi_check_real(context, "epsilon", problem->epsilon, 1e-290, 1e290);
}

static bool views_alike(const sbdm_input_t *a, const sbdm_input_t *b) {
    return a->rows == b->rows && a->columns == b->columns && a->type == b->type;
}

bool sbi_problems_alike(const sbi_problem_t *a, const sbi_problem_t *b) {
    return views_alike(&a->cost, &b->cost) &&
           views_alike(&a->margins[0].points, &b->margins[0].points) &&
           views_alike(&a->margins[1].points, &b->margins[1].points);
}

typedef struct {
    sbdm_input_t from;
    char *to;
    int64_t element_bytes;
    int64_t block_rows;
} copying_t;

static sbdm_status_t copy_block(void *argument, int64_t block, int worker) {
    (void)worker;
    const copying_t *job = argument;
    const sbdm_input_t *from = &job->from;
    const int64_t size = job->element_bytes, first = block * job->block_rows,
                  end = sbi_min(first + job->block_rows, from->rows);
    const int64_t run = from->order == SBDM_ROW_MAJOR ? from->columns : 1;
    for (int64_t j = 0; j < from->columns; j += run)
        for (int64_t i = first; i < end; i++)
            memcpy(job->to + (i * from->columns + j) * size,
                   (const char *)from->data + sbi_element_index(from, i, j) * size,
                   (size_t)(run * size));
    return SBDM_OK;
}

/* Points the view at a row-major copy of its data. */
static sbdm_status_t own_view(sbdm_context_t *context, sbi_arena_t *memory, sbdm_input_t *view) {
    if (!view->data)
        return SBDM_OK;
    const int64_t size = (int64_t)sbi_type_size(view->type);
    copying_t job = {*view,
                     sbi_take_uncleared(context, memory, view->rows * view->columns, (size_t)size),
                     size, sbi_divide_up(COPY_BYTES, size * view->columns)};
    if (!job.to)
        return SBDM_OUT_OF_MEMORY;
    view->data = job.to;
    view->stride = view->columns;
    view->order = SBDM_ROW_MAJOR;
    return sbi_parallel(context, true, sbi_divide_up(view->rows, job.block_rows), copy_block, &job);
}

sbdm_status_t sbi_problem_copy(sbdm_context_t *context, sbi_arena_t *memory,
                               const sbi_problem_t *problem, sbi_problem_t *copy) {
    *copy = *problem;
    for (int side = 0; side < 2; side++) {
        const sbi_margin_t *from = &problem->margins[side];
        sbi_margin_t *to = &copy->margins[side];
        SBI_TRY(take_arrays(context, memory, to));
        memcpy(to->centre, from->centre, (size_t)double_count(from) * sizeof *to->centre);
        memcpy(to->active, from->active, (size_t)from->count * sizeof *to->active);
        SBI_TRY(own_view(context, memory, &to->points));
    }
    return own_view(context, memory, &copy->cost);
}
