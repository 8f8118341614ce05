#include "sampler/integrate.h"

#include "core/matrix.h"

#include <string.h>

enum {
    STATE,
    VALUES,
    PREVIOUS_VALUES,
    NOISE,
    TILE_ARRAYS
};

typedef struct {
    sbdm_context_t *context;
    const sbi_integration_t *run;
    sbi_per_worker_t tiles;
    sbi_per_worker_t rows;
    sbi_tally_t tally;
} job_t;

static void advance(const sbdm_step_t *step, int64_t count, const float *restrict values,
                    const float *restrict previous, const float *restrict noise,
                    float *restrict state) {
    const float keep = (float)step->state, gain = (float)step->field;
    const float previous_gain = (float)step->previous_field, spread = (float)step->noise;
    for (int64_t i = 0; i < count; i++)
        state[i] =
            keep * state[i] + gain * values[i] + previous_gain * previous[i] + spread * noise[i];
}

static sbdm_status_t emit(const job_t *job, const sbi_sample_tile_t *tile, int64_t steps_taken) {
    const sbi_integration_t *run = job->run;
    const int64_t slot = run->slots ? run->slots[steps_taken]
                                    : steps_taken - (run->step_count + 1 - run->rows_per_sample);
    double *values = sbi_worker_block(&job->rows, tile->worker);
    for (int64_t i = 0; slot >= 0 && i < tile->rows; i++) {
        if (run->decode)
            run->decode(run->owner, tile, i, steps_taken, values);
        else
            sbi_widen(run->dimension, tile->state + i * run->dimension, values);
        SBI_TRY((run->has_gaps ? sbi_write_row_with_gaps : sbi_write_row)(
            job->context, run->result, sbi_sample_index(run, tile, i) * run->rows_per_sample + slot,
            values));
    }
    return SBDM_OK;
}

void sbi_draw_for_tile(const sbdm_context_t *context, const sbi_integration_t *run,
                       const sbi_sample_tile_t *tile, sbi_stream_t stream, int64_t step,
                       int64_t columns, float *noise) {
    for (int64_t i = 0, rows; i < tile->rows; i += rows) {
        const int64_t index = sbi_sample_index(run, tile, i);
        rows = run->indices ? 1 : tile->rows;
        while (i + rows < tile->rows && sbi_sample_index(run, tile, i + rows) == index + rows)
            rows++;
        sbi_kernels(context->isa)
            ->normals(sbi_counter(run->seed, stream, run->first_sample + index, step), rows,
                      columns, noise + i * columns);
    }
}

static sbdm_status_t integrate_tile(void *argument, int64_t index, int worker) {
    job_t *job = argument;
    const sbi_integration_t *run = job->run;
    const int64_t first = index * run->tiling.rows;
    const int64_t rows = sbi_min(run->tiling.rows, run->samples - first);
    const int64_t count = rows * run->dimension;
    float *arrays = sbi_worker_block(&job->tiles, worker);
    memset(arrays, 0, (size_t)(TILE_ARRAYS * count) * sizeof *arrays);
    float *previous = arrays + PREVIOUS_VALUES * count, *noise = arrays + NOISE * count;
    sbi_sample_tile_t tile = {first, rows, worker, arrays + STATE * count, arrays + VALUES * count};

    if (run->starts_from_noise)
        sbi_draw_for_tile(job->context, run, &tile, SBI_STREAM_START, 0, run->dimension,
                          tile.state);
    SBI_TRY(run->begin(run->owner, &tile));
    SBI_TRY(emit(job, &tile, 0));
    for (int64_t k = 0; k < run->step_count; k++) {
        SBI_TRY(run->field(run->owner, &tile, k));
        if (run->steps[k].noise != 0)
            sbi_draw_for_tile(job->context, run, &tile, SBI_STREAM_SAMPLER, k, run->dimension,
                              noise);
        for (int64_t i = 0; run->noise_scales && i < count; i += run->dimension)
            for (int64_t j = 0; j < run->dimension; j++)
                noise[i + j] *= run->noise_scales[k * run->dimension + j];
        advance(&run->steps[k], count, tile.values, previous, noise, tile.state);
        float *spare = previous;
        previous = tile.values;
        tile.values = spare;
        SBI_TRY(emit(job, &tile, k + 1));
    }
    return sbi_tally(job->context, &job->tally, rows, worker);
}

sbdm_status_t sbi_integrate(sbdm_context_t *context, const sbi_integration_t *run) {
    job_t job = {
        context, run,
        .tally = {SBDM_STAGE_SAMPLING, run->result->rows / run->rows_per_sample, run->finished}};
    const sbi_tiling_t *tiling = &run->tiling;
    SBI_TRY(sbi_check_first_sample(context, run->first_sample));
    SBI_TRY(sbi_per_worker(context, tiling->workers, TILE_ARRAYS * tiling->rows * run->dimension,
                           sizeof(float), &job.tiles));
    SBI_TRY(
        sbi_per_worker(context, tiling->workers, run->result->columns, sizeof(double), &job.rows));
    return sbi_parallel(context, tiling->concurrent, tiling->count, integrate_tile, &job);
}
