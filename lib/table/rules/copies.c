/* Finds the earlier columns whose very value a column often repeats, as a balance does that nobody
 * touched, or a payment of the whole bill. Such a copy is one more part of the column, and no rule:
 * a few of them share one state, which is far easier to learn. */
#include "random/noise.h"
#include "table/rules/search.h"

#include <string.h>

enum {
    REACH = 32,           /* columns back; related ones stand near each other */
    LEAST_DISTINCT = 200, /* with fewer values, equal ones are nothing special */
    LEAST_VALUES = 16,
    OVER_CHANCE = 8,
    HASH_WORDS = 128,
};

static const double LEAST_SHARE = 0.01, MOST_SHARE = 0.9;

/* About how many different values the columns share, with one moved by `shift` rows. A point mass
 * that both have thus counts once. */
static int64_t shared_values(const double *a, const double *b, int64_t rows, int64_t shift) {
    uint64_t seen[HASH_WORDS] = {0};
    int64_t count = 0;
    for (int64_t i = shift; i < rows; i++) {
        if (a[i] != b[i - shift])
            continue;
        const uint64_t hash = sbi_mix(sbi_bits_of(a[i])), bit = UINT64_C(1) << hash % 64;
        count += !(seen[hash / 64 % HASH_WORDS] & bit);
        seen[hash / 64 % HASH_WORDS] |= bit;
    }
    return count;
}

static bool is_candidate(const sbi_search_t *search, int64_t column) {
    return sbi_is_number(search, column) && !sbi_is_rewritten(search, column) &&
           !search->summaries[column].is_date &&
           search->summaries[column].distinct >= LEAST_DISTINCT;
}

void sbi_find_copies(const sbi_search_t *search, int64_t index, sbi_column_t *column) {
    const sbi_summary_t *own = &search->summaries[index];
    const int64_t rows = search->rows;
    int64_t total = 0;
    if (!search->may_rewrite || !is_candidate(search, index))
        return;
    for (int64_t k = index - 1; k >= sbi_max(0, index - REACH); k--) {
        if (column->copy_count == SBI_MAX_COPIES || !is_candidate(search, k))
            continue;
        const double *other = search->summaries[k].values;
        const int64_t shared = shared_values(own->values, other, rows, 0);
        if ((double)shared < fmax(LEAST_VALUES, LEAST_SHARE * (double)rows) ||
            (double)(total + shared) > MOST_SHARE * (double)own->distinct ||
            shared < OVER_CHANCE * shared_values(own->values, other, rows, rows / 2) * 2)
            continue;
        total += shared;
        column->copied[column->copy_count++] = k;
    }
}
