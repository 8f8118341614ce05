/* What every public header needs, and the rules that every call follows.
 *
 * Errors     A call that can fail takes a context first and returns a status. The context then
 *            holds a message with the cause, whose indices count from 0. Outputs are unspecified,
 *            and a handle is as it was.
 *            Any such call may return SBDM_INVALID_ARGUMENT, SBDM_OUT_OF_MEMORY, or, for a value
 *            that overflows its type, SBDM_NOT_FINITE. Each function lists its other failures.
 * Ownership  The caller allocates outputs. No pointer is kept after a call, unless the function
 *            says that it borrows.
 * Threads    One thread uses a context at a time. Many threads, each with its own context, may
 *            make calls that take the same handle as const. Other calls need the handle alone.
 * Structs    A struct that starts with `size` only ever grows at its end. Fill it with its _init
 *            function, passing sizeof. A shorter one gets defaults for the rest, and a longer one
 *            is accepted if its tail is zero. Options may be NULL for the defaults. A reserved
 *            field must be 0. In options, a 0 that an initialiser leaves means the default, and a 0
 *            assigned after _init is 0. For a result, set `size` before the call; it then says how
 *            many bytes were filled.
 */
#ifndef SBDM_API_H
#define SBDM_API_H

#include <stddef.h>
#include <stdint.h>

/* Only functions are exported, so on Windows one declaration serves the DLL and the archive. */
#if defined(_WIN32) && defined(SBDM_EXPORTING)
#define SBDM_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SBDM_API __attribute__((visibility("default")))
#else
#define SBDM_API
#endif

#ifdef __cplusplus
#define SBDM_BEGIN_DECLS extern "C" {
#define SBDM_END_DECLS }
#else
#define SBDM_BEGIN_DECLS
#define SBDM_END_DECLS
#endif

#endif
