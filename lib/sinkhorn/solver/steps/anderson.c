#include "sinkhorn/solver/steps/anderson.h"

#include "linalg/product.h"
#include "sinkhorn/solver/steps/elimination.h"

enum {
    MEMORY = SBI_ANDERSON_MEMORY
};

_Static_assert((int)MEMORY <= (int)SBI_PANEL, "a row of the system is one panel");

static const double RIDGE = 1e-8;

/* In nats: the most that a confined step moves a point, unless the root of its mass is below the
 * second. */
static const double TRUST_RADIUS = 3, LEAST_TRUSTED_SCALE = 1e-3;

sbdm_status_t sbi_anderson_init(sbdm_context_t *context, sbi_arena_t *memory, int64_t length,
                                sbi_anderson_t *a) {
    double *rows = sbi_take_uncleared(context, memory, (2 * MEMORY + 2) * length, sizeof *rows);
    if (!rows)
        return SBDM_OUT_OF_MEMORY;
    *a = (sbi_anderson_t){
        length, 0, rows, rows + length, rows + 2 * length, rows + (2 + MEMORY) * length, {{0}}};
    return SBDM_OK;
}

/* Returns how many changes are held. */
static int64_t remember(sbi_anderson_t *a, const double *image, const double *residual,
                        const double *scales) {
    const int64_t n = a->length, held = sbi_min(a->seen, MEMORY),
                  slot = (a->seen + MEMORY - 1) % MEMORY;
    double *residual_change = a->residual_changes + slot * n;
    for (int64_t j = 0; held > 0 && j < n; j++) {
        a->image_changes[slot * n + j] = image[j] - a->last_image[j];
        residual_change[j] = scales[j] * residual[j] - a->last_residual[j];
    }
    for (int64_t j = 0; j < n; j++) {
        a->last_image[j] = image[j];
        a->last_residual[j] = scales[j] * residual[j];
    }
    for (int64_t i = 0; i < held; i++)
        a->gram[i][slot] = a->gram[slot][i] =
            sbi_dot(n, residual_change, a->residual_changes + i * n);
    a->seen++;
    return held;
}

bool sbi_anderson_extrapolate(sbdm_context_t *context, sbi_anderson_t *a, const double *residual,
                              const double *scales, double *image) {
    const int64_t n = a->length, held = remember(a, image, residual, scales);
    double gram[MEMORY * SBI_PANEL], mix[SBI_PANEL] = {0};
    const sbi_system_t system = {held, SBI_PANEL, gram};
    for (int64_t i = 0; i < held; i++) {
        mix[i] = -sbi_dot(n, a->last_residual, a->residual_changes + i * n);
        for (int64_t k = 0; k < held; k++)
            gram[i * SBI_PANEL + k] = a->gram[i][k] * (i == k ? 1 + RIDGE : 1);
    }
    if (held == 0 || !sbi_system_factor(context, system))
        return false;
    sbi_system_solve(sbi_kernels(context->isa), system, mix);
    sbi_add_row_product(held, n, mix, a->image_changes, image);
    return true;
}

void sbi_anderson_confine(const sbi_anderson_t *a, const double *scales, double *point) {
    double most = TRUST_RADIUS;
    for (int64_t j = 0; j < a->length; j++)
        if (scales[j] > LEAST_TRUSTED_SCALE)
            most = fmax(most, fabs(point[j] - a->last_image[j]));
    for (int64_t j = 0; j < a->length; j++)
        point[j] = a->last_image[j] + TRUST_RADIUS / most * (point[j] - a->last_image[j]);
}
