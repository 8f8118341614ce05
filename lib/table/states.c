#include "table/states.h"

#include "core/normal.h"

#include <float.h>
#include <string.h>

/* Keeps an ordinal value's normal score within about 5. */
static const double LEAST_TAIL = 1e-6;

static void add_variables(sbi_states_t *s, const sbi_column_t *column, sbi_coding_t *coding) {
    const int64_t parts = sbi_part_count(column);
    const int64_t base = coding->digits == 2 ? (int64_t)ceil(sqrt((double)parts)) : 1;
    const bool ordinal = column->kind != SBI_KIND_CATEGORY && column->level_count > 2;
    coding->variable = s->count;
    for (int64_t digit = 0; digit < coding->digits; digit++) {
        const int64_t size = digit ? base : sbi_divide_up(parts, base);
        s->variables[s->count++] = (sbi_variable_t){size, digit ? 1 : base, s->values,
                                                    .ordinal = ordinal ? s->ordinals++ : -1};
        s->values += size;
    }
    for (int64_t part = 0; coding->digits == 2 && part < parts; part++)
        coding->parts[coding->codes[part]] = part;
}

sbdm_status_t sbi_states_lay_out(sbdm_context_t *context, sbi_arena_t *memory,
                                 const sbi_column_t *columns, int64_t count, sbi_states_t *s) {
    int64_t variables = 0;
    for (int64_t j = 0; j < count; j++) {
        const int64_t parts = sbi_part_count(&columns[j]);
        sbi_coding_t *coding = &s->codings[j];
        variables += coding->digits = (parts > 1) + (parts > SBI_MAX_ONE_DIGIT);
        if (coding->digits < 2)
            continue;
        coding->parts = sbi_take(context, memory, parts, sizeof *coding->parts);
        if (!coding->parts)
            return SBDM_OUT_OF_MEMORY;
    }
    s->variables = sbi_take(context, memory, variables, sizeof *s->variables);
    if (!s->variables)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; j < count; j++)
        add_variables(s, &columns[j], &s->codings[j]);
    return SBDM_OK;
}

static sbi_state_t digit_of(const sbi_states_t *s, const sbi_coding_t *coding, int64_t digit,
                            int64_t part) {
    const sbi_variable_t *v = &s->variables[coding->variable + digit];
    return (sbi_state_t)(coding->digits == 2 ? coding->codes[part] / v->divisor % v->size : part);
}

int64_t sbi_part_in(const sbi_states_t *s, const sbi_state_t *row, int64_t column) {
    const sbi_coding_t *coding = &s->codings[column];
    if (!coding->digits)
        return 0;
    row += coding->variable;
    if (coding->digits == 1)
        return row[0];
    if (row[0] == SBI_HIDDEN || row[1] == SBI_HIDDEN)
        return SBI_HIDDEN;
    return coding->parts[row[0] * s->variables[coding->variable].divisor + row[1]];
}

void sbi_put_part(const sbi_states_t *s, sbi_state_t *row, int64_t column, int64_t part) {
    const sbi_coding_t *coding = &s->codings[column];
    for (int64_t digit = 0; digit < coding->digits; digit++)
        row[coding->variable + digit] =
            (sbi_state_t)(part < 0 ? SBI_HIDDEN : digit_of(s, coding, digit, part));
}

static int64_t root_of(const sbi_states_t *s, int64_t column) {
    return s->codings[column].parent >= 0 ? s->codings[column].parent : column;
}

static void fill_patterns(sbi_states_t *s, const sbi_column_t *columns, int64_t column,
                          sbi_state_t **pool) {
    const sbi_coding_t *coding = &s->codings[column];
    const sbi_column_t *root = &columns[root_of(s, column)];
    for (int64_t digit = 0; digit < coding->digits; digit++) {
        sbi_variable_t *v = &s->variables[coding->variable + digit];
        v->pattern_count = sbi_part_count(root);
        v->pattern_shares = root->shares;
        v->patterns = *pool;
        *pool += v->pattern_count;
        for (int64_t k = 0; k < v->pattern_count; k++) {
            v->patterns[k] =
                digit_of(s, coding, digit, coding->parent >= 0 ? coding->lookup[k] : k);
            s->shares[v->first + v->patterns[k]] += (float)root->shares[k];
        }
        double below = 0, total = FLT_MIN;
        for (int64_t k = 0; v->ordinal >= 0 && k < columns[column].level_count; k++)
            total += s->shares[v->first + k];
        for (int64_t k = 0; v->ordinal >= 0 && k < columns[column].level_count; k++) {
            const double middle = (below + s->shares[v->first + k] / 2) / total;
            s->scores[v->first + k] =
                (float)sbi_normal_quantile(fmin(fmax(middle, LEAST_TAIL), 1 - LEAST_TAIL));
            below += s->shares[v->first + k];
        }
    }
}

/* `starts` is zeroed, with an entry for each column and one more. */
static void list_members(sbi_states_t *s, int64_t count, int64_t *starts, int64_t *members) {
    for (int64_t j = 0; j < count; j++)
        starts[root_of(s, j) + 1] += s->codings[j].digits;
    for (int64_t j = 0; j < count; j++)
        starts[j + 1] += starts[j];
    for (int64_t j = 0; j < count; j++) {
        for (int64_t digit = 0; digit < s->codings[j].digits; digit++) {
            sbi_variable_t *v = &s->variables[s->codings[j].variable + digit];
            v->members = members + starts[root_of(s, j)];
            v->member_count = starts[root_of(s, j) + 1] - starts[root_of(s, j)];
        }
    }
    for (int64_t j = 0; j < count; j++)
        for (int64_t digit = 0; digit < s->codings[j].digits; digit++)
            members[starts[root_of(s, j)]++] = s->codings[j].variable + digit;
}

sbdm_status_t sbi_states_link(sbdm_context_t *context, sbi_arena_t *memory,
                              const sbi_column_t *columns, int64_t count, sbi_states_t *s) {
    int64_t patterns = 0;
    for (int64_t j = 0; j < count; j++)
        patterns += s->codings[j].digits * sbi_part_count(&columns[root_of(s, j)]);
    sbi_state_t *pool = sbi_take(context, memory, patterns, sizeof *pool);
    int64_t *members = sbi_take(context, memory, s->count + count + 1, sizeof *members);
    s->shares = sbi_take(context, memory, 2 * s->values, sizeof *s->shares);
    if (!pool || !members || !s->shares)
        return SBDM_OUT_OF_MEMORY;
    s->scores = s->shares + s->values;
    list_members(s, count, members + s->count, members);
    for (int64_t j = 0; j < count; j++)
        fill_patterns(s, columns, j, &pool);
    return SBDM_OK;
}

void sbi_state_features(const sbi_states_t *s, const sbi_state_t *row, float *features) {
    if (s->count == 0)
        return;
    memset(features, 0, (size_t)sbi_state_feature_count(s) * sizeof *features);
    for (int64_t k = 0; k < s->count; k++) {
        const sbi_variable_t *v = &s->variables[k];
        if (row[k] == SBI_HIDDEN)
            continue;
        features[v->first + row[k]] = 1;
        if (v->ordinal >= 0)
            features[s->values + v->ordinal] = s->scores[v->first + row[k]];
    }
}

float sbi_hidden_share(const sbi_states_t *s, const sbi_state_t *row) {
    int64_t hidden = 0;
    for (int64_t k = 0; k < s->count; k++)
        hidden += row[k] == SBI_HIDDEN;
    return (float)hidden / (float)s->count;
}

static bool agrees(const sbi_states_t *s, const sbi_variable_t *v, const sbi_state_t *row,
                   int64_t pattern) {
    for (const int64_t *m = v->members; m < v->members + v->member_count; m++)
        if (row[*m] != SBI_HIDDEN && row[*m] != s->variables[*m].patterns[pattern])
            return false;
    return true;
}

void sbi_state_prior(const sbi_states_t *s, const sbi_state_t *row, int64_t variable,
                     float *prior) {
    const sbi_variable_t *v = &s->variables[variable];
    bool any_shown = false, any_agrees = false;
    for (int64_t k = 0; k < v->member_count; k++)
        any_shown |= row[v->members[k]] != SBI_HIDDEN;
    memset(prior, 0, (size_t)v->size * sizeof *prior);
    for (int64_t k = 0; any_shown && k < v->pattern_count; k++) {
        if (agrees(s, v, row, k)) {
            prior[v->patterns[k]] += (float)v->pattern_shares[k];
            any_agrees = true;
        }
    }
    if (!any_agrees)
        memcpy(prior, s->shares + v->first, (size_t)v->size * sizeof *prior);
}
