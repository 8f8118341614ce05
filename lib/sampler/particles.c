/* Three moves take turns, and all take their shape from the particles themselves:
 *
 *     autoregressive          x′ = μ + √(1 − r²) (x − μ) + r Σ^½ z     (Cotter et al. 2013)
 *     independent             x′ = μ + Σ^½ z
 *     differential evolution  x′ = x + γ (a − b)                       (ter Braak 2006)
 *
 * μ and Σ are those of a component of a Gaussian mixture: the point's own for the first, and any
 * for the second, which weighs the modes anew. The third needs no fitted shape. Each half of the
 * population learns from the other, since a particle that shaped its own move would bias the
 * evidence. */
#include "sampler/particles.h"

#include "core/matrix.h"
#include "random/noise.h"

#include <float.h>

enum {
    WORDS = 4, /* of random bits in a move: two partners, the scale, and the test */
    MOST_COMPONENTS = 8,
    ROWS_PER_AXIS = 6, /* of a component */
    MOST_GUIDE_ROWS = 1024,
    GUIDE_ITERATIONS = 6,
};

enum {
    AUTOREGRESSIVE,
    INDEPENDENT,
    DIFFERENCE,
    KINDS
};

static const double MOST_LOSS = 3; /* in nats, at one particle that a guide misses */

static const double ACCEPTANCE = 0.3; /* that the reach is tuned to */

/* γ is log-uniform, from 2.38/√(2d), which is best for a normal law, down by this factor for a thin
 * curved one. This share of moves takes γ = 1, which jumps between modes. */
static const double SCALE_RANGE = 12, JUMP_SHARE = 0.1;

sbdm_status_t sbi_fit_guide(sbdm_context_t *context, const sbdm_input_t *points, int64_t components,
                            sbdm_mixture_t **mixture) {
    const sbdm_mixture_options_t options = {
        sizeof options, 0, components, .max_iterations = components > 1 ? GUIDE_ITERATIONS : 1};
    const sbdm_progress_fn progress = context->progress;
    context->progress = NULL;
    const sbdm_status_t status = sbdm_mixture_fit(context, points, &options, mixture);
    context->progress = progress;
    return status;
}

typedef struct {
    sbdm_context_t *context;
    const sbi_path_t *path;
    sbi_particles_t *particles;
    sbi_mover_t *mover;
    sbi_particles_t first; /* as they came */
    /* By half: one component, and perhaps several. The better comes first. */
    sbdm_mixture_t *guides[2][2];
    bool *accepted; /* by particle, in the last move */
    sbi_per_worker_t work;
} job_t;

static sbi_energies_t tile_of(const job_t *job, int64_t tile) {
    const sbi_particles_t *p = job->particles;
    const int64_t first = tile * job->path->tiling.rows;
    return (sbi_energies_t){first, sbi_min(job->path->tiling.rows, p->count - first),
                            p->points + first * job->path->dimension, p->references + first,
                            p->targets + first};
}

static sbdm_status_t for_tiles(job_t *job, sbi_task_fn run) {
    const sbi_tiling_t *tiling = &job->path->tiling;
    return sbi_parallel(job->context, tiling->concurrent,
                        sbi_divide_up(job->particles->count, tiling->rows), run, job);
}

static sbdm_status_t evaluate_tile(void *argument, int64_t index, int worker) {
    const job_t *job = argument;
    const sbi_energies_t tile = tile_of(job, index);
    return job->path->evaluate(job->path->owner, worker, &tile);
}

sbdm_status_t sbi_evaluate_particles(sbdm_context_t *context, const sbi_path_t *path,
                                     sbi_particles_t *particles) {
    return for_tiles(&(job_t){context, path, .particles = particles}, evaluate_tile);
}

/* Both give the log of the proposal's odds, back over forth. */
static double propose_by_guide(const job_t *job, int64_t i, uint32_t bits, const float *noise,
                               double *proposal, double *work) {
    const int64_t d = job->path->dimension;
    const sbdm_mixture_t *guide = job->guides[i < job->first.count / 2][0];
    const bool is_local = job->mover->moves % KINDS == AUTOREGRESSIVE;
    const double *point = job->particles->points + i * d, reach = is_local ? job->mover->reach : 1,
                 here = sbi_mixture_log_density(guide, point, work);
    const int64_t component =
        sbi_pick_component(guide, is_local ? work : guide->weights, sbi_uniform(bits));
    const double *mean = guide->means + component * d;
    for (int64_t k = 0; k < d; k++)
        proposal[k] = mean[k] + sqrt(1 - reach * reach) * (point[k] - mean[k]);
    sbi_add_component_noise(guide, component, reach, noise, work, proposal);
    return here - sbi_mixture_log_density(guide, proposal, work);
}

static double propose_difference(const job_t *job, int64_t i, const uint32_t *bits,
                                 double *proposal) {
    const int64_t d = job->path->dimension, half = job->first.count / 2;
    const double *others = job->first.points + (i < half ? half * d : 0),
                 *a = others + (int64_t)(sbi_uniform(bits[0]) * (double)half) * d,
                 *b = others + (int64_t)(sbi_uniform(bits[1]) * (double)half) * d;
    const double share = (sbi_uniform(bits[2]) - JUMP_SHARE) / (1 - JUMP_SHARE),
                 scale = share < 0 ? 1 : 2.38 / sqrt(2 * (double)d) * pow(SCALE_RANGE, -share);
    for (int64_t k = 0; k < d; k++)
        proposal[k] = job->particles->points[i * d + k] + scale * (a[k] - b[k]);
    return 0;
}

static int64_t work_of(const job_t *job) {
    return MOST_COMPONENTS + 2 * job->path->dimension;
}

static sbdm_status_t move_tile(void *argument, int64_t index, int worker) {
    const job_t *job = argument;
    const sbi_kernels_t *kernels = sbi_kernels(job->context->isa);
    const sbi_energies_t now = tile_of(job, index);
    const int64_t d = job->path->dimension, rows = now.rows;
    double *odds = sbi_worker_block(&job->work, worker), *proposals = odds + 3 * rows,
           *work = proposals + rows * d;
    uint32_t *bits = (uint32_t *)(work + work_of(job));
    float *noise = (float *)(bits + WORDS * rows);
    const sbi_energies_t next = {now.first, rows, proposals, odds + rows, odds + 2 * rows};
    kernels->random_bits(
        sbi_counter(job->path->seed, SBI_STREAM_METROPOLIS, now.first, job->mover->moves), rows,
        WORDS, bits);
    const bool is_guided = job->mover->moves % KINDS != DIFFERENCE;
    if (is_guided)
        kernels->normals(
            sbi_counter(job->path->seed, SBI_STREAM_SAMPLER, now.first, job->mover->moves), rows, d,
            noise);
    for (int64_t i = 0; i < rows; i++)
        odds[i] = is_guided
                      ? propose_by_guide(job, now.first + i, bits[WORDS * i], noise + i * d,
                                         proposals + i * d, work)
                      : propose_difference(job, now.first + i, bits + WORDS * i, proposals + i * d);
    SBI_TRY(job->path->evaluate(job->path->owner, worker, &next));
    const double beta = job->mover->beta;
    for (int64_t i = 0; i < rows; i++) {
        bool *accepted = &job->accepted[now.first + i];
        *accepted = isfinite(next.references[i]) && isfinite(next.targets[i]);
        if (*accepted)
            *accepted = log(sbi_uniform(bits[WORDS * i + 3])) <
                        odds[i] + (1 - beta) * (now.references[i] - next.references[i]) +
                            beta * (now.targets[i] - next.targets[i]);
        if (!*accepted)
            continue;
        memcpy(job->particles->points + (now.first + i) * d, proposals + i * d,
               (size_t)d * sizeof *proposals);
        now.references[i] = next.references[i];
        now.targets[i] = next.targets[i];
    }
    return SBDM_OK;
}

static double memory_of(const job_t *job) {
    const sbi_particles_t *ends[2] = {&job->first, job->particles};
    const int64_t count = job->first.count, d = job->path->dimension;
    double means[2] = {0}, squares[2] = {0}, product = 0, unmoved = 0;
    for (int64_t i = 0; i < count; i++)
        for (int k = 0; k < 2; k++)
            means[k] += (ends[k]->targets[i] - ends[k]->references[i]) / (double)count;
    for (int64_t i = 0; i < count; i++) {
        double offsets[2];
        for (int k = 0; k < 2; k++)
            squares[k] +=
                sbi_square(offsets[k] = ends[k]->targets[i] - ends[k]->references[i] - means[k]);
        product += offsets[0] * offsets[1];
        unmoved += ends[0]->points[i * d] == ends[1]->points[i * d];
    }
    /* Energies that hardly vary say nothing. */
    return fmax(product / (sqrt(squares[0]) * sqrt(squares[1]) + FLT_EPSILON * (double)count),
                unmoved / (double)count);
}

/* The other half judges between one component and several. */
static sbdm_status_t fit_guides(job_t *job, int64_t side) {
    const int64_t d = job->path->dimension, half = job->first.count / 2,
                  step = sbi_divide_up(half, MOST_GUIDE_ROWS), rows = half / step,
                  components = sbi_min(rows / (ROWS_PER_AXIS * (d + 1)), MOST_COMPONENTS);
    const sbdm_input_t own = {
        job->first.points + side * half * d, rows, d, step * d, SBDM_FLOAT64, SBDM_ROW_MAJOR};
    sbdm_mixture_t **guides = job->guides[side];
    SBI_TRY(sbi_fit_guide(job->context, &own, 1, &guides[0]));
    if (components < 2)
        return SBDM_OK;
    SBI_TRY(sbi_fit_guide(job->context, &own, components, &guides[1]));
    double gain = 0, *work = sbi_worker_block(&job->work, 0);
    for (int64_t i = 0; i < rows; i++) {
        const double *point = job->first.points + ((1 - side) * half + i * step) * d,
                     several = sbi_mixture_log_density(guides[1], point, work);
        gain += fmax(several - sbi_mixture_log_density(guides[0], point, work), -MOST_LOSS);
    }
    if (gain > 0)
        sbi_swap_entries(guides, sizeof(sbdm_mixture_t *), 0, 1);
    return SBDM_OK;
}

static sbdm_status_t prepare(job_t *job) {
    const sbi_particles_t *p = job->particles;
    const int64_t n = p->count, d = job->path->dimension;
    double *copy = sbi_scratch(job->context, n * (d + 2), sizeof *copy);
    job->accepted = sbi_scratch(job->context, n, sizeof *job->accepted);
    if (!copy || !job->accepted)
        return SBDM_OUT_OF_MEMORY;
    job->first =
        (sbi_particles_t){n, memcpy(copy, p->points, (size_t)(n * d) * sizeof *copy),
                          memcpy(copy + n * d, p->references, (size_t)n * sizeof *copy),
                          memcpy(copy + n * (d + 1), p->targets, (size_t)n * sizeof *copy), NULL};
    SBI_TRY(sbi_per_worker(job->context, job->path->tiling.workers,
                           job->path->tiling.rows * (2 * d + 3 + WORDS) + work_of(job),
                           sizeof(double), &job->work));
    SBI_TRY(fit_guides(job, 0));
    return fit_guides(job, 1);
}

static sbdm_status_t mix(job_t *job, double memory, int64_t most_rounds) {
    sbi_mover_t *mover = job->mover;
    const int64_t count = job->particles->count;
    SBI_TRY(prepare(job));
    for (int64_t k = 0;
         k < most_rounds * KINDS && (k % KINDS > 0 || k == 0 || memory_of(job) > memory); k++) {
        SBI_TRY(for_tiles(job, move_tile));
        double acceptance = 0;
        for (int64_t i = 0; i < count; i++)
            acceptance += job->accepted[i] / (double)count;
        if (mover->moves++ % KINDS == AUTOREGRESSIVE)
            mover->reach = fmin(1, mover->reach * exp(2 * (acceptance - ACCEPTANCE)));
        mover->evaluations += count;
        SBI_TRY(sbi_progress(job->context, SBDM_STAGE_SAMPLING, mover->moves, mover->beta, 0));
    }
    return SBDM_OK;
}

sbdm_status_t sbi_mix_particles(sbdm_context_t *context, const sbi_path_t *path, double memory,
                                int64_t most_rounds, sbi_mover_t *mover,
                                sbi_particles_t *particles) {
    job_t job = {context, path, particles, .mover = mover};
    const sbdm_status_t status = mix(&job, memory, most_rounds);
    for (int k = 0; k < 4; k++)
        sbdm_mixture_destroy(job.guides[k / 2][k % 2]);
    return status;
}
