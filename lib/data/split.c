/* A row's repeats stay on one side, or validation would reward learning it by heart. A row that
 * recurs by chance is another matter: it is an atom of the law, and both sides get their share.
 * So is a row with much of the weight. No seed has a say, so that resuming on the same data never
 * validates on rows that were learned.
 */
#include "data/split.h"

#include "data/groups/repeats.h"
#include "random/noise.h"

#include <float.h>

enum {
    MOST_VALIDATION_ROWS = 2048,
    FEW_COPIES = 8,
    ROWS_PER_COPY = 500,  /* an atom has more than FEW_COPIES, and more than this share of rows */
    ROWS_PER_WEIGHT = 30, /* by weight it takes more, since importance weights have long tails */
};

static const uint64_t NEVER = UINT64_MAX;

/* Rows with one key stay together, and the least keys are held out. */
static void key_by_repeats(const sbi_repeats_t *r, int64_t count, sbi_keyed_row_t *keyed) {
    for (int64_t first = 0, copies; first < count; first += copies) {
        copies = sbi_equal_keys(r->order, count, first);
        const uint64_t key = sbi_mix(r->order[first].key + 1), stride = NEVER / (uint64_t)copies;
        const bool is_atom = copies > sbi_max(FEW_COPIES, count / ROWS_PER_COPY);
        for (int64_t i = 0; i < copies; i++) {
            const int64_t row = r->order[first + i].row;
            keyed[row] = (sbi_keyed_row_t){
                is_atom ? key % stride + (key + (uint64_t)i) % (uint64_t)copies * stride : key,
                row};
        }
    }
    for (int64_t i = 0; i < count; i++)
        if (r->groups[i] != i)
            keyed[i].key = keyed[r->groups[i]].key;
    for (int64_t i = 0; i < count; i++)
        keyed[i].key = r->unsure[i] ? NEVER : keyed[i].key;
}

/* Gives the number of groups. */
static int64_t key_by_ids(const int64_t *ids, int64_t count, sbi_keyed_row_t *keyed) {
    for (int64_t i = 0; i < count; i++)
        keyed[i] = (sbi_keyed_row_t){sbi_mix((uint64_t)ids[i] + 1), i};
    sbi_sort_keyed(keyed, count);
    int64_t groups = 0;
    for (int64_t first = 0; first < count; first += sbi_equal_keys(keyed, count, first))
        groups++;
    return groups;
}

static bool is_heavy(const double *weights, int64_t count, int64_t row) {
    return weights && weights[row] > fmax(FEW_COPIES / (double)count, 1.0 / ROWS_PER_WEIGHT);
}

/* Fills the validation rows from the front, and the training rows from the back. */
static int64_t deal(const sbi_keyed_row_t *keyed, int64_t count, double share,
                    const uint8_t *held_out, const double *weights, int64_t *rows) {
    const double wanted =
        share > 0 ? fmax(1, fmin(share * (double)count, MOST_VALIDATION_ROWS)) : 0;
    int64_t held = 0, trained = 0;
    for (int64_t first = 0, size; first < count; first += size) {
        size = sbi_equal_keys(keyed, count, first);
        bool is_held = share > 0 && keyed[first].key != NEVER && 2 * (held + size) <= count + 1 &&
                       size < count && (held == 0 || (double)held + (double)size / 2 < wanted);
        for (int64_t i = first; i < first + size; i++)
            is_held &= !is_heavy(weights, count, keyed[i].row);
        for (int64_t i = first; i < first + size; i++)
            rows[(held_out ? held_out[keyed[i].row] : is_held) ? held++ : count - ++trained] =
                keyed[i].row;
    }
    return held;
}

/* Each heavy row lends the validation as large a share of its weight as the other rows do. */
static sbdm_status_t lend_heavy_rows(sbdm_context_t *context, int64_t count, sbi_split_t *split) {
    sbi_subset_t *held = &split->validation;
    int64_t *rows = sbi_scratch(context, held->count + ROWS_PER_WEIGHT, sizeof *rows);
    if (!rows)
        return SBDM_OUT_OF_MEMORY;
    double held_weight = 0, light_weight = 0;
    for (int64_t i = 0; i < held->count; i++)
        held_weight += split->weights[rows[i] = held->rows[i]];
    for (int64_t row = 0; held_weight > 0 && row < count; row++) {
        if (is_heavy(split->weights, count, row))
            rows[held->count + split->lent++] = row;
        else
            light_weight += split->weights[row];
    }
    split->lent_share = fmin(held_weight / fmax(light_weight, DBL_MIN), 0.5);
    *held = (sbi_subset_t){rows, held->count + split->lent, NULL};
    return SBDM_OK;
}

/* The subset has `share` of each heavy row. */
static sbdm_status_t accumulate(sbdm_context_t *context, const double *weights, int64_t count,
                                double share, sbi_subset_t *subset) {
    double *cumulative = sbi_scratch(context, subset->count, sizeof *cumulative);
    if (!cumulative)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < subset->count; i++)
        cumulative[i] =
            weights[subset->rows[i]] * (is_heavy(weights, count, subset->rows[i]) ? share : 1);
    sbi_accumulate(subset->count, cumulative);
    subset->cumulative = cumulative;
    return SBDM_OK;
}

static sbdm_status_t weigh(sbdm_context_t *context, const sbdm_rows_t *about, int64_t count,
                           sbi_split_t *split) {
    if (!about->groups && !about->held_out)
        SBI_TRY(lend_heavy_rows(context, count, split));
    SBI_TRY(accumulate(context, split->weights, count, split->lent ? split->lent_share : 1,
                       &split->validation));
    return accumulate(context, split->weights, count, 1 - split->lent_share, &split->training);
}

sbdm_status_t sbi_split(sbdm_context_t *context, const sbi_joined_t *table,
                        const sbdm_rows_t *about, double validation_share, sbi_split_t *split) {
    const int64_t count = table->cells[0].view->rows;
    int64_t *rows = sbi_scratch(context, 2 * count, sizeof *rows);
    double *weights = about->weights ? sbi_scratch(context, count, sizeof *weights) : NULL;
    if (about->weights && !weights)
        return SBDM_OUT_OF_MEMORY;
    if (weights)
        SBI_TRY(sbi_read_weights(context, "weights", about->weights, count, weights, &(double){0}));
    sbi_mark_t mark = sbi_scratch_begin(context);
    sbi_keyed_row_t *keyed = sbi_scratch(context, 2 * count, sizeof *keyed);
    bool *unsure = sbi_scratch(context, count, sizeof *unsure);
    if (!rows || !keyed || !unsure)
        return SBDM_OUT_OF_MEMORY;
    sbi_repeats_t repeats = {keyed + count, rows + count, .unsure = unsure};
    SBI_TRY(sbi_find_repeats(context, table, &repeats));
    if (about->groups) {
        repeats.count = key_by_ids(about->groups, count, keyed);
        repeats.copies = fmin(repeats.copies, (double)count / (double)repeats.count);
    } else {
        key_by_repeats(&repeats, count, keyed);
        sbi_sort_keyed(keyed, count);
    }
    const int64_t held = deal(keyed, count, validation_share, about->held_out, weights, rows);
    sbi_scratch_end(context, mark, SBDM_OK);
    if (held == count)
        return SBI_REFUSE(context, "held_out marks every row, which leaves none to train on");
    *split = (sbi_split_t){{rows + held, count - held, NULL},
                           {rows, held, NULL},
                           weights,
                           about->groups ? about->groups : repeats.groups,
                           repeats.count,
                           .copies = repeats.copies};
    return weights ? weigh(context, about, count, split) : SBDM_OK;
}

int64_t sbi_row_at(const sbi_subset_t *s, uint64_t share) {
    const uint32_t bits[2] = {(uint32_t)(share >> 32), (uint32_t)share};
    return s->rows[s->cumulative ? sbi_pick(s->cumulative, s->count, bits)
                                 : sbi_uniform_index(bits, s->count)];
}

double sbi_subset_weight(const sbi_subset_t *s, int64_t index) {
    if (!s->cumulative)
        return 1;
    return (s->cumulative[index] - (index ? s->cumulative[index - 1] : 0)) /
           s->cumulative[s->count - 1] * (double)s->count;
}
