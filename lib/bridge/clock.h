/* The step schedule of a bridge in one direction. Drifts change fastest near the ends, so steps and
 * training times are uniform in θ, where time is θ^p / (θ^p + (1 − θ)^q). */
#ifndef SBI_BRIDGE_CLOCK_H
#define SBI_BRIDGE_CLOCK_H

enum {
    SBI_BRIDGE_STEPS = 64
};

typedef struct {
    double first_step; /* of the default grid */
    double last_step;
    double start_power;
    double end_power;
    double times[SBI_BRIDGE_STEPS + 1]; /* the default grid */
} sbi_clock_t;

/* Each end must be resolved on that time scale, where it is below 1. */
sbi_clock_t sbi_clock(double start_scale, double end_scale);

sbi_clock_t sbi_clock_with_steps(double first_step, double last_step);

double sbi_clock_time(const sbi_clock_t *clock, double theta);

/* The step of the default grid that a time falls in. */
int sbi_clock_step(const sbi_clock_t *clock, double time);

/* The time that an approximator sees: the log-odds, scaled to about ±1. */
float sbi_clock_coordinate(const sbi_clock_t *clock, double time);

#endif
