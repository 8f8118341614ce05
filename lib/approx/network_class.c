/* The network as a class of approximators. */
#include "approx/network.h"
#include "core/sized.h"

sbdm_status_t sbdm_network_approximator(sbdm_context_t *context,
                                        const sbdm_network_options_t *options,
                                        sbdm_approximator_t *approximator) {
    sbdm_network_options_t checked;
    SBI_TRY(sbi_read_network_options(context, options, &checked));
    const sbdm_approximator_t slots = {
        .size = sizeof slots,
        .user = (void *)options,
        .concurrent = sbi_product_is_tuned(sbi_kernels(context->isa)),
        .evaluate = sbi_network_evaluate,
        .create = sbi_network_create,
        .destroy = sbi_network_destroy,
        .scratch_size = sbi_network_scratch_size,
        .train_step = sbi_network_train_step,
        .input_gradient = sbi_network_input_gradient,
        .state_size = sbi_network_state_size,
        .save = sbi_network_save,
        .load = sbi_network_load,
        .abilities = SBDM_ABILITY_ANY_SHAPE | SBDM_ABILITY_ROW_LOSS | SBDM_ABILITY_SAME_INPUTS |
                     (checked.optimizer == SBDM_OPTIMIZER_ADAMW ? 0 : SBDM_ABILITY_SECOND_ORDER),
    };
    return sbi_sized_write(context, "approximator", &slots, approximator);
}
