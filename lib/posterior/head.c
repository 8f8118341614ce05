/* A component's outputs are its logit, its mean μ, its log-precisions s, and perhaps a strictly
 * lower triangle L. With z = e^s (I + L)(x − μ), its density is ∝ (1 + |z|²/ν)^−m, where m = (ν +
 * d)/2.
 *
 * That is Student's law, with ν so large that it is nearly normal, but one wild simulation cannot
 * ruin a fit. m is a power of two, so that many trials need no logarithm each. */
#include "posterior/head.h"

#include <float.h>

enum {
    LEAST_FREEDOM = 40
};

/* Past e^12, float32 cannot place a mean within a deviation. */
static const float MOST_LOG_ROOT = 12;

/* Components start apart, by these many deviations and this much in log-precision. */
static const float MEAN_SCATTER = 0.3f, ROOT_SCATTER = 0.3f;

static const double MOST_EXPONENT = 300; /* keeps a product of two within a double */

static const float NO_CENTRE[SBI_MOST_OUTPUTS];

static int64_t component_width(const sbi_head_t *h) {
    return 1 + 2 * h->dimension + (h->is_full ? h->dimension * (h->dimension - 1) / 2 : 0);
}

int64_t sbi_head_width(const sbi_head_t *h) {
    return h->components * component_width(h) + 1;
}

static int64_t power_of(const sbi_head_t *h) {
    int64_t power = 1;
    while (2 * power - h->dimension < LEAST_FREEDOM)
        power *= 2;
    return power;
}

static double freedom_of(const sbi_head_t *h) {
    return (double)(2 * power_of(h) - h->dimension);
}

/* Less a constant, by Stirling's series, which is within 1e-6 from 20 on. */
static double log_gamma(double x) {
    return (x - 0.5) * log(x) - x + 1 / (12 * x);
}

static double log_sigmoid(double x) {
    return fmin(x, 0) - log1p(exp(-fmin(fabs(x), MOST_EXPONENT)));
}

static float mean_offset(const sbi_head_t *h, int64_t k, int64_t i) {
    return h->components == 1 ? 0 : (k >> i % 2) % 2 ? MEAN_SCATTER : -MEAN_SCATTER;
}

void sbi_read_law(const sbi_head_t *h, const float *outputs, sbi_law_t *law) {
    const int64_t d = h->dimension, width = component_width(h);
    law->head = h;
    law->outputs = outputs;
    law->log_success = 0;
    law->log_failure = -INFINITY;
    if (h->failed_share > 0) {
        const double logit =
            outputs[h->components * width] + log(h->failed_share / (1 - h->failed_share));
        law->log_failure = log_sigmoid(logit);
        law->log_success = law->log_failure - logit;
    }
    double top = -INFINITY, peak = -INFINITY, total = 0;
    for (int64_t k = 0; k < h->components; k++) {
        const float offset = ROOT_SCATTER * ((float)k - (float)(h->components - 1) / 2),
                    *own = outputs + k * width;
        law->heights[k] = own[0];
        for (int64_t i = 0; i < d; i++) {
            const float raw = own[1 + d + i] + offset,
                        log_root = raw > MOST_LOG_ROOT    ? MOST_LOG_ROOT
                                   : raw < -MOST_LOG_ROOT ? -MOST_LOG_ROOT
                                                          : raw;
            law->roots[k][i] = expf(log_root);
            law->heights[k] += log_root;
        }
        top = fmax(top, own[0]);
        peak = fmax(peak, law->heights[k]);
    }
    for (int64_t k = 0; k < h->components; k++) {
        total += law->shares[k] = exp(fmax(outputs[k * width] - top, -MOST_EXPONENT));
        law->heights[k] = exp(fmax(law->heights[k] - peak, -MOST_EXPONENT));
    }
    for (int64_t k = 0; k < h->components; k++)
        law->shares[k] /= total;
    const double freedom = freedom_of(h);
    law->log_peak = peak - top - log(total) + log_gamma((double)power_of(h)) -
                    log_gamma(freedom / 2) - (double)d / 2 * log(freedom * SBI_PI);
}

/* The analyser loses count of the loops that fill these arrays, and clearing them would cost more
 * than their use. NOLINTBEGIN(clang-analyzer-core.*) */

/* Writes x − μ and z, and gives |z|². */
static double standardise(const sbi_law_t *law, int64_t k, const float *point, const float *centre,
                          float *restrict offsets, float *restrict z) {
    const sbi_head_t *h = law->head;
    const int64_t d = h->dimension;
    const float *mean = law->outputs + k * component_width(h) + 1, *lower = mean + 2 * d;
    for (int64_t i = 0; i < d; i++)
        z[i] = offsets[i] = point[i] - centre[i] - mean[i] - mean_offset(h, k, i);
    for (int64_t j = 0; h->is_full && j < d; j++)
        for (int64_t i = j + 1; i < d; i++)
            z[i] += *lower++ * offsets[j];
    double squares = 0;
    for (int64_t i = 0; i < d; i++)
        squares += sbi_square(z[i] *= law->roots[k][i]);
    return squares;
}

/* Writes each component's part of the density, and gives the base that they are over the power of.
 */
static double split_density(const sbi_law_t *law, int64_t power, const double *bases,
                            double *parts) {
    double least = bases[0];
    for (int64_t k = 1; k < law->head->components; k++)
        least = bases[k] < least ? bases[k] : least;
    for (int64_t k = 0; k < law->head->components; k++) {
        double ratio = least / bases[k];
        for (int64_t m = 1; m < power; m *= 2)
            ratio = ratio > 1e-100 ? ratio * ratio : 0;
        parts[k] = law->heights[k] * ratio;
    }
    return least;
}

double sbi_law_log_density(const sbi_law_t *law, int64_t count, const float *points,
                           const float *centre) {
    const sbi_head_t *h = law->head;
    const int64_t power = power_of(h);
    const double freedom = freedom_of(h);
    double sum = (double)count * (law->log_peak + law->log_success), totals = 1, leasts = 1;
    float offsets[SBI_MOST_OUTPUTS], z[SBI_MOST_OUTPUTS];
    for (int64_t t = 0; t < count; t++) {
        double bases[SBI_MOST_HEAD_COMPONENTS] = {1}, parts[SBI_MOST_HEAD_COMPONENTS] = {1},
               total = 0;
        for (int64_t k = 0; k < h->components; k++)
            bases[k] =
                1 + standardise(law, k, points + t * h->dimension, centre, offsets, z) / freedom;
        leasts *= h->components > 1 ? split_density(law, power, bases, parts) : bases[0];
        for (int64_t k = 0; k < h->components; k++)
            total += parts[k];
        totals *= total;
        if (t + 1 == count || leasts > 1e30 || totals < 1e-30 || totals > 1e30) {
            sum += log(totals) - (double)power * log(leasts);
            totals = leasts = 1;
        }
    }
    return sum;
}

double sbi_law_radius(const sbi_law_t *law, const float *point, const float *centre) {
    float offsets[SBI_MOST_OUTPUTS], z[SBI_MOST_OUTPUTS];
    double least = INFINITY;
    for (int64_t k = 0; k < law->head->components; k++)
        least =
            fmin(least, standardise(law, k, point, centre, offsets, z) - 2 * log(law->shares[k]));
    return sqrt(least);
}

/* Replaces a component's outputs but its logit with the gradient of
 * pull · |z|²/2 − responsibility · Σs. */
static void write_gradient(const sbi_law_t *law, int64_t k, const float *point, float pull,
                           float responsibility, float *mean) {
    const int64_t d = law->head->dimension;
    float offsets[SBI_MOST_OUTPUTS], z[SBI_MOST_OUTPUTS], *lower = mean + 2 * d;
    standardise(law, k, point, NO_CENTRE, offsets, z);
    for (int64_t i = 0; i < d; i++) {
        const float slope = pull * z[i] * z[i] - responsibility;
        mean[d + i] = fabsf(mean[d + i]) > MOST_LOG_ROOT && slope * mean[d + i] < 0 ? 0 : slope;
        z[i] *= pull * law->roots[k][i];
        mean[i] = -z[i];
    }
    for (int64_t j = 0; law->head->is_full && j < d; j++) {
        for (int64_t i = j + 1; i < d; i++, lower++) {
            mean[j] -= *lower * z[i];
            *lower = z[i] * offsets[j];
        }
    }
}

float sbi_head_loss(const sbi_head_t *h, const float *targets, float *outputs) {
    const int64_t width = component_width(h), last = h->components * width, power = power_of(h);
    sbi_law_t law;
    sbi_read_law(h, outputs, &law);
    const bool failed = targets[h->dimension] != 0;
    outputs[last] = h->failed_share > 0 ? (float)(exp(law.log_failure) - failed) : 0;
    if (failed) {
        memset(outputs, 0, (size_t)last * sizeof *outputs);
        return (float)-law.log_failure;
    }
    const double freedom = freedom_of(h);
    double bases[SBI_MOST_HEAD_COMPONENTS] = {1}, parts[SBI_MOST_HEAD_COMPONENTS], total = 0;
    float offsets[SBI_MOST_OUTPUTS], z[SBI_MOST_OUTPUTS];
    for (int64_t k = 0; k < h->components; k++)
        bases[k] = 1 + standardise(&law, k, targets, NO_CENTRE, offsets, z) / freedom;
    const double least = split_density(&law, power, bases, parts);
    for (int64_t k = 0; k < h->components; k++)
        total += parts[k];
    for (int64_t k = 0; k < h->components; k++) {
        const double responsibility = parts[k] > FLT_EPSILON * total ? parts[k] / total : 0;
        write_gradient(&law, k, targets,
                       (float)(responsibility * 2 * (double)power / (freedom * bases[k])),
                       (float)responsibility, outputs + k * width + 1);
        outputs[k * width] = (float)(law.shares[k] - responsibility);
    }
    return (float)((double)power * log(least) - log(total) - law.log_peak - law.log_success);
}

/* NOLINTEND(clang-analyzer-core.*) */
