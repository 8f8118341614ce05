#include "sinkhorn/solver/ranks.h"

#include "core/matrix.h"
#include "random/noise.h"

enum {
    STATUSES = SBDM_BAD_FILE + 1,
    DIGEST = STATUSES, /* of the state, small enough for exact sums of its squares */
    DIGEST_SQUARED,
    LEAVING,
    VOTES,
    DIGEST_BITS = 14,
};

static sbdm_status_t reduce(sbi_ranks_t *ranks, double *values, int64_t count) {
    sbdm_context_t *context = ranks->context;
    const sbdm_status_t status = context->reduce(context->reduce_user, values, count);
    ranks->parted = status != SBDM_OK;
    return status == SBDM_OK ? SBDM_OK : sbi_check_callback(context, "reduce", status);
}

static sbdm_status_t vote(sbi_ranks_t *ranks, sbdm_status_t status, double state, bool leaving) {
    sbdm_context_t *context = ranks->context;
    if (!ranks->shared || ranks->parted)
        return status;
    double votes[VOTES] = {[DIGEST] = (double)(sbi_mix(sbi_bits_of(state)) >> (64 - DIGEST_BITS)),
                           [LEAVING] = leaving};
    votes[DIGEST_SQUARED] = sbi_square(votes[DIGEST]);
    votes[(unsigned)status < STATUSES ? status : SBDM_CALLBACK_FAILED] = 1;
    SBI_TRY(reduce(ranks, votes, VOTES));
    sbdm_status_t common = SBDM_OK;
    for (sbdm_status_t other = SBDM_INVALID_ARGUMENT; other < (sbdm_status_t)STATUSES; other++)
        if (votes[other] > 0 && (common == SBDM_OK || common == SBDM_CANCELLED))
            common = other;
    const bool in_step = sbi_square(votes[DIGEST]) == context->ranks * votes[DIGEST_SQUARED] &&
                         (votes[LEAVING] == 0 || votes[LEAVING] == context->ranks);
    if (common == SBDM_OK && !in_step) {
        ranks->parted = true;
        return SBI_REFUSE(context, "the ranks disagree: each needs the same data, options, build "
                                   "and instruction set");
    }
    ranks->parted = votes[LEAVING] > 0 || (common != SBDM_OK && common != SBDM_CANCELLED);
    if (common == status || (status != SBDM_OK && status != SBDM_CANCELLED))
        return status;
    return SBI_FAIL(context, common, "another rank stopped the solve: %s",
                    sbdm_status_string(common));
}

sbdm_status_t sbi_agree(sbi_ranks_t *ranks, sbdm_status_t status, double state) {
    return vote(ranks, status, state, false);
}

sbdm_status_t sbi_leave(sbi_ranks_t *ranks, sbdm_status_t status, double state) {
    return vote(ranks, status, state, true);
}

sbdm_status_t sbi_sum_over_ranks(sbi_ranks_t *ranks, sbdm_type_t type, void *values, int64_t count,
                                 double *buffer) {
    for (int64_t first = 0; first < count; first += SBI_REDUCED_VALUES) {
        const int64_t size = sbi_min(SBI_REDUCED_VALUES, count - first);
        if (type == SBDM_FLOAT32)
            sbi_widen(size, (float *)values + first, buffer);
        SBI_TRY(reduce(ranks, type == SBDM_FLOAT32 ? buffer : (double *)values + first, size));
        if (type == SBDM_FLOAT32)
            sbi_narrow(size, buffer, (float *)values + first);
    }
    return SBDM_OK;
}
