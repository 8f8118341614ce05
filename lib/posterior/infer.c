/* Draws, densities and calibration, one observation at a time. */
#include "core/sized.h"
#include "model/calibration.h"
#include "model/sample.h"
#include "posterior/joint.h"
#include "random/noise.h"
#include "train/phases.h"

#include <inttypes.h>
#include <sbdm/likelihood.h>

enum {
    PARTICLES = 1536,
    CALIBRATION_PARTICLES = 256,
    VALIDATION_DRAWS = 128, /* draws that get a chance to explain an observation */
    PROPOSAL_MOVES = 4,
};

/* An observation is refused this many times as far out as the farthest simulation. */
static const double RADIUS_MARGIN = 1.25;

/* Of each of a proposal's moves, in differences between draws. They about double the spread. */
static const double PROPOSAL_STEP = 0.6;

static const sbdm_inference_options_t DEFAULTS = {
    .size = sizeof DEFAULTS, .seed = SBDM_SEED_NEXT, .explicit_zeros = 1};

typedef struct {
    sbdm_context_t *context;
    const sbi_inference_t *fit;
    const sbdm_input_t *observations;
    sbdm_inference_options_t options;
    int64_t count; /* of observations */
    int64_t run;   /* the draws or the points for each */
    sbi_joint_t joint;
    /* The observation at hand. */
    int64_t index;
    sbdm_input_t trials;
    uint64_t seed;
    bool by_likelihood;
} job_t;

void sbdm_inference_options_init(sbdm_inference_options_t *options, size_t size) {
    sbi_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static sbdm_status_t check(job_t *job, const sbdm_posterior_t *posterior,
                           const sbdm_inference_options_t *given, int64_t particles) {
    sbdm_context_t *context = job->context;
    sbdm_inference_options_t *o = &job->options;
    SBI_TRY(sbi_require_posterior(context, posterior));
    const sbi_inference_t *fit = job->fit = posterior->fit;
    SBI_TRY(sbi_read_options(context, "options", given, &DEFAULTS, o, &o->explicit_zeros));
    SBI_TRY(sbi_check_first_sample(context, o->first_sample));
    SBI_TRY(sbi_check_view(context, "observations", job->observations, SBI_ANY,
                           fit->model->fit->condition.columns));
    const int64_t rows = job->observations->rows,
                  least = sbi_max(SBI_LEAST_PARTICLES, 4 * fit->prior.table.dimension);
    o->trials = o->trials ? o->trials : 1;
    o->particles = o->particles ? o->particles : sbi_max(particles, 4 * least);
    SBI_TRY(sbi_check_integer(context, "trials", o->trials, 1, rows));
    SBI_TRY(sbi_check_integer(context, "particles", o->particles, least, INT32_MAX));
    if (rows % o->trials != 0)
        return SBI_REFUSE(context,
                          "observations has %" PRId64 " rows, which is no multiple of %" PRId64
                          " trials",
                          rows, o->trials);
    job->count = rows / o->trials;
    for (int64_t i = 0; i < rows; i++)
        if (sbi_has_failed(job->observations, i) && (fit->report.failed == 0 || !fit->likelihood))
            return SBI_REFUSE_AT(context, sbi_at("observations", i, -1),
                                 "observations is not finite at row %" PRId64
                                 " (counting from 0), but the fit knows of no failed simulation",
                                 i);
    if (!fit->likelihood && (o->trials > 1 || o->log_evidence || o->proposal))
        return SBI_FAIL(context, SBDM_UNSUPPORTED,
                        "trials, proposals and the evidence need a likelihood, which this fit "
                        "lacks; its report says why");
    return o->log_evidence
               ? sbi_check_output(context, "log_evidence", o->log_evidence, job->count, 1)
               : SBDM_OK;
}

static sbdm_status_t share_rows(job_t *job, const char *name, int64_t rows) {
    job->run = rows / job->count;
    return rows % job->count == 0 && job->run <= INT32_MAX
               ? SBDM_OK
               : SBI_REFUSE(job->context,
                            "%s has %" PRId64 " rows, which %" PRId64 " observations cannot share",
                            name, rows, job->count);
}

static sbdm_status_t begin(job_t *job, int64_t index) {
    const sbdm_inference_options_t *o = &job->options;
    job->index = index;
    job->trials = sbi_some_rows(job->observations, index * o->trials, o->trials);
    job->seed = sbi_mix(sbi_derive_seed(o->seed, (uint64_t)(o->first_sample + index * job->run)));
    job->by_likelihood = job->fit->report.route == SBDM_ROUTE_LIKELIHOOD || o->trials > 1 ||
                         sbi_has_failed(&job->trials, 0);
    if (!job->fit->likelihood)
        return SBDM_OK;
    SBI_TRY(sbi_joint_init(job->context, job->fit, sbi_max(o->particles, job->run), o->trials,
                           &job->joint));
    sbi_observe(&job->joint, &job->trials);
    if (isinf(job->joint.log_slope))
        return SBI_REFUSE(job->context,
                          "observation %" PRId64
                          " (counting from 0) has a value that no simulation can give",
                          index);
    return SBDM_OK;
}

static double radius_limit(const job_t *job) {
    return job->fit->likelihood ? RADIUS_MARGIN * job->fit->likelihood->largest_radius : INFINITY;
}

static sbdm_status_t temper(job_t *job, int64_t draws, sbi_tempered_t *run) {
    const sbdm_inference_options_t *o = &job->options;
    *run = (sbi_tempered_t){o->particles,
                            .draws = o->accept_outliers
                                         ? draws
                                         : sbi_max(draws, sbi_min(VALIDATION_DRAWS, o->particles))};
    SBI_TRY(sbi_temper_joint(&job->joint, job->seed, run));
    double radius = 0;
    if (!o->accept_outliers)
        SBI_TRY(sbi_best_radius(&job->joint, sbi_min(run->draws, VALIDATION_DRAWS), run->points,
                                &radius));
    if (radius > radius_limit(job))
        return SBI_REFUSE(job->context,
                          "no parameter explains observation %" PRId64
                          " (counting from 0): at best it is %.1f deviations out, where no "
                          "simulation was over %.1f. Check the simulator, or set accept_outliers",
                          job->index, radius, radius_limit(job) / RADIUS_MARGIN);
    return o->log_evidence
               ? sbi_write_row(job->context, o->log_evidence, job->index, &run->report.log_evidence)
               : SBDM_OK;
}

static sbdm_status_t read_scores(const job_t *job, const sbdm_input_t *parameters,
                                 double **scores) {
    const sbi_table_t *table = &job->fit->prior.table;
    if (!(*scores =
              sbi_scratch(job->context, parameters->rows * table->dimension + sbi_table_work(table),
                          sizeof **scores)))
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < parameters->rows; i++)
        sbi_read_plain_row(table, parameters, i, true,
                           *scores + parameters->rows * table->dimension,
                           *scores + i * table->dimension);
    return SBDM_OK;
}

/* On the diffusion's route, some parameters at hand usually show that an observation is fine. Only
 * otherwise does tempering search for better ones. */
static sbdm_status_t vet(job_t *job, const sbdm_input_t *parameters) {
    double *scores, radius = 0;
    if (job->fit->likelihood && !job->options.accept_outliers) {
        const sbdm_input_t some =
            sbi_some_rows(parameters, 0, sbi_min(parameters->rows, VALIDATION_DRAWS));
        SBI_TRY(read_scores(job, &some, &scores));
        SBI_TRY(sbi_best_radius(&job->joint, some.rows, scores, &radius));
    }
    const bool is_in_doubt = radius > radius_limit(job);
    return is_in_doubt || job->options.log_evidence ? temper(job, 0, &(sbi_tempered_t){0})
                                                    : SBDM_OK;
}

/* Metropolis steps towards the prior, along differences between the posterior's draws. */
static sbdm_status_t widen(const job_t *job, int64_t n, double *scores) {
    const sbi_prior_t *prior = &job->fit->prior;
    const int64_t d = prior->table.dimension, columns = prior->table.columns;
    double *drawn = sbi_scratch(job->context, n * (2 * d + columns + 3) + sbi_prior_work(prior, n),
                                sizeof *drawn);
    uint32_t(*bits)[3] = sbi_scratch(job->context, n, sizeof *bits);
    if (!drawn || !bits)
        return SBDM_OUT_OF_MEMORY;
    double *next = drawn + n * d, *energies = next + n * d;
    const sbi_prior_tile_t tile = {n, next, energies + 3 * n, energies + 2 * n, energies + n};
    memcpy(drawn, scores, (size_t)(n * d) * sizeof *drawn);
    for (int move = 0; move <= PROPOSAL_MOVES; move++) {
        sbi_kernels(job->context->isa)
            ->random_bits(sbi_counter(job->seed, SBI_STREAM_PROCESS, 0, move), n, 3, bits[0]);
        for (int64_t at = 0; at < n * d; at++)
            next[at] = scores[at] + (move > 0) * PROPOSAL_STEP *
                                        (drawn[bits[at / d][0] % n * d + at % d] -
                                         drawn[bits[at / d][1] % n * d + at % d]);
        SBI_TRY(sbi_evaluate_prior(job->context, prior, &tile, tile.parameters + n * columns));
        for (int64_t i = 0; i < n; i++) {
            if (move > 0 && (isinf(tile.priors[i]) ||
                             log(sbi_uniform(bits[i][2])) >= energies[i] - tile.priors[i]))
                continue;
            energies[i] = tile.priors[i];
            memcpy(scores + i * d, next + i * d, (size_t)d * sizeof *scores);
        }
    }
    return SBDM_OK;
}

static sbdm_status_t draw_by_diffusion(job_t *job, const sbdm_output_t *samples) {
    sbdm_sample_options_t options = sbi_sample_options(job->options.seed);
    options.first_sample = job->options.first_sample + job->index * job->run;
    SBI_TRY(sbdm_model_sample(job->context, job->fit->model, &job->trials, &options, samples));
    const sbdm_input_t drawn = sbi_as_input(samples);
    return vet(job, &drawn);
}

static sbdm_status_t draw_scores(job_t *job, int64_t count, double **scores) {
    sbi_tempered_t run = {0};
    if (job->by_likelihood) {
        SBI_TRY(temper(job, count, &run));
        *scores = run.points;
        return SBDM_OK;
    }
    const int64_t columns = job->fit->prior.table.columns;
    const sbdm_output_t out =
        sbdm_output_f64(sbi_scratch(job->context, count * columns, sizeof(double)), count, columns);
    SBI_TRY(out.data ? draw_by_diffusion(job, &out) : SBDM_OUT_OF_MEMORY);
    const sbdm_input_t drawn = sbi_as_input(&out);
    return read_scores(job, &drawn, scores);
}

static sbdm_status_t sample_one(job_t *job, const void *samples) {
    const sbi_prior_t *prior = &job->fit->prior;
    const sbdm_output_t out = sbi_some_output_rows(samples, job->index * job->run, job->run);
    if (!job->by_likelihood && !job->options.proposal)
        return draw_by_diffusion(job, &out);
    const int64_t count =
        job->options.proposal ? sbi_max(job->run, job->options.particles) : job->run;
    double *scores,
        *row = sbi_scratch(job->context, out.columns + sbi_prior_work(prior, 1), sizeof *row);
    SBI_TRY(row ? draw_scores(job, count, &scores) : SBDM_OUT_OF_MEMORY);
    if (job->options.proposal)
        SBI_TRY(widen(job, count, scores));
    for (int64_t i = 0; i < out.rows; i++) {
        sbi_parameters_at(prior, scores + i * prior->table.dimension, out.type, row + out.columns,
                          row);
        SBI_TRY(sbi_write_row(job->context, &out, i, row));
    }
    return SBDM_OK;
}

static sbdm_status_t for_each(job_t *job, sbdm_status_t (*answer)(job_t *, const void *),
                              const void *argument) {
    sbdm_context_t *context = job->context;
    sbdm_status_t status = SBDM_OK;
    sbi_phases_t phases;
    sbi_phases_begin(context, &phases, 0, 0);
    sbi_mark_t mark = sbi_scratch_begin(context);
    for (int64_t index = 0; status == SBDM_OK && index < job->count; index++) {
        sbi_phases_next(&phases, 1 / (double)job->count);
        status = begin(job, index);
        status = sbi_scratch_end(context, mark, status == SBDM_OK ? answer(job, argument) : status);
    }
    return sbi_phases_end(context, &phases, status);
}

sbdm_status_t sbdm_posterior_sample(sbdm_context_t *context, const sbdm_posterior_t *posterior,
                                    const sbdm_input_t *observations,
                                    const sbdm_inference_options_t *options,
                                    const sbdm_output_t *samples) {
    job_t job = {context, .observations = observations};
    SBI_TRY(check(&job, posterior, options, PARTICLES));
    SBI_TRY(sbi_check_output(context, "samples", samples, SBI_ANY, job.fit->prior.table.columns));
    SBI_TRY(share_rows(&job, "samples", samples->rows));
    job.options.seed = sbi_take_seed(context, job.options.seed, job.options.first_sample);
    return for_each(&job, sample_one, samples);
}

typedef struct {
    const sbdm_input_t *parameters;
    const sbdm_output_t *log_density;
} query_t;

static sbdm_status_t score_one(job_t *job, const void *argument) {
    const query_t *query = argument;
    const sbdm_input_t points = sbi_some_rows(query->parameters, job->index * job->run, job->run);
    const sbdm_output_t out =
        sbi_some_output_rows(query->log_density, job->index * job->run, job->run);
    if (!job->by_likelihood) {
        const sbdm_flow_options_t flow = {sizeof flow, .seed = job->seed};
        SBI_TRY(draw_scores(job, 1, &(double *){NULL}));
        return sbdm_model_log_density(job->context, job->fit->model, &points, &job->trials, &flow,
                                      &out, NULL);
    }
    sbi_tempered_t run;
    double *values = sbi_scratch(job->context, job->run, sizeof *values);
    SBI_TRY(values ? temper(job, 0, &run) : SBDM_OUT_OF_MEMORY);
    SBI_TRY(sbi_joint_log_density(&job->joint, &points, values));
    for (int64_t i = 0; i < job->run; i++)
        sbi_store_row(&out, i, &(double){values[i] - run.report.log_evidence});
    return SBDM_OK;
}

sbdm_status_t sbdm_posterior_log_density(sbdm_context_t *context, const sbdm_posterior_t *posterior,
                                         const sbdm_input_t *parameters,
                                         const sbdm_input_t *observations,
                                         const sbdm_inference_options_t *options,
                                         const sbdm_output_t *log_density) {
    job_t job = {context, .observations = observations};
    SBI_TRY(check(&job, posterior, options, PARTICLES));
    SBI_TRY(
        sbi_check_input(context, "parameters", parameters, SBI_ANY, job.fit->prior.table.columns));
    SBI_TRY(sbi_check_output(context, "log_density", log_density, parameters->rows, 1));
    SBI_TRY(share_rows(&job, "parameters", parameters->rows));
    if (job.options.proposal)
        return SBI_REFUSE(context, "a proposal has no density, and a fit needs none");
    job.options.seed = sbi_take_seed(context, job.options.seed, job.options.first_sample);
    return for_each(&job, score_one, &(query_t){parameters, log_density});
}

static sbdm_status_t draw_for_truths(void *owner, int64_t first, int64_t count,
                                     const sbdm_output_t *drawn) {
    job_t job = *(const job_t *)owner;
    const sbdm_input_t part =
        sbi_some_rows(job.observations, first * job.options.trials, count * job.options.trials);
    job.observations = &part;
    job.count = count;
    job.options.first_sample += first * job.run;
    return for_each(&job, sample_one, drawn);
}

sbdm_status_t sbdm_posterior_calibration(sbdm_context_t *context, const sbdm_posterior_t *posterior,
                                         const sbdm_input_t *truths,
                                         const sbdm_input_t *observations, int64_t draws,
                                         const sbdm_inference_options_t *options,
                                         const sbdm_output_t *ranks,
                                         sbdm_calibration_t *calibration) {
    job_t job = {context, .observations = observations, .run = draws};
    SBI_TRY(check(&job, posterior, options, CALIBRATION_PARTICLES));
    SBI_TRY(sbi_check_input(context, "truths", truths, job.count, job.fit->prior.table.columns));
    if (job.options.log_evidence)
        return SBI_REFUSE(context, "a calibration writes no evidence");
    job.options.accept_outliers = 1;
    return sbi_calibrate(context,
                         &(sbi_ranking_t){truths, draws, draw_for_truths, &job, &job.options.seed,
                                          job.options.first_sample},
                         ranks, calibration);
}
