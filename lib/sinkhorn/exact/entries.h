/* A plan that is held as its entries, and the whole numbers that its masses are found in. */
#ifndef SBI_SINKHORN_EXACT_ENTRIES_H
#define SBI_SINKHORN_EXACT_ENTRIES_H

#include "sinkhorn/geometry/problem.h"

/* By side, each point's partners in ascending order, and the masses that they get. */
typedef struct {
    int64_t count;
    int64_t *firsts[2];
    int32_t *partners[2];
    double *masses[2];
} sbi_entries_t;

typedef struct {
    double unit;        /* the mass of one */
    int64_t moved;      /* by a plan */
    int64_t kept[2];    /* by each side, in partial transport */
    int64_t *points[2]; /* by point */
    int64_t *active[2]; /* by active point, with its duplicates' */
} sbi_units_t;

/* Equal weights get equal units, so that between as many points a flow is a matching. */
sbdm_status_t sbi_count_units(sbdm_context_t *context, sbi_arena_t *memory,
                              const sbi_problem_t *problem, sbi_units_t *units);

/* The units that go between two active points. */
typedef struct {
    int32_t places[2];
    int64_t units;
    double cost; /* of their pair */
} sbi_arc_flow_t;

/* Shares flows out among their points' duplicates, which uses up the points' units. The entries
 * come from `storage`. */
sbdm_status_t sbi_entries_of_flows(sbdm_context_t *context, sbi_arena_t *memory,
                                   sbi_arena_t *storage, const sbi_problem_t *problem,
                                   int64_t count, const sbi_arc_flow_t *flows,
                                   const sbi_units_t *units, sbi_entries_t *entries);

#endif
