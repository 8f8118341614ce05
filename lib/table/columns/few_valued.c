/* A number with few values, each of them a level: a flag, a small count, a rating.
 *
 * A new row may have a value that no training row had: a count one higher than any before. It is
 * taken as its nearest level at a discount, so that one such row does not make a test set's mean
 * log-density infinite. */
#include "table/columns/column.h"

enum {
    SURE_VALUES = 32, /* more than these are levels only if a smooth law would not give them */
    GROUPS_PER_VALUE = 8,
    SURE_STEPS = 4, /* values; fewer have a common divisor by chance */
};

/* Of the rows, those whose value no other group has. Beyond it, too many values are still unseen.
 */
static const double MOST_NOVELTY = 0.02;

/* In nats a row: what levels must gain over a smooth law on the lattice. */
static const double LEAST_ROUGHNESS = 0.05;

/* In steps of the lattice: how far a rare count may lie from the next. A thin tail has holes. */
static const double NEXT_STEPS = 3.5;

/* Likewise. Two values closer than this are neighbours on it. */
static const double ADJACENT_STEPS = 1.5;

/* Compares each value's count with the mean of those on either side of it on the lattice, less what
 * chance would give. */
static double roughness(sbi_sample_t sample, double spacing) {
    double surprise = 0, before = 0, value_before = -INFINITY;
    for (int64_t i = 0; i < sample.count;) {
        const int64_t count = sbi_run_at(sample, i).count, next = i + count;
        const double value = sample.entries[i].value;
        const bool joined =
            next < sample.count && sample.entries[next].value - value < ADJACENT_STEPS * spacing;
        const double beside = (value - value_before < ADJACENT_STEPS * spacing ? before : 0) +
                              (joined ? (double)sbi_run_at(sample, next).count : 0);
        if (i > 0 && next < sample.count)
            surprise +=
                sbi_square((double)count - beside / 2) / ((double)count + beside / 4) / 2 - 0.5;
        before = (double)count;
        value_before = value;
        i = next;
    }
    return surprise / (double)sample.count;
}

/* A rare value next to another on the lattice is a count like any other. The rest are somebody's,
 * and are left out. False if they are enough to have a law of their own. */
static bool leave_out_rare(const sbi_evidence_t *e, double spacing, sbi_column_t *column) {
    const int64_t count = column->level_count;
    double *people = sbi_count_people(e, column), *levels = column->levels, rare = 0;
    const double least = (double)e->least_people;
    for (int64_t k = 1; k < count; k++)
        if (people[k - 1] >= least && levels[k] - levels[k - 1] < NEXT_STEPS * spacing)
            people[k] += least;
    for (int64_t k = count - 2; k >= 0; k--)
        if (people[k + 1] >= least && levels[k + 1] - levels[k] < NEXT_STEPS * spacing)
            people[k] += least;
    const bool may_be_ids = levels[count - 1] - levels[0] > NEXT_STEPS * (double)count;
    column->level_count = 0;
    for (int64_t k = 0; k < count; k++) {
        if (people[k] >= least && !(may_be_ids && sbi_is_identifier(levels[k])))
            levels[column->level_count++] = levels[k];
        else
            rare += people[k];
    }
    column->has_rare = rare > 0;
    return column->level_count > 0 && rare < fmax(least, SBI_LEAST_GROUPS);
}

static bool fit(sbi_evidence_t *e, sbi_column_t *column) {
    if (!e->finds_states || e->declared.kind == SBDM_COLUMN_CATEGORY ||
        !sbi_list_levels(e, SBI_MAX_FEW_VALUES - column->gaps, column))
        return false;
    int64_t groups = 0, alone = 0;
    for (int64_t i = 0; i < e->sample.count;) {
        const sbi_run_t run = sbi_run_at(e->sample, i);
        groups += run.groups;
        alone += run.groups == 1;
        i += run.count;
    }
    const bool is_flag =
        column->level_count == 2 && column->levels[0] == 0 && column->levels[1] == 1;
    const double rows = (double)groups;
    if (!is_flag && (rows < (double)(GROUPS_PER_VALUE * column->level_count) ||
                     (double)alone > fmax(MOST_NOVELTY * rows, 2)))
        return false;
    const sbi_support_t found = sbi_find_support(e);
    const double spacing = sbi_lattice_spacing(&found.lattice);
    if (column->level_count > SURE_VALUES && roughness(e->sample, spacing) < LEAST_ROUGHNESS)
        return false;
    /* A lattice that rare values alone have set says nothing. */
    if (!leave_out_rare(
            e, found.lattice.step == 1 || column->level_count > SURE_STEPS ? spacing : 0, column))
        return false;
    column->support.lattice =
        column->has_rare && column->level_count == 1 ? (sbi_lattice_t){0} : found.lattice;
    column->support.lower = column->levels[0] >= 0 ? fmax(0, found.lower) : found.lower;
    return true;
}

static sbi_cell_t encode(const sbi_column_t *column, sbi_value_t v) {
    const sbi_support_t *support = &column->support;
    const int64_t part = sbi_nearest_level(column, v.value);
    if (sbi_same_to_rounding(column->levels[part], v.value))
        return (sbi_cell_t){.part = part};
    if (column->has_rare && sbi_support_judge(support, v.value) != SBI_IMPOSSIBLE) {
        if (v.log_slope)
            *v.log_slope -= SBI_RARE_COST;
        return (sbi_cell_t){part, 0, SBI_UNUSUAL};
    }
    const double width = column->levels[column->level_count - 1] - column->levels[0];
    const double steps = fabs(v.value - column->levels[part]) / width * (double)column->level_count;
    if (!sbi_is_on_lattice(&support->lattice, v.value) ||
        sbi_support_judge(support, v.value) == SBI_IMPOSSIBLE || column->level_count == 2)
        return (sbi_cell_t){part, 0, SBI_IMPOSSIBLE};
    if (v.log_slope)
        *v.log_slope -= 2 * log(2 + steps);
    return (sbi_cell_t){part, 0, SBI_UNUSUAL};
}

static sbdm_column_kind_t describe(const sbi_column_t *column) {
    (void)column;
    return SBDM_COLUMN_FEW_VALUED;
}

const sbi_kind_t sbi_few_valued_kind = {fit, encode, sbi_decode_level, describe};
