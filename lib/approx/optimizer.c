/* SOAP (Vyas et al., arXiv:2409.11321) is Adam in the eigenbases L of Σ G·Gᵀ and R of Σ Gᵀ·G:
 *
 *     W ← W − rate · Lᵀ·adam(L·G·Rᵀ)·R
 *
 * So a step is three jobs: L·G by strips of columns, the middle by runs of rows, and the rest by
 * strips again. Without bases it is AdamW, and one job, which applies each block's gradient while
 * that is in cache. No sum is split between tasks, so their number changes no bit. */
#include "approx/optimizer.h"

#include <string.h>

enum {
    /* Turning costs in proportion to a block's sides, so a larger matrix is cut up. */
    MOST_ROTATED_SIDE = 288,
    PLAIN_ROWS = 192,
    MOST_STRIP = 64,
    MOST_RUN = 96,
    RUN_UNIT = 6, /* a tile of the product */
    TASKS_PER_THREAD = 4,
    /* In steps. At first the bases are far off, and are refreshed at every power of two. */
    GRAM_INTERVAL = 4,
    REFRESH_INTERVAL = 32,
};

/* The share of its Gram matrix that a basis keeps at a refresh. */
static const float GRAM_KEPT = 0.5f;

enum {
    LEFT,
    RIGHT,
    SIDES
};

struct sbi_weight_block {
    sbi_window_t window;
    sbi_basis_t bases[SIDES];
    int64_t work; /* where its two matrices start in a step's scratch */
};

/* A strip of a block's columns, or a run of its rows. */
typedef struct {
    const sbi_weight_block_t *block;
    int64_t first, count;
} part_t;

typedef struct {
    const sbi_optimizer_t *optimizer;
    const sbi_update_t *update;
    bool adds_to_grams;
    part_t *parts[SIDES]; /* runs, and strips */
    int64_t part_counts[SIDES];
    float *work;
    sbi_per_worker_t spare;
} job_t;

static int64_t even_share(int64_t count, int64_t most, int64_t unit) {
    return sbi_round_up(sbi_divide_up(count, sbi_divide_up(count, most)), unit);
}

/* Counts the blocks, and lists them if there is room. CBLAS likes whole matrices. */
static int64_t list_blocks(sbi_optimizer_t *o, int matrix_count) {
    const bool whole = !o->rotates && !sbi_product_is_tuned(o->kernels);
    const int64_t most_rows = o->rotates ? MOST_ROTATED_SIDE : whole ? INT32_MAX : PLAIN_ROWS;
    const int64_t most_columns = o->rotates || whole ? most_rows : MOST_STRIP;
    int64_t count = 0;
    for (int m = 0; m < matrix_count; m++) {
        const sbi_weights_t *w = &o->matrices[m];
        const int64_t rows = even_share(w->rows, most_rows, 1),
                      columns = even_share(w->columns, most_columns, SBI_PANEL);
        for (int64_t i = 0; i < w->rows; i += rows)
            for (int64_t j = 0; j < w->columns; j += columns, count++)
                if (o->blocks)
                    o->blocks[count].window = (sbi_window_t){m, i, sbi_min(rows, w->rows - i), j,
                                                             sbi_min(columns, w->columns - j)};
    }
    return count;
}

static int64_t side_of(const sbi_weight_block_t *block, int side) {
    return side == LEFT ? block->window.rows : block->window.columns;
}

static int64_t matrix_floats(const sbi_weight_block_t *block) {
    return sbi_round_up(block->window.rows, SBI_PANEL) * sbi_spread_stride(block->window.columns);
}

static void start_bases(const sbi_optimizer_t *o) {
    float *next = memset(o->bases, 0, (size_t)o->basis_floats * sizeof *o->bases);
    for (sbi_weight_block_t *block = o->blocks; block < o->blocks + o->block_count; block++) {
        block->work = block == o->blocks ? 0 : block[-1].work + 2 * matrix_floats(block - 1);
        for (int side = 0; side < SIDES; side++) {
            block->bases[side] = sbi_basis_in(side_of(block, side), next);
            next += sbi_basis_floats(side_of(block, side));
        }
    }
}

sbdm_status_t sbi_optimizer_init(sbdm_context_t *context, sbi_arena_t *memory,
                                 const sbi_weights_t *matrices, int count, int64_t floats,
                                 bool rotates, sbi_optimizer_t *o) {
    /* The gap keeps the four arrays from competing for the same cache sets. */
    const int64_t gap = floats + (int64_t)17 * SBI_PANEL;
    *o = (sbi_optimizer_t){sbi_kernels(context->isa), matrices, rotates, .floats = floats,
                           .weights = sbi_take(context, memory, 4 * gap, sizeof(float))};
    if (!o->weights)
        return SBDM_OUT_OF_MEMORY;
    o->average = o->weights + gap;
    o->first_moment = o->average + gap;
    o->second_moment = o->first_moment + gap;
    o->block_count = list_blocks(o, count);
    o->blocks = sbi_take(context, memory, o->block_count, sizeof *o->blocks);
    if (!o->blocks)
        return SBDM_OUT_OF_MEMORY;
    list_blocks(o, count);
    for (int64_t k = 0; k < SIDES * o->block_count; k++)
        o->basis_floats += sbi_basis_floats(side_of(&o->blocks[k / SIDES], (int)(k % SIDES)));
    if (!rotates)
        return SBDM_OK;
    o->bases = sbi_take_uncleared(context, memory, o->basis_floats, sizeof *o->bases);
    if (!o->bases)
        return SBDM_OUT_OF_MEMORY;
    start_bases(o);
    return SBDM_OK;
}

void sbi_optimizer_restart(const sbi_optimizer_t *o) {
    const size_t bytes = (size_t)o->floats * sizeof(float);
    memcpy(o->weights, o->average, bytes);
    memset(o->first_moment, 0, bytes);
    memset(o->second_moment, 0, bytes);
    if (o->rotates)
        start_bases(o);
}

/* Gives the window's patch, and where that starts among the parameters. */
static int64_t patch_of(const job_t *job, sbi_window_t w, float *values, sbi_strides_t strides,
                        sbi_patch_t *patch) {
    const sbi_weights_t *matrix = &job->optimizer->matrices[w.matrix];
    *patch = (sbi_patch_t){w.rows, sbi_divide_up(w.columns, SBI_PANEL), matrix->strides, values,
                           strides};
    return matrix->offset + sbi_offset(matrix->strides, w.row, w.column);
}

static void adapt(const job_t *job, sbi_window_t window, float *values, sbi_strides_t strides) {
    const sbi_optimizer_t *o = job->optimizer;
    sbi_patch_t patch;
    const int64_t at = patch_of(job, window, values, strides, &patch);
    o->kernels->adam(&job->update->adam, patch, o->first_moment + at, o->second_moment + at);
}

static void descend(const job_t *job, sbi_window_t window, float *values, sbi_strides_t strides) {
    const sbi_optimizer_t *o = job->optimizer;
    sbi_patch_t patch;
    const int64_t at = patch_of(job, window, values, strides, &patch);
    o->kernels->descend(&job->update->adam, patch, o->weights + at, o->average + at);
}

static sbdm_status_t update_plainly(void *argument, int64_t task, int worker) {
    const job_t *job = argument;
    const sbi_window_t window = job->optimizer->blocks[task].window;
    const sbi_strides_t strides =
        sbi_packed_strides(job->optimizer->kernels, window.rows, window.columns);
    float *values = sbi_worker_block(&job->spare, worker);
    job->update->gradient(job->update->owner, window, values, strides);
    adapt(job, window, values, strides);
    descend(job, window, values, strides);
    return SBDM_OK;
}

/* Rows that lie `stride` apart. */
typedef struct {
    float *data;
    int64_t stride;
} rows_t;

static rows_t gradient_of(const job_t *job, const sbi_weight_block_t *block, int64_t row,
                          int64_t column) {
    const int64_t stride = sbi_spread_stride(block->window.columns);
    return (rows_t){job->work + block->work + row * stride + column, stride};
}

/* L·G after the first job, and the direction times R after the second. */
static rows_t turned_of(const job_t *job, const sbi_weight_block_t *block, int64_t row,
                        int64_t column) {
    rows_t turned = gradient_of(job, block, row, column);
    turned.data += matrix_floats(block);
    return turned;
}

static sbi_strides_t strides_of(rows_t rows) {
    return (sbi_strides_t){rows.stride, SBI_PANEL};
}

static sbi_product_t product_of(int64_t rows, int64_t depth, int64_t columns, rows_t a, rows_t b,
                                rows_t c) {
    return (sbi_product_t){.rows = rows,
                           .depth = depth,
                           .panels = sbi_divide_up(columns, SBI_PANEL),
                           .a = a.data,
                           .a_row = a.stride,
                           .a_depth = 1,
                           .b = b.data,
                           .b_strides = strides_of(b),
                           .start_strides = strides_of(c),
                           .c = c.data,
                           .c_strides = strides_of(c)};
}

static void multiply(const job_t *job, int64_t rows, int64_t depth, int64_t columns, rows_t a,
                     rows_t b, rows_t c) {
    const sbi_product_t product = product_of(rows, depth, columns, a, b, c);
    sbi_product(job->optimizer->kernels, &product);
}

static sbi_window_t strip_window(const part_t *strip) {
    sbi_window_t window = strip->block->window;
    window.column += strip->first;
    window.columns = strip->count;
    return window;
}

static sbdm_status_t turn_strip(void *argument, int64_t task, int worker) {
    (void)worker;
    const job_t *job = argument;
    const part_t *strip = &job->parts[RIGHT][task];
    const sbi_basis_t *left = &strip->block->bases[LEFT];
    const rows_t gradient = gradient_of(job, strip->block, 0, strip->first);
    job->update->gradient(job->update->owner, strip_window(strip), gradient.data,
                          strides_of(gradient));
    multiply(job, left->order, left->order, strip->count, (rows_t){left->rows, left->stride},
             gradient, turned_of(job, strip->block, 0, strip->first));
    /* Transposing reads whole panels of rows. */
    for (int64_t i = left->order; job->adds_to_grams && i % SBI_PANEL != 0; i++)
        memset(gradient.data + i * gradient.stride, 0,
               (size_t)sbi_round_up(strip->count, SBI_PANEL) * sizeof(float));
    return SBDM_OK;
}

static sbdm_status_t adapt_run(void *argument, int64_t task, int worker) {
    const job_t *job = argument;
    const part_t *run = &job->parts[LEFT][task];
    const sbi_weight_block_t *block = run->block;
    const sbi_basis_t *left = &block->bases[LEFT], *right = &block->bases[RIGHT];
    const int64_t n = right->order;
    const rows_t turned = turned_of(job, block, run->first, 0),
                 spare = {sbi_worker_block(&job->spare, worker), turned.stride};
    sbi_window_t window = block->window;
    window.row += run->first;
    window.rows = run->count;
    multiply(job, run->count, n, n, turned, (rows_t){right->columns, right->stride}, spare);
    adapt(job, window, spare.data, strides_of(spare));
    multiply(job, run->count, n, n, spare, (rows_t){right->rows, right->stride}, turned);
    if (!job->adds_to_grams)
        return SBDM_OK;
    sbi_product_t gram =
        product_of(run->count, n, left->order, gradient_of(job, block, run->first, 0),
                   gradient_of(job, block, 0, 0),
                   (rows_t){left->gram + run->first * left->stride, left->stride});
    gram.b_transposed = true;
    gram.start = gram.c;
    sbi_product(job->optimizer->kernels, &gram);
    return SBDM_OK;
}

static sbdm_status_t descend_strip(void *argument, int64_t task, int worker) {
    const job_t *job = argument;
    const part_t *strip = &job->parts[RIGHT][task];
    const sbi_weight_block_t *block = strip->block;
    const sbi_basis_t *left = &block->bases[LEFT], *right = &block->bases[RIGHT];
    const rows_t spare = {sbi_worker_block(&job->spare, worker), sbi_spread_stride(strip->count)};
    multiply(job, left->order, left->order, strip->count, (rows_t){left->columns, left->stride},
             turned_of(job, block, 0, strip->first), spare);
    descend(job, strip_window(strip), spare.data, strides_of(spare));
    if (!job->adds_to_grams)
        return SBDM_OK;
    sbi_product_t gram =
        product_of(right->order, left->order, strip->count, gradient_of(job, block, 0, 0),
                   gradient_of(job, block, 0, strip->first),
                   (rows_t){right->gram + strip->first, right->stride});
    gram.a_depth = gram.a_row;
    gram.a_row = 1;
    gram.start = gram.c;
    sbi_product(job->optimizer->kernels, &gram);
    return SBDM_OK;
}

static sbdm_status_t refresh_basis(void *argument, int64_t task, int worker) {
    const job_t *job = argument;
    sbi_basis_refresh(job->optimizer->kernels,
                      &job->optimizer->blocks[task / SIDES].bases[task % SIDES], GRAM_KEPT,
                      sbi_worker_block(&job->spare, worker));
    return SBDM_OK;
}

/* Cuts one side of every block, finely enough for the threads. */
static sbdm_status_t list_parts(sbdm_context_t *context, bool tuned, int side, job_t *job) {
    const sbi_optimizer_t *o = job->optimizer;
    const int64_t unit = side == LEFT ? RUN_UNIT : SBI_PANEL;
    int64_t total = 0;
    for (int64_t k = 0; k < o->block_count; k++)
        total += side_of(&o->blocks[k], side);
    const int64_t fair = total / ((int64_t)TASKS_PER_THREAD * context->threads) / unit * unit;
    const int64_t most =
        tuned ? sbi_clamp(fair, unit, side == LEFT ? MOST_RUN : MOST_STRIP) : MOST_ROTATED_SIDE;
    part_t *parts = job->parts[side] = sbi_take_uncleared(
        context, &context->scratch, total / most + o->block_count, sizeof *parts);
    if (!parts)
        return SBDM_OUT_OF_MEMORY;
    for (const sbi_weight_block_t *block = o->blocks; block < o->blocks + o->block_count; block++) {
        const int64_t length = side_of(block, side), count = even_share(length, most, unit);
        for (int64_t first = 0; first < length; first += count)
            parts[job->part_counts[side]++] =
                (part_t){block, first, sbi_min(count, length - first)};
    }
    return SBDM_OK;
}

sbdm_status_t sbi_optimizer_step(sbdm_context_t *context, const sbi_optimizer_t *o,
                                 const sbi_update_t *update) {
    const bool tuned = sbi_product_is_tuned(o->kernels);
    const int64_t step = update->step;
    job_t job = {o, update, .adds_to_grams = step < REFRESH_INTERVAL || step % GRAM_INTERVAL == 0};
    int64_t spare = 0;
    for (const sbi_weight_block_t *block = o->blocks; block < o->blocks + o->block_count; block++) {
        const int64_t longer = sbi_max(block->window.rows, block->window.columns);
        spare = sbi_max(spare, o->rotates ? sbi_basis_floats(longer) : matrix_floats(block));
    }
    SBI_TRY(
        sbi_per_worker(context, tuned ? context->threads : 1, spare, sizeof(float), &job.spare));
    if (!o->rotates)
        return sbi_parallel(context, tuned, o->block_count, update_plainly, &job);

    const sbi_weight_block_t *last = &o->blocks[o->block_count - 1];
    job.work = sbi_take_uncleared(context, &context->scratch, last->work + 2 * matrix_floats(last),
                                  sizeof *job.work);
    if (!job.work)
        return SBDM_OUT_OF_MEMORY;
    for (int side = 0; side < SIDES; side++)
        SBI_TRY(list_parts(context, tuned, side, &job));
    SBI_TRY(sbi_parallel(context, tuned, job.part_counts[RIGHT], turn_strip, &job));
    SBI_TRY(sbi_parallel(context, tuned, job.part_counts[LEFT], adapt_run, &job));
    SBI_TRY(sbi_parallel(context, tuned, job.part_counts[RIGHT], descend_strip, &job));
    const bool refreshes = step % REFRESH_INTERVAL == 0 || (step & (step - 1)) == 0;
    return sbi_parallel(context, tuned, refreshes ? SIDES * o->block_count : 0, refresh_basis,
                        &job);
}
