#include "table/domain.h"

#include <inttypes.h>
#include <math.h>

sbdm_status_t sbi_read_domains(sbdm_context_t *context, sbi_arena_t *memory,
                               const sbdm_domain_t *given, int64_t count,
                               const sbdm_domain_t **result) {
    if (!given && count == 0)
        return SBDM_OK;
    SBI_TRY(sbi_require(context, "domains", given));
    SBI_TRY(sbi_check_integer(context, "domain_count", count, 1, INT32_MAX));
    sbdm_domain_t *domains = sbi_take(context, memory, count, sizeof *domains);
    if (!domains)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; j < count; j++) {
        const sbdm_domain_t *g = &given[j];
        domains[j] = g->integer ? (sbdm_domain_t){ceil(g->lower), floor(g->upper), 1, 0}
                                : (sbdm_domain_t){g->lower, g->upper, 0, 0};
        if (!(domains[j].lower <= domains[j].upper && g->lower < INFINITY && g->upper > -INFINITY))
            return SBI_REFUSE(context, "the domain of column %" PRId64 ", from %g to %g, is empty",
                              j, g->lower, g->upper);
    }
    *result = domains;
    return SBDM_OK;
}

sbdm_status_t sbi_check_domains(sbdm_context_t *context, const char *name,
                                const sbdm_domain_t *domains, const sbdm_input_t *data,
                                const uint8_t *missing) {
    const bool narrow = data->type == SBDM_FLOAT32;
    for (int64_t i = 0; domains && i < data->rows; i++) {
        for (int64_t j = 0; j < data->columns; j++) {
            const sbdm_domain_t *d = &domains[j];
            const double value = sbi_element(data, i, j);
            const bool inside = value >= (narrow ? (float)d->lower : d->lower) &&
                                value <= (narrow ? (float)d->upper : d->upper);
            if ((missing && missing[i * data->columns + j]) ||
                (inside && (!d->integer || value == rint(value))))
                continue;
            return SBI_REFUSE(context,
                              "%s is %.17g at row %" PRId64 ", column %" PRId64
                              " (counting from 0), but that column is "
                              "declared to hold %s from %g to %g",
                              name, value, i, j, d->integer ? "whole numbers" : "values", d->lower,
                              d->upper);
        }
    }
    return SBDM_OK;
}

double sbi_snap(const sbdm_domain_t *domain, sbdm_type_t type, double value) {
    value = domain->integer ? rint(value) + 0.0 : value;
    value = value < domain->lower ? domain->lower : value > domain->upper ? domain->upper : value;
    const float narrow = (float)value;
    if (type == SBDM_FLOAT64 || (narrow >= domain->lower && narrow <= domain->upper))
        return value;
    return nextafterf(narrow, narrow < domain->lower ? INFINITY : -INFINITY);
}
