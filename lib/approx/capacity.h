/* What an amount of training can pay for. The figures come from held-out losses at equal time. */
#ifndef SBI_APPROX_CAPACITY_H
#define SBI_APPROX_CAPACITY_H

#include "core/base.h"

enum {
    SBI_EXAMPLES_PER_WEIGHT = 11,
    SBI_MOST_USEFUL_EPOCHS = 250, /* past them, more weights only memorise */
    /* SOAP's products cost as much as 1.5 rows for each unit of width, up to about 400 rows. */
    SBI_LEAST_SECOND_ORDER_BATCH = 64,
};

/* No rows means endless data. */
static inline double sbi_useful_weights(double examples, int64_t rows) {
    return fmin(examples, rows ? SBI_MOST_USEFUL_EPOCHS * (double)rows : examples) /
           SBI_EXAMPLES_PER_WEIGHT;
}

#endif
