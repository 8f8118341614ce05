/* What every subcommand shares: a context, arrays, and the figures that it prints.
 * A call that fails ends the program with the cause. */
#ifndef BENCH_RUN_H
#define BENCH_RUN_H

#include "arguments.h"
#include "meter.h"

#include <cJSON.h>
#include <sbdm/sbdm.h>
#include <stdio.h>

enum {
    MAX_ARRAYS = 32
};

typedef struct {
    arguments_t arguments;
    sbdm_context_t *context;
    uint64_t seed;
    cJSON *figures;
    bool prints_table;
    int array_count;
    sbdm_output_t arrays[MAX_ARRAYS];
    sbdm_input_t views[MAX_ARRAYS];
    double last_progress;
} run_t;

typedef struct {
    const char *name;
    const char *summary;
    const option_t *options;
    void (*run)(run_t *run);
    bool prints_table; /* in place of the JSON figures */
} command_t;

extern const command_t GENERATE, IMPUTE, BUDGET, SINKHORN, BARYCENTRE, BRIDGE, COURSE, NETWORK,
    SUITE;

void run_command(const command_t *command, int count, char **words);

/* Replaces the context with a new one, whose memory goes through `meter` unless that is NULL. */
void run_restart(run_t *run, meter_t *meter);

void run_clear_progress(void);

/* After SBDM_NOT_CONVERGED, this prints the figures so far before it ends the program. */
void run_check(const run_t *run, sbdm_status_t status);

/* The run owns every array. `run_load` reads the file that an option names, or gives NULL. */
const sbdm_input_t *run_load(run_t *run, const char *option);
const sbdm_output_t *run_allocate(run_t *run, int64_t rows, int64_t columns, sbdm_type_t type);
const sbdm_input_t *run_as_input(const run_t *run, const sbdm_output_t *array);

/* Opens a file in the --out folder for writing, or gives NULL if there is no folder. */
FILE *run_create(const run_t *run, const char *name, const char *suffix);

/* Each writes NAME.npy in the --out folder, if there is one. */
void run_save(const run_t *run, const char *name, const sbdm_output_t *array);
void run_save_vector(const run_t *run, const char *name, const sbdm_output_t *array);

/* A figure that is not finite is null. */
void run_figure(const run_t *run, const char *name, double value);
void run_count(const run_t *run, const char *name, int64_t value);
void run_text(const run_t *run, const char *name, const char *value);

/* Whether to fit: exactly one of --load and the option that gives the data must be there. */
bool run_must_fit(const run_t *run, const char *data_option);

/* From --seed, --train-steps and --train-seconds. */
sbdm_training_options_t run_training_options(const run_t *run);
void run_describe_training(const run_t *run, const sbdm_training_report_t *report);

double seconds_now(void);

#endif
