#include <sbdm/context.h>

const char *sbdm_status_string(sbdm_status_t status) {
    switch (status) {
    case SBDM_OK:
        return "success";
    case SBDM_INVALID_ARGUMENT:
        return "invalid argument";
    case SBDM_OUT_OF_MEMORY:
        return "out of memory";
    case SBDM_NOT_CONVERGED:
        return "not converged";
    case SBDM_CANCELLED:
        return "cancelled";
    case SBDM_NOT_FINITE:
        return "result not finite";
    case SBDM_CALLBACK_FAILED:
        return "callback failed";
    case SBDM_UNSUPPORTED:
        return "unsupported";
    case SBDM_NOT_READY:
        return "not fitted or solved";
    case SBDM_SYSTEM_ERROR:
        return "system error";
    case SBDM_INFEASIBLE:
        return "infeasible";
    case SBDM_BAD_FILE:
        return "bad file";
    }
    return "unknown status";
}

const char *sbdm_stage_name(sbdm_stage_t stage) {
    switch (stage) {
    case SBDM_STAGE_TRAINING:
        return "training";
    case SBDM_STAGE_SAMPLING:
        return "sampling";
    case SBDM_STAGE_SINKHORN:
        return "sinkhorn";
    case SBDM_STAGE_PLAN:
        return "plan";
    case SBDM_STAGE_DISTANCE:
        return "distance";
    case SBDM_STAGE_TABLE:
        return "table";
    }
    return "unknown";
}

const char *sbdm_version(void) {
    return SBI_VERSION;
}

const char *sbdm_blas_name(void) {
    return SBI_BLAS_NAME;
}
