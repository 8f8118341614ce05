#include "sinkhorn/geometry/problem.h"

#include "core/moments.h"
#include "core/sized.h"
#include "sinkhorn/geometry/points.h"

#include <float.h>
#include <string.h>

enum {
    COPY_BYTES = 1 << 20,
    MOVEMENT_ROWS = 32,
};

/* Of a total: the rounding of weights that were ever stored as float32, and of those that still
 * are. */
static const double TOTAL_ROUNDING = 1e-6, SINGLE_TOTAL_ROUNDING = 1e-5;

/* The Euclidean distance passes through its square, which must not underflow. */
static const double LEAST_EUCLIDEAN_EPSILON = 1e-140;

static int64_t block_bytes(const sbi_margin_t *m) {
    return (2 * m->points.columns + 5 * m->count) * (int64_t)sizeof(double) +
           m->count * (int64_t)(2 * sizeof(int64_t) + sizeof(int32_t));
}

/* The arrays share one block, which starts with the centre. */
static void lay_arrays(void *block, sbi_margin_t *m) {
    m->centre = block;
    m->gap = m->centre + m->points.columns;
    m->squares = m->gap + m->points.columns;
    m->weights = m->squares + m->count;
    m->masses = m->weights + m->count;
    m->offsets = m->masses + m->count;
    m->potential = m->offsets + m->count;
    m->weighted.indices = (int64_t *)(m->potential + m->count);
    m->active.indices = m->weighted.indices + m->count;
    m->originals = (int32_t *)(m->active.indices + m->count);
}

static sbdm_status_t read_margin(sbdm_context_t *context, sbi_arena_t *memory,
                                 const sbdm_input_t *weights, sinkhorn_side_t side,
                                 sbi_problem_t *problem) {
    static const char *const names[] = {"source_weights", "target_weights"};
    sbi_margin_t *m = &problem->margins[side];
    SBI_TRY(sbi_check_integer(context, "the number of points", m->count, 1, SBI_MAX_POINTS));
    if (!(m->penalty > 0))
        return SBI_REFUSE(context, "%s_penalty is %g, but must be positive", sbi_side_name(side),
                          m->penalty);
    m->cap = problem->mass > 0 ? 0 : INFINITY;
    void *block = sbi_take(context, memory, block_bytes(m), 1);
    if (!block)
        return SBDM_OUT_OF_MEMORY;
    lay_arrays(block, m);
    SBI_TRY(sbi_read_weights(context, names[side], weights, m->count, m->weights, &m->total));
    for (int64_t i = 0; i < m->count; i++)
        if (m->weights[i] >= SBI_LEAST_WEIGHT)
            m->weighted.indices[m->weighted.count++] = i;
    return SBDM_OK;
}

sbdm_status_t sbi_check_totals(sbdm_context_t *context, const sbdm_input_t *const weights[2],
                               double source, double target, double mass) {
    double rounding = TOTAL_ROUNDING;
    for (int side = 0; side < 2; side++)
        if (weights[side] && weights[side]->type == SBDM_FLOAT32)
            rounding = SINGLE_TOTAL_ROUNDING;
    if (mass > (1 + rounding) * fmin(source, target))
        return SBI_REFUSE(context, "mass is %.9g, but the source has only %.9g and the target %.9g",
                          mass, source, target);
    if (mass > 0 || fabs(source - target) <= rounding * source)
        return SBDM_OK;
    return SBI_REFUSE(context,
                      "the source has total mass %.9g and the target %.9g; make them equal, or "
                      "give a penalty for an unbalanced problem, or the mass to move",
                      source, target);
}

static sbdm_status_t read_shape(sbdm_context_t *context, sbi_arena_t *memory,
                                const sbi_statement_t *statement, sbi_problem_t *problem) {
    sbi_margin_t *m = problem->margins;
    if (statement->matrix) {
        SBI_TRY(sbi_check_view(context, "cost", statement->matrix, SBI_ANY, SBI_ANY));
        problem->matrix = *statement->matrix;
        m[SINKHORN_SOURCE].count = problem->matrix.rows;
        m[SINKHORN_TARGET].count = problem->matrix.columns;
        return SBDM_OK;
    }
    if (statement->grid)
        SBI_TRY(sbi_read_grid(context, memory, statement->grid, problem));
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        const sbdm_input_t *points = statement->grid ? &m[side].points : statement->points[side];
        SBI_TRY(sbi_check_view(context, sbi_side_name(side), points, SBI_ANY,
                               side == SINKHORN_SOURCE ? SBI_ANY : problem->dimension));
        problem->dimension = points->columns;
        m[side].count = points->rows;
        m[side].points = *points;
    }
    return SBDM_OK;
}

static sbdm_status_t read_callback(sbdm_context_t *context, const sinkhorn_cost_t *given,
                                   sinkhorn_cost_t *own) {
    own->size = sizeof *own;
    SBI_TRY(sbi_sized_read(context, "the options' cost", given, own));
    SBI_TRY(sbi_check_reserved(context, "the options' cost", own->reserved));
    return given && !own->tile ? SBI_REFUSE(context, "the options' cost has no tile") : SBDM_OK;
}

double sbi_weighted_mass(const sbi_margin_t *m) {
    double share = 0;
    for (int64_t k = 0; k < m->weighted.count; k++)
        share += m->weights[m->weighted.indices[k]];
    return m->weighted.count == m->count ? m->total : share * m->total;
}

bool sbi_same_points(const sbi_margin_t *a, const sbi_margin_t *b) {
    bool same = a->points.data && b->points.data && a->count == b->count &&
                a->points.columns == b->points.columns;
    for (int64_t i = 0; same && i < a->count; i++)
        same = sbi_same_point(&a->points, i, &b->points, i);
    return same;
}

double sbi_movement(const sbi_margin_t *now, const sbi_margin_t *before) {
    const int64_t count = sbi_min(now->count, MOVEMENT_ROWS);
    double moves = 0, spread = DBL_MIN;
    for (int64_t k = 0; k < now->points.columns; k++) {
        sbi_moments_t places = {0}, steps = {0};
        for (int64_t sample = 0; sample < count; sample++) {
            const int64_t i = sbi_scattered_row(sample, count, now->count);
            const double x = sbi_element(&now->points, i, k);
            sbi_moments_add(&places, x);
            sbi_moments_add(&steps, x - sbi_element(&before->points, i, k));
        }
        moves += steps.squares;
        spread += places.squares;
    }
    return moves / spread;
}

bool sbi_same_margins(const sbi_margin_t *a, const sbi_margin_t *b) {
    bool same = a->count == b->count && a->penalty == b->penalty && a->total == b->total;
    for (int64_t i = 0; same && i < a->count; i++)
        same = a->weights[i] == b->weights[i];
    return same && sbi_same_points(a, b);
}

sbdm_status_t sbi_problem_read(sbdm_context_t *context, sbi_arena_t *memory,
                               const sbi_statement_t *statement, sbi_problem_t *problem) {
    const double *penalties = statement->penalties;
    *problem = (sbi_problem_t){.margins = {{.penalty = penalties[0]}, {.penalty = penalties[1]}},
                               .cost = statement->cost,
                               .epsilon = statement->epsilon,
                               .mass = statement->mass,
                               .balanced = isinf(penalties[0]) && isinf(penalties[1]) &&
                                           statement->mass == 0,
                               .surcharged = statement->surcharges[0] != NULL};
    SBI_TRY(read_callback(context, statement->callback, &problem->callback));
    SBI_TRY(read_shape(context, memory, statement, problem));
    for (sinkhorn_side_t side = 0; side < 2; side++)
        SBI_TRY(read_margin(context, memory, statement->weights[side], side, problem));
    if (problem->balanced || problem->mass > 0)
        SBI_TRY(sbi_check_totals(context, statement->weights, problem->margins[0].total,
                                 problem->margins[1].total, problem->mass));
    sbi_mark_t mark = memory->top;
    SBI_TRY(problem->cost->split(context, memory, problem));
    for (int side = 0; side < 2; side++)
        for (int64_t i = 0; statement->surcharges[side] && i < problem->margins[side].count; i++)
            problem->margins[side].offsets[i] += statement->surcharges[side][i];
    SBI_TRY(sbi_merge_duplicates(context, memory, problem));
    if (sbi_is_metric(problem) && !problem->surcharged && problem->mass == 0)
        SBI_TRY(sbi_find_symmetry(context, memory, problem));
    sbi_arena_rewind(memory, mark, SIZE_MAX);
    return SBDM_OK;
}

sbdm_status_t sbi_check_epsilon(sbdm_context_t *context, const sbi_problem_t *problem) {
    if (!(problem->epsilon > 0) || isinf(problem->epsilon))
        return SBI_REFUSE(context, "epsilon is %g, but must be positive and finite",
                          problem->epsilon);
    const double least =
        problem->cost == &sbi_euclidean_cost ? LEAST_EUCLIDEAN_EPSILON : 1 / SBI_LARGEST_COST;
    return sbi_check_real(context, "epsilon", problem->epsilon, least, SBI_LARGEST_COST);
}

static bool views_alike(const sbdm_input_t *a, const sbdm_input_t *b) {
    return a->rows == b->rows && a->columns == b->columns && a->type == b->type;
}

bool sbi_problems_alike(const sbi_problem_t *a, const sbi_problem_t *b) {
    return views_alike(&a->matrix, &b->matrix) &&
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
        void *block = sbi_take_uncleared(context, memory, block_bytes(from), 1);
        if (!block)
            return SBDM_OUT_OF_MEMORY;
        lay_arrays(memcpy(block, from->centre, (size_t)block_bytes(from)), to);
        SBI_TRY(own_view(context, memory, &to->points));
    }
    return own_view(context, memory, &copy->matrix);
}
