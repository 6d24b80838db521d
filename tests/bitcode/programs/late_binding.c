/* One kernel, whose body the macro CASE names. With OWN_PROTOTYPES it includes no header. */
#ifdef OWN_PROTOTYPES
double sin(double), cos(double), pow(double, double), atan(double);
#else
#include <math.h>
#endif

static inline void once(double *x) { x[0] = sin(x[0]); }

static inline void constant(double *x) { x[0] = sin(1.0) + 4 * atan(1.0); }

/* The stores may change x[0], but not a. */
static inline void thrice(double *x) {
  const double a = x[0];
  x[1] += sin(a);
  x[2] *= sin(a);
  x[3] -= sin(a);
}

static inline void invariant(double *x) {
  const double a = x[0];
  for (int i = 1; i < (int)a; ++i)
    x[i] *= sin(a);
}

static inline void varying(double *x) {
  for (int i = 1; i < (int)x[0]; ++i)
    x[i] = sin(x[i]);
}

static inline void square(double *x) { x[0] = pow(x[0], 2); }

static inline void rotation(double *x) {
  const double angle = x[0];
  x[1] = sin(angle);
  x[2] = cos(angle);
}

/* The constant is in another file, so only the link sees it. */
double angle_from_elsewhere(void);
#ifdef ELSEWHERE
#pragma omp declare target
double angle_from_elsewhere(void) { return 1; }
#pragma omp end declare target
#else
static inline void constant_elsewhere(double *x) { x[0] = sin(angle_from_elsewhere()); }

int main(void) {
  double x[8] = {8};
#pragma omp target map(x)
  CASE(x);
  return 0;
}
#endif
