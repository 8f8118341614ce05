#include "bridge/fit/snapshots/lineage.h"

enum {
    NONE = -1
};

typedef struct {
    int32_t parent;
    int64_t first; /* of the snapshots that hold it */
    int64_t last;
} life_t;

static sbdm_status_t find_lives(sbdm_context_t *context, int64_t count,
                                const sbi_snapshot_t *snapshots, life_t *lives) {
    const sbi_conditioning_t *c = snapshots->population.conditioning;
    for (int64_t label = 0; label < sbi_stratum_count(c); label++)
        lives[label] = (life_t){NONE, NONE, NONE};
    for (int64_t k = 0; k < count; k++) {
        const sbi_population_t *p = &snapshots[k].population;
        for (int64_t i = 0; i < p->count; i++) {
            const int32_t label = sbi_label_of(p->conditions, i);
            life_t *life = &lives[label];
            if (p->weights[i] == 0)
                continue;
            if (life->first != NONE && life->last < k - 1)
                return SBI_REFUSE(
                    context,
                    "label %.17g has no point with weight at time %.17g, between times that it has",
                    c->labels[label], snapshots[k - 1].time);
            life->first = life->first == NONE ? k : life->first;
            life->last = k;
        }
    }
    return SBDM_OK;
}

static sbdm_status_t find_parents(sbdm_context_t *context, const sbi_conditioning_t *c,
                                  const sbdm_input_t *parents, life_t *lives) {
    int32_t control = NONE, founders = 0;
    for (int32_t label = 0; label < c->label_count; label++) {
        founders += lives[label].first == 0;
        control = lives[label].first == 0 ? label : control;
    }
    for (int32_t label = 0; founders == 1 && label < c->label_count; label++)
        lives[label].parent = control;
    if (parents && c->label_count == 0)
        return SBI_REFUSE(context, "parents are given, but labels are not");
    if (parents)
        SBI_TRY(sbi_check_input(context, "parents", parents, SBI_ANY, 2));
    for (int64_t i = 0; parents && i < parents->rows; i++) {
        int32_t pair[2] = {0};
        for (int k = 0; k < 2; k++)
            SBI_TRY(sbi_find_label(context, c, "parents", i, sbi_element(parents, i, k), &pair[k]));
        lives[pair[0]].parent = pair[1];
    }
    return SBDM_OK;
}

static sbdm_status_t check_birth(sbdm_context_t *context, const sbi_snapshot_t *snapshots,
                                 const life_t *lives, int64_t label) {
    const double *names = snapshots->population.conditioning->labels;
    const life_t *life = &lives[label];
    if (life->first == 0)
        return SBDM_OK;
    if (life->first == NONE)
        return SBI_REFUSE(context, "label %.17g has no point with weight", names[label]);
    const double before = snapshots[life->first - 1].time;
    if (life->parent == NONE)
        return SBI_REFUSE(context,
                          "label %.17g has no point with weight at time %.17g, and several labels "
                          "start the course; name its parent in parents",
                          names[label], before);
    const life_t *parent = &lives[life->parent];
    if (parent->first >= life->first || parent->last < life->first - 1)
        return SBI_REFUSE(context,
                          "neither label %.17g nor its parent %.17g has a point with weight at "
                          "time %.17g",
                          names[label], names[life->parent], before);
    return SBDM_OK;
}

sbdm_status_t sbi_trace_labels(sbdm_context_t *context, sbi_arena_t *memory,
                               const sbdm_input_t *parents, int64_t count,
                               sbi_snapshot_t *snapshots) {
    const sbi_conditioning_t *c = snapshots->population.conditioning;
    const int64_t strata = sbi_stratum_count(c);
    life_t *lives = sbi_scratch(context, strata, sizeof *lives);
    int64_t *stand_ins = sbi_take(context, memory, count * strata, sizeof *stand_ins);
    if (!lives || !stand_ins)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(find_lives(context, count, snapshots, lives));
    SBI_TRY(find_parents(context, c, parents, lives));
    for (int64_t label = 0; label < c->label_count; label++)
        SBI_TRY(check_birth(context, snapshots, lives, label));
    for (int64_t k = 0; k < count; k++) {
        snapshots[k].population.stand_ins = stand_ins + k * strata;
        for (int64_t label = 0; label < strata; label++) {
            int64_t ancestor = label;
            while (lives[ancestor].first > k)
                ancestor = lives[ancestor].parent;
            stand_ins[k * strata + label] = lives[label].last < k ? SBI_ENDED : ancestor;
        }
    }
    return SBDM_OK;
}
