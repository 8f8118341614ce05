/* Held around every BLAS and LAPACK call: serial OpenBLAS gives wrong results to two threads. */
#ifndef SBI_LINALG_BLAS_LOCK_H
#define SBI_LINALG_BLAS_LOCK_H

void sbi_blas_lock(void);
void sbi_blas_unlock(void);

#endif
