/* How much training a data set gets, where the options do not say. */
#ifndef SBI_TRAIN_SIZING_H
#define SBI_TRAIN_SIZING_H

#include "core/context_private.h"

#include <sbdm/network.h>
#include <sbdm/training.h>

/* With SOAP. */
double sbi_default_examples(const sbdm_shape_t *shape);

/* Sets the shape's `batch_rows` and `steps`. `network` is NULL for a user's approximator. With no
 * budget in the options, the steps are `share` of the default. */
sbdm_shape_t sbi_size_training(const sbdm_context_t *context,
                               const sbdm_training_options_t *options,
                               const sbdm_network_options_t *network, double share,
                               sbdm_shape_t shape);

#endif
