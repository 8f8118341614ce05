/* Three kinds of evidence are tried in turn: numbers that repeat exactly, a valley among all
 * distances, and a jump in one row's own. The last finds small groups even if few rows have any.
 *
 * For it, the distance between two rows is the sum over columns of log₂(gap + floor): the logarithm
 * of the box that they span. It rewards a few columns that agree exactly, as well as many that
 * nearly do. Among strangers, in any dimension, the distance to the k-th nearest grows as log k. So
 * a row's repeats are those before a jump that is larger than the growth over the next 8k rows.
 *
 * Each row that is probed costs a pass over the table. A pilot says whether repeats are common, and
 * if they are not, only the rows with many exact copies are probed. */
#include "data/groups/repeats.h"

#include "data/groups/ties.h"
#include "data/groups/valley.h"
#include "table/columns/sample.h"

#include <string.h>

enum {
    BATCH = 8 * SBI_PROBES, /* fixed, so that the groups do not depend on the threads */
    MOST_PILOTS = 4 * BATCH,
    LEAST_FINDS = 3,
    BINS = 4096,
    BITS_PER_COLUMN = 22, /* from the least floor up to twice the largest gap */
    ROWS_PER_GROUP = 30,  /* a jump after a larger share of the table may be a cluster's */
    SMALL_GROUP = 16,
    LEAST_ROWS = 16,
    SCAN_COST = 32, /* of sorting out a probe's distances, in columns */
};

/* In cells compared: about a tenth of a second, and two seconds, of one core. */
static const double PILOT_WORK = 2e9, MOST_WORK = 4e10;

/* A jump is this many bits, and this many times the growth after it. Strangers make one for about
 * 1% of rows, so repeats are common if five times as many have one. */
static const double LEAST_JUMP = 8, JUMP_OVER_GROWTH = 2, COMMON = 0.05;

typedef struct {
    int64_t row;
    int64_t size;    /* of its group, with itself */
    double reach;    /* of that group */
    double stranger; /* the distance of the nearest row beyond it */
    int64_t *members;
} probe_t;

typedef struct {
    sbdm_context_t *context;
    sbi_row_set_t all;
    sbi_repeats_t *repeats;
    sbi_embedding_t embedding;
    sbi_valley_t valley;
    int64_t largest; /* group */
    /* A group is tighter than strangers usually are. A rare, far cluster is not. */
    double usual;
    probe_t probes[BATCH];
    int64_t probe_count;
    int64_t *sizes; /* by row that stands for a group */
    sbi_per_worker_t floats;
    sbi_per_worker_t bins;
} search_t;

/* `below` counts the rows up to each bin. Takes the last jump. */
static void find_jump(const search_t *s, const int64_t *below, double least, double width,
                      probe_t *p) {
    const int64_t rows = s->all.count;
    p->size = 1;
    p->stranger = 0;
    for (int64_t bin = 0, next, far = 0; below[bin] <= s->largest; bin = next) {
        const int64_t size = below[bin];
        for (next = bin + 1; below[next] == size;)
            next++;
        while (far < next || below[far] < sbi_min(9 * size + 8, (rows + size) / 2))
            far++;
        const double jump = (double)(next - bin - 1) * width,
                     reach = least + (double)(bin + 1) * width;
        const bool is_group = size > 1 && reach <= s->usual && jump >= LEAST_JUMP &&
                              jump >= JUMP_OVER_GROWTH * (double)(far - next) * width;
        if (size <= 1 || is_group) {
            p->size = sbi_max(size, 1);
            p->reach = reach;
            p->stranger = reach + jump;
        }
    }
}

static void sort_out(const search_t *s, const float *distances, int64_t *below, probe_t *p) {
    const float least = (float)s->embedding.depth * (1 - BITS_PER_COLUMN);
    const float per_bit = (float)(BINS - 1) / BITS_PER_COLUMN / (float)s->embedding.depth;
    memset(below, 0, BINS * sizeof *below);
    for (int64_t i = 0; i < s->all.count; i++)
        below[(int)((distances[i] - least) * per_bit)]++;
    for (int64_t bin = 1; bin < BINS; bin++)
        below[bin] += below[bin - 1];
    find_jump(s, below, least, 1 / per_bit, p);
    const float limit = (float)(p->reach + LEAST_JUMP / 2);
    for (int64_t i = 0, found = 0; p->size > 1 && found < p->size && i < s->all.count; i++)
        if (distances[i] < limit)
            p->members[found++] = i;
}

static void take_valley(const search_t *s, const float *distances, probe_t *p) {
    const float limit = distances[p->row] + s->valley.limit;
    p->size = 0;
    for (int64_t i = 0; i < s->all.count && p->size < s->largest; i++)
        if (distances[i] < limit)
            p->members[p->size++] = i;
}

static sbdm_status_t probe_some(void *argument, int64_t task, int worker) {
    search_t *s = argument;
    const sbi_embedding_t *e = &s->embedding;
    probe_t *probes = s->probes + task * SBI_PROBES;
    const int64_t count = sbi_min(SBI_PROBES, s->probe_count - task * SBI_PROBES);
    float *distances = sbi_worker_block(&s->floats, worker),
          *points = distances + SBI_PROBES * e->count, *floors = points + SBI_PROBES * e->depth;
    for (int64_t i = 0; i < SBI_PROBES; i++)
        sbi_embed_row(e, s->all, probes[i % count].row, points + i * e->depth,
                      floors + i * e->depth);
    if (s->valley.floors)
        floors = s->valley.floors;
    sbi_kernels(s->context->isa)
        ->likeness(&(sbi_likeness_t){e->depth, e->count, e->panels, points, floors, distances});
    for (int64_t i = 0; i < count; i++) {
        if (s->valley.floors)
            take_valley(s, distances + i * e->count, &probes[i]);
        else
            sort_out(s, distances + i * e->count, sbi_worker_block(&s->bins, worker), &probes[i]);
    }
    return SBDM_OK;
}

static sbdm_status_t run_probes(search_t *s, double fraction) {
    SBI_TRY(
        sbi_parallel(s->context, true, sbi_divide_up(s->probe_count, SBI_PROBES), probe_some, s));
    return sbi_progress(s->context, SBDM_STAGE_TABLE, s->probe_count, fraction, 0);
}

static int64_t affordable(const search_t *s, double work) {
    return (int64_t)(work / (double)s->all.count / (double)(s->embedding.depth + SCAN_COST));
}

static int64_t pilot_count(const search_t *s) {
    return sbi_min(s->all.count, sbi_clamp(affordable(s, PILOT_WORK), BATCH, MOST_PILOTS));
}

/* Sets `usual`, and the rows for each group, which stay 1 unless repeats are common. */
static sbdm_status_t run_pilot(search_t *s) {
    const int64_t count = pilot_count(s);
    double strangers[MOST_PILOTS], reaches[MOST_PILOTS] = {0}, sizes[MOST_PILOTS] = {0}, groups = 0,
                                   finds = 0;
    for (int64_t first = 0; first < count; first += BATCH) {
        s->probe_count = sbi_min(BATCH, count - first);
        for (int64_t i = 0; i < s->probe_count; i++)
            s->probes[i].row = s->repeats->order[(first + i) * s->all.count / count].row;
        SBI_TRY(run_probes(s, (double)first / (double)count));
        for (int64_t i = 0; i < s->probe_count; i++) {
            strangers[first + i] = s->probes[i].stranger;
            reaches[first + i] = s->probes[i].reach;
            sizes[first + i] = (double)s->probes[i].size;
        }
    }
    sbi_sort(count, strangers);
    s->usual = strangers[count * 3 / 4];
    for (int64_t i = 0; i < count; i++) {
        const bool found = sizes[i] > 1 && reaches[i] <= s->usual;
        finds += found;
        groups += found ? 1 / sizes[i] : 1;
    }
    if (finds >= fmax(LEAST_FINDS, COMMON * (double)count))
        s->repeats->copies = (double)count / groups;
    return SBDM_OK;
}

static int64_t group_of(int64_t *groups, int64_t row) {
    while (groups[row] != row)
        row = groups[row] = groups[groups[row]];
    return row;
}

/* Chains of groups stop at the largest size, or they could take in a whole cluster. */
static int64_t merge_probes(const search_t *s) {
    int64_t *groups = s->repeats->groups, finds = 0;
    for (const probe_t *p = s->probes; p < s->probes + s->probe_count; p++) {
        s->repeats->unsure[p->row] = false;
        finds += p->size > 1;
        for (int64_t k = 0; p->size > 1 && k < p->size; k++) {
            const int64_t a = group_of(groups, p->row), b = group_of(groups, p->members[k]);
            s->repeats->unsure[p->members[k]] = false;
            if (a != b && s->sizes[a] + s->sizes[b] <= s->largest) {
                groups[b] = a;
                s->sizes[a] += s->sizes[b];
            }
        }
    }
    return finds;
}

static void count_groups(sbi_repeats_t *r, int64_t rows) {
    r->count = 0;
    for (int64_t i = 0; i < rows; i++) {
        r->groups[i] = group_of(r->groups, i);
        r->count += r->groups[i] == i;
    }
}

static sbdm_status_t find_groups(search_t *s) {
    sbi_repeats_t *r = s->repeats;
    const int64_t rows = s->all.count;
    const bool common = r->copies > 1;
    int64_t left = sbi_max(affordable(s, MOST_WORK), MOST_PILOTS), next = 0;
    for (int64_t i = 0; i < rows; i++) {
        s->sizes[i] = 1;
        r->unsure[i] = common;
    }
    while (next < rows && left > 0) {
        for (s->probe_count = 0; next < rows && s->probe_count < BATCH;) {
            const int64_t copies = sbi_equal_keys(r->order, rows, next), row = r->order[next].row;
            if (copies <= s->largest && (common ? r->unsure[row] : copies >= SBI_LEAST_GROUPS))
                s->probes[s->probe_count++].row = row;
            for (const int64_t end = next + copies; next < end; next++)
                r->unsure[r->order[next].row] = false;
        }
        SBI_TRY(run_probes(s, (double)next / (double)rows));
        left = merge_probes(s) > 0 || common ? left - BATCH : 0;
    }
    count_groups(r, rows);
    if (common && next == rows)
        r->copies = (double)rows / (double)r->count;
    /* Where most rows have repeats, a lone one is likely to have some that were missed. */
    for (int64_t i = 0; r->copies >= 2 && i < rows; i++)
        r->unsure[i] |= s->sizes[r->groups[i]] == 1;
    return SBDM_OK;
}

static sbdm_status_t group_by_distance(search_t *s) {
    sbdm_context_t *context = s->context;
    const int64_t rows = s->all.count;
    SBI_TRY(sbi_find_valley(context, &s->embedding, s->repeats->order, rows, pilot_count(s),
                            &s->valley));
    s->largest = s->valley.floors ? rows / 2
                                  : sbi_max(rows / ROWS_PER_GROUP, sbi_min(rows / 4, SMALL_GROUP));
    s->sizes =
        sbi_take_uncleared(context, &context->scratch, rows + BATCH * s->largest, sizeof *s->sizes);
    if (!s->sizes)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < BATCH; i++)
        s->probes[i].members = s->sizes + rows + i * s->largest;
    SBI_TRY(sbi_per_worker(context, context->threads,
                           SBI_PROBES * (s->embedding.count + 2 * s->embedding.depth),
                           sizeof(float), &s->floats));
    SBI_TRY(sbi_per_worker(context, context->threads, BINS, sizeof(int64_t), &s->bins));
    if (s->valley.floors)
        s->repeats->copies = s->valley.copies;
    else
        SBI_TRY(run_pilot(s));
    return find_groups(s);
}

sbdm_status_t sbi_find_repeats(sbdm_context_t *context, const sbi_joined_t *table,
                               sbi_repeats_t *r) {
    const int64_t rows = r->count = table->cells[0].view->rows, columns = sbi_joined_columns(table);
    sbi_key_rows(table, NULL, columns, r->order);
    for (int64_t i = 0; i < rows; i++)
        r->groups[i] = i;
    r->copies = 1;
    if (rows < LEAST_ROWS)
        return SBDM_OK;
    search_t s = {context, {table, NULL, rows}, r, .usual = INFINITY};
    SBI_TRY(sbi_embed(context, s.all, columns, &s.embedding));
    bool has_ties;
    SBI_TRY(sbi_group_by_ties(context, table, &s.embedding, r->groups, &has_ties));
    if (!has_ties)
        return group_by_distance(&s);
    count_groups(r, rows);
    r->copies = (double)rows / (double)r->count;
    return SBDM_OK;
}
