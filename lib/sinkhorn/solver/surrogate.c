#include "sinkhorn/solver/surrogate.h"

#include "linalg/product.h"
#include "random/noise.h"
#include "sinkhorn/passes/top_k.h"

enum {
    WIDTH = SBI_SURROGATE_WIDTH,
    SAMPLED_BINS = 2 * SBI_PANEL,
    RANKED_ROWS = 256, /* a task's */
};

/* Of a typical bin, so that a row seldom overflows its room. */
static const double BAR_RATIO = 1.5;

sbdm_status_t sbi_surrogate_init(sbdm_context_t *context, sbi_arena_t *memory, sbi_surrogate_t *s) {
    const sbi_affinity_t *a = &s->softmax->affinity;
    const size_t size = sbi_type_size(a->type);
    const int64_t room = a->rows.count * WIDTH, folds = a->length / WIDTH;
    s->counts = sbi_take_uncleared(context, memory, a->rows.count, sizeof *s->counts);
    s->places = sbi_take_uncleared(context, memory, room, sizeof *s->places);
    s->affinities = sbi_take_uncleared(context, memory, 2 * room, size);
    s->uniforms = sbi_take_uncleared(context, memory, 2 * a->length, size);
    s->ones = sbi_take_uncleared(context, memory, folds, sizeof *s->ones);
    if (!s->counts || !s->places || !s->affinities || !s->uniforms || !s->ones)
        return SBDM_OUT_OF_MEMORY;
    s->boosts = sbi_typed_at(a->type, s->affinities, room);
    for (int64_t j = 0; j < 2 * a->length; j++)
        sbi_typed_set(a->type, s->uniforms, j, sbi_hashed_uniform((uint64_t)j + 1));
    for (int64_t k = 0; k < folds; k++)
        s->ones[k] = 1;
    return sbi_per_worker_in(context, memory, context->threads, a->length + (int64_t)2 * WIDTH,
                             sizeof(double), &s->work);
}

/* If the weights are dealt into as many bins as a row has room, a typical bin's sum leaves about
 * that many entries, whether the row is sharp or smooth. */
static double typical_bin(const sbi_surrogate_t *s, int64_t length, const void *weights) {
    const sbi_affinity_t *a = &s->softmax->affinity;
    const double floor = (a->type == SBDM_FLOAT32 ? SBI_FLOOR_F32 : SBI_FLOOR_F64) / 2.0;
    double bins[SAMPLED_BINS] = {0}, sum = 0;
    a->typed->add_rows((sbi_rows_t){length / WIDTH, SAMPLED_BINS, WIDTH}, weights, s->ones, bins);
    a->typed->logs(SAMPLED_BINS, bins);
    for (int k = 0; k < SAMPLED_BINS; k++) {
        const double bin = sbi_typed_get(a->type, bins, k);
        sum += bin > floor ? bin : floor;
    }
    return exp2(sum / SAMPLED_BINS);
}

void sbi_surrogate_record(const sbi_surrogate_t *s, const sbi_tile_t *tile, int64_t place,
                          const sbi_gibbs_t *g, int index) {
    const sbi_affinity_t *a = &s->softmax->affinity;
    const sbdm_type_t type = a->type;
    const void *weights = sbi_typed_at(type, g->weights, index * g->weight_stride),
               *uniforms = sbi_typed_at(type, s->uniforms, sbi_scattered_row(place, 0, a->length));
    void *affinities = sbi_typed_at(type, s->affinities, place * WIDTH),
         *boosts = sbi_typed_at(type, s->boosts, place * WIDTH);
    int32_t *kept = sbi_worker_block(&s->work, tile->worker);
    double bar = fmin(BAR_RATIO * typical_bin(s, g->length, weights), g->totals[index] / SBI_PANEL);
    int64_t count = 0;
    for (int raises = 1;
         bar > 0 && (count = a->typed->select(g->length, weights, 0, uniforms, bar, kept)) > WIDTH;
         raises++)
        bar *= BAR_RATIO * raises;
    s->counts[place] = (int32_t)count;
    sbi_typed_gather(type, weights, kept, count, 1, affinities);
    a->typed->logs(sbi_round_up(count, SBI_PANEL), affinities);
    const double log_bar = M_LOG2E * sbi_log(bar), shift = g->shifts[index], unit = 1 / g->scale;
    for (int64_t k = 0; k < count; k++) {
        const double exponent = sbi_typed_get(type, affinities, k);
        s->places[place * WIDTH + k] = (int32_t)sbi_column_place(&tile->columns, kept[k]);
        sbi_typed_set(type, boosts, k, exponent < log_bar ? log_bar - exponent : 0);
        sbi_typed_set(type, affinities, k,
                      unit * (exponent - shift - sbi_typed_get(type, g->bias, kept[k])));
    }
}

sbi_gibbs_t sbi_surrogate_gibbs(const sbi_surrogate_t *s, int worker, int64_t place) {
    const sbi_softmax_t *softmax = s->softmax;
    const sbdm_type_t type = softmax->affinity.type;
    const int64_t count = s->counts[place], first = place * WIDTH;
    const int32_t *places = s->places + first;
    const void *all = softmax->columns.bias, *boosts = sbi_typed_at(type, s->boosts, first);
    void *bias = sbi_worker_block(&s->work, worker);
    if (type == SBDM_FLOAT32)
        for (int64_t k = 0; k < count; k++)
            ((float *)bias)[k] = ((const float *)all)[places[k]] + ((const float *)boosts)[k];
    else
        for (int64_t k = 0; k < count; k++)
            ((double *)bias)[k] = ((const double *)all)[places[k]] + ((const double *)boosts)[k];
    for (int64_t k = count; k % SBI_PANEL != 0; k++)
        sbi_typed_set(type, bias, k, -INFINITY);
    return (sbi_gibbs_t){1,
                         .length = sbi_round_up(count, SBI_PANEL),
                         .scale = M_LOG2E / softmax->epsilon,
                         .bias = bias,
                         .rows = {sbi_typed_at(type, s->affinities, first)},
                         .weights = sbi_typed_at(type, bias, WIDTH)};
}

typedef struct {
    const sbi_surrogate_t *surrogate;
    const sbi_ranking_t *ranking;
} ranking_t;

static sbdm_status_t rank_rows(void *argument, int64_t block, int worker) {
    const ranking_t *job = argument;
    const sbi_surrogate_t *s = job->surrogate;
    const sbi_ranking_t *r = job->ranking;
    const sbi_affinity_t *a = &s->softmax->affinity;
    for (int64_t i = block * RANKED_ROWS; i < sbi_min((block + 1) * RANKED_ROWS, a->rows.count);
         i++) {
        sbi_gibbs_t g = sbi_surrogate_gibbs(s, worker, i);
        sbi_scored_t heap[SBI_PANEL] = {0};
        a->typed->score(&g);
        sbi_top_clear(heap, r->width);
        for (int64_t k = 0; k < s->counts[i]; k++)
            if (sbi_typed_get(a->type, g.weights, k) > heap[0].score)
                sbi_top_replace(
                    heap, r->width,
                    (sbi_scored_t){sbi_typed_get(a->type, g.weights, k), i * WIDTH + k});
        sbi_top_sort(heap, r->width);
        for (int64_t k = 0; k < r->width; k++) {
            const int64_t at = heap[k].index;
            r->places[i * r->width + k] = at < 0 ? -1 : s->places[at];
            r->affinities[i * r->width + k] =
                at < 0 ? -INFINITY
                       : sbi_typed_get(a->type, s->affinities, at) +
                             sbi_typed_get(a->type, s->boosts, at) / g.scale;
        }
    }
    return SBDM_OK;
}

sbdm_status_t sbi_surrogate_rank(sbdm_context_t *context, const sbi_surrogate_t *s,
                                 const sbi_ranking_t *ranking) {
    return sbi_parallel(context, true, sbi_divide_up(s->softmax->affinity.rows.count, RANKED_ROWS),
                        rank_rows, &(ranking_t){s, ranking});
}
