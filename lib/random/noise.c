#include "random/noise.h"

#include "core/matrix.h"
#include "core/sized.h"

#include <sbdm/random.h>

enum {
    BLOCK_VALUES = 4096
};

static const sbdm_noise_options_t DEFAULTS = {
    .size = sizeof DEFAULTS, .seed = SBDM_SEED_NEXT, .explicit_zeros = 1};

void sbdm_noise_options_init(sbdm_noise_options_t *options, size_t size) {
    sbi_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

void sbi_accumulate(int64_t count, double *weights) {
    double sum = 0;
    for (int64_t i = 0; i < count; i++)
        weights[i] = sum += weights[i];
}

int64_t sbi_pick(const double *cumulative, int64_t count, const uint32_t bits[2]) {
    const double level = sbi_fine_uniform(bits) * cumulative[count - 1];
    return sbi_count_below(cumulative, count - 1, level, false);
}

static double uniform_in(sbdm_type_t type, const uint32_t bits[2]) {
    return type == SBDM_FLOAT64 ? sbi_fine_uniform(bits) : ((bits[0] >> 9) + 0.5) * 0x1p-23;
}

static sbdm_status_t fill(sbdm_context_t *context, sbi_counter_t at, bool normal,
                          const sbdm_output_t *noise) {
    const sbi_kernels_t *kernels = sbi_kernels(context->isa);
    const int64_t columns = noise->columns, block = sbi_divide_up(BLOCK_VALUES, columns);
    void *drawn = sbi_scratch(context, block * columns, 2 * sizeof(uint32_t));
    double *values = sbi_scratch(context, block * columns, sizeof *values);
    if (!drawn || !values)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t first = 0; first < noise->rows; first += block, at.first_row += (uint64_t)block) {
        const int64_t rows = sbi_min(block, noise->rows - first);
        if (normal) {
            kernels->normals(at, rows, columns, drawn);
            sbi_widen(rows * columns, drawn, values);
        } else {
            kernels->random_bits(at, rows, 2 * columns, drawn);
            for (int64_t i = 0; i < rows * columns; i++)
                values[i] = uniform_in(noise->type, (const uint32_t *)drawn + 2 * i);
        }
        for (int64_t i = 0; i < rows; i++)
            SBI_TRY(sbi_write_row(context, noise, first + i, values + i * columns));
    }
    return SBDM_OK;
}

static sbdm_status_t draw(sbdm_context_t *context, const sbdm_noise_options_t *given, bool normal,
                          const sbdm_output_t *noise) {
    sbdm_noise_options_t options;
    SBI_TRY(
        sbi_read_options(context, "options", given, &DEFAULTS, &options, &options.explicit_zeros));
    SBI_TRY(sbi_check_first_sample(context, options.first_sample));
    SBI_TRY(sbi_check_integer(context, "stream", options.stream, 0, SBI_STREAM_START - 1));
    SBI_TRY(sbi_check_integer(context, "step", options.step, 0, SBI_MAX_STEPS));
    SBI_TRY(sbi_check_output(context, "noise", noise, SBI_ANY, SBI_ANY));
    options.seed = sbi_take_seed(context, options.seed, options.first_sample);
    const sbi_counter_t at =
        sbi_counter(options.seed, (sbi_stream_t)options.stream, options.first_sample, options.step);
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, fill(context, at, normal, noise));
}

sbdm_status_t sbdm_noise_normal(sbdm_context_t *context, const sbdm_noise_options_t *options,
                                const sbdm_output_t *noise) {
    return draw(context, options, true, noise);
}

sbdm_status_t sbdm_noise_uniform(sbdm_context_t *context, const sbdm_noise_options_t *options,
                                 const sbdm_output_t *noise) {
    return draw(context, options, false, noise);
}
