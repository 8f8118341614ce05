/* For many steps, the best grid has a density proportional to √|e′|. For few, each time is then
 * moved to its best place between its neighbours. */
#include "sampler/energy_grid.h"

#include "process/ou.h"

enum {
    PIECES = 256,
    MOST_POLISHED_STEPS = 32,
    SWEEPS = 4,
    SECTIONS = 12,
};

static const double GOLDEN_SECTION = 0.382;

double sbi_curve_time(const sbi_curve_t *curve, double place) {
    return sbi_time_at_level(exp(curve->least + place * curve->spacing));
}

double sbi_curve_at(const sbi_curve_t *curve, double time) {
    const double place = fmin(fmax((log(sbi_level_at(time)) - curve->least) / curve->spacing, 0),
                              (double)curve->count - 1);
    const int64_t i = sbi_min((int64_t)place, curve->count - 2);
    const double below = curve->values[i] + 1e-300, above = curve->values[i + 1] + 1e-300;
    return below * pow(above / below, place - (double)i);
}

double sbi_steps_term(const sbi_curve_t *energy, const double *times, int64_t step_count) {
    double sum = 0, before = sbi_curve_at(energy, times[0]);
    for (int64_t k = 0; k < step_count; k++) {
        const double after = sbi_curve_at(energy, times[k + 1]);
        sum += 0.5 * (times[k] - times[k + 1]) * fmax(0, after - before);
        before = after;
    }
    return sum;
}

static void polish(const sbi_curve_t *energy, double *three) {
    double low = three[2], high = three[0], best = three[1],
           least = sbi_steps_term(energy, three, 2);
    for (int section = 0; section < SECTIONS; section++) {
        three[1] = best - low > high - best ? best - GOLDEN_SECTION * (best - low)
                                            : best + GOLDEN_SECTION * (high - best);
        const double term = sbi_steps_term(energy, three, 2),
                     worse = term < least ? best : three[1];
        best = term < least ? three[1] : best;
        least = fmin(least, term);
        *(worse < best ? &low : &high) = worse;
    }
    three[1] = best;
}

void sbi_energy_grid(const sbi_curve_t *energy, double horizon, double end, int64_t step_count,
                     double *times) {
    const double top = log(sbi_level_at(horizon)), bottom = log(sbi_level_at(end));
    double nodes[PIECES + 1] = {horizon}, lengths[PIECES + 1] = {0};
    const double scale = sbi_curve_at(energy, end) + 1;
    for (int i = 1; i <= PIECES; i++) {
        nodes[i] = sbi_time_at_level(exp(top + (bottom - top) * i / PIECES));
        /* The small second part spreads the steps where the energy is flat. */
        lengths[i] = lengths[i - 1] + sqrt(sbi_steps_term(energy, nodes + i - 1, 1)) +
                     1e-9 * sqrt(scale) * (nodes[i - 1] - nodes[i]);
    }
    times[0] = horizon;
    for (int64_t k = 1, i = 0; k < step_count; k++) {
        const double length = lengths[PIECES] * (double)k / (double)step_count;
        while (lengths[i + 1] < length)
            i++;
        times[k] = nodes[i] + (nodes[i + 1] - nodes[i]) * (length - lengths[i]) /
                                  (lengths[i + 1] - lengths[i]);
    }
    times[step_count] = end;
    for (int sweep = 0; step_count <= MOST_POLISHED_STEPS && sweep < SWEEPS; sweep++)
        for (int64_t k = 0; k + 2 <= step_count; k++)
            polish(energy, times + k);
}
