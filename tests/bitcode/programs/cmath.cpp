// <cmath> and <complex> in a target region or, in HIP and CUDA, a kernel. Exits with 0 if the
// device and the host agree.
#include <cmath>
#include <complex>

#ifdef _OPENMP
#define ANYWHERE
#else
#define ANYWHERE __attribute__((host, device))
#endif

template <class R> ANYWHERE R real_functions(R x) {
  using namespace std;
  int n = 0;
  R whole = 0;
  R sum = frexp(x, &n) + modf(x, &whole) + remquo(x, x / 3 + 1, &n);
  sum += sin(x) + cos(x) + tan(x) + asin(x) + acos(x) + atan(x) + atan2(x, x + 1) + sinh(x) +
         cosh(x) + tanh(x) + asinh(x) + acosh(x + 1) + atanh(x);
  sum += exp(x) + exp2(x) + expm1(x) + log(x) + log2(x) + log10(x) + log1p(x) + logb(x) +
         pow(x, x) + pow(x, n + 3) + sqrt(x) + cbrt(x) + hypot(x, x);
  sum += erf(x) + erfc(x) + lgamma(x) + tgamma(x) + ldexp(x, n) + scalbn(x, n) + scalbln(x, n);
  sum += ceil(x) + floor(x) + trunc(x) + round(x) + rint(x) + nearbyint(x) + fabs(x) + abs(x) +
         R(lrint(x) + llrint(x) + lround(x) + llround(x) + ilogb(x));
  return sum + fmod(x, x * x) + remainder(x, x * x) + fdim(x, whole) + fmax(x, whole) +
         fmin(x, whole) + fma(x, x, x) + copysign(x, whole) + nextafter(x, whole) + sin(n);
}

template <class R> ANYWHERE R complex_functions(R x) {
  const std::complex<R> z(x, x / 2);
  return abs(exp(z) * log(z) / sqrt(z) + sin(z) + cos(z) + tanh(z) + pow(z, z)) + arg(z);
}

ANYWHERE static double all_functions(double x) {
  return real_functions(x) + real_functions(float(x)) + complex_functions(x) +
         complex_functions(float(x));
}

#ifdef _OPENMP
static void on_the_device(double *x) {
#pragma omp target map(x[ : 1])
  *x = all_functions(*x);
}
#else
#ifdef __HIP__
#include <hip/hip_runtime.h>
#define RUNTIME(name) (void)hip##name
#define MEMCPY_DEFAULT hipMemcpyDefault
#else
#define RUNTIME(name) cuda##name
#define MEMCPY_DEFAULT cudaMemcpyDefault
#endif

__global__ void kernel(double *x) { *x = all_functions(*x); }

static void on_the_device(double *x) {
  double *shared = nullptr;
  RUNTIME(Malloc)(&shared, sizeof *x);
  RUNTIME(Memcpy)(shared, x, sizeof *x, MEMCPY_DEFAULT);
  kernel<<<1, 1>>>(shared);
  RUNTIME(Memcpy)(x, shared, sizeof *x, MEMCPY_DEFAULT);
}
#endif

int main() {
  double x = 0.625;
  const double expected = all_functions(x);
  on_the_device(&x);
  return std::abs(x - expected) < 1e-4 ? 0 : 1;
}
