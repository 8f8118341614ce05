/* A row's copies stay on one side, or validation would reward learning it by heart. A row with many
 * copies is another matter: it is an atom of the law, and both sides get their share of it.
 * No seed has a say, so that resuming on the same data never validates on rows that were learned.
 */
#include "train/split.h"

#include "random/noise.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_VALIDATION_ROWS = 2048,
    FEW_COPIES = 8,
    ROWS_PER_COPY = 500, /* an atom has more than FEW_COPIES, and more than this share of rows */
};

typedef struct {
    uint64_t hash;
    int64_t row;
} entry_t;

static uint64_t hash_row(uint64_t hash, const sbdm_input_t *view, int64_t row) {
    for (int64_t j = 0; view && j < view->columns; j++) {
        const double value = sbi_element(view, row, j) + 0.0; /* −0 becomes 0 */
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash = sbi_mix(hash + UINT64_C(0x9e3779b97f4a7c15)) ^ bits;
    }
    return sbi_mix(hash);
}

static int compare(const void *a, const void *b) {
    const entry_t *x = a, *y = b;
    if (x->hash != y->hash)
        return x->hash < y->hash ? -1 : 1;
    return (x->row > y->row) - (x->row < y->row);
}

static int64_t copies_at(const entry_t *entries, int64_t count, int64_t first) {
    int64_t end = first + 1;
    while (end < count && entries[end].hash == entries[first].hash)
        end++;
    return end - first;
}

sbdm_status_t sbi_split(sbdm_context_t *context, const sbdm_input_t *data,
                        const sbdm_input_t *companion, const sbdm_training_options_t *options,
                        sbi_split_t *split) {
    const int64_t count = data->rows;
    int64_t *rows = sbi_scratch(context, count, sizeof *rows);
    sbi_mark_t mark = sbi_scratch_begin(context);
    entry_t *entries = sbi_scratch(context, count, sizeof *entries);
    if (!rows || !entries)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < count; i++)
        entries[i] = (entry_t){hash_row(hash_row(0, data, i), companion, i), i};
    qsort(entries, (size_t)count, sizeof *entries, compare);

    double share = options->validation_share;
    if (share * (double)count > MOST_VALIDATION_ROWS)
        share = MOST_VALIDATION_ROWS / (double)count;
    /* Rows are held out whenever the side is owed some, so they spread over the sorted order. */
    double owed = share > 0 ? 0.5 : 0;
    int64_t held = 0, trained = 0;
    for (int64_t first = 0, copies; first < count; first += copies) {
        copies = copies_at(entries, count, first);
        owed += share * (double)copies;
        const bool atom = copies > sbi_max(FEW_COPIES, count / ROWS_PER_COPY);
        int64_t taken = atom ? (int64_t)owed : 0;
        if (!atom && trained > 0 && share > 0 && owed >= 0.5 * (double)copies)
            taken = copies;
        taken = sbi_clamp(taken, 0, atom ? copies - 1 : copies);
        owed -= (double)taken;
        for (int64_t i = 0; i < copies; i++)
            rows[i < taken ? held++ : count - ++trained] = entries[first + i].row;
    }
    *split = (sbi_split_t){{rows + held, trained}, {rows, held}};
    return sbi_scratch_end(context, mark, SBDM_OK);
}
