// Where hlfir/products.py sends matmul. It calls the standard names, so a team computes where it
// would for them. The build names the precision by MGPU_LETTER and MGPU_ELEMENT.
#include "bitcode/compat/flang_runtime/runtime.hpp"

#define MGPU_JOIN_(a, b, c) a##b##c
#define MGPU_JOIN(a, b, c) MGPU_JOIN_(a, b, c)

namespace mgpu::flang {

using T = MGPU_ELEMENT;
// A library with integers of 4 bytes reads the low half.
using Size = const int64_t &;

extern "C" {
void MGPU_JOIN(, MGPU_LETTER, gemm_)(const char &, const char &, Size, Size, Size, const T &,
                                     const T *, Size, const T *, Size, const T &, T *, Size, size_t,
                                     size_t);
void MGPU_JOIN(, MGPU_LETTER, gemv_)(const char &, Size, Size, const T &, const T *, Size,
                                     const T *, Size, const T &, T *, Size, size_t);
}

namespace {

// An array as a matrix, with a vector as one row.
struct Operand {
  static constexpr auto bytes = Offset(sizeof(T));

  T *data;
  Dimension down, across;

  MGPU_EARLY_INLINE explicit Operand(const Descriptor &array)
      : data(reinterpret_cast<T *>(array.base)),
        down(array.rank == 1 ? Dimension{1, 1, bytes} : array.dimensions[0]),
        across(array.dimensions[array.rank - 1]) {}

  Offset rows() const { return down.extent; }
  Offset cols() const { return across.extent; }
  Offset spacing() const { return across.stride_bytes / bytes; }
  Operand transposed_if(bool condition) const {
    Operand other = *this;
    other.down = condition ? across : down;
    other.across = condition ? down : across;
    return other;
  }
  T &operator()(Offset i, Offset j) const {
    return *reinterpret_cast<T *>(reinterpret_cast<char *>(data) + i * down.stride_bytes +
                                  j * across.stride_bytes);
  }

  bool suits_blas() const {
    return rows() > 0 && cols() > 0 && down.stride_bytes == bytes &&
           across.stride_bytes % bytes == 0 && rows() <= spacing() &&
           max(spacing(), cols()) <= largest_int;
  }
  bool is_apart_from(const Operand &other) const {
    return suits_blas() && other.suits_blas() &&
           (&(*this)(rows() - 1, cols() - 1) < other.data ||
            &other(other.rows() - 1, other.cols() - 1) < data);
  }
};

MGPU_EARLY_INLINE void multiply_by_loops(const Operand &c, const Operand &a, const Operand &b) {
#pragma nounroll
  for (Offset j = 0; j < c.cols(); ++j)
#pragma nounroll
    for (Offset i = 0; i < c.rows(); ++i) {
      T sum = 0;
#pragma nounroll
      for (Offset k = 0; k < a.cols(); ++k)
        sum = multiply_add(a(i, k), b(k, j), sum);
      c(i, j) = sum;
    }
}

} // namespace

#define MGPU_PRODUCT(Result, name, ...)                                                            \
  extern "C" MGPU_WEAK MGPU_LINK_INLINE Result MGPU_JOIN(mgpu_, MGPU_LETTER, name)(                \
      const Descriptor &result, const Descriptor &left,                                            \
      const Descriptor &right __VA_OPT__(, ) __VA_ARGS__)

MGPU_PRODUCT(int, matmul_overlaps) {
  const Operand c(result);
  return !c.is_apart_from(Operand(left)) || !c.is_apart_from(Operand(right));
}

MGPU_PRODUCT(void, matmul, int transposes_a, int transposes_b) {
  const Operand c(result), a(left), b(right);
  if (!a.suits_blas() || !b.suits_blas() || !c.suits_blas()) [[unlikely]]
    return multiply_by_loops(c, a.transposed_if(transposes_a), b.transposed_if(transposes_b));
  MGPU_JOIN(, MGPU_LETTER, gemm_)
  (transposes_a ? 'T' : 'N', transposes_b ? 'T' : 'N', c.rows(), c.cols(),
   transposes_a ? a.rows() : a.cols(), T(1), a.data, a.spacing(), b.data, b.spacing(), T(0), c.data,
   c.spacing(), 1, 1);
}

MGPU_PRODUCT(void, matvec, int transposes_left, int transposes_right) {
  const bool is_matrix_left = left.rank == 2;
  const Operand y(result), a(is_matrix_left ? left : right), x(is_matrix_left ? right : left);
  const bool transposes = is_matrix_left ? transposes_left : !transposes_right;
  if (!a.suits_blas() || !x.suits_blas() || !y.suits_blas()) [[unlikely]]
    return multiply_by_loops(y, x, a.transposed_if(!transposes));
  MGPU_JOIN(, MGPU_LETTER, gemv_)
  (transposes ? 'T' : 'N', a.rows(), a.cols(), T(1), a.data, a.spacing(), x.data, x.spacing(), T(0),
   y.data, y.spacing(), 1);
}

} // namespace mgpu::flang
