/* Rows sorted by a hash of their values, which brings equal ones together. */
#ifndef SBI_DATA_GROUPS_KEYS_H
#define SBI_DATA_GROUPS_KEYS_H

#include "table/embedding.h"

/* Rows alone cannot tell fewer people than this from as many kinds of thing. */
enum {
    SBI_LEAST_PEOPLE = 10
};

typedef struct {
    uint64_t key;
    int64_t row;
} sbi_keyed_row_t;

/* By key, and then by row. */
void sbi_sort_keyed(sbi_keyed_row_t *rows, int64_t count);

/* How many from `first` on have its key. */
int64_t sbi_equal_keys(const sbi_keyed_row_t *rows, int64_t count, int64_t first);

/* Keys every row by `count` columns, which are the first if they are NULL, and sorts them. */
void sbi_key_rows(const sbi_joined_t *table, const int64_t *columns, int64_t count,
                  sbi_keyed_row_t *rows);

#endif
