/* One column identifies another if rows that tie in the first often tie in the second, though rows
 * with merely the next value of the first do not. A second column that moves smoothly with the
 * first is a formula, and numbers that a category fixes are a price list. Neither is a person. */
#include "data/groups/ties.h"

#include "random/noise.h"

#include <stdlib.h>

enum {
    MOST_ROWS = 8192,
    MOST_COLUMNS = 64,
    LEAST_TIES = 2 * SBI_LEAST_PEOPLE,
    /* A formula's rank moves by at most this from one value of its argument to the next. It is 2
     * where two branches interleave, as in a sine. */
    SMOOTH_RANKS = 2,
};

/* Ties carry over at least this often, and this many times as often as between neighbours. */
static const double LEAST_AGREEMENT = 0.25, LEAST_LIFT = 4;

/* A formula that holds in only some rows, as a usual tip does, scatters in the others by up to this
 * share of the ranks. */
static const double SCATTER = 0.25;

/* A value in more of the rows is no one person's. */
static const double COMMON = 2.0 / SBI_LEAST_PEOPLE;

typedef struct {
    int64_t column;
    int32_t *order; /* the rows of the sample by value, without gaps and common values */
    int32_t *ranks; /* by row, among the distinct values; −1 for those left out */
    int64_t count;  /* in the order */
} ranked_t;

typedef struct {
    sbdm_context_t *context;
    const sbi_joined_t *table;
    int64_t rows;
    ranked_t ranked[MOST_COLUMNS];
    int64_t count;
} search_t;

/* Keeps the order of finite values. */
static uint64_t ordered_bits(double value) {
    const uint64_t bits = sbi_bits_of(value + 0.0);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

/* Rows of one value come in a scattered order, so that neighbours in it are a fair sample of pairs.
 * Gives whether the column has enough values and ties. */
static bool rank_column(const search_t *s, sbi_keyed_row_t *keyed, ranked_t *r) {
    const int64_t all = s->table->cells->view->rows;
    int64_t present = 0;
    for (int64_t i = 0; i < s->rows; i++) {
        const double value = sbi_joined_at(s->table, i * all / s->rows, r->column);
        r->ranks[i] = -1;
        if (!isnan(value))
            keyed[present++] = (sbi_keyed_row_t){ordered_bits(value),
                                                 (int64_t)(sbi_mix((uint64_t)i) >> 33 << 32) | i};
    }
    sbi_sort_keyed(keyed, present);
    int32_t values = 0;
    r->count = 0;
    for (int64_t first = 0, size; first < present; first += size) {
        size = sbi_equal_keys(keyed, present, first);
        if ((double)size > COMMON * (double)s->rows)
            continue;
        for (int64_t i = first; i < first + size; i++)
            r->ranks[r->order[r->count++] = (int32_t)(keyed[i].row & INT32_MAX)] = values;
        values++;
    }
    return values >= SBI_LEAST_PEOPLE && r->count - values >= LEAST_TIES && 2 * r->count > s->rows;
}

static sbdm_status_t rank_columns(search_t *s, const sbi_embedding_t *e) {
    const int64_t room = sbi_min(e->depth, MOST_COLUMNS);
    sbi_keyed_row_t *keyed = sbi_scratch(s->context, s->rows, sizeof *keyed);
    int32_t *arrays = sbi_scratch(s->context, 2 * room * s->rows, sizeof *arrays);
    if (!keyed || !arrays)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; j < e->depth && s->count < room; j++) {
        s->ranked[s->count] = (ranked_t){j, arrays + 2 * s->count * s->rows,
                                         .ranks = arrays + (2 * s->count + 1) * s->rows};
        s->count += !e->axes[j].is_category && rank_column(s, keyed, &s->ranked[s->count]);
        SBI_TRY(sbi_progress(s->context, SBDM_STAGE_TABLE, j, (double)j / (double)e->depth, 0));
    }
    return SBDM_OK;
}

/* Of the neighbours in the first's order that tie, or that do not: the share whose ranks in the
 * second differ by at most `steps`. One that does is added to those that do not tie. */
static double share_within(const ranked_t *first, const ranked_t *second, bool ties, double steps) {
    double pairs = !ties, within = !ties;
    for (int64_t i = 1; i < first->count; i++) {
        const int32_t a = first->order[i - 1], b = first->order[i];
        if ((first->ranks[a] == first->ranks[b]) != ties)
            continue;
        pairs++;
        within += second->ranks[a] >= 0 && second->ranks[b] >= 0 &&
                  abs(second->ranks[a] - second->ranks[b]) <= steps;
    }
    return within / pairs;
}

/* How often ties carry over, or 0 if the first column does not identify the second. */
static double agreement(const ranked_t *first, const ranked_t *second) {
    const double share = share_within(first, second, true, 0),
                 smooth = SMOOTH_RANKS +
                          (1 - share) * SCATTER * second->ranks[second->order[second->count - 1]];
    return share >= LEAST_AGREEMENT &&
                   share >= LEAST_LIFT * share_within(first, second, false, 0) &&
                   2 * share_within(first, second, false, smooth) <
                       share_within(first, second, false, INFINITY)
               ? share
               : 0;
}

/* The column that identifies others best, and then those. Gives their number. */
static int64_t choose_columns(const search_t *s, int64_t columns[MOST_COLUMNS]) {
    const ranked_t *best = NULL, *end = s->ranked + s->count;
    double most = 0;
    for (const ranked_t *first = s->ranked; first < end; first++) {
        double total = 0;
        for (const ranked_t *second = s->ranked; second < end; second++)
            total += agreement(first, second);
        best = total > most ? first : best;
        most = fmax(most, total);
    }
    int64_t count = 0;
    for (const ranked_t *other = s->ranked; best && other < end; other++)
        if (other == best || agreement(best, other) > 0)
            columns[count++] = other->column;
    return count;
}

/* Whether nearly all the rows of a category are of one group. */
static bool fixes_groups(const sbi_joined_t *table, int64_t column, const int64_t *groups,
                         sbi_keyed_row_t *keyed) {
    const int64_t rows = table->cells->view->rows;
    int64_t pairs = 0, changes = 0;
    sbi_key_rows(table, &column, 1, keyed);
    for (int64_t i = 1, first = 0; i < rows; i++) {
        first = keyed[i].key == keyed[first].key ? first : i;
        pairs += first < i;
        changes += groups[keyed[i].row] != groups[keyed[first + (i - first) / 2].row];
    }
    return (double)changes < LEAST_AGREEMENT * (double)pairs;
}

sbdm_status_t sbi_group_by_ties(sbdm_context_t *context, const sbi_joined_t *table,
                                const sbi_embedding_t *e, int64_t *groups, bool *found) {
    const int64_t rows = table->cells->view->rows;
    search_t s = {context, table, .rows = sbi_min(rows, MOST_ROWS)};
    int64_t columns[MOST_COLUMNS];
    SBI_TRY(rank_columns(&s, e));
    const int64_t count = choose_columns(&s, columns);
    *found = count > 0;
    if (!*found)
        return SBDM_OK;
    sbi_keyed_row_t *keyed = sbi_scratch(context, rows, sizeof *keyed);
    if (!keyed)
        return SBDM_OUT_OF_MEMORY;
    sbi_key_rows(table, columns, count, keyed);
    for (int64_t i = 0; i < rows; i++)
        groups[keyed[i].row] =
            i > 0 && keyed[i].key == keyed[i - 1].key ? groups[keyed[i - 1].row] : keyed[i].row;
    for (int64_t j = 0; *found && j < e->depth; j++)
        *found = !e->axes[j].is_category || !fixes_groups(table, j, groups, keyed);
    for (int64_t i = 0; !*found && i < rows; i++)
        groups[i] = i;
    return SBDM_OK;
}
