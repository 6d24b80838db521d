// dot_product and matmul, where flang has not made loops of them. The operands' types may differ.
#include "bitcode/compat/flang_runtime/runtime.hpp"

namespace mgpu::flang {
namespace {

template <class T> T dot_product(const Descriptor &x, const Descriptor &y) {
  if (x.extent(0) != y.extent(0))
    fail("the vectors of a dot_product differ in size");
  T sum = 0;
  for (Offset i = 0; i < x.extent(0); ++i)
    sum = multiply_add(conjugate(number_at<T>(x, i)), number_at<T>(y, i), sum);
  return sum;
}

// A vector is a row on the left, and a column on the right.
template <class T>
void multiply(Descriptor &result, Type type, const Descriptor &a, const Descriptor &b,
              bool transposes_a) {
  const bool is_a_by_rows = transposes_a || a.rank == 1;
  const Offset depth = b.extent(0), cols = b.rank == 1 ? 1 : b.extent(1);
  const Offset rows = a.rank == 1 ? 1 : a.extent(transposes_a ? 1 : 0);
  if (a.extent(is_a_by_rows ? 0 : 1) != depth)
    fail("the shapes of a matmul do not fit");
  allocate(result, type, sizeof(T), a.rank + b.rank - 2,
           [&](int d) { return d == 0 && a.rank == 2 ? rows : cols; });
  for (Offset j = 0; j < cols; ++j)
    for (Offset i = 0; i < rows; ++i) {
      T sum = 0;
      for (Offset k = 0; k < depth; ++k)
        sum = multiply_add(number_at<T>(a, is_a_by_rows ? i * depth + k : k * rows + i),
                           number_at<T>(b, j * depth + k), sum);
      result.at<T>(j * rows + i) = sum;
    }
}

// The type of a product is the later of its operands', but keeps double precision.
Type type_of_product(Type a, Type b) {
  const Type later = max(a, b);
  return later == Type::complex4 && min(a, b) == Type::real8 ? Type::complex8 : later;
}

[[gnu::noinline]] void matmul(Descriptor &result, const Descriptor &a, const Descriptor &b,
                              bool transposes_a) {
  result.type = type_of_product(a.type, b.type);
  with_numeric_type(result,
                    [&]<class T>(T) { multiply<T>(result, result.type, a, b, transposes_a); });
}

} // namespace

#define MGPU_OPERANDS const Descriptor &a, const Descriptor &b, MGPU_SOURCE

MGPU_FORTRAN(int32_t, DotProductInteger4)(MGPU_OPERANDS) { return dot_product<int32_t>(a, b); }
MGPU_FORTRAN(int64_t, DotProductInteger8)(MGPU_OPERANDS) { return dot_product<int64_t>(a, b); }
MGPU_FORTRAN(float, DotProductReal4)(MGPU_OPERANDS) { return dot_product<float>(a, b); }
MGPU_FORTRAN(double, DotProductReal8)(MGPU_OPERANDS) { return dot_product<double>(a, b); }
MGPU_FORTRAN(void, CppDotProductComplex4)(Complex<float> &result, MGPU_OPERANDS) {
  result = dot_product<Complex<float>>(a, b);
}
MGPU_FORTRAN(void, CppDotProductComplex8)(Complex<double> &result, MGPU_OPERANDS) {
  result = dot_product<Complex<double>>(a, b);
}

#define MGPU_MATMUL(left, right)                                                                   \
  MGPU_FORTRAN(void, Matmul##left##right)(Descriptor & result, MGPU_OPERANDS) {                    \
    matmul(result, a, b, false);                                                                   \
  }                                                                                                \
  MGPU_FORTRAN(void, MatmulTranspose##left##right)(Descriptor & result, MGPU_OPERANDS) {           \
    matmul(result, a, b, true);                                                                    \
  }
#define MGPU_MATMULS(left)                                                                         \
  MGPU_MATMUL(left, Integer4)                                                                      \
  MGPU_MATMUL(left, Integer8)                                                                      \
  MGPU_MATMUL(left, Real4)                                                                         \
  MGPU_MATMUL(left, Real8)                                                                         \
  MGPU_MATMUL(left, Complex4)                                                                      \
  MGPU_MATMUL(left, Complex8)
MGPU_MATMULS(Integer4)
MGPU_MATMULS(Integer8)
MGPU_MATMULS(Real4)
MGPU_MATMULS(Real8)
MGPU_MATMULS(Complex4)
MGPU_MATMULS(Complex8)

} // namespace mgpu::flang
