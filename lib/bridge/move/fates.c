/* Fates, transitions and ancestors are three margins of one table: the mass that each point sends
 * to each state. */
#include "bridge/move/transport.h"
#include "core/sized.h"
#include "train/phases.h"

#include <float.h>
#include <inttypes.h>

enum {
    DEFAULT_DRAWS = 100, /* for a standard error of at most 0.05 */
    MOST_DRAWS = 1 << 20,
    VALUES_AT_ONCE = 1 << 21,
};

typedef struct {
    sbdm_context_t *context;
    const dfm_plan_t *plan;
    const sbdm_input_t *points;
    dfm_transport_options_t options;
    dfm_fates_t fates;
    int64_t state_count;
    double *masses; /* by point and state */
    sbi_phases_t phases;
} job_t;

static sbdm_status_t check_codes(sbdm_context_t *context, const char *name,
                                 const sbdm_input_t *codes, int64_t rows, int64_t count) {
    SBI_TRY(sbi_check_input(context, name, codes, rows, 1));
    for (int64_t i = 0; i < rows; i++) {
        const double code = sbi_element(codes, i, 0);
        if (code < 0 || code >= (double)count || code != floor(code))
            return SBI_REFUSE_AT(context, sbi_at(name, i, -1),
                                 "%s is %g at row %" PRId64
                                 " (counting from 0), but the outputs are "
                                 "for whole numbers from 0 to %" PRId64,
                                 name, code, i, count - 1);
    }
    return SBDM_OK;
}

static sbdm_status_t check(job_t *job) {
    sbdm_context_t *context = job->context;
    const dfm_transport_options_t *o = &job->options;
    const dfm_fates_t *f = &job->fates;
    const sbdm_output_t *any = f->probabilities ? f->probabilities
                               : f->ancestors   ? f->ancestors
                                                : f->transitions;
    if (o->draws != 1 || o->keep != SBDM_KEEP_END || o->energy || o->weights || o->growth_rates)
        return SBI_REFUSE(context, "the options of fates cannot have draws, keep or outputs");
    if (!any)
        return SBI_REFUSE(context, "fates has no output");
    SBI_TRY(sbi_check_integer(context, "draws", f->draws, 0, MOST_DRAWS));
    SBI_TRY(sbi_check_input(context, "points", job->points, SBI_ANY,
                            job->plan->course->segments->dimension));
    SBI_TRY(sbi_check_input(context, "ends", f->ends, SBI_ANY, job->points->columns));
    const int64_t rows = job->points->rows, states = job->state_count = any->columns;
    if (f->probabilities)
        SBI_TRY(sbi_check_output(context, "probabilities", f->probabilities, rows, states));
    if (f->ancestors)
        SBI_TRY(sbi_check_output(context, "ancestors", f->ancestors, rows, states));
    if (f->transitions) {
        SBI_TRY(sbi_check_output(context, "transitions", f->transitions, SBI_ANY, states));
        SBI_TRY(check_codes(context, "types", f->types, rows, f->transitions->rows));
    }
    if (o->labels)
        SBI_TRY(sbi_check_input(context, "labels", o->labels, rows, 1));
    if (o->conditions)
        SBI_TRY(sbi_check_input(context, "conditions", o->conditions, rows, SBI_ANY));
    return check_codes(context, "states", f->states, f->ends->rows, states);
}

static const sbdm_input_t *some_rows(const sbdm_input_t *view, int64_t first, int64_t count,
                                     sbdm_input_t *part) {
    if (!view)
        return NULL;
    *part = sbi_some_rows(view, first, count);
    return part;
}

static sbdm_status_t follow(job_t *job, int64_t first, int64_t count) {
    sbdm_context_t *context = job->context;
    dfm_transport_options_t o = job->options;
    const int64_t d = job->points->columns, paths = count * o.draws;
    double *moved = sbi_scratch(context, paths * (d + 1), sizeof *moved);
    int64_t *nearest = sbi_scratch(context, paths, sizeof *nearest);
    if (!moved || !nearest)
        return SBDM_OUT_OF_MEMORY;
    const double *weights = moved + paths * d,
                 share = (double)count / (double)job->points->rows / 2;
    const sbdm_output_t ends = sbdm_output_f64(moved, paths, d),
                        masses = sbdm_output_f64(moved + paths * d, paths, 1);
    const sbdm_input_t reached = sbi_as_input(&ends);
    sbdm_input_t parts[3];
    o.first_sample += first * o.draws;
    o.labels = some_rows(o.labels, first, count, &parts[0]);
    o.conditions = some_rows(o.conditions, first, count, &parts[1]);
    o.weights = &masses;
    sbi_phases_next(&job->phases, share);
    SBI_TRY(dfm_plan_transport(context, job->plan, some_rows(job->points, first, count, &parts[2]),
                               &o, &ends));
    sbi_phases_next(&job->phases, share);
    SBI_TRY(sbi_nearest_points(context, job->fates.ends, &reached, nearest));
    for (int64_t i = 0; i < paths; i++)
        job->masses[(first + i / o.draws) * job->state_count +
                    (int64_t)sbi_element(job->fates.states, nearest[i], 0)] += weights[i];
    return SBDM_OK;
}

/* Divides each entry by its row's total, or else by its column's. */
static sbdm_status_t write_shares(const job_t *job, const double *masses, bool by_row,
                                  const sbdm_output_t *out) {
    const int64_t width = job->state_count;
    double *row = out ? sbi_scratch(job->context, 2 * width + out->rows, sizeof *row) : NULL;
    if (!row)
        return out ? SBDM_OUT_OF_MEMORY : SBDM_OK;
    double *totals = row + width;
    for (int64_t at = 0; at < out->rows * width; at++)
        totals[by_row ? at / width : at % width] += masses[at];
    for (int64_t i = 0; i < out->rows; i++) {
        for (int64_t k = 0; k < width; k++)
            row[k] = masses[i * width + k] / fmax(totals[by_row ? i : k], DBL_MIN);
        sbi_store_row(out, i, row);
    }
    return SBDM_OK;
}

static sbdm_status_t run(job_t *job) {
    sbdm_context_t *context = job->context;
    const dfm_fates_t *f = &job->fates;
    const int64_t rows = job->points->rows, width = job->state_count,
                  types = f->transitions ? f->transitions->rows : 0;
    job->masses = sbi_scratch(context, sbi_size_product(rows + types, width), sizeof *job->masses);
    if (!job->masses)
        return SBDM_OUT_OF_MEMORY;
    job->options.draws = f->draws ? f->draws : DEFAULT_DRAWS;
    job->options.seed = sbi_take_seed(context, job->options.seed, job->options.first_sample);
    const int64_t at_once =
        sbi_divide_up(VALUES_AT_ONCE, job->options.draws * (job->points->columns + 2));
    sbi_mark_t mark = sbi_scratch_begin(context);
    for (int64_t first = 0; first < rows; first += at_once)
        SBI_TRY(sbi_scratch_end(context, mark, follow(job, first, sbi_min(at_once, rows - first))));
    double *by_type = job->masses + rows * width;
    for (int64_t at = 0; types > 0 && at < rows * width; at++)
        by_type[(int64_t)sbi_element(f->types, at / width, 0) * width + at % width] +=
            job->masses[at];
    SBI_TRY(write_shares(job, job->masses, true, f->probabilities));
    SBI_TRY(write_shares(job, job->masses, false, f->ancestors));
    return write_shares(job, by_type, true, f->transitions);
}

sbdm_status_t dfm_plan_fates(sbdm_context_t *context, const dfm_plan_t *plan,
                             const sbdm_input_t *points, const dfm_transport_options_t *options,
                             const dfm_fates_t *fates) {
    job_t job = {context, plan, points, .fates.size = sizeof job.fates};
    SBI_TRY(sbi_require_drift(context, plan, DFM_FORWARD));
    SBI_TRY(sbi_require(context, "fates", fates));
    SBI_TRY(sbi_sized_read(context, "fates", fates, &job.fates));
    SBI_TRY(sbi_read_transport_options(context, options, &job.options));
    SBI_TRY(check(&job));
    sbi_phases_begin(context, &job.phases, 0, 0);
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_phases_end(context, &job.phases, sbi_scratch_end(context, mark, run(&job)));
}
