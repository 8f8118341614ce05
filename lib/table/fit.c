/* Fits a table, stage by stage: rules, calendars, columns, the whitening, and then the states. */
#include "table/fit_columns.h"

#include "linalg/symmetric.h"

#include <inttypes.h>
#include <string.h>

enum {
    RULES_PER_COLUMN = 8 /* orders could be as many as the pairs, and each costs every sample */
};

/* In nats a date. An imputer takes its dates apart only for so much, since it then sees less of how
 * they follow one another. */
static const double IMPUTERS_SAVING = 0.15;

/* Of a part that no row has, such as a value that a rule always gives. */
static const double LEAST_SHARE = 1e-15;

sbdm_status_t sbi_table_identity(sbdm_context_t *context, sbi_arena_t *memory, int64_t columns,
                                 const sbi_declarations_t *declarations, sbi_table_t *t) {
    *t = (sbi_table_t){SBI_IDENTITY, columns, .slots = columns, .dimension = columns,
                       .numbers = columns};
    if (declarations->count == 0)
        return SBDM_OK;
    t->supports = sbi_take(context, memory, columns, sizeof *t->supports);
    if (!t->supports)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; j < columns; j++) {
        const sbdm_column_t declared = sbi_declared(declarations, j);
        if (declared.kind == SBDM_COLUMN_CATEGORY || declared.gaps)
            return SBI_REFUSE_AT(
                context, sbi_at(NULL, -1, j),
                "column %" PRId64
                " (counting from 0) is declared a category or to have gaps, which a "
                "model in the data's own units cannot hold",
                j);
        t->supports[j] = sbi_declared_support(&declared);
    }
    return SBDM_OK;
}

static sbdm_status_t find_rules(sbi_search_t *search, const sbi_table_request_t *request) {
    sbdm_context_t *context = search->context;
    sbi_rules_t *rules = search->rules;
    search->capacity = RULES_PER_COLUMN * search->columns + search->declared_count;
    rules->list =
        sbi_take_uncleared(context, search->memory, search->capacity, sizeof *rules->list);
    rules->rewriting = sbi_take(context, search->memory, search->columns, sizeof *rules->rewriting);
    if (!rules->list || !rules->rewriting)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; j < search->columns; j++)
        rules->rewriting[j] = -1;
    sbi_mark_t mark = sbi_scratch_begin(context);
    if (request->finds_states)
        SBI_TRY(sbi_scratch_end(context, mark, sbi_find_one_hot(search)));
    SBI_TRY(sbi_scratch_end(context, mark, sbi_choose_rules(search)));
    return sbi_scratch_end(context, mark, sbi_find_orders(search));
}

static sbdm_status_t find_calendars(const sbi_search_t *search, const sbi_table_request_t *request,
                                    sbi_table_t *t) {
    int64_t dates = 0;
    for (int64_t j = 0; j < t->columns; j++)
        dates += search->summaries[j].is_date;
    t->calendars = sbi_take(search->context, search->memory, dates, sizeof *t->calendars);
    for (int64_t j = 0; t->calendars && j < t->columns; j++) {
        const sbi_rhythm_t *r = &search->summaries[j].rhythm;
        if (r->span <= SBI_DAY || (r->period == SBI_BY_DAY && !r->has_times) ||
            sbi_replacement_of(&t->rules, j) ||
            (request->keeps_columns && r->saving < IMPUTERS_SAVING))
            continue;
        sbi_calendar_t *c = &t->calendars[t->calendar_count++];
        *c = (sbi_calendar_t){j, r->period, .keeps_date = request->is_condition,
                              .sentinels = {r->sentinels[0], r->sentinels[1]}};
        c->day_slot = r->period == SBI_BY_DAY ? -1 : t->slots++;
        c->time_slot = r->has_times ? t->slots++ : -1;
    }
    return t->calendars ? SBDM_OK : SBDM_OUT_OF_MEMORY;
}

static sbdm_status_t order_codes(const sbi_search_t *search, int64_t slot, sbi_table_t *t) {
    const sbi_column_t *map = &t->maps[slot];
    const int64_t rows = sbi_table_rows(search), count = sbi_part_count(map);
    int64_t *parts = sbi_scratch(search->context, rows, sizeof *parts);
    double *values = sbi_scratch(search->context, rows + sbi_table_work(t), sizeof *values);
    int64_t *codes = t->states.codings[slot].codes =
        sbi_take(search->context, search->memory, count, sizeof *codes);
    if (!parts || !values || !codes)
        return SBDM_OUT_OF_MEMORY;
    sbi_read_slot(t, search->table, slot, values, values + rows);
    for (int64_t i = 0; i < rows; i++)
        parts[i] =
            isnan(values[i]) ? -1 : sbi_column_encode(map, (sbi_value_t){.value = values[i]}).part;
    return sbi_order_codes(search->context, search->table->cells, sbi_owner_of(t, slot), parts,
                           count, codes);
}

static sbdm_status_t take_slots(sbdm_context_t *context, sbi_arena_t *memory, sbi_table_t *t) {
    t->supports = sbi_take(context, memory, t->columns, sizeof *t->supports);
    t->owners = sbi_take(context, memory, t->slots - t->columns, sizeof *t->owners);
    t->maps = sbi_take(context, memory, t->slots, sizeof *t->maps);
    t->states.codings = sbi_take(context, memory, t->slots, sizeof *t->states.codings);
    t->number_slots = sbi_take(context, memory, t->slots, sizeof *t->number_slots);
    if (!t->supports || !t->owners || !t->maps || !t->states.codings || !t->number_slots)
        return SBDM_OUT_OF_MEMORY;
    sbi_find_owners(t);
    return SBDM_OK;
}

static sbdm_status_t fit_maps(sbdm_context_t *context, sbi_arena_t *memory,
                              const sbi_table_request_t *request, sbi_table_t *t) {
    sbi_search_t search = {context,
                           memory,
                           &request->table,
                           request->rows.groups,
                           request->rows.copies,
                           request->least_people,
                           !request->keeps_columns,
                           request->rule_count,
                           request->rules,
                           &t->rules,
                           .slots = &t->slots};
    SBI_TRY(sbi_summarise(&search));
    if (request->finds_rules)
        SBI_TRY(find_rules(&search, request));
    t->given_columns = t->rules.count > 0 ? search.columns - t->columns : 0;
    if (request->finds_states || request->is_condition)
        SBI_TRY(find_calendars(&search, request, t));
    SBI_TRY(take_slots(context, memory, t));
    sbi_mark_t mark = sbi_scratch_begin(context);
    SBI_TRY(sbi_scratch_end(context, mark, sbi_fit_columns(&search, request, t)));
    for (int64_t j = 0; j < t->slots; j++) {
        t->states.codings[j].parent = -1;
        if (sbi_part_count(&t->maps[j]) > SBI_MAX_ONE_DIGIT)
            SBI_TRY(sbi_scratch_end(context, mark, order_codes(&search, j, t)));
    }
    return sbi_states_lay_out(context, memory, t->maps, t->slots, &t->states);
}

/* Only a number that every row has can be mixed with others. */
static void list_numbers(sbi_table_t *t) {
    for (int always = 1; always >= 0; always--) {
        for (int64_t j = 0; j < t->slots; j++)
            if (t->maps[j].range_count > 0 && sbi_always_has_number(&t->maps[j]) == always)
                t->number_slots[t->numbers++] = j;
        if (always && t->scaling == SBI_WHITEN)
            t->whitening.order = t->numbers;
    }
    t->dimension = t->numbers;
}

static void count_shares(const sbi_table_request_t *request, const sbi_state_t *states,
                         sbi_table_t *t) {
    for (int64_t i = 0; t->states.count > 0 && i < request->table.cells->view->rows; i++) {
        for (int64_t j = 0; j < t->slots; j++) {
            const int64_t part = sbi_part_in(&t->states, states + i * t->states.count, j);
            if (part != SBI_HIDDEN)
                t->maps[j].shares[part] += request->rows.weights ? request->rows.weights[i] : 1;
        }
    }
    for (const sbi_column_t *c = t->maps; c < t->maps + t->slots; c++) {
        double total = 0;
        for (int64_t k = 0; k < sbi_part_count(c); k++)
            total += c->shares[k];
        for (int64_t k = 0; k < sbi_part_count(c); k++)
            c->shares[k] = total > 0 ? fmax(c->shares[k] / total, LEAST_SHARE) : 1;
    }
}

static sbdm_status_t fit_states(sbdm_context_t *context, sbi_arena_t *memory,
                                const sbi_table_request_t *request, sbi_table_t *t,
                                const sbi_state_t *states) {
    const sbi_state_rows_t rows = {states, request->table.cells->view->rows, request->rows.groups};
    count_shares(request, states, t);
    if (!request->is_condition)
        SBI_TRY(sbi_find_dependencies(context, memory, t->maps, t->slots, rows, &t->states));
    return sbi_states_link(context, memory, t->maps, t->slots, &t->states);
}

typedef struct {
    const sbi_table_t *table;
    const sbi_cells_t *cells; /* and the condition */
    sbi_per_worker_t work;    /* the table's, and then a row's states */
} reader_t;

static void read_numbers(const void *owner, int worker, int64_t row, double *numbers) {
    const reader_t *reader = owner;
    double *work = sbi_worker_block(&reader->work, worker);
    sbi_encoding_t encoding = {reader->cells, row,
                               true,          (void *)(work + sbi_table_work(reader->table)),
                               .work = work,  .given = {reader->cells[1].view, row}};
    sbi_table_read(reader->table, &encoding);
    memcpy(numbers, encoding.numbers, (size_t)reader->table->whitening.order * sizeof *numbers);
}

static sbdm_status_t fit_whitening(sbdm_context_t *context, sbi_arena_t *memory,
                                   const sbi_table_request_t *request, sbi_table_t *t) {
    reader_t reader = {t, .cells = request->table.cells};
    if (t->whitening.order == 0)
        return SBDM_OK;
    SBI_TRY(sbi_per_worker(context, context->threads, sbi_table_work(t) + t->states.count,
                           sizeof(double), &reader.work));
    return sbi_whitening_fit(context, memory, (sbi_number_source_t){read_numbers, &reader},
                             request->condition, &request->rows, &t->whitening);
}

sbdm_status_t sbi_table_fit(sbdm_context_t *context, sbi_arena_t *memory,
                            const sbi_table_request_t *request, sbi_table_t *t,
                            sbi_encoded_t *encoded) {
    const sbi_cells_t *cells = request->table.cells;
    const int64_t columns = cells->view->columns;
    if (request->scaling == SBI_IDENTITY) {
        SBI_TRY(sbi_table_identity(context, memory, columns, request->table.declarations, t));
        return sbi_table_encode_all(context, t, cells, NULL, request->condition, false, encoded);
    }
    if (request->scaling == SBI_WHITEN)
        SBI_TRY(sbi_check_integer(context, "the number of columns to whiten", columns, 1,
                                  SBI_MAX_ORDER));
    *t = (sbi_table_t){request->scaling, columns, .slots = columns, .redraws = true};
    sbi_mark_t mark = sbi_scratch_begin(context);
    SBI_TRY(sbi_scratch_end(context, mark, fit_maps(context, memory, request, t)));
    list_numbers(t);
    SBI_TRY(sbi_scratch_end(context, mark, fit_whitening(context, memory, request, t)));
    SBI_TRY(
        sbi_table_encode_all(context, t, cells, cells[1].view, request->condition, false, encoded));
    mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, fit_states(context, memory, request, t, encoded->states));
}
