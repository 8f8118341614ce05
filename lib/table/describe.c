/* A header has no room for a tensor for each column. So a list of structs is stored as one tensor
 * for each member, and the arrays that they point to go end to end. */
#include "table/describe.h"

#include <string.h>

enum {
    SLOTS_PER_COLUMN = 16 /* more than any fit gives */
};

typedef struct {
    const char *name;
    sbi_dtype_t type;
    int since; /* the version that first had it */
    size_t offset;
    int64_t width; /* in elements, which are 8 bytes each */
} member_t;

#define SINCE(version, type, name, dtype)                                                          \
    { #name, dtype, version, offsetof(type, name), sizeof(((type *)0)->name) / 8 }
#define MEMBER(type, name, dtype) SINCE(2, type, name, dtype)

static const member_t DECLARATION[] = {
    MEMBER(sbdm_column_t, index, SBI_I64),
    {"kind_and_gaps", SBI_I64, 2, offsetof(sbdm_column_t, kind), 1},
    MEMBER(sbdm_column_t, lower, SBI_ANY_F64),
    MEMBER(sbdm_column_t, upper, SBI_ANY_F64),
    {0}};
static const member_t RULE[] = {
    MEMBER(sbi_rule_t, kind, SBI_I64),           MEMBER(sbi_rule_t, column, SBI_I64),
    MEMBER(sbi_rule_t, term_count, SBI_I64),     MEMBER(sbi_rule_t, offset, SBI_F64),
    MEMBER(sbi_rule_t, rounding, SBI_F64),       MEMBER(sbi_rule_t, slack, SBI_F64),
    MEMBER(sbi_rule_t, scale, SBI_F64),          MEMBER(sbi_rule_t, strict, SBI_I64),
    SINCE(3, sbi_rule_t, slot, SBI_I64),         SINCE(3, sbi_rule_t, residual_count, SBI_I64),
    SINCE(3, sbi_rule_t, lookup_count, SBI_I64), SINCE(3, sbi_rule_t, gaps, SBI_I64),
    SINCE(3, sbi_rule_t, usual, SBI_F64),        SINCE(3, sbi_rule_t, exceptions, SBI_F64),
    SINCE(3, sbi_rule_t, barred, SBI_I64),       {0}};
static const member_t TERM[] = {MEMBER(sbdm_term_t, column, SBI_I64),
                                MEMBER(sbdm_term_t, factor, SBI_F64),
                                {"part", SBI_I64, 3, offsetof(sbdm_term_t, part), 1},
                                {0}};
static const member_t LOOKUP[] = {
    SINCE(3, sbi_lookup_t, keys, SBI_F64), SINCE(3, sbi_lookup_t, value, SBI_F64), {0}};
static const member_t CALENDAR[] = {SINCE(3, sbi_calendar_t, column, SBI_I64),
                                    SINCE(3, sbi_calendar_t, period, SBI_I64),
                                    SINCE(3, sbi_calendar_t, day_slot, SBI_I64),
                                    SINCE(3, sbi_calendar_t, time_slot, SBI_I64),
                                    SINCE(3, sbi_calendar_t, keeps_date, SBI_I64),
                                    SINCE(3, sbi_calendar_t, sentinels, SBI_ANY_F64),
                                    {0}};
/* Files call a copy an echo. */
static const member_t COLUMN[] = {
    MEMBER(sbi_column_t, kind, SBI_I64),
    MEMBER(sbi_column_t, support, SBI_ANY_F64),
    MEMBER(sbi_column_t, level_count, SBI_I64),
    MEMBER(sbi_column_t, range_count, SBI_I64),
    {"echo_count", SBI_I64, 2, offsetof(sbi_column_t, copy_count), 1},
    {"echoes", SBI_I64, 2, offsetof(sbi_column_t, copied), SBI_MAX_COPIES},
    MEMBER(sbi_column_t, gaps, SBI_I64),
    SINCE(3, sbi_column_t, reading_count, SBI_I64),
    SINCE(3, sbi_column_t, has_rare, SBI_I64),
    {0}};
static const member_t CODING[] = {MEMBER(sbi_coding_t, parent, SBI_I64), {0}};
static const member_t REALS[] = {{"values", SBI_F64, 2, 0, 1}, {0}};
static const member_t INTEGERS[] = {{"values", SBI_I64, 2, 0, 1}, {0}};

/* Gives the list, which reading takes from `memory`, or NULL after a failure. */
static void *describe_list(sbi_archive_t *a, sbi_arena_t *memory, const char *name,
                           const member_t *members, int64_t count, size_t size, void *list) {
    if (a->reading)
        list = sbi_archive_take(a, memory, count, size);
    for (const member_t *m = members; m->name && count > 0 && a->status == SBDM_OK; m++) {
        if (m->since > a->version)
            continue;
        const size_t bytes = (size_t)m->width * 8;
        char *tensor = sbi_archive_take(a, &a->context->scratch, count, bytes), path[64];
        for (int64_t i = 0; tensor && list && !a->reading && i < count; i++)
            memcpy(tensor + (size_t)i * bytes, (char *)list + (size_t)i * size + m->offset, bytes);
        (void)snprintf(path, sizeof path, "%s.%s", name, m->name);
        sbi_archive_field(a, path, m->type, count, m->width > 1 ? m->width : SBI_VECTOR, tensor);
        for (int64_t i = 0; tensor && list && a->reading && i < count; i++)
            memcpy((char *)list + (size_t)i * size + m->offset, tensor + (size_t)i * bytes, bytes);
    }
    return a->status == SBDM_OK ? list : NULL;
}

/* An array that each of a table's columns or rules has. */
typedef struct {
    const char *name;
    const member_t *members;
    size_t size;
    /* Gives the length of one, and the address of the pointer to it. */
    int64_t (*locate)(const sbi_table_t *table, int64_t owner, void **pointer);
} ragged_t;

static void describe_ragged(sbi_archive_t *a, sbi_arena_t *memory, const sbi_table_t *t,
                            int64_t owners, ragged_t ragged) {
    int64_t total = 0;
    void *pointer;
    for (int64_t i = 0; i < owners && a->status == SBDM_OK; i++)
        total += ragged.locate(t, i, &pointer);
    char *all = a->reading ? NULL : sbi_archive_take(a, &a->context->scratch, total, ragged.size);
    for (int64_t i = 0, at = 0; all && i < owners; i++) {
        const int64_t count = ragged.locate(t, i, &pointer);
        memcpy(&pointer, pointer, sizeof pointer);
        if (count > 0)
            memcpy(all + (size_t)at * ragged.size, pointer, (size_t)count * ragged.size);
        at += count;
    }
    all = describe_list(a, memory, ragged.name, ragged.members, total, ragged.size, all);
    for (int64_t i = 0; all && a->reading && i < owners; i++) {
        const int64_t count = ragged.locate(t, i, &pointer);
        memcpy(pointer, &all, sizeof all);
        all += (size_t)count * ragged.size;
    }
}

static int64_t terms_of(const sbi_table_t *t, int64_t rule, void **pointer) {
    *pointer = &t->rules.list[rule].terms;
    return t->rules.list[rule].term_count;
}

static int64_t residuals_of(const sbi_table_t *t, int64_t rule, void **pointer) {
    *pointer = &t->rules.list[rule].residuals;
    return t->rules.list[rule].residual_count;
}

static int64_t entries_of(const sbi_table_t *t, int64_t rule, void **pointer) {
    *pointer = &t->rules.list[rule].lookups;
    return t->rules.list[rule].lookup_count;
}

static int64_t readings_of(const sbi_table_t *t, int64_t column, void **pointer) {
    *pointer = &t->maps[column].readings;
    return t->maps[column].reading_count;
}

static int64_t levels_of(const sbi_table_t *t, int64_t column, void **pointer) {
    *pointer = &t->maps[column].levels;
    return t->maps[column].level_count;
}

static int64_t ranges_of(const sbi_table_t *t, int64_t column, void **pointer) {
    *pointer = &t->maps[column].ranges;
    return t->maps[column].range_count;
}

static int64_t shares_of(const sbi_table_t *t, int64_t column, void **pointer) {
    *pointer = &t->maps[column].shares;
    return sbi_part_count(&t->maps[column]);
}

static int64_t codes_of(const sbi_table_t *t, int64_t column, void **pointer) {
    const int64_t parts = sbi_part_count(&t->maps[column]);
    *pointer = &t->states.codings[column].codes;
    return parts > SBI_MAX_ONE_DIGIT ? parts : 0;
}

static int64_t lookup_of(const sbi_table_t *t, int64_t column, void **pointer) {
    const int64_t parent = t->states.codings[column].parent;
    *pointer = &t->states.codings[column].lookup;
    return parent >= 0 ? sbi_part_count(&t->maps[parent]) : 0;
}

static bool is_below(int64_t value, int64_t end) {
    return value >= 0 && value < end;
}

static bool is_sound(const sbi_table_t *t, const sbi_rule_t *rule) {
    const int64_t width = t->columns + t->given_columns;
    const bool is_enforced = rule->slot == SBI_ENFORCED;
    return is_below(rule->kind, SBI_RULE_KINDS) &&
           is_below(rule->column, is_enforced ? width : t->columns) &&
           is_below(rule->term_count, width + 1) &&
           is_below(rule->residual_count, SBI_MAX_RESIDUALS + 1) &&
           is_below(rule->lookup_count, INT32_MAX) &&
           (rule->kind != SBI_RULE_ORDER || rule->term_count == 1) &&
           (rule->kind != SBI_RULE_LOOKUP || is_below(rule->term_count - 1, SBI_MAX_KEYS)) &&
           (rule->kind > SBI_RULE_SHARE || rule->slot == rule->column);
}

static void describe_rules(sbi_archive_t *a, sbi_arena_t *memory, sbi_table_t *t) {
    sbi_rules_t *rules = &t->rules;
    rules->count = sbi_archive_integer(a, "rule_count", rules->count, 0, INT32_MAX);
    rules->list =
        describe_list(a, memory, "rules", RULE, rules->count, sizeof *rules->list, rules->list);
    for (int64_t k = 0; k < rules->count && a->status == SBDM_OK; k++) {
        if (a->version == 2)
            sbi_migrate_rule(&rules->list[k]);
        sbi_archive_expect(a, is_sound(t, &rules->list[k]), "rules");
    }
    describe_ragged(a, memory, t, rules->count,
                    (ragged_t){"terms", TERM, sizeof(sbdm_term_t), terms_of});
    if (a->version > 2) {
        describe_ragged(a, memory, t, rules->count,
                        (ragged_t){"residuals", REALS, sizeof(double), residuals_of});
        describe_ragged(a, memory, t, rules->count,
                        (ragged_t){"entries", LOOKUP, sizeof(sbi_lookup_t), entries_of});
    }
    if (!a->reading)
        return;
    rules->rewriting = sbi_archive_take(a, memory, t->columns, sizeof *rules->rewriting);
    for (int64_t j = 0; rules->rewriting && j < t->columns; j++)
        rules->rewriting[j] = -1;
    for (int64_t k = 0; k < rules->count && a->status == SBDM_OK; k++) {
        const sbi_rule_t *rule = &rules->list[k];
        for (int64_t i = 0; i < rule->term_count; i++)
            sbi_archive_expect(
                a,
                is_below(rule->terms[i].column,
                         t->columns + (rule->kind == SBI_RULE_ONE_HOT ? 0 : t->given_columns)) &&
                    is_below(rule->terms[i].part, SBDM_PART_MINUTE + 1),
                "terms");
        if (a->status == SBDM_OK)
            sbi_rules_register(rules, k);
    }
}

static void describe_calendars(sbi_archive_t *a, sbi_arena_t *memory, sbi_table_t *t) {
    t->calendar_count = sbi_archive_integer(a, "calendar_count", t->calendar_count, 0, t->columns);
    t->calendars = describe_list(a, memory, "calendars", CALENDAR, t->calendar_count,
                                 sizeof *t->calendars, t->calendars);
    for (int64_t k = 0; k < t->calendar_count && a->status == SBDM_OK; k++) {
        const sbi_calendar_t *c = &t->calendars[k];
        sbi_archive_expect(a,
                           is_below(c->column, t->columns) && is_below(c->period, SBI_PERIODS) &&
                               (c->day_slot >= 0 || c->time_slot >= 0),
                           "calendars");
    }
    if (!a->reading)
        return;
    t->owners = sbi_archive_take(a, memory, t->slots - t->columns, sizeof *t->owners);
    if (t->owners)
        sbi_archive_expect(a, sbi_find_owners(t), "slots");
}

static bool has_sound_counts(const sbi_table_t *t, int64_t column) {
    const sbi_column_t *c = &t->maps[column];
    const bool is_number = c->kind == SBI_KIND_NUMBER;
    bool sound = is_below(c->kind, SBI_KINDS) && is_below(c->level_count, SBI_MAX_LEVELS + 1) &&
                 is_below(c->range_count - is_number, is_number ? SBI_MAX_RANGES : 1) &&
                 is_below(c->copy_count, is_number ? SBI_MAX_COPIES + 1 : 1) &&
                 is_below(c->gaps, 2) && is_below(c->reading_count, SBI_MAX_LEVELS + 1) &&
                 (c->copy_count == 0 || column < t->columns) && sbi_part_count(c) > 0 &&
                 is_below(t->states.codings[column].parent + 1, t->slots + 1) &&
                 (c->kind == SBI_KIND_CATEGORY || sbi_part_count(c) <= SBI_MAX_ONE_DIGIT);
    for (int64_t k = 0; sound && k < c->copy_count; k++)
        sound = is_below(c->copied[k], column);
    return sound;
}

static bool has_sound_arrays(const sbi_table_t *t, int64_t column, int64_t most_knots) {
    const sbi_column_t *c = &t->maps[column];
    const sbi_coding_t *coding = &t->states.codings[column];
    const int64_t parts = sbi_part_count(c);
    void *pointer;
    bool sound = coding->parent < 0 || t->states.codings[coding->parent].parent < 0;
    for (int64_t k = 0; k < c->range_count; k++)
        sound &= is_below(c->ranges[k].warp.knot_count - 1, most_knots) &&
                 (c->ranges[k].grid.skip != SBI_READINGS || c->reading_count > 0);
    for (int64_t k = 0; k < parts; k++)
        sound &= c->shares[k] >= 1e-30 && c->shares[k] <= 1;
    for (int64_t k = 0; k < codes_of(t, column, &pointer); k++)
        sound &= is_below(coding->codes[k], parts);
    for (int64_t k = 0; k < lookup_of(t, column, &pointer); k++)
        sound &= is_below(coding->lookup[k], parts);
    return sound;
}

/* Every range has room for as many knots as the one with most. */
static int64_t describe_knot_room(sbi_archive_t *a, const sbi_table_t *t) {
    int64_t most = 1;
    for (int64_t j = 0; !a->reading && j < t->slots; j++)
        for (int64_t k = 0; k < t->maps[j].range_count; k++)
            most = sbi_max(most, t->maps[j].ranges[k].warp.knot_count);
    return sbi_archive_integer(a, "most_knots", most, 1, SBI_MAX_KNOTS);
}

static void describe_columns(sbi_archive_t *a, sbi_arena_t *memory, sbi_table_t *t) {
    const int64_t knots = describe_knot_room(a, t);
    const member_t range[] = {{"limits", SBI_ANY_F64, 2, offsetof(sbi_range_t, cut), 3},
                              {"bend", SBI_I64, 2, offsetof(sbi_range_t, warp.bend), 1},
                              {"frame", SBI_F64, 2, offsetof(sbi_range_t, warp.centre), 3},
                              {"knot_count", SBI_I64, 2, offsetof(sbi_range_t, warp.knot_count), 1},
                              {"knots", SBI_F64, 2, offsetof(sbi_range_t, warp.knots), 3 * knots},
                              SINCE(3, sbi_range_t, grid, SBI_F64),
                              {0}};
    const ragged_t arrays[] = {{"levels", REALS, sizeof(double), levels_of},
                               {"readings", REALS, sizeof(double), readings_of},
                               {"ranges", range, sizeof(sbi_range_t), ranges_of},
                               {"shares", REALS, sizeof(double), shares_of},
                               {"codes", INTEGERS, sizeof(int64_t), codes_of},
                               {"lookups", INTEGERS, sizeof(int64_t), lookup_of}};
    t->maps = describe_list(a, memory, "maps", COLUMN, t->slots, sizeof *t->maps, t->maps);
    t->states.codings =
        describe_list(a, memory, "maps", CODING, t->slots, sizeof(sbi_coding_t), t->states.codings);
    for (int64_t j = 0; j < t->slots && a->status == SBDM_OK; j++)
        sbi_archive_expect(a, has_sound_counts(t, j), "maps");
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
        describe_ragged(a, memory, t, t->slots, arrays[k]);
    for (int64_t j = 0; j < t->slots && a->status == SBDM_OK; j++)
        sbi_archive_expect(a, has_sound_arrays(t, j, knots), "maps");
}

static void describe_maps(sbi_archive_t *a, sbi_arena_t *memory, int64_t condition_features,
                          sbi_table_t *t) {
    t->supports = sbi_archive_array(a, memory, "supports", SBI_ANY_F64, t->columns,
                                    sizeof *t->supports / 8, t->supports);
    t->redraws = sbi_archive_integer(a, "redraws", t->redraws, 0, 1);
    if (a->version > 2) {
        t->given_columns = sbi_archive_integer(a, "given_columns", t->given_columns, 0, INT32_MAX);
        t->slots =
            sbi_archive_integer(a, "slots", t->slots, t->columns, SLOTS_PER_COLUMN * t->columns);
    }
    describe_rules(a, memory, t);
    if (a->version > 2)
        describe_calendars(a, memory, t);
    describe_columns(a, memory, t);
    t->numbers = sbi_archive_integer(a, "number_count", t->numbers, 0, t->slots);
    t->number_slots =
        sbi_archive_array(a, memory, "numbers", SBI_I64, t->numbers, SBI_VECTOR, t->number_slots);
    for (int64_t k = 0; k < t->numbers && a->status == SBDM_OK; k++)
        sbi_archive_expect(a, is_below(t->number_slots[k], t->slots), "numbers");
    if (t->scaling != SBI_WHITEN)
        return;
    t->whitening.order = sbi_archive_integer(a, "order", t->whitening.order, 0, t->numbers);
    sbi_describe_whitening(a, memory, condition_features, &t->whitening);
}

void sbi_describe_table(sbi_archive_t *a, sbi_arena_t *memory, const char *section,
                        int64_t condition_features, const sbi_declarations_t *declarations,
                        sbi_table_t *t) {
    sbdm_context_t *context = a->context;
    sbi_archive_enter(a, section, NULL);
    t->scaling =
        (sbi_scaling_t)sbi_archive_integer(a, "scaling", t->scaling, SBI_IDENTITY, SBI_WHITEN);
    t->columns = sbi_archive_integer(a, "columns", t->columns, 0, INT32_MAX);
    t->slots = a->reading ? t->columns : t->slots;
    if (a->status != SBDM_OK ||
        !sbi_archive_check(a, sbi_check_width(context, section, declarations, t->columns)))
        return;
    if (t->scaling == SBI_IDENTITY) {
        if (a->reading)
            sbi_archive_check(a, sbi_table_identity(context, memory, t->columns, declarations, t));
        return;
    }
    if (a->version == 1)
        sbi_read_version_1(a, memory, condition_features, declarations, t);
    else
        describe_maps(a, memory, condition_features, t);
    t->dimension = t->numbers - t->whitening.order + t->whitening.rank;
    if (a->reading && a->status == SBDM_OK &&
        sbi_archive_check(a, sbi_states_lay_out(context, memory, t->maps, t->slots, &t->states)))
        sbi_archive_check(a, sbi_states_link(context, memory, t->maps, t->slots, &t->states));
}

void sbi_describe_declarations(sbi_archive_t *a, const char *name, sbi_declarations_t *list) {
    char path[64];
    (void)snprintf(path, sizeof path, "%s.count", name);
    list->count = sbi_archive_integer(a, path, list->count, 0, INT32_MAX);
    list->columns = describe_list(a, &a->context->scratch, name, DECLARATION, list->count,
                                  sizeof *list->columns, list->columns);
    for (int64_t j = 0; a->reading && list->columns && j < list->count; j++)
        list->columns[j].size = sizeof *list->columns;
}
