/* The noise levels that a diffusion spans, and the law by which training draws them. */
#ifndef SBI_SCORE_LEVELS_H
#define SBI_SCORE_LEVELS_H

#include <sbdm/model.h>

enum {
    SBI_LEVEL_BINS = 32
};

/* In noising times. */
typedef struct {
    double horizon;
    double last_time;
    /* Both 0, unless a pretrained score is far from the unit scale. Its denoised points then move
     * between these two only. */
    double onset;
    double finest;
} sbi_span_t;

/* A histogram over ln ς. */
typedef struct {
    sbi_span_t span;
    double least; /* ln ς */
    double bin_width;
    double cumulative[SBI_LEVEL_BINS + 1];
} sbi_levels_t;

sbi_levels_t sbi_levels(sbi_span_t span);

/* Moves mass to where the model has found structure. `speeds` has the mean of |F|² in each bin. */
void sbi_levels_adapt(sbi_levels_t *levels, const double speeds[SBI_LEVEL_BINS]);

int sbi_levels_bin(const sbi_levels_t *levels, double log_level);

static inline double sbi_bin_middle(const sbi_levels_t *levels, int bin) {
    return levels->least + (bin + 0.5) * levels->bin_width;
}

/* Each gives ln ς at a quantile, as far as the options leave it open. The second ignores the
 * histogram's masses. */
double sbi_levels_for_training(const sbi_levels_t *levels, const sbdm_model_options_t *options,
                               double quantile);
double sbi_levels_for_validation(const sbi_levels_t *levels, const sbdm_model_options_t *options,
                                 double quantile);

#endif
