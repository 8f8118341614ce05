#include "posterior/joint.h"

enum {
    MOST_SHARED_CELLS = 256 /* that a trial is looked for among; with more, few repeat */
};

typedef struct {
    double *prior_work;
    double *parameters;
    double *spare; /* two values a row */
    float *times;
    float *features;
    float *centres;
    float *outputs;
} workspace_t;

static int64_t prior_work(const sbi_joint_t *j) {
    return sbi_max(sbi_prior_work(j->prior, j->path.tiling.rows),
                   sbi_table_work(&j->likelihood->table) + j->likelihood->table.columns);
}

static workspace_t workspace_of(const sbi_joint_t *j, int worker) {
    const int64_t rows = j->path.tiling.rows;
    workspace_t w = {.prior_work = sbi_worker_block(&j->work, worker)};
    w.parameters = w.prior_work + prior_work(j);
    w.spare = w.parameters + rows * j->prior->table.columns;
    w.times = (float *)(w.spare + 2 * rows);
    w.features = w.times + rows;
    w.centres = w.features + rows * sbi_parameter_features(j->prior);
    w.outputs = w.centres + rows * j->likelihood->head.dimension;
    return w;
}

/* Writes the prior's energies, and what the members read. */
static sbdm_status_t prepare(const sbi_joint_t *j, const workspace_t *w,
                             const sbi_energies_t *tile) {
    const int64_t features = sbi_parameter_features(j->prior);
    SBI_TRY(sbi_evaluate_prior(j->context, j->prior,
                               &(sbi_prior_tile_t){tile->rows, tile->points, w->parameters,
                                                   tile->references, tile->targets},
                               w->prior_work));
    for (int64_t i = 0; i < tile->rows; i++) {
        w->times[i] = 0;
        sbi_write_parameter_features(j->prior, tile->points + i * j->path.dimension,
                                     w->parameters + i * j->prior->table.columns,
                                     w->features + i * features);
        sbi_write_centre(j->likelihood, features, w->features + i * features,
                         w->centres + i * j->likelihood->head.dimension);
    }
    return SBDM_OK;
}

static sbdm_status_t ask(const sbi_joint_t *j, int worker, int64_t member, int64_t rows) {
    const sbi_instance_t *instance = &j->likelihood->members[member];
    const workspace_t w = workspace_of(j, worker);
    sbdm_batch_t batch = sbi_instance_batch(j->context, instance, rows);
    batch.times = w.times;
    batch.inputs = w.features;
    batch.outputs = w.outputs;
    batch.scratch = sbi_worker_block(&j->scratch, worker);
    return sbi_instance_evaluate(j->context, instance, &batch);
}

static double successes_log_density(const sbi_joint_t *j, const sbi_law_t *law,
                                    const float *centre) {
    if (!j->cells)
        return sbi_law_log_density(law, j->successes, j->points, centre) + j->log_slope;
    double sum = 0;
    for (int64_t c = 0; c < j->cell_count; c++)
        sum += j->cells[c].repeats / SBI_CELL_NODES *
               sbi_law_log_density(law, SBI_CELL_NODES,
                                   j->nodes + c * SBI_CELL_NODES * law->head->dimension, centre);
    return sum + j->log_slope;
}

static sbdm_status_t evaluate(const void *owner, int worker, const sbi_energies_t *tile) {
    const sbi_joint_t *j = owner;
    const sbi_likelihood_t *l = j->likelihood;
    const workspace_t w = workspace_of(j, worker);
    const int64_t width = sbi_head_width(&l->head);
    SBI_TRY(prepare(j, &w, tile));
    for (int64_t member = 0; member < l->member_count; member++) {
        SBI_TRY(ask(j, worker, member, tile->rows));
        for (int64_t i = 0; i < tile->rows; i++) {
            sbi_law_t law;
            sbi_read_law(&l->head, w.outputs + i * width, &law);
            const double sum = successes_log_density(j, &law, w.centres + i * l->head.dimension) +
                               (j->failures ? (double)j->failures * law.log_failure : 0);
            tile->targets[i] -= sum / (double)l->member_count;
        }
    }
    return SBDM_OK;
}

sbdm_status_t sbi_joint_init(sbdm_context_t *context, const sbi_inference_t *fit, int64_t most_rows,
                             int64_t trials, sbi_joint_t *j) {
    const sbi_likelihood_t *l = fit->likelihood;
    const sbi_prior_t *prior = &fit->prior;
    const sbi_tiling_t tiling = sbi_tiling(
        context, l->members->slots.concurrent && (!prior->users || prior->users->concurrent),
        most_rows);
    *j = (sbi_joint_t){context,
                       prior,
                       l,
                       {prior->table.dimension, tiling, evaluate, j, 0},
                       .points = sbi_scratch(context, trials * l->head.dimension, sizeof(float))};
    if (!j->points)
        return SBDM_OUT_OF_MEMORY;
    if (trials > 1 && sbi_has_cells(l)) {
        j->cells = sbi_scratch(context, trials, sizeof *j->cells);
        j->nodes =
            sbi_scratch(context, trials * SBI_CELL_NODES * l->head.dimension, sizeof *j->nodes);
        if (!j->cells || !j->nodes)
            return SBDM_OUT_OF_MEMORY;
    }
    const int64_t each_row = prior->table.columns + 3 + sbi_parameter_features(prior) +
                             l->head.dimension + sbi_head_width(&l->head);
    SBI_TRY(sbi_per_worker(context, tiling.workers, prior_work(j) + tiling.rows * each_row,
                           sizeof(double), &j->work));
    return sbi_instance_scratch(context, l->members, tiling, &j->scratch);
}

/* For the success that has just been read. */
static void add_to_cells(sbi_joint_t *j, const sbdm_input_t *trials, int64_t row) {
    const int64_t d = j->likelihood->head.dimension;
    for (sbi_trial_cell_t *cell = j->cells;
         cell < j->cells + sbi_min(j->cell_count, MOST_SHARED_CELLS); cell++) {
        int64_t same = 0;
        while (same < d && j->points[cell->trial * d + same] == j->points[j->successes * d + same])
            same++;
        cell->repeats += same == d;
        if (same == d)
            return;
    }
    sbi_trial_cell_t *cell = &j->cells[j->cell_count];
    *cell = (sbi_trial_cell_t){j->successes, .repeats = 1};
    for (int64_t k = 0; k < SBI_CELL_NODES; k++)
        sbi_read_cell_node(j->likelihood, trials, row, k,
                           j->nodes + (j->cell_count * SBI_CELL_NODES + k) * d);
    j->cell_count++;
}

void sbi_observe(sbi_joint_t *j, const sbdm_input_t *trials) {
    j->successes = j->failures = j->cell_count = 0;
    j->log_slope = 0;
    for (int64_t t = 0; t < trials->rows; t++) {
        if (sbi_has_failed(trials, t)) {
            j->failures++;
            continue;
        }
        j->log_slope +=
            sbi_read_outputs(j->likelihood, trials, t, false, workspace_of(j, 0).prior_work,
                             j->points + j->successes * j->likelihood->head.dimension);
        if (j->cells)
            add_to_cells(j, trials, t);
        j->successes++;
    }
}

sbdm_status_t sbi_temper_joint(sbi_joint_t *j, uint64_t seed, sbi_tempered_t *run) {
    SBI_TRY(sbi_mixture_draw(j->context, j->prior->mixture, seed, run->particles, &run->points));
    j->path.seed = seed;
    return sbi_temper(j->context, &j->path, run);
}

sbdm_status_t sbi_joint_log_density(const sbi_joint_t *j, const sbdm_input_t *parameters,
                                    double *log_densities) {
    const int64_t n = parameters->rows, d = j->path.dimension;
    double *scores = sbi_scratch(j->context, n * (d + 2), sizeof *scores);
    if (!scores)
        return SBDM_OUT_OF_MEMORY;
    sbi_particles_t p = {n, scores, scores + n * d, scores + n * (d + 1), NULL};
    for (int64_t i = 0; i < n; i++) {
        log_densities[i] = sbi_read_plain_row(&j->prior->table, parameters, i, false,
                                              workspace_of(j, 0).prior_work, scores + i * d);
        for (int64_t k = 0; k < parameters->columns; k++)
            if (j->prior->table.maps[k].range_count > 0 &&
                sbi_support_judge(&j->prior->table.maps[k].support,
                                  sbi_element(parameters, i, k)) != SBI_USUAL)
                log_densities[i] = -INFINITY;
    }
    SBI_TRY(sbi_evaluate_particles(j->context, &j->path, &p));
    for (int64_t i = 0; i < n; i++)
        log_densities[i] = isfinite(p.targets[i]) ? log_densities[i] - p.targets[i] : -INFINITY;
    return SBDM_OK;
}

sbdm_status_t sbi_best_radius(const sbi_joint_t *j, int64_t count, const double *scores,
                              double *radius) {
    const sbi_head_t *head = &j->likelihood->head;
    const workspace_t w = workspace_of(j, 0);
    *radius = INFINITY;
    for (int64_t first = 0; first < count; first += j->path.tiling.rows) {
        const int64_t rows = sbi_min(count - first, j->path.tiling.rows);
        SBI_TRY(prepare(j, &w,
                        &(sbi_energies_t){0, rows, scores + first * j->path.dimension, w.spare,
                                          w.spare + rows}));
        SBI_TRY(ask(j, 0, 0, rows));
        for (int64_t i = 0; i < rows; i++) {
            sbi_law_t law;
            sbi_read_law(head, w.outputs + i * sbi_head_width(head), &law);
            double farthest = 0;
            for (int64_t t = 0; t < j->successes; t++)
                farthest = fmax(farthest, sbi_law_radius(&law, j->points + t * head->dimension,
                                                         w.centres + i * head->dimension));
            *radius = fmin(*radius, farthest);
        }
    }
    return SBDM_OK;
}
