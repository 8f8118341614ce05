#include "table/columns/grids.h"

#include "core/matrix.h"

/* A step is a product of powers of these, which gives round sums, halves, and quarters of an hour.
 */
static const int64_t PRIMES[] = {2, 3, 5};

enum {
    TWOS = 12,
    THREES = 3,
    FIVES = 10,
    STEPS = TWOS * THREES * FIVES,
    LEAST_MULTIPLES = 20,
    /* The values, but for one row in TAIL_ROWS at each end, must span this many of a grid's steps.
     */
    LEAST_SPAN = 4,
    TAIL_ROWS = 50,
    /* One value counts for at most this share of the rows, so that a point mass makes no grid. */
    ROWS_PER_TIE = 100,
    LEAST_READINGS = 8,
    NEIGHBOURS = 3,        /* values on each side, that give the smooth law at one */
    MOST_POSITIONS = 4096, /* of the readings, beyond one for each */
};

/* In nats: what a further grid must save in all, and for each row, since it splits what the network
 * learns. */
static const double GRID_EVIDENCE = 20, LEAST_SAVING = 0.03;

/* Readings must cover this share of the rows, and save this many nats a row over a smooth law. */
static const double LEAST_COVER = 0.3, LEAST_ROUGHNESS = 0.1;

typedef struct {
    double step;                  /* in those of the lattice */
    double multiples;             /* rows */
    double saving[SBI_MAX_GRIDS]; /* of the best chain from here up, with so many rounder grids */
    int next[SBI_MAX_GRIDS];
} step_t;

static void count_multiples(int64_t value, double rows, step_t *steps) {
    static const int most[] = {TWOS, THREES, FIVES};
    int powers[3] = {0};
    for (int p = 0; p < 3; p++)
        for (; powers[p] + 1 < most[p] && value % PRIMES[p] == 0; powers[p]++)
            value /= PRIMES[p];
    for (int a = 0; a <= powers[0]; a++)
        for (int b = 0; b <= powers[1]; b++)
            for (int c = 0; c <= powers[2]; c++)
                steps[(a * THREES + b) * FIVES + c].multiples += rows;
}

/* Of rows that take up this share of the lattice. */
static double saving_of(double rows, double all, double share) {
    return rows > 0 ? rows * log(rows / all / share) : 0;
}

/* A multiple of a step comes later in the list, so the chains are built from its end. */
static void chain_steps(step_t *steps, int count, double cost) {
    const double all = steps->multiples;
    for (step_t *s = steps + count - 1; s >= steps; s--) {
        for (int more = 0; more < SBI_MAX_GRIDS; more++) {
            s->saving[more] = saving_of(s->multiples, all, 1 / s->step);
            s->next[more] = 0;
            for (const step_t *up = s + 1; more > 0 && up < steps + count; up++) {
                if (fmod(up->step, s->step) != 0 ||
                    up->multiples * up->step <= s->multiples * s->step)
                    continue;
                const double saving =
                    up->saving[more - 1] - cost +
                    saving_of(s->multiples - up->multiples, all, 1 / s->step - 1 / up->step);
                s->next[more] = saving > s->saving[more] ? (int)(up - steps) : s->next[more];
                s->saving[more] = fmax(s->saving[more], saving);
            }
        }
    }
}

int64_t sbi_find_grids(sbi_sample_t sample, sbi_lattice_t lattice,
                       sbi_grid_t grids[SBI_MAX_GRIDS]) {
    grids[0] = (sbi_grid_t){lattice, 0};
    if (lattice.step == 0 || lattice.phase != 0 || lattice.scale != rint(lattice.scale))
        return 1;
    const double spacing = sbi_lattice_spacing(&lattice),
                 most_ties = fmax(SBI_LEAST_GROUPS, (double)sample.count / ROWS_PER_TIE);
    step_t steps[STEPS] = {0};
    for (int64_t first = 0; first < sample.count;) {
        const sbi_run_t run = sbi_run_at(sample, first);
        if (sample.entries[first].value != 0)
            count_multiples(llrint(sample.entries[first].value / spacing),
                            fmin((double)run.groups, most_ties), steps);
        first += run.count;
    }
    /* Values are spread evenly over the multiples only of a step that is small beside them. */
    const double reach = (sample.entries[sample.count * (TAIL_ROWS - 1) / TAIL_ROWS].value -
                          sample.entries[sample.count / TAIL_ROWS].value) /
                         spacing / LEAST_SPAN;
    int count = 0;
    for (int k = 0; k < STEPS; k++) {
        const int twos = k / FIVES / THREES, threes = k / FIVES % THREES;
        steps[k].step = pow(2, twos) * pow(3, threes) * pow(5, k % FIVES);
        if (k == 0 || (steps[k].step <= reach && steps[k].multiples >= LEAST_MULTIPLES))
            steps[count++] = steps[k];
    }
    chain_steps(steps, count, fmax(GRID_EVIDENCE, LEAST_SAVING * steps->multiples));
    int64_t found = 1;
    for (int at = steps->next[SBI_MAX_GRIDS - 1]; at > 0;
         at = steps[at].next[SBI_MAX_GRIDS - found]) {
        memmove(grids + 1, grids, (size_t)found++ * sizeof *grids);
        grids->lattice.step = lattice.step * steps[at].step;
    }
    sbi_nest_grids(grids, found);
    return found;
}

void sbi_nest_grids(sbi_grid_t *grids, int64_t count) {
    for (int64_t k = 0; k < count; k++)
        grids[k].skip = k > 0 ? grids[k - 1].lattice.step / grids[k].lattice.step : 0;
}

static double lattice_position(const sbi_grid_t *grid, double (*round)(double), double value) {
    if (isinf(value))
        return value;
    const double exact = value * grid->lattice.scale / grid->lattice.step,
                 steps = sbi_is_on_lattice(&grid->lattice, value) ? rint(exact) : round(exact);
    if (grid->skip == 0)
        return steps;
    const bool goes_up = fmod(steps, grid->skip) == 0 && round(0.25) > 0;
    return steps - floor(steps / grid->skip) + goes_up;
}

double sbi_roughness_on(sbi_sample_t sample, const sbi_grid_t *grid) {
    if (grid->lattice.step == 0)
        return INFINITY;
    /* Each value's entry gets its position, and the people up to it. */
    int64_t count = 0, people = 0;
    for (int64_t first = 0; first < sample.count;) {
        const sbi_run_t run = sbi_run_at(sample, first);
        const double value = sample.entries[first].value;
        sample.entries[count++] = (sbi_entry_t){lattice_position(grid, rint, value),
                                                (double)run.groups, people += run.groups};
        first += run.count;
    }
    double saving = 0;
    for (int64_t k = NEIGHBOURS; k < count - NEIGHBOURS; k++) {
        const sbi_entry_t *at = &sample.entries[k], *low = at - NEIGHBOURS, *high = at + NEIGHBOURS;
        const double smooth =
            (double)(high->group - low->group) / fmax(high->value - low->value, 1);
        if (at->weight > 1)
            saving += at->weight * log((at->weight - 1) / smooth);
    }
    return saving;
}

void sbi_list_readings(const sbi_evidence_t *e, double roughness, sbi_column_t *column) {
    const sbi_sample_t sample = e->sample;
    if (roughness < fmax(GRID_EVIDENCE, LEAST_ROUGHNESS * (double)sample.count / e->copies))
        return;
    const double unit = fmax(2, (double)sample.count / MOST_POSITIONS);
    int64_t count = 0, covered = 0, distinct = 0;
    for (int64_t first = 0; first < sample.count;) {
        const sbi_run_t run = sbi_run_at(sample, first);
        const double value = sample.entries[first].value;
        first += run.count;
        if (run.groups < sbi_max(e->least_people, SBI_LEAST_GROUPS) || sbi_is_identifier(value))
            continue;
        for (int64_t k = sbi_max(llrint((double)run.count / unit), 1); k > 0; k--)
            column->readings[count++] = value;
        covered += run.count;
        distinct++;
    }
    if (distinct >= LEAST_READINGS && (double)covered >= LEAST_COVER * (double)sample.count)
        column->reading_count = count;
}

int64_t sbi_repeats_of(const sbi_column_t *c, double value) {
    const double nearest = c->readings[sbi_nearest(c->readings, c->reading_count, value)];
    return sbi_same_to_rounding(nearest, value)
               ? sbi_count_below(c->readings, c->reading_count, nearest, true) -
                     sbi_count_below(c->readings, c->reading_count, nearest, false)
               : 0;
}

double sbi_position_of(const sbi_column_t *column, const sbi_grid_t *grid, double (*round)(double),
                       double value) {
    if (grid->skip == SBI_READINGS) {
        value = column->readings[sbi_nearest(column->readings, column->reading_count, value)];
        return (double)sbi_count_below(column->readings, column->reading_count, value, false) +
               (double)(sbi_repeats_of(column, value) - 1) / 2;
    }
    return lattice_position(grid, round, value);
}

static double value_at_position(const sbi_column_t *column, const sbi_grid_t *grid,
                                double position) {
    if (grid->skip == SBI_READINGS)
        return column
            ->readings[(int64_t)fmin(fmax(position, 0), (double)column->reading_count - 1)];
    const double steps =
        grid->skip > 0 ? position + floor((position - 1) / (grid->skip - 1)) : position;
    return steps * grid->lattice.step / grid->lattice.scale + 0.0;
}

double sbi_value_at(const sbi_column_t *column, const sbi_grid_t *grid, double place) {
    return sbi_has_positions(grid) ? value_at_position(column, grid, rint(place)) : place;
}

double sbi_width_at(const sbi_column_t *column, const sbi_grid_t *grid, double position) {
    if (grid->skip == SBI_READINGS) {
        const double own =
            (double)sbi_repeats_of(column, value_at_position(column, grid, position));
        return (value_at_position(column, grid, ceil(position + own)) -
                value_at_position(column, grid, floor(position - own))) /
               (2 * own);
    }
    return sbi_lattice_spacing(&grid->lattice) *
           (grid->skip > 0 ? grid->skip / (grid->skip - 1) : 1);
}
