/* The map between a user's rows and a model's. All of it is in double precision.
 *
 *     rules      a column that others predict is rewritten as the residual
 *     calendars  a date is taken apart
 *     columns    each slot becomes a state, and perhaps a number with a normal law
 *     whitening  the numbers lose their trend in the condition, and are decorrelated
 *
 * The first two leave the row in slots: one for each column, and then more. A model sees a row as
 * its states and a latent vector. */
#ifndef SBI_TABLE_TABLE_H
#define SBI_TABLE_TABLE_H

#include "table/calendar.h"
#include "table/embedding.h"
#include "table/rules/rules.h"
#include "table/states.h"
#include "table/whitening.h"

/* Their numbers are in files. */
typedef enum {
    SBI_IDENTITY, /* has nothing but its sizes, which all equal `columns`, and perhaps `supports` */
    SBI_BY_COLUMN,
    SBI_WHITEN
} sbi_scaling_t;

typedef struct {
    sbi_scaling_t scaling;
    int64_t columns;
    int64_t given_columns; /* of the condition, that rules may read */
    int64_t slots;
    int64_t *owners;         /* by slot past the columns: the column that it is part of */
    int64_t dimension;       /* of the latent vector */
    sbi_support_t *supports; /* of the user's values, by column */
    sbi_rules_t rules;
    int64_t calendar_count;
    sbi_calendar_t *calendars; /* by rising column */
    sbi_column_t *maps;        /* by slot */
    sbi_states_t states;
    int64_t numbers;
    int64_t *number_slots; /* those that are whitened come first */
    sbi_whitening_t whitening;
    bool redraws; /* a row that breaks a rule is drawn again, and not just forced to keep it */
} sbi_table_t;

/* Rows in a model's terms. */
typedef struct {
    float *latent;
    sbi_state_t *states;
} sbi_encoded_t;

static inline int64_t sbi_owner_of(const sbi_table_t *t, int64_t slot) {
    return slot < t->columns ? slot : t->owners[slot - t->columns];
}

/* The slot and the user's column behind a dimension that is not whitened. */
static inline int64_t sbi_slot_of(const sbi_table_t *t, int64_t dimension) {
    return t->scaling == SBI_IDENTITY ? dimension
                                      : t->number_slots[t->numbers - t->dimension + dimension];
}

static inline int64_t sbi_column_of(const sbi_table_t *t, int64_t dimension) {
    return sbi_owner_of(t, sbi_slot_of(t, dimension));
}

/* NULL if the column has none. */
const sbi_calendar_t *sbi_calendar_of(const sbi_table_t *table, int64_t column);

/* The rule whose residual a slot holds, or NULL. */
const sbi_rule_t *sbi_rule_in(const sbi_table_t *table, int64_t slot);

/* Sets the owners, once the rules and calendars are known. False if those do not give each slot
 * one. */
bool sbi_find_owners(sbi_table_t *table);

/* What a network reads of a row that is its condition: the latent vector, and then the states. */
static inline int64_t sbi_table_feature_count(const sbi_table_t *t) {
    return t->dimension + sbi_state_feature_count(&t->states);
}

/* A table in the user's own units, whose samples are rounded and clamped as declared. */
sbdm_status_t sbi_table_identity(sbdm_context_t *context, sbi_arena_t *memory, int64_t columns,
                                 const sbi_declarations_t *declarations, sbi_table_t *table);

typedef struct {
    sbi_joined_t table; /* the cells, and any condition as the user gave it */
    sbi_weighted_rows_t rows;
    sbi_features_t condition;
    sbi_scaling_t scaling;
    bool is_condition;
    bool finds_states; /* and not only the declared ones */
    bool finds_rules;
    bool keeps_columns; /* no rule rewrites one, so that any may be known without the others */
    sbi_warp_scale_t warp_scale;
    int64_t least_people;
    int64_t rule_count;
    const sbdm_rule_t *rules; /* that are declared */
} sbi_table_request_t;

/* The table's arrays come from `memory`. The encoded rows are in scratch. */
sbdm_status_t sbi_table_fit(sbdm_context_t *context, sbi_arena_t *memory,
                            const sbi_table_request_t *request, sbi_table_t *table,
                            sbi_encoded_t *encoded);

/* `given` is the condition as the user gave it, with one row or all; or NULL if there is none. */

/* Encodes training rows into scratch, each spread within its lattice. If they are new to the table,
 * it refuses those that it cannot represent. */
sbdm_status_t sbi_table_encode_all(sbdm_context_t *context, const sbi_table_t *table,
                                   const sbi_cells_t *cells, const sbdm_input_t *given,
                                   sbi_features_t condition, bool are_new, sbi_encoded_t *encoded);

/* Refuses the first row that is at least that unfit, with the column and the reason. */
sbdm_status_t sbi_table_check(sbdm_context_t *context, const sbi_table_t *table,
                              const sbi_cells_t *cells, const sbdm_input_t *given,
                              sbi_fitness_t refused);

/* Refuses only a cell that has no state, such as an unseen category. */
sbdm_status_t sbi_table_check_states(sbdm_context_t *context, const sbi_table_t *table,
                                     const sbi_cells_t *cells);

/* Writes the least and the most that a known cell of a column may be, from the rows of the fit.
 * That is as far as a condition may go, or a heavy tail does. */
void sbi_table_reach(const sbi_table_t *table, const sbi_cells_t *cells, int64_t column,
                     double ends[2]);

/* Tasks may make the calls below, with this many doubles of `work`. */
static inline int64_t sbi_table_work(const sbi_table_t *table) {
    return 5 * (table->slots + table->given_columns);
}

/* A row of the condition as the user gave it. */
typedef struct {
    const sbdm_input_t *view; /* or NULL */
    int64_t row;              /* any, if it has only one */
} sbi_given_row_t;

/* Puts it after the data's cells. */
static inline void sbi_read_given(const sbi_table_t *t, sbi_given_row_t given, double *row) {
    if (t->given_columns > 0)
        sbi_read_row(given.view, given.view->rows == 1 ? 0 : given.row, row + t->columns);
}

typedef struct {
    sbi_fitness_t fitness;
    int64_t column; /* at fault */
} sbi_misfit_t;

/* One row's way in. The caller sets all but `numbers`, which is left pointing into the work. */
typedef struct {
    const sbi_cells_t *cells;
    int64_t row;
    bool jitters;
    sbi_state_t *states; /* a missing cell's are hidden */
    double *log_slope;   /* gets the log-determinant of the whole map, unless it is NULL */
    double *work;
    sbi_given_row_t given;
    double *numbers; /* 0 where there is none */
} sbi_encoding_t;

/* Both stages: the first gives the states and numbers, and the second whitens those. */
sbi_misfit_t sbi_table_read(const sbi_table_t *table, sbi_encoding_t *encoding);
sbi_misfit_t sbi_table_encode(const sbi_table_t *table, sbi_encoding_t *encoding,
                              const float *condition, float *latent);

/* One row's way out. */
typedef struct {
    const float *latent;
    const sbi_state_t *states;
    const float *condition;
    sbdm_type_t type;    /* that the values will be stored in; 0 leaves them off their lattices */
    const double *known; /* cells to keep, with NaN for the others; or NULL */
    double *work;
    sbi_given_row_t given;
} sbi_decoding_t;

/* False if the row had to be forced to follow a rule. A diverged one has an infinite value. */
bool sbi_table_decode(const sbi_table_t *table, const sbi_decoding_t *decoding, double *values);

/* Makes a finished row follow the rules that are enforced, as far as the decoding's known cells
 * allow. */
void sbi_table_enforce(const sbi_table_t *table, const sbi_decoding_t *decoding, double *values);

/* Turns a gradient in the latent vector into one in the user's values, at a row just read, and
 * adds that of the log-determinant. It is 0 for a cell that has no number. */
void sbi_table_pull_back(const sbi_table_t *table, const sbi_encoding_t *encoding,
                         const float *gradient, double *values);

void sbi_table_describe_column(const sbi_table_t *table, int64_t column,
                               sbdm_column_report_t *report);

#endif
