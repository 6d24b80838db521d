// lsame, lamch and cabs1, which programs' own BLAS and LAPACK code calls. They work on single
// values in the calling thread, on the host or in a kernel.
#include "frontends/call/entry.hpp"
#include "frontends/call/options.hpp"

namespace mgpu {
namespace {

template <class R> R machine_parameter(char letter) {
  constexpr bool is_single = sizeof(R) == sizeof(float);
  switch (upper_case(letter)) {
  case 'E':
    return Limits<R>::epsilon / 2;
  case 'P':
    return Limits<R>::epsilon;
  case 'S':
  case 'U':
    return Limits<R>::smallest_normal;
  case 'O':
    return Limits<R>::largest;
  case 'B':
    return FLT_RADIX;
  case 'N':
    return is_single ? FLT_MANT_DIG : DBL_MANT_DIG;
  case 'R':
    return 1;
  case 'M':
    return is_single ? FLT_MIN_EXP : DBL_MIN_EXP;
  case 'L':
    return is_single ? FLT_MAX_EXP : DBL_MAX_EXP;
  default:
    return 0;
  }
}

} // namespace

#define MGPU_FORTRAN_NAMES(type, name, parameters, value)                                          \
  MGPU_ENTRY type name##_ parameters { return value; }                                             \
  MGPU_ENTRY type name parameters { return value; }

MGPU_FORTRAN_NAMES(Int, lsame,
                   (MGPU_NOT_KEPT const char *a, MGPU_NOT_KEPT const char *b, size_t, size_t),
                   upper_case(*a) == upper_case(*b))
MGPU_ENTRY Int LAPACKE_lsame(char a, char b) { return upper_case(a) == upper_case(b); }

#define MGPU_REAL_HELPERS(R, p)                                                                    \
  MGPU_FORTRAN_NAMES(R, p##lamch, (MGPU_NOT_KEPT const char *letter, size_t),                      \
                     machine_parameter<R>(*letter))                                                \
  MGPU_ENTRY R LAPACKE_##p##lamch(char letter) { return machine_parameter<R>(letter); }            \
  MGPU_ENTRY R LAPACKE_##p##lamch_work(char letter) { return machine_parameter<R>(letter); }       \
  MGPU_FORTRAN_NAMES(R, p##cabs1, (MGPU_NOT_KEPT const Complex<R> *z), abs1(*z))                   \
  MGPU_ENTRY R cblas_##p##cabs1(MGPU_NOT_KEPT const Complex<R> *z) { return abs1(*z); }

MGPU_REAL_HELPERS(float, s)
MGPU_REAL_HELPERS(double, d)

} // namespace mgpu
