/* Orders the levels of a large category by their mean in the column that they predict best. Its
 * first digit then says much of what the level does, and a network need not learn each by heart. */
#include "core/moments.h"
#include "table/states.h"

#include <float.h>
#include <string.h>

enum {
    REACH = 64 /* columns on either side */
};

/* In standard errors: less than this is chance, and an order by chance would be learned as real. */
static const double LEAST_SIGNIFICANCE = 6;

/* The share of a column's variance between the parts, beyond chance. Fills their means. */
static double explained(const sbi_cells_t *cells, int64_t column, const int64_t *parts,
                        int64_t part_count, sbi_entry_t *means) {
    sbi_moments_t all = {0};
    double unit = DBL_MIN;
    for (int64_t i = 0; i < cells->view->rows; i++)
        if (isgreater(fabs(sbi_cell_at(cells, i, column)), unit))
            unit = fabs(sbi_cell_at(cells, i, column));
    for (int64_t k = 0; k < part_count; k++)
        means[k] = (sbi_entry_t){.group = k};
    for (int64_t i = 0; i < cells->view->rows; i++) {
        const double value = sbi_cell_at(cells, i, column) / unit;
        if (parts[i] < 0 || isnan(value))
            continue;
        sbi_moments_add(&all, value);
        means[parts[i]].weight += 1;
        means[parts[i]].value += (value - means[parts[i]].value) / means[parts[i]].weight;
    }
    double between = 0, levels = 0;
    for (int64_t k = 0; k < part_count; k++) {
        between += means[k].weight * sbi_square(means[k].value - all.mean);
        levels += means[k].weight > 0;
    }
    if (all.squares == 0 || levels < 2 || all.count <= levels)
        return 0;
    const double chance = (levels - 1) / (all.count - 1);
    const double error = sqrt(2 * chance * (1 - chance) / all.count), share = between / all.squares;
    return share > chance + LEAST_SIGNIFICANCE * error ? (share - chance) / (1 - chance) : 0;
}

sbdm_status_t sbi_order_codes(sbdm_context_t *context, const sbi_cells_t *cells, int64_t column,
                              const int64_t *parts, int64_t part_count, int64_t *codes) {
    sbi_entry_t *best = sbi_scratch(context, 2 * part_count, sizeof *best);
    if (!best)
        return SBDM_OUT_OF_MEMORY;
    sbi_entry_t *means = best + part_count;
    for (int64_t k = 0; k < part_count; k++)
        best[k].group = k;
    double most = 0;
    const int64_t first = sbi_max(0, column - REACH),
                  end = sbi_min(cells->view->columns, column + REACH + 1);
    for (int64_t j = first; j < end; j++) {
        const double share = j == column ? 0 : explained(cells, j, parts, part_count, means);
        if (share > most)
            memcpy(best, means, (size_t)part_count * sizeof *best);
        most = fmax(most, share);
        SBI_TRY(sbi_progress(context, SBDM_STAGE_TABLE, j,
                             (double)(j - first) / (double)(end - first), 0));
    }
    sbi_sort_sample((sbi_sample_t){best, part_count});
    for (int64_t k = 0; k < part_count; k++)
        codes[best[k].group] = k;
    return SBDM_OK;
}
