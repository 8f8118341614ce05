/* Chooses a warp by the likelihood of a normal law after it. A warp bends the relations between
 * columns, and its own noise bends them further, so each step away from a line has to earn more
 * than chance would give (Schwarz's criterion) and more than a network would soon learn. */
#include "core/moments.h"
#include "core/normal.h"
#include "table/columns/warp.h"

enum {
    NODES = 512,
    LEAST_ROWS = 32,
    KNOT_ROWS = 4, /* the least that a knot averages, which keeps single cells out of a model */
    LEAST_INTERVALS = 4,
    BEND_PARAMETERS = 2,
};

/* In nats a row. */
static const double LEAST_GAIN = 0.01, CAUTIOUS_GAIN = 0.1;

/* A column on a lattice is likely to have bumps that trees would find. Its knots need only earn
 * Akaike's price, and this many nats in all. */
static const double RECORDED_SURPRISE = 8;

/* Ties alone can show a gain, so a cautious bend also needs a tail this many spreads long. */
static const double CAUTIOUS_REACH = 6;

/* The sample in blocks that are even in the normal score, and so single rows in the tails. */
typedef struct {
    int count;
    double rows;
    double values[NODES];
    double scores[NODES];
    double shares[NODES];
    double sizes[NODES];
} nodes_t;

typedef struct {
    const nodes_t *nodes;
    sbi_warp_t *best;
    double merit; /* the best's likelihood, less its price */
    double bend_price;
} search_t;

static void condense(sbi_sample_t sample, nodes_t *nodes) {
    double total = 0, below = 0;
    for (int64_t i = 0; i < sample.count; i++)
        total += sample.entries[i].weight;
    const double reach = -sbi_normal_quantile(0.5 / (double)sample.count);
    *nodes = (nodes_t){.rows = (double)sample.count};
    for (int64_t block = 1, i = 0; block <= NODES && i < sample.count; block++) {
        const double end =
            block < NODES ? sbi_normal_below(reach * (2.0 * (double)block / NODES - 1)) : 2;
        const int64_t first = i;
        double share = 0, offset = 0;
        for (; i < sample.count && below + share + sample.entries[i].weight / total / 2 <= end;
             i++) {
            share += sample.entries[i].weight / total;
            offset += sample.entries[i].weight / total *
                      (sample.entries[i].value - sample.entries[first].value);
        }
        if (share <= 0)
            continue;
        nodes->values[nodes->count] = sample.entries[first].value + offset / share;
        nodes->scores[nodes->count] = sbi_normal_quantile(fmin(below + share / 2, 1 - 1e-12));
        nodes->sizes[nodes->count] = (double)(i - first);
        nodes->shares[nodes->count++] = share;
        below += share;
    }
}

/* Gives the warp's scores mean 0 and variance 1. Returns the mean log-likelihood, less a constant.
 */
static double standardise(const nodes_t *nodes, sbi_warp_t *warp) {
    double scores[NODES], mean = 0, variance = 0, likelihood = 0;
    for (int i = 0; i < nodes->count; i++) {
        double log_slope = 0;
        scores[i] = sbi_warp_forward(warp, nodes->values[i], &log_slope);
        mean += nodes->shares[i] * scores[i];
        likelihood += nodes->shares[i] * log_slope;
    }
    for (int i = 0; i < nodes->count; i++)
        variance += nodes->shares[i] * sbi_square(scores[i] - mean);
    if (variance <= 0)
        return -INFINITY;
    for (int64_t k = 0; k < warp->knot_count; k++) {
        warp->knots[k].z = (warp->knots[k].z - mean) / sqrt(variance);
        warp->knots[k].slope /= sqrt(variance);
    }
    return likelihood - 0.5 * log(variance);
}

static void consider(search_t *search, sbi_warp_t *warp, double price) {
    const double merit = standardise(search->nodes, warp) - price;
    if (merit > search->merit) {
        search->merit = merit;
        *search->best = *warp;
    }
}

/* A power of two, so that the scale tells nothing of a single row. */
static void consider_bend(search_t *search, sbi_bend_t bend, double centre, double scale,
                          double width) {
    sbi_warp_t warp;
    sbi_warp_identity(&warp);
    warp.bend = bend;
    warp.centre = centre;
    warp.scale = ldexp(1, ilogb(scale));
    warp.span = width / warp.scale;
    consider(search, &warp, bend == SBI_BEND_NONE ? 0 : search->bend_price);
}

/* The mean of the nodes around a share of the weight. */
static double value_at(const nodes_t *nodes, double share) {
    int i = 0;
    for (double below = nodes->shares[0]; i < nodes->count - 1 && below < share;)
        below += nodes->shares[++i];
    const int before = i > 0 ? i - 1 : i, after = i + 1 < nodes->count ? i + 1 : i;
    return nodes->values[before] / 3 + nodes->values[i] / 3 + nodes->values[after] / 3;
}

/* Half the shortest central stretch, from the quartiles outward, that is not all one value. */
static double spread_of(const nodes_t *nodes) {
    for (int halvings = 2; halvings < 16; halvings++) {
        const double tail = ldexp(1, -halvings);
        const double spread = (value_at(nodes, 1 - tail) - value_at(nodes, tail)) / 2;
        if (spread > 0)
            return spread;
    }
    return (nodes->values[nodes->count - 1] - nodes->values[0]) / 2;
}

static void consider_tails(search_t *search, double spread) {
    static const double centres[] = {0.01, 0.25, 0.5, 0.75, 0.99};
    for (size_t i = 0; i < sizeof centres / sizeof *centres; i++)
        for (int power = -1; power <= 3; power++)
            consider_bend(search, SBI_BEND_ASINH, value_at(search->nodes, centres[i]),
                          ldexp(spread, power), 0);
}

/* The bend is a logarithm down to a little short of the value nearest to the edge. */
static double softness(const nodes_t *nodes, const double edges[2], int side) {
    for (int i = 0; i < nodes->count; i++) {
        const double gap =
            side ? edges[1] - nodes->values[nodes->count - 1 - i] : nodes->values[i] - edges[0];
        if (gap > 0)
            return fmax(gap / 4, 1e-30 * (nodes->values[nodes->count - 1] - nodes->values[0]));
    }
    return 1;
}

static void consider_edges(search_t *search, const sbi_warp_hints_t *hints) {
    const double *edges = hints->edges;
    double scales[2] = {0};
    for (int side = 0; side < 2; side++) {
        if (isinf(edges[side]))
            continue;
        scales[side] = softness(search->nodes, edges, side);
        if (!hints->declared[!side])
            consider_bend(search, SBI_BEND_ASINH, edges[side], scales[side], 0);
    }
    if (scales[0] > 0 && scales[1] > 0)
        consider_bend(search, SBI_BEND_PROBIT, edges[0], fmin(scales[0], scales[1]),
                      edges[1] - edges[0]);
}

/* Each knot is the mean of the nodes around it, after the bend. */
static void place_knots(const nodes_t *nodes, const sbi_warp_t *bend, int intervals,
                        sbi_warp_t *warp) {
    const double reach = -sbi_normal_quantile(KNOT_ROWS / 2.0 / nodes->rows);
    double x = 0, z = 0, share = 0, rows = 0, rows_left = nodes->rows;
    *warp = *bend;
    warp->knot_count = 0;
    for (int i = 0, knot = 0; i < nodes->count; i++) {
        x += nodes->shares[i] * sbi_warp_forward(bend, nodes->values[i], NULL);
        z += nodes->shares[i] * nodes->scores[i];
        share += nodes->shares[i];
        rows += nodes->sizes[i];
        rows_left -= nodes->sizes[i];
        const double end = reach * ((2.0 * knot + 1) / intervals - 1);
        if (i + 1 < nodes->count && (knot == intervals || nodes->scores[i + 1] < end ||
                                     rows < KNOT_ROWS || rows_left < KNOT_ROWS))
            continue;
        const sbi_knot_t *last = warp->knot_count ? &warp->knots[warp->knot_count - 1] : NULL;
        if (!last || (x / share > last->x + 1e-9 && z / share > last->z))
            warp->knots[warp->knot_count++] = (sbi_knot_t){x / share, z / share, 1};
        x = z = share = rows = 0;
        knot++;
    }
}

/* The harmonic mean of the two chords, so that a knot beside a gap does not lean into it. */
static void set_slopes(sbi_warp_t *warp) {
    sbi_knot_t *knots = warp->knots;
    for (int64_t k = 0, last = warp->knot_count - 1; last > 0 && k <= last; k++) {
        const sbi_knot_t *a = &knots[sbi_max(k - 1, 0)], *b = &knots[sbi_min(k + 1, last)];
        knots[k].slope = (b->z - a->z) / (b->x - a->x);
    }
}

static void consider_splines(search_t *search, double least_gain, double knot_price) {
    sbi_warp_t bend = *search->best, warp;
    bend.knots[0] = (sbi_knot_t){0, 0, 1};
    const double price = bend.bend == SBI_BEND_NONE ? 0 : search->bend_price;
    for (int intervals = LEAST_INTERVALS; intervals < SBI_MAX_KNOTS; intervals *= 2) {
        place_knots(search->nodes, &bend, intervals, &warp);
        set_slopes(&warp);
        consider(search, &warp, price + least_gain + knot_price * (intervals - 1));
    }
}

void sbi_warp_fit(sbi_sample_t sample, const sbi_warp_hints_t *hints, sbi_warp_t *warp) {
    nodes_t nodes;
    condense(sample, &nodes);
    const double rows = fmax(2, nodes.rows / hints->copies), parameter_price = log(rows) / rows / 2;
    const double spread = spread_of(&nodes), median = value_at(&nodes, 0.5);
    const double reach = fmax(nodes.values[nodes.count - 1] - median, median - nodes.values[0]);
    search_t search = {&nodes, warp, -INFINITY,
                       (hints->cautious ? CAUTIOUS_GAIN : LEAST_GAIN) +
                           BEND_PARAMETERS * parameter_price};
    sbi_warp_identity(warp);
    warp->centre = median;
    if (spread <= 0)
        return;
    if (hints->scale != SBI_SCALE_NORMAL_SCORES) {
        if (hints->scale == SBI_SCALE_LOGARITHMIC && nodes.values[0] >= -hints->spacing / 2)
            consider_bend(&search, SBI_BEND_ASINH, 0,
                          fmax(hints->spacing, softness(&nodes, (double[]){0, INFINITY}, 0)), 0);
        else
            consider_bend(&search, SBI_BEND_NONE, median, reach, 0);
        return;
    }
    const bool may_bend = nodes.rows >= LEAST_ROWS;
    const bool must_open =
        may_bend && !hints->cautious && (hints->declared[0] || hints->declared[1]);
    if (!must_open)
        consider_bend(&search, SBI_BEND_NONE, median, reach, 0);
    if (!may_bend || (hints->cautious && reach < CAUTIOUS_REACH * spread))
        return;
    if (!must_open)
        consider_tails(&search, spread);
    consider_edges(&search, hints);
    if (hints->cautious)
        return;
    if (hints->is_scale)
        consider_splines(&search, 0, 0);
    else if (hints->spacing > 0)
        consider_splines(&search, RECORDED_SURPRISE / rows, 1 / rows);
    else
        consider_splines(&search, LEAST_GAIN, parameter_price);
}
