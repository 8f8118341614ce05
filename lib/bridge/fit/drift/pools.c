#include "bridge/fit/drift/pools.h"

enum {
    VALIDATION_PAIRS = 4096,
    MOST_POINTS = 2048,
};

static int held_ends(const sbi_pairs_t *pairs, sbi_pair_t pair) {
    return pairs->ends[0].held_out[pair.rows[0]] + pairs->ends[1].held_out[pair.rows[1]];
}

/* Groups the pairs with that many held-out ends by their point on one side. */
static sbdm_status_t choose_points(sbdm_context_t *context, const sbi_pairs_t *source, int side,
                                   int held, sbi_pools_t *pools) {
    const sbi_pair_t *end = source->list + source->count;
    int32_t *places = sbi_scratch(context, source->ends[side].count, sizeof *places); /* from 1 */
    pools->points = sbi_scratch(context, MOST_POINTS, sizeof *pools->points);
    pools->validation = sbi_scratch(context, VALIDATION_PAIRS + MOST_POINTS, sizeof(sbi_pair_t));
    if (!places || !pools->points || !pools->validation)
        return SBDM_OUT_OF_MEMORY;
    double total = 0;
    for (const sbi_pair_t *pair = source->list; pair < end; pair++) {
        int32_t *place = &places[pair->rows[side]];
        if (held_ends(source, *pair) != held || (*place == 0 && pools->point_count == MOST_POINTS))
            continue;
        if (*place == 0)
            *place = (int32_t)++pools->point_count;
        pools->points[*place - 1].weight++;
        total++;
    }
    pools->pairs_each = sbi_divide_up(VALIDATION_PAIRS, sbi_max(1, pools->point_count));
    for (const sbi_pair_t *pair = source->list; pair < end; pair++) {
        const int64_t w = places[pair->rows[side]] - 1;
        if (w >= 0 && held_ends(source, *pair) == held &&
            pools->points[w].count < pools->pairs_each)
            pools->validation[w * pools->pairs_each + pools->points[w].count++] = *pair;
    }
    for (int64_t w = 0; w < pools->point_count; w++)
        pools->points[w].weight *= (double)pools->point_count / total;
    return SBDM_OK;
}

/* A handful of points may have no pair of each kind. */
sbdm_status_t sbi_deal_pairs(sbdm_context_t *context, const sbi_pairs_t *source, int side,
                             int64_t least_room, sbi_pools_t *pools) {
    *pools = (sbi_pools_t){0};
    int64_t counts[3] = {0};
    for (int64_t k = 0; k < source->count; k++)
        counts[held_ends(source, source->list[k])]++;
    pools->training = sbi_take_uncleared(context, &context->scratch,
                                         sbi_max(source->count, least_room), sizeof(sbi_pair_t));
    if (!pools->training)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t k = 0; k < source->count; k++)
        if (counts[0] == 0 || held_ends(source, source->list[k]) == 0)
            pools->training[pools->training_count++] = source->list[k];
    return counts[0] > 0 ? choose_points(context, source, side, counts[2] > 0 ? 2 : 1, pools)
                         : SBDM_OK;
}

sbi_pair_t sbi_validation_pair(const sbi_pools_t *pools, int64_t k, float *weight) {
    const int64_t count = pools->point_count;
    *weight = 1;
    if (count == 0)
        return pools->training[sbi_scattered_row(k, 0, pools->training_count)];
    const sbi_validation_point_t *w = &pools->points[k % count];
    *weight = (float)w->weight;
    return pools->validation[k % count * pools->pairs_each + k / count % w->count];
}
