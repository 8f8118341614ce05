/* In high dimension a sample has no point near where the true plan would send x₀, so the sample's
 * plan pairs points that are too far apart. That bias is measured where the truth is known: on
 * Gaussian samples of the same sizes and covariances. No coupling's E[x₀·x₁] is raised past the
 * Gaussian bridge's, which is the most that those covariances allow. */
#include "bridge/cross.h"

#include "linalg/product.h"
#include "random/noise.h"

enum {
    MOST_SUMMED_PAIRS = 1 << 18,
    TERMS = 32,            /* random signed points, whose sum is near enough to Gaussian */
    ENOUGH_PARTNERS = 100, /* with more, the bias is too small to see */
};

double sbi_cross_of_pairs(const sbi_bridge_t *bridge, const sbi_pairs_t *pairs) {
    const int64_t d = bridge->dimension, count = sbi_min(pairs->count, MOST_SUMMED_PAIRS);
    double cross = 0, squares[2] = {0};
    for (int64_t i = 0; i < count; i++) {
        const int64_t pair = sbi_scattered_row(i, count, pairs->count);
        for (int64_t k = 0; k < d; k++) {
            const double x = sbi_element(&pairs->rows[0], pairs->indices[0][pair], k);
            const double y = sbi_element(&pairs->rows[1], pairs->indices[1][pair], k);
            cross += x * y;
            squares[0] += x * x;
            squares[1] += y * y;
        }
    }
    if (cross == 0)
        return 0;
    return cross * sqrt(sbi_total_variance(bridge, 0) / squares[0] * sbi_total_variance(bridge, 1) /
                        squares[1]);
}

/* As many points as the population's weights are worth, with exactly its total variance. */
static sbdm_input_t gaussian_twin(sbdm_context_t *context, const sbi_bridge_t *bridge,
                                  dfm_direction_t side, uint64_t seed) {
    const sbi_population_t *p = &bridge->populations[side];
    const int64_t d = p->columns,
                  count =
                      sbi_max(1, (int64_t)(0.5 + 1 / sbi_dot(p->count, p->weights, p->weights)));
    const float *pool = sbi_population_sample(context, p, false, p->count);
    float *rows = sbi_scratch(context, count * d, sizeof *rows);
    if (!pool || !rows)
        return (sbdm_input_t){0};
    double squares = 1e-300;
    for (int64_t i = 0; i < count; i++) {
        uint32_t bits[TERMS][2];
        sbi_kernels(context->isa)
            ->random_bits(sbi_counter(seed, SBI_STREAM_COUPLING, i * TERMS, 1 + side), TERMS, 2,
                          bits[0]);
        for (int term = 0; term < TERMS; term++) {
            const float sign = bits[term][1] & 1 ? -1 : 1,
                        *point = pool + sbi_uniform_index(bits[term], p->count) * d;
            for (int64_t k = 0; k < d; k++)
                rows[i * d + k] += sign * point[k];
        }
        for (int64_t k = 0; k < d; k++)
            squares += sbi_square(rows[i * d + k]);
    }
    const double scale = sqrt(sbi_total_variance(bridge, side) * (double)count / squares);
    for (int64_t i = 0; i < count * d; i++)
        rows[i] = (float)(scale * rows[i]);
    return sbdm_input_f32(rows, count, d);
}

sbdm_status_t sbi_debias_cross(sbdm_context_t *context, const dfm_plan_t *plan, sinkhorn_t *solver,
                               const sbi_bridge_t *bridge, uint64_t seed, double *cross) {
    const sbi_frame_t *frame = &bridge->frames[DFM_FORWARD];
    const double gaussian = sbi_dot(frame->dimension, frame->gains, frame->start_variances);
    if (bridge->report.partners > ENOUGH_PARTNERS || *cross >= gaussian)
        return SBDM_OK;
    const sbdm_input_t x = gaussian_twin(context, bridge, 0, seed),
                       y = gaussian_twin(context, bridge, 1, seed);
    if (!x.data || !y.data)
        return SBDM_OUT_OF_MEMORY;
    sinkhorn_options_t options = plan->sinkhorn;
    options.tolerance = fmax(options.tolerance, 0.02);
    sinkhorn_result_t result = {.size = sizeof result};
    SBI_TRY(sbi_couple(context, solver, &(sbi_clouds_t){{x, y}, .epsilon = 2}, &options));
    SBI_TRY(sinkhorn_result(context, solver, &result));
    const double sampled =
        (sbi_total_variance(bridge, 0) + sbi_total_variance(bridge, 1) - result.transport_cost) / 2;
    *cross = fmin(gaussian, *cross + fmax(0, gaussian - sampled));
    return SBDM_OK;
}
