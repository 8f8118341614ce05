#include "sinkhorn/sieve.h"

#include "linalg/product.h"

#include <math.h>
#include <string.h>

/* The block's rows, after one for each coordinate. The first three and PLACES move with their
 * columns. */
enum {
    BIAS,
    LOG_WEIGHTS,
    SUMS,
    WORK,
    PLACES,
    MISPLACED,
    EXTRA_ROWS
};

int64_t sbi_sieve_bytes(const sbi_affinity_t *a) {
    return (a->problem->dimension + EXTRA_ROWS) * a->stride * (int64_t)sbi_type_size(a->type);
}

static void *row_of(const sbi_affinity_t *a, int64_t index) {
    return sbi_typed_at(a->type, a->packed, index * a->stride);
}

sbi_sieve_t sbi_sieve_begin(const sbi_softmax_t *softmax, const double *log_weights, void *block) {
    const sbi_affinity_t *all = &softmax->affinity;
    const int64_t d = all->problem->dimension;
    const size_t size = sbi_type_size(all->type), bytes = (size_t)all->length * size;
    sbi_sieve_t s = {.kept = *softmax};
    sbi_affinity_t *a = &s.kept.affinity;
    a->packed = block;
    a->packed_strides = (sbi_strides_t){a->stride, SBI_PANEL};
    for (int64_t k = 0; k < d; k++)
        for (int64_t j = 0; j < a->length; j += SBI_PANEL)
            memcpy(sbi_typed_at(a->type, row_of(a, k), j),
                   sbi_typed_at(a->type, all->packed, sbi_offset(all->packed_strides, k, j)),
                   SBI_PANEL * size);
    s.kept.bias = memcpy(row_of(a, d + BIAS), softmax->bias, bytes);
    s.log_weights = row_of(a, d + LOG_WEIGHTS);
    s.sums = memset(row_of(a, d + SUMS), 0, bytes);
    s.work = row_of(a, d + WORK);
    s.places = row_of(a, d + PLACES);
    for (int64_t j = 0; j < a->length; j++) {
        sbi_typed_set(a->type, s.log_weights, j,
                      j < a->columns->active_count ? M_LOG2E * log_weights[j] : 0);
        s.places[j] = (int32_t)j;
    }
    return s;
}

/* Of the rows' centred and doubled points, as the affinity takes them. */
static void find_box(const sbi_affinity_t *a, const int64_t *rows, int64_t count, double *centre,
                     double *radii) {
    const sbi_margin_t *own = &a->problem->margins[a->side];
    for (int64_t k = 0; k < a->problem->dimension; k++) {
        double least = INFINITY, most = -INFINITY;
        for (int64_t i = 0; i < count; i++) {
            const double x = sbi_element(&own->points, rows[i], k) - own->centre[k];
            least = x < least ? x : least;
            most = x > most ? x : most;
        }
        centre[k] = most + least;
        radii[k] = most - least;
    }
}

/* Leaves in `work` the log of each column's bound over what is negligible for it. */
static void find_bounds(const sbi_sieve_t *s, const int64_t *rows, int64_t count,
                        double negligible) {
    const sbi_affinity_t *a = &s->kept.affinity;
    double centre[SBI_MAX_FUSED_DEPTH], typed_centre[SBI_MAX_FUSED_DEPTH];
    sbi_box_t box = {.log_weights = s->log_weights};
    find_box(a, rows, count, centre, box.radii);
    for (int64_t k = 0; k < a->problem->dimension; k++)
        sbi_typed_set(a->type, typed_centre, k, centre[k]);
    sbi_gibbs_t gibbs = sbi_softmax_gibbs(&s->kept, 1, s->work);
    gibbs.rows[0] = typed_centre;
    a->typed->peaks(&gibbs);
    gibbs.shifts[0] = -rint(gibbs.totals[0]);
    a->typed->weigh(&gibbs);
    for (int64_t k = 0; k < a->problem->dimension; k++)
        box.partner[k] = a->typed->dot(a->length, s->work, row_of(a, k)) / gibbs.totals[0];
    gibbs.shifts[0] -= log2(gibbs.totals[0] * negligible);
    a->typed->bound(&gibbs, &box);
}

/* Lists the columns that are on the wrong side of the boundary: first those that go, and then as
 * many that stay. It has no branch on a column, which would be a toss-up. Returns the boundary. */
static inline int64_t list_misplaced(sbdm_type_t type, const void *bounds, int64_t length,
                                     int32_t *misplaced, int64_t *pairs) {
    int64_t kept = 0, count = 0;
    for (int64_t j = 0; j < length; j++)
        kept += !(sbi_typed_get(type, bounds, j) < 0);
    for (int64_t j = 0; j < length; j++) {
        misplaced[count] = (int32_t)j;
        count += (sbi_typed_get(type, bounds, j) < 0) == (j < kept);
    }
    *pairs = count / 2;
    return kept;
}

static inline void swap_pairs(void *row, size_t size, const int32_t *misplaced, int64_t pairs) {
    for (int64_t i = 0; i < pairs; i++) {
        char *goes = (char *)row + size * (size_t)misplaced[i], held[sizeof(double)];
        char *stays = (char *)row + size * (size_t)misplaced[pairs + i];
        memcpy(held, goes, size);
        memcpy(goes, stays, size);
        memcpy(stays, held, size);
    }
}

static inline int64_t move_kept_to_front(const sbi_sieve_t *s, sbdm_type_t type) {
    const sbi_affinity_t *a = &s->kept.affinity;
    int32_t *misplaced = row_of(a, a->problem->dimension + MISPLACED);
    int64_t pairs;
    const int64_t kept = list_misplaced(type, s->work, a->length, misplaced, &pairs);
    for (int64_t k = 0; k <= a->problem->dimension + SUMS; k++)
        swap_pairs(row_of(a, k), sbi_type_size(type), misplaced, pairs);
    swap_pairs(s->places, sizeof *s->places, misplaced, pairs);
    return kept;
}

void sbi_sieve_narrow(sbi_sieve_t *s, const int64_t *rows, int64_t count, double negligible) {
    sbi_affinity_t *a = &s->kept.affinity;
    find_bounds(s, rows, count, negligible);
    /* A constant type takes its test out of the loops. */
    const int64_t kept = a->type == SBDM_FLOAT32 ? move_kept_to_front(s, SBDM_FLOAT32)
                                                 : move_kept_to_front(s, SBDM_FLOAT64);
    a->length = sbi_round_up(sbi_max(kept, 1), SBI_PANEL);
}

void sbi_sieve_scatter(const sbi_sieve_t *s, void *row) {
    const sbi_affinity_t *a = &s->kept.affinity;
    for (int64_t j = 0; j < a->length; j++)
        sbi_typed_set(a->type, row, s->places[j], sbi_typed_get(a->type, s->sums, j));
}
