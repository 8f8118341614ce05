#include "data/groups/keys.h"

#include "random/noise.h"

#include <stdlib.h>

static int compare(const void *a, const void *b) {
    const sbi_keyed_row_t *x = a, *y = b;
    if (x->key != y->key)
        return x->key < y->key ? -1 : 1;
    return (x->row > y->row) - (x->row < y->row);
}

void sbi_sort_keyed(sbi_keyed_row_t *rows, int64_t count) {
    qsort(rows, (size_t)count, sizeof *rows, compare);
}

int64_t sbi_equal_keys(const sbi_keyed_row_t *rows, int64_t count, int64_t first) {
    int64_t end = first + 1;
    while (end < count && rows[end].key == rows[first].key)
        end++;
    return end - first;
}

void sbi_key_rows(const sbi_joined_t *table, const int64_t *columns, int64_t count,
                  sbi_keyed_row_t *rows) {
    for (int64_t i = 0; i < table->cells->view->rows; i++) {
        uint64_t hash = 0;
        for (int64_t k = 0; k < count; k++) {
            const double cell = sbi_joined_at(table, i, columns ? columns[k] : k);
            hash = sbi_mix(hash + SBI_GOLDEN) ^ sbi_bits_of(isnan(cell) ? INFINITY : cell + 0.0);
        }
        rows[i] = (sbi_keyed_row_t){sbi_mix(hash), i};
    }
    sbi_sort_keyed(rows, table->cells->view->rows);
}
