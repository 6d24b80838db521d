/* A shared BLAS and LAPACK that only say that they were called. */
#include <stdio.h>

void dgemm_(void) { puts("the library's dgemm_"); }
#ifndef BLAS_ALONE
void cblas_dgemm(void) { puts("the library's cblas_dgemm"); }
void dgetrf_(void) { puts("the library's dgetrf_"); }
#endif
