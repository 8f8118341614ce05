/* Statuses and the library's version. */
#ifndef SBDM_STATUS_H
#define SBDM_STATUS_H

#include <sbdm/api.h>

SBDM_BEGIN_DECLS

typedef enum sbdm_status {
    SBDM_OK = 0,
    SBDM_INVALID_ARGUMENT = 1,
    SBDM_OUT_OF_MEMORY = 2,
    SBDM_NOT_CONVERGED = 3,   /* the last good state stays readable */
    SBDM_CANCELLED = 4,       /* by the progress callback; the last good state stays readable */
    SBDM_NOT_FINITE = 5,      /* a computation diverged or overflowed */
    SBDM_CALLBACK_FAILED = 6, /* for a user's callback that has no better status to return */
    SBDM_UNSUPPORTED = 7,     /* this CPU, approximator or fit cannot do what was asked */
    SBDM_NOT_READY = 8,       /* the handle has not been fitted or solved */
    SBDM_SYSTEM_ERROR = 9,    /* the operating system refused a request */
    SBDM_INFEASIBLE = 10,     /* the input is well formed, but has no solution */
    SBDM_BAD_FILE = 11        /* truncated, corrupt, of another kind, or from a newer version */
} sbdm_status_t;

/* A few words for a status. The string is static. */
SBDM_API const char *sbdm_status_string(sbdm_status_t status);

/* The version of the library that is loaded, as "major.minor.patch". The string is static. */
SBDM_API const char *sbdm_version(void);

/* The name and version of the BLAS that the library was built against. The string is static. */
SBDM_API const char *sbdm_blas_name(void);

SBDM_END_DECLS

#endif
