#include "sinkhorn/exact/auction.h"

#include <string.h>

enum {
    DISCHARGES_AT_ONCE = 1 << 16, /* some milliseconds */
    WIDE_ROW = 64, /* with more arcs, it pushes on any that gains, and does not seek the best */
};

sbdm_status_t sbi_auction_init(sbdm_context_t *context, sbi_arena_t *memory, sbi_auction_t *f) {
    const int64_t n = f->rows, nodes = n + f->columns;
    f->arcs = sbi_take_uncleared(context, memory, f->capacity, sizeof *f->arcs);
    f->spare = sbi_take_uncleared(context, memory, f->capacity, sizeof *f->arcs);
    f->firsts = sbi_take(context, memory, n + 2 + nodes, sizeof *f->firsts);
    f->profits = sbi_take(context, memory, n + nodes, sizeof *f->profits);
    f->queue = sbi_take(context, memory, nodes + f->columns, sizeof *f->queue);
    f->queued = sbi_take(context, memory, nodes, sizeof *f->queued);
    if (!f->arcs || !f->spare || !f->firsts || !f->profits || !f->queue || !f->queued)
        return SBDM_OUT_OF_MEMORY;
    f->excesses = f->firsts + n + 2;
    f->least_profits = f->profits + n;
    f->prices = f->least_profits + n;
    f->heads = f->queue + nodes;
    return SBDM_OK;
}

/* Sorts the spare arcs by row into the others, and leaves out any pair that has come before. */
static void sort_arcs(sbi_auction_t *f, int64_t count) {
    int64_t *cursors = memset(f->firsts, 0, (size_t)(f->rows + 2) * sizeof *f->firsts);
    for (int64_t k = 0; k < count; k++)
        cursors[f->spare[k].row + 2]++;
    for (int64_t i = 0; i < f->rows; i++)
        cursors[i + 2] += cursors[i + 1];
    for (int64_t k = 0; k < count; k++)
        f->arcs[cursors[f->spare[k].row + 1]++] = f->spare[k];
    int32_t *last_rows = memset(f->heads, -1, (size_t)f->columns * sizeof *f->heads);
    f->count = 0;
    for (int64_t i = 0, k = 0; i < f->rows; i++) {
        for (; k < f->firsts[i + 1]; k++) {
            if (last_rows[f->arcs[k].column] != i)
                f->arcs[f->count++] = f->arcs[k];
            last_rows[f->arcs[k].column] = (int32_t)i;
        }
        f->firsts[i + 1] = f->count;
    }
}

void sbi_auction_set_arcs(sbi_auction_t *f, const sbi_ranking_t *by_row,
                          const sbi_ranking_t *by_column) {
    const int64_t row_arcs = f->rows * by_row->width,
                  column_arcs = by_column ? f->columns * by_column->width : 0;
    int64_t count = 0;
    for (int64_t k = 0; k < f->count && count < f->capacity - row_arcs - column_arcs; k++)
        if (f->arcs[k].flow > 0)
            f->spare[count++] = f->arcs[k];
    for (int64_t k = 0; k < row_arcs; k++)
        if (by_row->places[k] >= 0)
            f->spare[count++] = (sbi_arc_t){by_row->affinities[k],
                                            .row = (int32_t)(k / by_row->width), by_row->places[k]};
    for (int64_t k = 0; k < column_arcs; k++)
        if (by_column->places[k] >= 0)
            f->spare[count++] = (sbi_arc_t){by_column->affinities[k], .row = by_column->places[k],
                                            (int32_t)(k / by_column->width)};
    sort_arcs(f, count);
}

static void enqueue(sbi_auction_t *f, int64_t node) {
    const int64_t nodes = f->rows + f->columns, back = f->front + f->waiting;
    if (f->queued[node])
        return;
    f->queued[node] = true;
    f->queue[back < nodes ? back : back - nodes] = (int32_t)node;
    f->waiting++;
}

static void push(sbi_auction_t *f, sbi_arc_t *arc, int64_t amount) {
    arc->flow += amount;
    f->excesses[arc->row] -= amount;
    if ((f->excesses[f->rows + arc->column] += amount) >= 0)
        enqueue(f, f->rows + arc->column);
    if (!arc->listed) {
        arc->listed = true;
        arc->next = f->heads[arc->column];
        f->heads[arc->column] = (int32_t)(arc - f->arcs);
    }
}

void sbi_auction_begin(sbi_auction_t *f, double delta) {
    for (int64_t j = 0; j < f->columns; j++) {
        f->excesses[f->rows + j] = -f->demands[j];
        f->heads[j] = -1;
    }
    for (int64_t i = 0; i < f->rows; i++) {
        sbi_arc_t *first = f->arcs + f->firsts[i], *end = f->arcs + f->firsts[i + 1];
        double best = -INFINITY;
        for (const sbi_arc_t *arc = first; arc < end; arc++)
            best = fmax(best, arc->affinity - f->prices[arc->column]);
        f->profits[i] = best;
        f->excesses[i] = f->supplies[i];
        for (sbi_arc_t *arc = first; arc < end; arc++) {
            const int64_t kept =
                arc->affinity - f->prices[arc->column] >= best - delta ? arc->flow : 0;
            arc->flow = 0;
            arc->listed = false;
            if (kept > 0)
                push(f, arc, kept);
        }
        if (f->excesses[i] > 0)
            enqueue(f, i);
    }
}

static int64_t room(const sbi_auction_t *f, const sbi_arc_t *arc) {
    return sbi_min(f->supplies[arc->row], f->demands[arc->column]) - arc->flow;
}

/* A row that has filled its best arc lowers its profit to the second best at once, as a bid does.
 */
static void discharge_row(sbi_auction_t *f, int64_t i, double delta) {
    sbi_arc_t *first = f->arcs + f->firsts[i], *end = f->arcs + f->firsts[i + 1];
    while (f->excesses[i] > 0) {
        double best = -INFINITY, second = -INFINITY;
        sbi_arc_t *choice = NULL;
        for (sbi_arc_t *arc = first; arc < end; arc++) {
            const double value = arc->affinity - f->prices[arc->column];
            if (end - first > WIDE_ROW && value > f->profits[i] && room(f, arc) > 0)
                push(f, arc, sbi_min(f->excesses[i], room(f, arc)));
            if (f->excesses[i] == 0)
                return;
            if (value <= second || (arc->flow > 0 && room(f, arc) == 0))
                continue;
            second = value > best ? best : value;
            choice = value > best ? arc : choice;
            best = value > best ? value : best;
        }
        if (!choice || best < f->least_profits[i])
            return;
        if (best <= f->profits[i])
            f->profits[i] = best - delta;
        push(f, choice, sbi_min(f->excesses[i], room(f, choice)));
        const double bid = fmax(second, f->least_profits[i]);
        if (f->excesses[i] == 0 && room(f, choice) == 0 && bid <= f->profits[i])
            f->profits[i] = bid - delta;
    }
}

/* Sends the excess back along the arcs that lose, and drops those that have emptied. Returns the
 * price at which the next would start to lose. */
static double evict(sbi_auction_t *f, int64_t j) {
    int64_t *excess = &f->excesses[f->rows + j];
    double least = INFINITY;
    for (int32_t *link = &f->heads[j]; *link >= 0;) {
        sbi_arc_t *arc = &f->arcs[*link];
        const double limit = arc->affinity - f->profits[arc->row];
        if (limit < f->prices[j] && *excess > 0) {
            const int64_t amount = sbi_min(*excess, arc->flow);
            arc->flow -= amount;
            *excess -= amount;
            f->excesses[arc->row] += amount;
            enqueue(f, arc->row);
        }
        if (arc->flow == 0) {
            arc->listed = false;
            *link = arc->next;
        } else {
            least = limit < least ? limit : least;
            link = &arc->next;
        }
    }
    return least;
}

static void discharge_column(sbi_auction_t *f, int64_t j, double delta) {
    do {
        const double limit = evict(f, j);
        if (limit >= f->prices[j])
            f->prices[j] = limit + delta;
    } while (f->excesses[f->rows + j] > 0);
}

bool sbi_auction_advance(sbi_auction_t *f, double delta) {
    for (int64_t done = 0; f->waiting > 0 && done < DISCHARGES_AT_ONCE; done++) {
        const int64_t node = f->queue[f->front];
        f->front = f->front + 1 < f->rows + f->columns ? f->front + 1 : 0;
        f->waiting--;
        f->queued[node] = false;
        if (node < f->rows)
            discharge_row(f, node, delta);
        else
            discharge_column(f, node - f->rows, delta);
    }
    return f->waiting > 0;
}

int64_t sbi_auction_end(sbi_auction_t *f) {
    int64_t left = 0;
    for (int64_t j = 0; j < f->columns; j++)
        if (f->excesses[f->rows + j] == 0)
            f->prices[j] = fmax(f->prices[j], evict(f, j));
    for (int64_t i = 0; i < f->rows; i++)
        left += f->excesses[i];
    return left;
}
