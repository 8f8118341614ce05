/* What the subcommands that fit share: declarations, and the report on its quality. */
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include "run.h"

/* An empty model, from --categorical, --gaps and --condition-categorical. */
sbdm_model_t *table_model(const run_t *run, const sbdm_input_t *data,
                          const sbdm_input_t *condition);

/* From --weights and --groups. The run owns the arrays. */
sbdm_rows_t table_rows(run_t *run, int64_t count);

void table_describe_quality(const run_t *run, const sbdm_quality_t *quality);

/* Adds the training report, the quality and each column to the figures. */
void table_describe(const run_t *run, const sbdm_model_t *model);

double table_element(const sbdm_input_t *view, int64_t row, int64_t column);

#endif
