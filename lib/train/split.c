/* A row's repeats stay on one side, or validation would reward learning it by heart. A row that
 * recurs by chance is another matter: it is an atom of the law, and both sides get their share.
 * No seed has a say, so that resuming on the same data never validates on rows that were learned.
 */
#include "train/split.h"

#include "random/noise.h"
#include "train/repeats.h"

enum {
    MOST_VALIDATION_ROWS = 2048,
    FEW_COPIES = 8,
    ROWS_PER_COPY = 500, /* an atom has more than FEW_COPIES, and more than this share of rows */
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

/* Fills the validation rows from the front, and the training rows from the back. */
static int64_t deal(const sbi_keyed_row_t *keyed, int64_t count, double share,
                    const uint8_t *held_out, int64_t *rows) {
    const double wanted =
        share > 0 ? fmax(1, fmin(share * (double)count, MOST_VALIDATION_ROWS)) : 0;
    int64_t held = 0, trained = 0;
    for (int64_t first = 0, size; first < count; first += size) {
        size = sbi_equal_keys(keyed, count, first);
        const bool is_held = share > 0 && keyed[first].key != NEVER &&
                             2 * (held + size) <= count + 1 && size < count &&
                             (held == 0 || (double)held + (double)size / 2 < wanted);
        for (int64_t i = first; i < first + size; i++)
            rows[(held_out ? held_out[keyed[i].row] : is_held) ? held++ : count - ++trained] =
                keyed[i].row;
    }
    return held;
}

static sbdm_status_t weigh(sbdm_context_t *context, const sbdm_input_t *given, int64_t count,
                           sbi_split_t *split) {
    double *weights = sbi_scratch(context, 2 * count, sizeof *weights), total;
    if (!weights)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_read_weights(context, "weights", given, count, weights, &total));
    double *cumulative = weights + count;
    for (int64_t i = 0; i < count; i++)
        cumulative[i] = weights[split->validation.rows[i]];
    sbi_accumulate(split->validation.count, cumulative);
    sbi_accumulate(split->training.count, cumulative + split->validation.count);
    split->weights = weights;
    split->validation.cumulative = cumulative;
    split->training.cumulative = cumulative + split->validation.count;
    return SBDM_OK;
}

sbdm_status_t sbi_split(sbdm_context_t *context, const sbi_joined_t *table,
                        const sbdm_rows_t *about, double validation_share, sbi_split_t *split) {
    const int64_t count = table->cells[0].view->rows;
    int64_t *rows = sbi_scratch(context, 2 * count, sizeof *rows);
    sbi_mark_t mark = sbi_scratch_begin(context);
    sbi_keyed_row_t *keyed = sbi_scratch(context, 2 * count, sizeof *keyed);
    bool *unsure = sbi_scratch(context, count, sizeof *unsure);
    if (!rows || !keyed || !unsure)
        return SBDM_OUT_OF_MEMORY;
    sbi_repeats_t repeats = {keyed + count, rows + count, unsure, 1};
    SBI_TRY(sbi_find_repeats(context, table, &repeats));
    if (about->groups) {
        repeats.copies =
            fmin(repeats.copies, (double)count / (double)key_by_ids(about->groups, count, keyed));
    } else {
        key_by_repeats(&repeats, count, keyed);
        sbi_sort_keyed(keyed, count);
    }
    const int64_t held = deal(keyed, count, validation_share, about->held_out, rows);
    sbi_scratch_end(context, mark, SBDM_OK);
    if (held == count)
        return SBI_REFUSE(context, "held_out marks every row, which leaves none to train on");
    *split = (sbi_split_t){{rows + held, count - held, NULL},
                           {rows, held, NULL},
                           NULL,
                           about->groups ? about->groups : repeats.groups,
                           repeats.copies};
    return about->weights ? weigh(context, about->weights, count, split) : SBDM_OK;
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
