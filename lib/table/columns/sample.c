#include "table/columns/sample.h"

#include "core/matrix.h"

#include <math.h>
#include <stdlib.h>

enum {
    NEIGHBOURS = 2, /* on each side of a value, that it must stand out from */
    STANDS_OUT = 4,
    MOST_EDGE_ROWS = 16,
    LEAST_EDGE_ROWS = 4,
    EDGE_DEPTH = 10, /* the rows at an edge are compared with this many times as many */
};

/* Shares of the rows: the least for a point mass, and one that is sure at an end. */
static const double LEAST_ATOM = 0.002, SURE_ATOM = 0.05;

/* The room that the rows at an edge take, over that of the rows behind them, is 0.1 for an even
 * density, 0.3 for one that falls as a line to nothing, and 0.9 in a normal tail. */
static const double HARD_EDGE = 0.25, EDGE_AT_ZERO = 0.5;

static int compare_entries(const void *a, const void *b) {
    const sbi_entry_t *x = a, *y = b;
    if (x->value != y->value)
        return x->value < y->value ? -1 : 1;
    return (x->group > y->group) - (x->group < y->group);
}

void sbi_sort_sample(sbi_sample_t sample) {
    qsort(sample.entries, (size_t)sample.count, sizeof *sample.entries, compare_entries);
}

sbi_run_t sbi_run_at(sbi_sample_t sample, int64_t first) {
    const sbi_entry_t *entries = sample.entries + first;
    sbi_run_t run = {1, 1};
    for (; first + run.count < sample.count && entries[run.count].value == entries->value;
         run.count++)
        run.groups += entries[run.count].group != entries[run.count - 1].group;
    return run;
}

double sbi_least_gap(sbi_sample_t sample) {
    double least = INFINITY;
    for (int64_t i = 1; i < sample.count; i++) {
        const double gap = sample.entries[i].value - sample.entries[i - 1].value;
        least = gap > 0 && gap < least ? gap : least;
    }
    return least;
}

/* The mean number of entries for each of the values around a run. */
static double neighbours_of(sbi_sample_t sample, int64_t first, int64_t end) {
    int64_t values = 0, from = first, to = end;
    for (int k = 0; k < NEIGHBOURS && from > 0; k++, values++)
        for (const double value = sample.entries[--from].value;
             from > 0 && sample.entries[from - 1].value == value;)
            from--;
    for (int k = 0; k < NEIGHBOURS && to < sample.count; k++, values++)
        to += sbi_run_at(sample, to).count;
    return values ? (double)(first - from + to - end) / (double)values : 0;
}

/* Zeros, top codes and a −999 lie at an end. There a value counts however rare it is, and a common
 * one need not stand out. */
static bool is_atom(sbi_sample_t sample, int64_t first, sbi_run_t run, int64_t least_people) {
    const double share = (double)run.count / (double)sample.count;
    const int64_t end = first + run.count;
    const bool at_end = first == 0 || end == sample.count;
    if (run.groups < sbi_max(least_people, SBI_LEAST_GROUPS) || (share < LEAST_ATOM && !at_end))
        return false;
    return (at_end && share >= SURE_ATOM && run.groups >= (int64_t)STANDS_OUT * SBI_LEAST_GROUPS) ||
           (double)run.count >= STANDS_OUT * (neighbours_of(sample, first, end) + 0.25);
}

int64_t sbi_find_atoms(sbi_sample_t sample, int64_t least_people, int64_t most, double *atoms) {
    int64_t count = 0, sizes[SBI_MAX_ATOMS];
    for (int64_t first = 0; most > 0 && first < sample.count;) {
        const sbi_run_t run = sbi_run_at(sample, first);
        if (is_atom(sample, first, run, least_people)) {
            int64_t slot = count < most ? count : 0;
            for (int64_t k = 1; count == most && k < count; k++)
                slot = sizes[k] < sizes[slot] ? k : slot;
            if (slot == count || sizes[slot] < run.count) {
                atoms[slot] = sample.entries[first].value;
                sizes[slot] = run.count;
                count += slot == count;
            }
        }
        first += run.count;
    }
    sbi_sort(count, atoms);
    return count;
}

/* A valley is `inside` spacings that take `room` times as much room as `beside` do on either side.
 * In each, the density falls 16-fold or more, and chance makes one in about 10^7 places. */
typedef struct {
    int64_t beside;
    int64_t inside;
    double room;
} scale_t;

static const scale_t SCALES[] = {{8, 1, 8}, {16, 1, 2}, {64, 4, 1}, {256, 16, 1}, {1024, 64, 1}};

/* The place after the deepest valley, or 0. */
static int64_t deepest_valley(const double *values, int64_t count) {
    int64_t place = 0;
    double deepest = 1;
    for (const scale_t *s = SCALES; s < SCALES + sizeof SCALES / sizeof *SCALES; s++) {
        for (int64_t i = s->beside; i + s->inside + s->beside < count; i++) {
            const double *from = values + i, *to = from + s->inside;
            const double beside = s->room * fmax(*from - from[-s->beside], to[s->beside] - *to);
            if (*to - *from <= deepest * beside)
                continue;
            deepest = (*to - *from) / beside;
            place = i + 1;
            for (int64_t k = i + 2; k <= i + s->inside; k++)
                if (values[k] - values[k - 1] > values[place] - values[place - 1])
                    place = k;
        }
    }
    return place;
}

int64_t sbi_find_valleys(sbi_sample_t sample, double *work, double cuts[SBI_MAX_MODES - 1]) {
    /* Ties, and one person's near-repeats, would each look like a mode. */
    int64_t count = 0, cut_count = 0;
    for (const sbi_entry_t *e = sample.entries; e < sample.entries + sample.count; e++)
        if (count == 0 || (e->value != work[count - 1] && e->group != e[-1].group))
            work[count++] = e->value;
    int64_t starts[SBI_MAX_MODES] = {0}, ends[SBI_MAX_MODES] = {count};
    for (int64_t mode = 0; mode <= cut_count && cut_count < SBI_MAX_MODES - 1;) {
        const int64_t place =
            starts[mode] + deepest_valley(work + starts[mode], ends[mode] - starts[mode]);
        if (place == starts[mode]) {
            mode++;
            continue;
        }
        cuts[cut_count++] = work[place - 1] / 2 + work[place] / 2;
        starts[cut_count] = place;
        ends[cut_count] = ends[mode];
        ends[mode] = place;
    }
    sbi_sort(cut_count, cuts);
    return cut_count;
}

typedef struct {
    double value;
    int64_t rows; /* 0 if there are too few to judge */
    double room;
    double room_behind;
} end_t;

static end_t end_of(sbi_sample_t sample, int side) {
    const sbi_entry_t *end = sample.entries + (side ? sample.count - 1 : 0);
    const int64_t rows = sbi_min(MOST_EDGE_ROWS, sample.count / ((int64_t)3 * EDGE_DEPTH));
    const int64_t inward = side ? -rows : rows;
    if (rows < LEAST_EDGE_ROWS)
        return (end_t){.value = end->value};
    return (end_t){end->value, rows, fabs(end[inward].value - end->value),
                   fabs(end[EDGE_DEPTH * inward].value - end[inward].value)};
}

double sbi_find_edge(sbi_sample_t sample, int side) {
    const end_t end = end_of(sample, side);
    const double outward = side ? 1 : -1;
    if (end.rows == 0 || end.room > HARD_EDGE * end.room_behind)
        return outward * INFINITY;
    return end.value + outward * end.room / (double)end.rows;
}

bool sbi_stops_at_zero(sbi_sample_t sample) {
    const end_t end = end_of(sample, 0);
    return end.rows > 0 && end.room <= EDGE_AT_ZERO * end.room_behind && end.value <= end.room;
}
