#include "posterior/likelihood.h"

/* Of a standardised value. It keeps one that is wildly far out within float32, when squared. */
static const double FARTHEST = 1e9;

static float limited(double value) {
    return (float)(value < -FARTHEST ? -FARTHEST : value < FARTHEST ? value : FARTHEST);
}

void sbi_write_parameter_features(const sbi_prior_t *prior, const double *scores,
                                  const double *parameters, float *features) {
    for (int64_t k = 0; k < prior->table.dimension; k++)
        *features++ = limited(scores[k]);
    for (int64_t j = 0; j < prior->table.columns; j++)
        *features++ = limited((parameters[j] - prior->centres[j]) * prior->factors[j]);
}

void sbi_write_centre(const sbi_likelihood_t *l, int64_t count, const float *features,
                      float *centre) {
    const int64_t d = l->head.dimension;
    sbi_narrow(d, l->trend + count * d, centre);
    for (int64_t f = 0; f < count; f++)
        for (int64_t k = 0; k < d; k++)
            centre[k] += features[f] * (float)l->trend[f * d + k];
}

bool sbi_has_failed(const sbdm_input_t *outputs, int64_t row) {
    for (int64_t j = 0; j < outputs->columns; j++)
        if (!isfinite(sbi_element(outputs, row, j)))
            return true;
    return false;
}

double sbi_read_outputs(const sbi_likelihood_t *l, const sbdm_input_t *outputs, int64_t row,
                        bool jitters, double *work, float *point) {
    double *numbers = work + sbi_table_work(&l->table),
           log_slope = sbi_read_plain_row(&l->table, outputs, row, jitters, work, numbers);
    for (int64_t k = 0; k < l->table.dimension; k++) {
        point[k] = limited(numbers[k] * l->factors[k]);
        log_slope += log(l->factors[k]);
    }
    return log_slope;
}

bool sbi_has_cells(const sbi_likelihood_t *l) {
    for (int64_t k = 0; k < l->table.dimension; k++)
        if (sbi_lattice_spacing(&l->table.maps[sbi_slot_of(&l->table, k)].support.lattice) > 0)
            return true;
    return false;
}

/* Each column's nodes are evenly spaced, in an order of its own. */
void sbi_read_cell_node(const sbi_likelihood_t *l, const sbdm_input_t *outputs, int64_t row,
                        int64_t node, float *point) {
    for (int64_t k = 0; k < l->table.dimension; k++) {
        const int64_t column = sbi_slot_of(&l->table, k),
                      place = (node * (2 * k + 1) + k / 4) % SBI_CELL_NODES;
        const sbi_column_t *map = &l->table.maps[column];
        const double offset = (((double)place + 0.5) / SBI_CELL_NODES - 0.5) *
                              sbi_lattice_spacing(&map->support.lattice);
        point[k] = limited(
            l->factors[k] *
            sbi_warp_forward(&map->ranges->warp, sbi_element(outputs, row, column) + offset, NULL));
    }
}

sbdm_shape_t sbi_member_shape(const sbi_prior_t *prior, const sbi_head_t *head) {
    return (sbdm_shape_t){sizeof(sbdm_shape_t), sbi_parameter_features(prior),
                          .outputs = sbi_head_width(head)};
}

void sbi_likelihood_destroy(sbi_likelihood_t *l) {
    if (!l)
        return;
    for (int k = 0; k < SBI_MOST_MEMBERS; k++)
        sbi_instance_destroy(&l->members[k]);
    sbi_arena_free(&l->memory);
}
