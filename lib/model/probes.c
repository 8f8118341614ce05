#include "model/probes.h"

#include "random/noise.h"

/* As in training, each cell has one chance of being known, which is drawn for the probe. One number
 * at least is not. */
static void read_some_cells(const sbi_probing_t *p, int worker, int64_t i, int64_t probe,
                            int64_t row) {
    const sbi_table_t *table = &p->reader.fit->data;
    const uint64_t key = sbi_mix(sbi_derive_seed(p->seed, (uint64_t)probe));
    double *values = p->reader.workspaces[worker].values;
    uint8_t *missing = sbi_worker_block(&p->masks, worker);
    sbi_read_row(p->data->view, row, values);
    for (int64_t j = 0; j < table->columns; j++)
        missing[j] = sbi_is_missing(p->data, row, j) || !sbi_happens(key, j, key);
    missing[sbi_column_of(table, probe / 2 % table->dimension)] = 1;
    const sbdm_input_t view = sbdm_input_f64(values, 1, table->columns);
    sbi_read_known(&p->reader, worker, i, &(sbi_cells_t){.view = &view, missing}, 0);
}

static sbdm_status_t begin(const void *owner, int worker, int64_t first, int64_t rows) {
    const sbi_probing_t *p = owner;
    const sbi_reader_t *r = &p->reader;
    for (int64_t i = 0; i < rows; i++) {
        const int64_t index = sbi_scattered_row(first + i, 0, p->count),
                      row = p->rows ? p->rows[index] : index;
        sbi_start_row(r, worker, i, row);
        if (p->data && (first + i) % 2)
            read_some_cells(p, worker, i, first + i, row);
    }
    const sbi_state_tile_t states = sbi_state_tile(r, worker, rows);
    sbi_kernels(r->score.context->isa)
        ->normals(sbi_counter(p->seed, SBI_STREAM_START, first, 1), rows, r->fit->data.states.count,
                  states.noise);
    SBI_TRY(sbi_reveal_states(&r->revealer, states));
    sbi_settle_tile(r, worker, rows);
    return SBDM_OK;
}

sbdm_status_t sbi_make_probes(sbdm_context_t *context, const sbi_fit_t *fit, sbi_probing_t *p,
                              sbi_probes_t *probes) {
    const sbi_tiling_t tiling = sbi_fit_tiling(context, fit, sbi_schedule_probes(&fit->diffusion));
    *probes = (sbi_probes_t){&p->reader.score, p->seed, p->data != NULL, p, begin};
    SBI_TRY(sbi_reader_init(context, fit, p->condition, tiling, &p->reader));
    return sbi_per_worker(context, tiling.workers, fit->data.columns, 1, &p->masks);
}
