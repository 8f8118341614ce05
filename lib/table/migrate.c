/* Migrates the maps that older files had in place of tables. That of a version 1 model was
 *
 *     v = (x − origin) / unit, less `relations` times the base's v in a related column
 *     u = (g((v − centre) / scale) − mean) / deviation, with g = asinh if `warped`
 *
 * and then the whitening. A column that did not vary had v = 0. Samples were clamped to domains. */
#include "table/describe.h"

#include <float.h>

/* The file does not say whether its relations were exact to float32 or to float64. */
static const double RELATION_ROUNDING = 64 * FLT_EPSILON;

/* In deviations. A plan of version 2 did not keep the range of its conditions, and took any up to
 * this. */
static const double FARTHEST_CONDITION = 1e6;

typedef struct {
    double warped;
    double centre;
    double scale;
    double mean;
    double deviation;
} old_map_t;

typedef struct {
    sbi_archive_t *archive;
    sbi_arena_t *memory;
    sbi_table_t *table;
    const double *origins;
    const double *units;
} old_t;

static int64_t *read_set(const old_t *old, sbi_arena_t *memory, const char *count_name,
                         const char *name, int64_t *count) {
    sbi_archive_t *a = old->archive;
    *count = sbi_archive_integer(a, count_name, 0, 0, old->table->columns);
    int64_t *set = sbi_archive_array(a, memory, name, SBI_I64, *count, SBI_VECTOR, NULL);
    for (int64_t i = 0; set && i < *count; i++)
        sbi_archive_expect(a, set[i] >= 0 && set[i] < old->table->columns, name);
    return set;
}

static void read_relations(const old_t *old) {
    sbi_archive_t *a = old->archive;
    sbi_rules_t *rules = &old->table->rules;
    sbi_arena_t *scratch = &a->context->scratch;
    int64_t count;
    const int64_t *base = read_set(old, scratch, "base_count", "base", &count);
    const int64_t *related = read_set(old, scratch, "related_count", "related", &rules->count);
    const double *slopes =
        sbi_archive_array(a, scratch, "relations", SBI_F64, rules->count, count, NULL);
    rules->list = sbi_archive_take(a, old->memory, rules->count, sizeof *rules->list);
    sbdm_term_t *terms = sbi_archive_take(a, old->memory, rules->count * count, sizeof *terms);
    for (int64_t k = 0; terms && k < rules->count; k++, terms += count) {
        const int64_t j = related[k];
        sbi_rule_t *rule = &rules->list[k];
        *rule = (sbi_rule_t){SBI_RULE_SUM, j, count, terms, .offset = old->origins[j], .slot = j};
        for (int64_t i = 0; i < count; i++) {
            terms[i] = (sbdm_term_t){base[i], .factor = slopes[k * count + i] * old->units[j] /
                                                        old->units[base[i]]};
            rule->offset -= terms[i].factor * old->origins[base[i]];
        }
        sbi_rules_register(rules, k);
    }
}

static void make_number(const old_t *old, int64_t j, const old_map_t *map, sbi_range_t *range) {
    sbi_column_t *column = &old->table->maps[j];
    const double origin = column->levels[0];
    *range = (sbi_range_t){INFINITY, -INFINITY, INFINITY,
                           .warp = {map->warped != 0 ? SBI_BEND_ASINH : SBI_BEND_NONE,
                                    origin + old->units[j] * map->centre,
                                    old->units[j] * map->scale,
                                    0,
                                    1,
                                    {{map->mean, 0, 1 / map->deviation}}}};
    column->kind = SBI_KIND_NUMBER;
    column->level_count = 0;
    column->range_count = 1;
    column->ranges = range;
}

static void make_columns(const old_t *old, const sbi_declarations_t *declarations,
                         const old_map_t *maps) {
    sbi_table_t *t = old->table;
    double(*numbers)[2] = sbi_archive_take(old->archive, old->memory, t->columns, sizeof *numbers);
    sbi_range_t *ranges = sbi_archive_take(old->archive, old->memory, t->numbers, sizeof *ranges);
    for (int64_t j = 0; ranges && j < t->columns; j++) {
        const sbdm_column_t declared = sbi_declared(declarations, j),
                            none = {.lower = -INFINITY, .upper = INFINITY};
        const bool related = sbi_rewrite_of(&t->rules, j) != NULL;
        t->supports[j] = sbi_declared_support(&declared);
        t->states.codings[j].parent = -1;
        numbers[j][0] = related ? 0 : old->origins[j];
        numbers[j][1] = 1;
        t->maps[j] =
            (sbi_column_t){SBI_KIND_CONSTANT, sbi_declared_support(related ? &none : &declared), 1,
                           &numbers[j][0], .shares = &numbers[j][1]};
    }
    for (int64_t k = 0; ranges && k < t->numbers; k++)
        make_number(old, t->number_slots[k], &maps[k], &ranges[k]);
    for (int64_t k = 0; ranges && t->rules.list && k < t->rules.count; k++) {
        sbi_rule_t *rule = &t->rules.list[k];
        rule->rounding = t->maps[rule->column].kind == SBI_KIND_CONSTANT ? RELATION_ROUNDING : 0;
        rule->slack = rule->rounding * old->units[rule->column];
    }
}

/* With no rules yet. */
static bool take_columns(sbi_archive_t *a, sbi_arena_t *memory, sbi_table_t *t) {
    t->supports = sbi_archive_take(a, memory, t->columns, sizeof *t->supports);
    t->maps = sbi_archive_take(a, memory, t->columns, sizeof *t->maps);
    t->states.codings = sbi_archive_take(a, memory, t->columns, sizeof *t->states.codings);
    t->rules.rewriting = sbi_archive_take(a, memory, t->columns, sizeof *t->rules.rewriting);
    for (int64_t j = 0; t->rules.rewriting && j < t->columns; j++)
        t->rules.rewriting[j] = -1;
    return t->rules.rewriting != NULL;
}

void sbi_read_standardisation(sbi_archive_t *a, sbi_arena_t *memory, sbi_table_t *t) {
    sbi_arena_t *scratch = &a->context->scratch;
    const int64_t count = sbi_archive_integer(a, "columns", 0, 0, INT32_MAX);
    if (count == 0)
        return;
    *t = (sbi_table_t){SBI_BY_COLUMN, count, .slots = count, .dimension = count, .numbers = count};
    const double *means = sbi_archive_array(a, scratch, "means", SBI_F64, count, SBI_VECTOR, NULL),
                 *factors =
                     sbi_archive_array(a, scratch, "scales", SBI_F64, count, SBI_VECTOR, NULL);
    double *units = sbi_archive_take(a, scratch, count, sizeof *units);
    old_map_t *maps = sbi_archive_take(a, scratch, count, sizeof *maps);
    t->number_slots = sbi_archive_take(a, memory, count, sizeof *t->number_slots);
    if (!take_columns(a, memory, t))
        return;
    for (int64_t j = 0; j < count; j++) {
        units[j] = factors[j] > 1 / DBL_MAX ? 1 / factors[j] : DBL_MAX;
        maps[j] = (old_map_t){.scale = 1, .deviation = 1};
        t->number_slots[j] = j;
    }
    make_columns(&(old_t){a, memory, t, means, units}, &(sbi_declarations_t){0}, maps);
    for (int64_t j = 0; j < count; j++) {
        const double reach = fmin(units[j], DBL_MAX / 2 / FARTHEST_CONDITION) * FARTHEST_CONDITION;
        t->maps[j].support.least = means[j] - reach;
        t->maps[j].support.most = means[j] + reach;
    }
}

void sbi_read_version_1(sbi_archive_t *a, sbi_arena_t *memory, int64_t condition_features,
                        const sbi_declarations_t *declarations, sbi_table_t *t) {
    sbi_arena_t *scratch = &a->context->scratch;
    old_t old = {a, memory, t, NULL, NULL};
    old.origins = sbi_archive_array(a, scratch, "origin", SBI_F64, t->columns, SBI_VECTOR, NULL);
    old.units = sbi_archive_array(a, scratch, "unit", SBI_F64, t->columns, SBI_VECTOR, NULL);
    t->number_slots = read_set(&old, memory, "varying_count", "varying", &t->numbers);
    const old_map_t *maps =
        sbi_archive_array(a, scratch, "maps", SBI_F64, t->numbers, sizeof *maps / 8, NULL);
    if (!take_columns(a, memory, t))
        return;
    if (t->scaling == SBI_WHITEN) {
        read_relations(&old);
        t->whitening.order = t->numbers;
        sbi_describe_whitening(a, memory, condition_features, &t->whitening);
    }
    make_columns(&old, declarations, maps);
}

/* In version 2 a rule rewrote its column in place, unless it was an order or an enforced sum. That
 * had the kind whose number is SBI_RULE_PRODUCT's. */
void sbi_migrate_rule(sbi_rule_t *rule) {
    static const double zero = 0;
    const bool was_enforced_sum = rule->kind == SBI_RULE_PRODUCT;
    rule->slot = was_enforced_sum || rule->kind == SBI_RULE_ORDER ? SBI_ENFORCED : rule->column;
    rule->gaps = 1;
    if (was_enforced_sum) {
        rule->kind = SBI_RULE_SUM;
        rule->strict = rule->residual_count = 1;
        rule->residuals = (double *)&zero;
    }
}
