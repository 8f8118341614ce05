/* Finds functional dependencies: the columns whose part follows from another's, as a country does
 * from a city. */
#include "table/rules/search.h"
#include "table/states.h"

#include <stdlib.h>
#include <string.h>

/* The factor by which missing cells may blur a part's share. */
static const double SHARE_SLACK = 2;

/* Far past the evidence that is needed. A product that stops here cannot underflow. */
static const double LEAST_CHANCE = 1e-200;

typedef struct {
    int64_t column;
    int64_t parts;
    double least_share;
    double most_share;
} candidate_t;

typedef struct {
    const sbi_column_t *columns;
    const sbi_states_t *states;
    sbi_state_rows_t rows;
    int64_t *lookup;
    int64_t *first_groups; /* by the parent's part: of the first row that had it */
} search_t;

static int compare_candidates(const void *a, const void *b) {
    const candidate_t *x = a, *y = b;
    if (x->parts != y->parts)
        return x->parts > y->parts ? -1 : 1;
    return (x->column > y->column) - (x->column < y->column);
}

/* A parent's parts each lie within one of its child's. */
static bool could_fix(const candidate_t *parent, const candidate_t *child) {
    return parent->least_share <= SHARE_SLACK * child->least_share &&
           parent->most_share <= SHARE_SLACK * child->most_share &&
           1 - child->most_share <= SHARE_SLACK * (1 - parent->most_share);
}

/* The evidence is the surprise of every row that repeats a pair which another group had first. */
static bool fixes(const search_t *s, const candidate_t *parent, const candidate_t *child) {
    for (int64_t k = 0; k < parent->parts; k++)
        s->lookup[k] = SBI_HIDDEN;
    double chance = 1;
    int64_t defined = 0;
    for (int64_t i = 0; i < s->rows.count; i++) {
        const sbi_state_t *row = s->rows.states + i * s->states->count;
        const int64_t from = sbi_part_in(s->states, row, parent->column),
                      to = sbi_part_in(s->states, row, child->column);
        if (from == SBI_HIDDEN || to == SBI_HIDDEN)
            continue;
        if (s->lookup[from] == SBI_HIDDEN) {
            s->lookup[from] = to;
            s->first_groups[from] = s->rows.groups[i];
            defined++;
        } else if (s->lookup[from] != to) {
            return false;
        } else if (s->rows.groups[i] != s->first_groups[from] && chance > LEAST_CHANCE) {
            chance *= s->columns[child->column].shares[to];
        }
    }
    return defined == parent->parts && chance <= exp(-SBI_RULE_EVIDENCE);
}

static int64_t list_candidates(const sbi_column_t *columns, int64_t count,
                               candidate_t *candidates) {
    int64_t listed = 0;
    for (int64_t j = 0; j < count; j++) {
        candidate_t c = {j, sbi_part_count(&columns[j]), 1, 0};
        for (int64_t k = 0; k < c.parts; k++) {
            c.least_share = fmin(c.least_share, columns[j].shares[k]);
            c.most_share = fmax(c.most_share, columns[j].shares[k]);
        }
        if (c.parts > 1)
            candidates[listed++] = c;
    }
    qsort(candidates, (size_t)listed, sizeof *candidates, compare_candidates);
    return listed;
}

sbdm_status_t sbi_find_dependencies(sbdm_context_t *context, sbi_arena_t *memory,
                                    const sbi_column_t *columns, int64_t count,
                                    sbi_state_rows_t rows, sbi_states_t *states) {
    candidate_t *candidates = sbi_scratch(context, count, sizeof *candidates);
    if (!candidates)
        return SBDM_OUT_OF_MEMORY;
    const int64_t listed = list_candidates(columns, count, candidates);
    int64_t *lookup = sbi_scratch(context, 2 * candidates[0].parts, sizeof *lookup);
    if (!lookup)
        return SBDM_OUT_OF_MEMORY;
    const search_t search = {columns, states, rows, lookup, lookup + candidates[0].parts};
    for (int64_t k = 1; k < listed; k++) {
        sbi_coding_t *coding = &states->codings[candidates[k].column];
        for (const candidate_t *parent = candidates; parent < candidates + k && coding->parent < 0;
             parent++) {
            if (states->codings[parent->column].parent >= 0 || !could_fix(parent, &candidates[k]) ||
                !fixes(&search, parent, &candidates[k]))
                continue;
            coding->lookup = sbi_take(context, memory, parent->parts, sizeof *lookup);
            if (!coding->lookup)
                return SBDM_OUT_OF_MEMORY;
            memcpy(coding->lookup, lookup, (size_t)parent->parts * sizeof *lookup);
            coding->parent = parent->column;
        }
        SBI_TRY(sbi_progress(context, SBDM_STAGE_TABLE, k, (double)k / (double)listed, 0));
    }
    return SBDM_OK;
}
