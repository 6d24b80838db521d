/* The constants and types of CBLAS and LAPACKE. Include mgpu_standard.h, which includes this.
   A macro that the program has defined stays. A program that declares them in another way defines
   MGPU_NO_STANDARD_TYPES. */
#ifndef MGPU_STANDARD_TYPES_H
#define MGPU_STANDARD_TYPES_H

#include "../mgpu_types.h"

#include <stddef.h>

#ifndef MGPU_NO_STANDARD_TYPES
/* NOLINTBEGIN: the standards choose these names, and C their form. */

#if !defined(CblasRowMajor) && !defined(CblasColMajor) && !defined(CBLAS_LAYOUT)
typedef enum CBLAS_LAYOUT { CblasRowMajor = 101, CblasColMajor = 102 } CBLAS_LAYOUT;
#endif
#if !defined(CblasNoTrans) && !defined(CblasTrans) && !defined(CblasConjTrans) &&                  \
    !defined(CblasConjNoTrans) && !defined(CBLAS_TRANSPOSE)
typedef enum CBLAS_TRANSPOSE {
  CblasNoTrans = 111,
  CblasTrans = 112,
  CblasConjTrans = 113,
  CblasConjNoTrans = 114
} CBLAS_TRANSPOSE;
#endif
#if !defined(CblasUpper) && !defined(CblasLower) && !defined(CBLAS_UPLO)
typedef enum CBLAS_UPLO { CblasUpper = 121, CblasLower = 122 } CBLAS_UPLO;
#endif
#if !defined(CblasNonUnit) && !defined(CblasUnit) && !defined(CBLAS_DIAG)
typedef enum CBLAS_DIAG { CblasNonUnit = 131, CblasUnit = 132 } CBLAS_DIAG;
#endif
#if !defined(CblasLeft) && !defined(CblasRight) && !defined(CBLAS_SIDE)
typedef enum CBLAS_SIDE { CblasLeft = 141, CblasRight = 142 } CBLAS_SIDE;
#endif
#if !defined(CblasRowOffset) && !defined(CblasColOffset) && !defined(CblasFixOffset) &&            \
    !defined(CBLAS_OFFSET)
typedef enum CBLAS_OFFSET {
  CblasRowOffset = 171,
  CblasColOffset = 172,
  CblasFixOffset = 173
} CBLAS_OFFSET;
#endif
#ifndef CBLAS_ORDER
#define CBLAS_ORDER CBLAS_LAYOUT /* a macro, for `enum CBLAS_ORDER` */
#endif
#ifndef CBLAS_INDEX
typedef size_t CBLAS_INDEX;
#endif
#ifndef CBLAS_INT
typedef mgpu_int CBLAS_INT;
#endif

#ifndef LAPACK_ROW_MAJOR
#define LAPACK_ROW_MAJOR 101
#endif
#ifndef LAPACK_COL_MAJOR
#define LAPACK_COL_MAJOR 102
#endif
#ifndef LAPACK_WORK_MEMORY_ERROR
#define LAPACK_WORK_MEMORY_ERROR -1010
#endif
#ifndef LAPACK_TRANSPOSE_MEMORY_ERROR
#define LAPACK_TRANSPOSE_MEMORY_ERROR -1011
#endif
#ifndef lapack_int
typedef mgpu_int lapack_int;
#endif
#ifndef lapack_logical
typedef lapack_int lapack_logical;
#endif

#if defined(LAPACK_COMPLEX_CPP) && defined(__cplusplus)
extern "C++" {
#include <complex>
}
#define MGPU_COMPLEX(real) std::complex<real>
#else
#define MGPU_COMPLEX(real) real _Complex
#endif
#if !defined(lapack_complex_float) && !defined(LAPACK_COMPLEX_CUSTOM)
__extension__ typedef MGPU_COMPLEX(float) lapack_complex_float;
#endif
#if !defined(lapack_complex_double) && !defined(LAPACK_COMPLEX_CUSTOM)
__extension__ typedef MGPU_COMPLEX(double) lapack_complex_double;
#endif
#undef MGPU_COMPLEX

/* NOLINTEND */
#endif

#endif
