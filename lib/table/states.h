/* The discrete side of a row. A column with several parts has one variable, or two digits if it has
 * very many. A column whose part fixes other columns' is their root, by a functional dependency.
 * The variables of a root and its dependants can only take the patterns that the root's parts give
 * them. */
#ifndef SBI_TABLE_STATES_H
#define SBI_TABLE_STATES_H

#include "table/columns/cells.h"
#include "table/columns/column.h"

typedef int16_t sbi_state_t;

enum {
    SBI_HIDDEN = -1,
    SBI_MAX_ONE_DIGIT = 128, /* parts; with more, two digits of about √parts are far cheaper */
    SBI_MAX_DIGIT_VALUES = 257,
};

/* How one column's part is written. The first three are fitted. */
typedef struct {
    int64_t parent;  /* the column whose part fixes this one's, or −1. It has no parent itself. */
    int64_t *lookup; /* this column's part, by the parent's */
    int64_t *codes;  /* with two digits: each part's place in an order that keeps like with like */
    int64_t *parts;  /* by code */
    int64_t variable;
    int64_t digits;
} sbi_coding_t;

typedef struct {
    int64_t size;
    int64_t divisor; /* of the code */
    int64_t first;   /* in an array with an entry for each value of each variable */
    int64_t ordinal; /* its number among the variables whose values have an order, or −1 */
    /* The variables that share its root. */
    int64_t member_count;
    const int64_t *members;
    int64_t pattern_count;
    const double *pattern_shares;
    sbi_state_t *patterns; /* its own value in each */
} sbi_variable_t;

typedef struct {
    sbi_coding_t *codings; /* by column */
    int64_t count;
    sbi_variable_t *variables;
    int64_t values; /* the sum of their sizes */
    int64_t ordinals;
    float *shares; /* by value */
    float *scores; /* by value: its normal score, if the variable is ordinal */
} sbi_states_t;

/* Numbers the variables, once the columns and their codes are known. */
sbdm_status_t sbi_states_lay_out(sbdm_context_t *context, sbi_arena_t *memory,
                                 const sbi_column_t *columns, int64_t count, sbi_states_t *states);

/* Completes them, once the shares and parents are known too. */
sbdm_status_t sbi_states_link(sbdm_context_t *context, sbi_arena_t *memory,
                              const sbi_column_t *columns, int64_t count, sbi_states_t *states);

/* A column's part in a row of states, or SBI_HIDDEN. */
int64_t sbi_part_in(const sbi_states_t *states, const sbi_state_t *row, int64_t column);
void sbi_put_part(const sbi_states_t *states, sbi_state_t *row, int64_t column, int64_t part);

/* What a network reads: each variable one-hot, or all 0 while hidden, and then the ordinal scores.
 */
static inline int64_t sbi_state_feature_count(const sbi_states_t *states) {
    return states->values + states->ordinals;
}

void sbi_state_features(const sbi_states_t *states, const sbi_state_t *row, float *features);

float sbi_hidden_share(const sbi_states_t *states, const sbi_state_t *row);

/* The share of each value of a hidden variable among the rows that agree with what is shown of
 * those that share its root. They have any total, and are the plain shares if no row agrees. */
void sbi_state_prior(const sbi_states_t *states, const sbi_state_t *row, int64_t variable,
                     float *prior);

/* The rows that states are fitted to. */
typedef struct {
    const sbi_state_t *states;
    int64_t count;
    const int64_t *groups;
} sbi_state_rows_t;

/* Fills the parents and lookups. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_find_dependencies(sbdm_context_t *context, sbi_arena_t *memory,
                                    const sbi_column_t *columns, int64_t count,
                                    sbi_state_rows_t rows, sbi_states_t *states);

/* Writes the codes of a column with two digits, from its part in each row, or −1. Takes scratch. */
sbdm_status_t sbi_order_codes(sbdm_context_t *context, const sbi_cells_t *cells, int64_t column,
                              const int64_t *parts, int64_t part_count, int64_t *codes);

#endif
