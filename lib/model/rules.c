#include "model/rules.h"

#include "core/sized.h"
#include "table/calendar.h"

#include <inttypes.h>
#include <stdarg.h>

static sbdm_status_t check_term(sbdm_context_t *context, const sbdm_rule_t *rule,
                                const sbdm_term_t *term) {
    SBI_TRY(sbi_check_reserved(context, "a term", term->reserved));
    SBI_TRY(sbi_check_integer(context, "a term's column", term->column, 0, INT32_MAX));
    SBI_TRY(
        sbi_check_integer(context, "a term's part", term->part, 0,
                          rule->kind == SBDM_RULE_SUM || rule->forbidden ? SBDM_PART_MINUTE : 0));
    if (rule->forbidden)
        return SBDM_OK;
    if (term->column == rule->column)
        return SBI_REFUSE_AT(context, sbi_at("rules", -1, rule->column),
                             "a rule has its own column %" PRId64 " (counting from 0) as a term",
                             rule->column);
    const bool is_sound = rule->kind == SBDM_RULE_SUM
                              ? isnormal(term->factor)
                              : rule->kind != SBDM_RULE_PRODUCT ||
                                    (isnormal(term->factor) && term->factor == rint(term->factor));
    return is_sound ? SBDM_OK
                    : SBI_REFUSE(
                          context,
                          "a term's factor is %g, but must not be 0, and a product's must be whole",
                          term->factor);
}

static sbdm_status_t copy_rule(sbdm_context_t *context, sbi_arena_t *memory, const void *given,
                               sbdm_rule_t *rule) {
    rule->size = sizeof *rule;
    SBI_TRY(sbi_sized_read(context, "rules", given, rule));
    SBI_TRY(sbi_check_integer(context, "a rule's kind", rule->kind, 0,
                              rule->forbidden ? SBDM_RULE_ONE_HOT : SBDM_RULE_ORDER));
    SBI_TRY(sbi_check_integer(context, "a rule's column", rule->column, 0, INT32_MAX));
    const int64_t most = rule->forbidden || rule->kind < SBDM_RULE_LOOKUP ? INT32_MAX
                         : rule->kind == SBDM_RULE_LOOKUP                 ? SBI_MAX_KEYS
                                                                          : 1;
    SBI_TRY(sbi_check_integer(context, "a rule's term_count", rule->term_count, !rule->forbidden,
                              most));
    if (rule->term_count > 0)
        SBI_TRY(sbi_require(context, "a rule's terms", rule->terms));
    sbdm_term_t *terms = sbi_take(context, memory, rule->term_count, sizeof *terms);
    for (int64_t k = 0; terms && k < rule->term_count; k++) {
        terms[k] = rule->terms[k];
        SBI_TRY(check_term(context, rule, &terms[k]));
    }
    rule->terms = terms;
    return terms ? SBDM_OK : SBDM_OUT_OF_MEMORY;
}

sbdm_status_t sbi_copy_declared_rules(sbdm_context_t *context, sbi_arena_t *memory,
                                      sbdm_model_options_t *o) {
    SBI_TRY(sbi_check_integer(context, "rule_count", o->rule_count, 0, INT32_MAX));
    if (o->rule_count == 0) {
        o->rules = NULL;
        return SBDM_OK;
    }
    SBI_TRY(sbi_require(context, "rules", o->rules));
    if (o->scaling == SBDM_SCALING_NONE)
        return SBI_REFUSE(context, "a model in the data's own units keeps no rules");
    sbdm_rule_t *rules = sbi_take(context, memory, o->rule_count, sizeof *rules);
    for (int64_t k = 0; rules && k < o->rule_count; k++)
        SBI_TRY(copy_rule(context, memory, (const char *)o->rules + k * (int64_t)o->rules->size,
                          &rules[k]));
    o->rules = rules;
    return rules ? SBDM_OK : SBDM_OUT_OF_MEMORY;
}

sbdm_status_t sbi_check_declared_rules(sbdm_context_t *context, const sbdm_model_options_t *o,
                                       const sbi_joined_t *table) {
    for (int64_t i = 0; i < o->rule_count; i++) {
        const sbdm_rule_t *rule = &o->rules[i];
        for (int64_t k = -1; k < rule->term_count; k++) {
            const int64_t column = k < 0 ? rule->column : rule->terms[k].column;
            SBI_TRY(sbi_check_integer(context, "a rule's column", column, 0,
                                      sbi_joined_columns(table) - 1));
            const sbdm_column_kind_t kind = sbi_joined_kind(table, column);
            if (!rule->forbidden &&
                ((kind == SBDM_COLUMN_CATEGORY && rule->kind != SBDM_RULE_LOOKUP) ||
                 (k >= 0 && rule->terms[k].part && kind != SBDM_COLUMN_DATE)))
                return SBI_REFUSE_AT(
                    context, sbi_at("rules", -1, column),
                    "column %" PRId64
                    " (counting from 0) is not the number or the date that a declared rule needs",
                    column);
        }
    }
    return SBDM_OK;
}

/* Shares only help a sum, and are not shown. */
static const sbi_rule_t *shown_rule(const sbdm_model_t *model, int64_t index, int64_t *count) {
    const sbi_rules_t *rules = &model->fit->data.rules;
    *count = 0;
    for (const sbi_rule_t *rule = rules->list; rule != sbi_rules_end(rules); rule++)
        if (rule->kind != SBI_RULE_SHARE && (*count)++ == index)
            return rule;
    return NULL;
}

int64_t sbdm_model_rule_count(const sbdm_model_t *model) {
    int64_t count = 0;
    if (model && model->fit)
        shown_rule(model, -1, &count);
    return count;
}

static sbdm_status_t find_rule(sbdm_context_t *context, const sbdm_model_t *model, int64_t index,
                               const sbi_rule_t **rule) {
    SBI_TRY(sbi_require_fitted(context, model));
    int64_t count;
    *rule = shown_rule(model, index, &count);
    return *rule ? SBDM_OK
                 : SBI_REFUSE(context, "index is %" PRId64 ", but the model has %" PRId64 " rules",
                              index, count);
}

sbdm_status_t sbdm_model_rule(sbdm_context_t *context, const sbdm_model_t *model, int64_t index,
                              sbdm_rule_t *rule) {
    static const sbdm_rule_kind_t kinds[] = {[SBI_RULE_ONE_HOT] = SBDM_RULE_ONE_HOT,
                                             [SBI_RULE_SUM] = SBDM_RULE_SUM,
                                             [SBI_RULE_PRODUCT] = SBDM_RULE_PRODUCT,
                                             [SBI_RULE_ORDER] = SBDM_RULE_ORDER,
                                             [SBI_RULE_LOOKUP] = SBDM_RULE_LOOKUP};
    const sbi_rule_t *own;
    SBI_TRY(find_rule(context, model, index, &own));
    return sbi_sized_write(context, "rule",
                           &(sbdm_rule_t){sizeof *rule, kinds[own->kind], 0, own->column,
                                          own->terms, own->term_count, own->exceptions},
                           rule);
}

typedef struct {
    const sbdm_heading_t *headings; /* or NULL */
    char *text;
    size_t capacity;
    size_t length;
} writer_t;

__attribute__((format(printf, 2, 3))) static void say(writer_t *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const bool has_room = w->length < w->capacity;
    const int length = vsnprintf(has_room ? w->text + w->length : NULL,
                                 has_room ? w->capacity - w->length : 0, format, arguments);
    va_end(arguments);
    w->length += length > 0 ? (size_t)length : 0;
}

static void say_column(writer_t *w, const char *before, int64_t column) {
    if (w->headings)
        say(w, "%s%s", before, w->headings[column].name);
    else
        say(w, "%scolumn %" PRId64, before, column);
}

static void say_sum(writer_t *w, const sbi_rule_t *rule) {
    static const char *const parts[] = {"",
                                        "the year of ",
                                        "the month of ",
                                        "the day of ",
                                        "the weekday of ",
                                        "the hour of ",
                                        "the minute of "};
    for (const sbdm_term_t *t = rule->terms; t < rule->terms + rule->term_count; t++) {
        say(w, "%s", t->factor < 0 ? " - " : t > rule->terms ? " + " : " ");
        if (fabs(t->factor) != 1)
            say(w, "%.6g * ", fabs(t->factor));
        say_column(w, parts[t->part], t->column);
    }
}

static void say_product(writer_t *w, const sbi_rule_t *rule) {
    const bool has_constant =
        rule->offset != 1 || (rule->term_count > 0 && rule->terms->factor < 0);
    if (has_constant)
        say(w, " %.6g", rule->offset);
    for (const sbdm_term_t *t = rule->terms; t < rule->terms + rule->term_count; t++) {
        say_column(w,
                   t->factor < 0                     ? " / "
                   : t > rule->terms || has_constant ? " * "
                                                     : " ",
                   t->column);
        if (fabs(t->factor) != 1)
            say(w, "^%g", fabs(t->factor));
    }
}

/* A difference of two dates in some unit, which a negative offset rounds down. */
static bool say_period(writer_t *w, const sbi_rule_t *rule) {
    const sbdm_term_t *t = rule->terms;
    for (int k = 0; rule->term_count == 2 && k < SBI_TIME_UNIT_COUNT; k++) {
        if (t[0].factor != 1 / sbi_time_units[k].seconds || t[1].factor != -t[0].factor)
            continue;
        say(w, " the %s%s", rule->offset < 0 ? "whole " : "", sbi_time_units[k].name);
        say_column(w, " from ", t[1].column);
        say_column(w, " to ", t[0].column);
        return true;
    }
    return false;
}

static void say_formula(writer_t *w, const sbi_table_t *table, const sbi_rule_t *rule) {
    say(w, " =");
    const bool is_sum = rule->kind == SBI_RULE_SUM,
               is_period = is_sum && rule->offset > -1 && rule->offset <= 0 && say_period(w, rule);
    if (!is_period)
        (is_sum ? say_sum : say_product)(w, rule);
    const double constant = (is_sum && !is_period ? rule->offset : 0) +
                            (rule->residual_count == 1 ? rule->residuals[0] : 0);
    if (constant != 0)
        say(w, " %c %.6g", constant < 0 ? '-' : '+', fabs(constant));
    if (rule->residual_count > 1)
        say(w, " + one of %" PRId64 " amounts", rule->residual_count);
    else if (rule->residual_count == 0 && rule->slot >= 0 &&
             table->maps[rule->slot].kind != SBI_KIND_CONSTANT)
        say(w, " + a remainder");
}

static void say_rule(writer_t *w, const sbi_table_t *table, const sbi_rule_t *rule) {
    if (rule->kind == SBI_RULE_ONE_HOT)
        say(w, "at most one flag is set among");
    else
        say_column(w, "", rule->column);
    if (rule->kind == SBI_RULE_SUM || rule->kind == SBI_RULE_PRODUCT) {
        say_formula(w, table, rule);
        return;
    }
    const char *before = rule->kind == SBI_RULE_ONE_HOT  ? " "
                         : rule->kind == SBI_RULE_LOOKUP ? " follows from "
                         : rule->offset > 0              ? " > "
                                                         : " >= ";
    for (int64_t k = 0; k < rule->term_count; k++)
        say_column(w,
                   k == 0                     ? before
                   : k + 1 < rule->term_count ? ", "
                                              : " and ",
                   rule->terms[k].column);
}

sbdm_status_t sbdm_model_rule_text(sbdm_context_t *context, const sbdm_model_t *model,
                                   int64_t index, char *text, size_t capacity, size_t *length) {
    const sbi_rule_t *rule;
    SBI_TRY(find_rule(context, model, index, &rule));
    SBI_TRY(sbi_require(context, "length", length));
    if (capacity > 0)
        SBI_TRY(sbi_require(context, "text", text));
    writer_t writer = {model->fit->headings, text, capacity, 0};
    say_rule(&writer, &model->fit->data, rule);
    *length = writer.length;
    return SBDM_OK;
}
