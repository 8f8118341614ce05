/* β rises from 0 to 1, each time as far as keeps a share of the particles' effective number. They
 * are weighted by exp(−Δβ (U − U₀)), resampled and moved, and the mean weights multiply to the
 * evidence.
 */
#include "sampler/tempering.h"

#include "core/matrix.h"
#include "core/strata.h"
#include "linalg/product.h"
#include "linalg/symmetric.h"
#include "random/noise.h"
#include "sampler/potential.h"

#include <float.h>

enum {
    MOST_TEMPERATURES = 1000,
    BISECTIONS = 16,
    MOST_ROUNDS = 3, /* at one temperature, where later ones make up for what is left */
    MOST_FINAL_ROUNDS = 12,
    NORMAL_PARTICLES = 2048,
};

static const double KEPT_SHARE = 0.7;

static const double LEAST_LOG_WEIGHT = -300; /* so that no square of a weight underflows */

/* As in sbi_mix_particles: on the way, and at the end. */
static const double MEMORY = 0.4, FINAL_MEMORY = 0.05;

static const sbdm_tempering_options_t DEFAULTS = {
    .size = sizeof DEFAULTS, .seed = SBDM_SEED_NEXT, .explicit_zeros = 1};

typedef struct {
    sbdm_context_t *context;
    const sbi_path_t *path;
    sbi_particles_t now;
    sbi_particles_t spare;
    double *weights;
    int64_t *places;
    sbi_mover_t mover;
} job_t;

static bool is_possible(const sbi_particles_t *p, int64_t i) {
    return isfinite(p->references[i]) && isfinite(p->targets[i]);
}

/* Writes the weights for a rise in β, with the largest at 1. Gives their effective number. */
static double weigh(const job_t *job, double least_energy, double rise, double *total) {
    const sbi_particles_t *p = &job->now;
    *total = 0;
    for (int64_t i = 0; i < p->count; i++)
        *total += job->weights[i] =
            is_possible(p, i)
                ? exp(fmax(LEAST_LOG_WEIGHT,
                           rise * (least_energy - (p->targets[i] - p->references[i]))))
                : 0;
    return *total * *total / sbi_dot(p->count, job->weights, job->weights);
}

/* Sets the weights, and adds to the evidence. The search is over the logarithm of the rise. */
static sbdm_status_t cool(job_t *job, double *log_evidence) {
    const sbi_particles_t *p = &job->now;
    double least = INFINITY, most = -INFINITY, possible = 0, total;
    for (int64_t i = 0; i < p->count; i++) {
        if (!is_possible(p, i))
            continue;
        least = fmin(least, p->targets[i] - p->references[i]);
        most = fmax(most, p->targets[i] - p->references[i]);
        possible++;
    }
    if (possible == 0)
        return SBI_FAIL(job->context, SBDM_NOT_FINITE,
                        "the potential is not finite at any particle of the start");
    const double left = 1 - job->mover.beta;
    double high = left, low = left;
    if (weigh(job, least, left, &total) < KEPT_SHARE * possible) {
        low = (1 - KEPT_SHARE) / 2 / (most - least); /* no weight then falls far enough to matter */
        for (int k = 0; k < BISECTIONS; k++) {
            const double middle = sqrt(low) * sqrt(high);
            *(weigh(job, least, middle, &total) < KEPT_SHARE * possible ? &high : &low) = middle;
        }
        weigh(job, least, low, &total);
    }
    job->mover.beta = low == left ? 1 : job->mover.beta + low;
    *log_evidence += log(total / (double)p->count) - low * least;
    return SBDM_OK;
}

/* Copies stay side by side, and so mostly in one half. */
static void resample(job_t *job, int64_t count) {
    const int64_t d = job->path->dimension;
    const sbi_particles_t from = job->now;
    sbi_particles_t to = job->spare;
    sbi_spread_over_mass(from.count, job->weights, to.count = count, job->places);
    for (int64_t i = 0; i < count; i++) {
        const int64_t parent = job->places[i];
        memcpy(to.points + i * d, from.points + parent * d, (size_t)d * sizeof *to.points);
        to.references[i] = from.references[parent];
        to.targets[i] = from.targets[parent];
        to.founders[i] = from.founders[parent];
    }
    job->now = to;
    job->spare = from;
}

/* Families are nearly independent, so the spread of their sums gives the variance of a mean (Chan
 * and Lai 2013). */
static double effective_size(const sbi_particles_t *p, int64_t d) {
    double least = (double)p->count;
    for (int64_t k = 0; k < d; k++) {
        double mean = 0, squares = 0, family_squares = 0, concentration = 0;
        for (int64_t i = 0; i < p->count; i++)
            mean += p->points[i * d + k] / (double)p->count;
        for (int64_t first = 0, i = 0; first < p->count; first = i) {
            double sum = 0;
            for (; i < p->count && p->founders[i] == p->founders[first]; i++) {
                sum += p->points[i * d + k] - mean;
                squares += sbi_square(p->points[i * d + k] - mean);
            }
            family_squares += sum * sum;
            concentration += sbi_square((double)(i - first) / (double)p->count);
        }
        if (family_squares > 0)
            least = fmin(least, (double)p->count * squares / family_squares * (1 - concentration));
    }
    return fmax(least, 1);
}

static sbdm_status_t take_particles(sbdm_context_t *context, int64_t room, int64_t d,
                                    sbi_particles_t *p) {
    p->points = sbi_scratch(context, sbi_size_product(room, d + 2), sizeof *p->points);
    p->founders = sbi_scratch(context, room, sizeof *p->founders);
    if (!p->points || !p->founders)
        return SBDM_OUT_OF_MEMORY;
    p->references = p->points + room * d;
    p->targets = p->references + room;
    return SBDM_OK;
}

static sbdm_status_t begin(job_t *job, const sbi_tempered_t *run) {
    const int64_t d = job->path->dimension, room = sbi_max(run->particles, run->draws);
    SBI_TRY(take_particles(job->context, room, d, &job->now));
    SBI_TRY(take_particles(job->context, room, d, &job->spare));
    job->weights = sbi_scratch(job->context, run->particles, sizeof *job->weights);
    job->places = sbi_scratch(job->context, room, sizeof *job->places);
    if (!job->weights || !job->places)
        return SBDM_OUT_OF_MEMORY;
    job->mover.evaluations = job->now.count = run->particles;
    memcpy(job->now.points, run->points, (size_t)(run->particles * d) * sizeof *run->points);
    for (int64_t i = 0; i < run->particles; i++)
        job->now.founders[i] = i;
    return sbi_evaluate_particles(job->context, job->path, &job->now);
}

/* Brings `wanted` of the points to the front, in a random order. */
static void shuffle(const sbi_path_t *path, int64_t count, int64_t wanted, double *points) {
    for (int64_t i = 0; i < sbi_min(wanted, count); i++)
        sbi_swap_entries(points, (size_t)path->dimension * sizeof *points, i,
                         i + (int64_t)(sbi_mix(sbi_derive_seed(path->seed, (uint64_t)i + 1)) %
                                       (uint64_t)(count - i)));
}

sbdm_status_t sbi_temper(sbdm_context_t *context, const sbi_path_t *path, sbi_tempered_t *run) {
    job_t job = {context, path, .mover.reach = 1};
    sbdm_tempering_report_t *report = &run->report;
    *report = (sbdm_tempering_report_t){.size = sizeof *report};
    SBI_TRY(begin(&job, run));
    sbi_mark_t mark = sbi_scratch_begin(context);
    while (job.mover.beta < 1) {
        if (report->temperatures++ == MOST_TEMPERATURES)
            return SBI_FAIL(
                context, SBDM_NOT_CONVERGED,
                "tempering got only to β = %g in %d steps; the target is too far from the start",
                job.mover.beta, MOST_TEMPERATURES);
        SBI_TRY(cool(&job, &report->log_evidence));
        const bool is_last = job.mover.beta == 1;
        if (is_last && run->draws == 0)
            return SBDM_OK;
        resample(&job, is_last ? sbi_max(run->particles, run->draws) : run->particles);
        SBI_TRY(sbi_scratch_end(context, mark,
                                sbi_mix_particles(context, path, is_last ? FINAL_MEMORY : MEMORY,
                                                  is_last ? MOST_FINAL_ROUNDS : MOST_ROUNDS,
                                                  &job.mover, &job.now)));
    }
    report->evaluations = job.mover.evaluations;
    report->effective_size = 1 / (1 / effective_size(&job.now, path->dimension) +
                                  1 / (double)run->draws - 1 / (double)job.now.count);
    run->points = job.now.points;
    shuffle(path, job.now.count, run->draws, run->points);
    return SBDM_OK;
}

typedef struct {
    sbdm_context_t *context;
    int64_t dimension;
    sbdm_potential_t target;
    sbdm_potential_t reference; /* has no `evaluate` if it is the normal law */
    sbdm_mixture_t *normal;
    sbi_per_worker_t work;
} users_path_t;

static sbdm_status_t evaluate_users(const void *owner, int worker, const sbi_energies_t *tile) {
    const users_path_t *u = owner;
    double *work = sbi_worker_block(&u->work, worker);
    sbdm_potential_batch_t batch = {
        0, tile->first, tile->rows, u->dimension, tile->points, tile->targets, work};
    SBI_TRY(sbi_evaluate_potential(u->context, "the potential", &u->target, batch));
    batch.potentials = tile->references;
    if (u->reference.evaluate)
        return sbi_evaluate_potential(u->context, "the reference", &u->reference, batch);
    for (int64_t i = 0; i < tile->rows; i++)
        tile->references[i] =
            -sbi_mixture_log_density(u->normal, tile->points + i * u->dimension, work);
    return SBDM_OK;
}

static sbdm_status_t run_users(users_path_t *u, uint64_t seed, const sbdm_input_t *start,
                               const sbdm_output_t *draws, sbdm_tempering_report_t *report) {
    sbdm_context_t *context = u->context;
    const bool is_normal = !u->reference.evaluate;
    const int64_t d = u->dimension, count = sbi_max(start->rows, is_normal ? NORMAL_PARTICLES : 0);
    const sbi_path_t path = {
        d,
        sbi_tiling(context, u->target.concurrent && (is_normal || u->reference.concurrent),
                   sbi_max(count, draws->rows)),
        evaluate_users, u, seed};
    sbi_tempered_t run = {count, sbi_scratch(context, start->rows * d, sizeof(double)),
                          .draws = draws->rows};
    if (!run.points)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_per_worker(context, path.tiling.workers, (path.tiling.rows + 3) * d, sizeof(double),
                           &u->work));
    for (int64_t i = 0; i < start->rows; i++)
        sbi_read_row(start, i, run.points + i * d);
    if (is_normal) {
        SBI_TRY(sbi_fit_guide(context, start, 1, &u->normal));
        SBI_TRY(sbi_mixture_draw(context, u->normal, seed, count, &run.points));
    } else {
        /* Each half of the particles guides the other's moves, so a sorted start would bias them.
         */
        shuffle(&path, count, count, run.points);
    }
    SBI_TRY(sbi_temper(context, &path, &run));
    SBI_TRY(sbi_write_table(context, "draws", draws, draws->rows, d, run.points));
    return report ? sbi_sized_write(context, "report", &run.report, report) : SBDM_OK;
}

void sbdm_tempering_options_init(sbdm_tempering_options_t *options, size_t size) {
    sbi_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

sbdm_status_t sbdm_tempering_run(sbdm_context_t *context, const sbdm_potential_t *potential,
                                 const sbdm_input_t *start, const sbdm_tempering_options_t *options,
                                 const sbdm_output_t *draws, sbdm_tempering_report_t *report) {
    sbdm_tempering_options_t o;
    users_path_t u = {.context = context};
    SBI_TRY(sbi_read_options(context, "options", options, &DEFAULTS, &o, &o.explicit_zeros));
    SBI_TRY(sbi_read_potential(context, "potential", potential, &u.target));
    if (o.reference)
        SBI_TRY(sbi_read_potential(context, "reference", o.reference, &u.reference));
    SBI_TRY(sbi_check_input(context, "start", start, SBI_ANY, SBI_ANY));
    u.dimension = start->columns;
    SBI_TRY(sbi_check_integer(context, "the number of columns", u.dimension, 1, SBI_MAX_ORDER));
    SBI_TRY(sbi_check_integer(context, "the number of rows in start", start->rows,
                              sbi_max(SBI_LEAST_PARTICLES, 2 * u.dimension + 2), INT32_MAX));
    SBI_TRY(sbi_check_output(context, "draws", draws, SBI_ANY, u.dimension));
    SBI_TRY(sbi_check_integer(context, "the number of draws", draws->rows, 1, INT32_MAX));
    sbi_mark_t mark = sbi_scratch_begin(context);
    const sbdm_status_t status =
        run_users(&u, sbi_take_seed(context, o.seed, 0), start, draws, report);
    sbdm_mixture_destroy(u.normal);
    return sbi_scratch_end(context, mark, status);
}
