// An atom is the smallest matrix product that `lanes` lanes make together:
//
//   C (rows x cols) += A (rows x depth) * B (depth x cols)
//
// Each lane holds a fragment of each matrix: a_count, b_count and c_count elements, whose positions
// a_at, b_at and c_at give. Where `collective` is set, multiply is a matrix instruction (MFMA or
// mma.sync), which all lanes of a wave must call together.
#pragma once

#include "backends/core/scalar.hpp"

namespace mgpu {

struct Position {
  int row, col;
};

// The atom for targets without a matrix instruction: independent lanes with one element of C each.
template <class T, int Rows, int Cols> struct FmaAtom {
  using Scalar = T;
  static constexpr bool collective = false;
  static constexpr int rows = Rows, cols = Cols, depth = 1, lanes = Rows * Cols;
  static constexpr int a_count = 1, b_count = 1, c_count = 1;

  static constexpr Position a_at(int lane, int) { return {lane % Rows, 0}; }
  static constexpr Position b_at(int lane, int) { return {0, lane / Rows}; }
  static constexpr Position c_at(int lane, int) { return {lane % Rows, lane / Rows}; }

  __device__ static void multiply(const T (&a)[1], const T (&b)[1], T (&c)[1]) {
    c[0] = multiply_add(a[0], b[0], c[0]);
  }
};

// A complex product from four products of a real atom.
template <class RealAtom> struct ComplexAtom : RealAtom {
  using R = typename RealAtom::Scalar;
  using Scalar = Complex<R>;
  using RealAtom::a_count, RealAtom::b_count, RealAtom::c_count;

  MGPU_EARLY_INLINE __device__ static void
  multiply(const Scalar (&a)[a_count], const Scalar (&b)[b_count], Scalar (&c)[c_count]) {
    const Parts<a_count> x(a);
    const Parts<b_count> y(b);
    Parts<c_count> sum(c);
    R minus_y_im[b_count];
#pragma unroll
    for (int e = 0; e < b_count; ++e)
      minus_y_im[e] = -y.im[e];
    RealAtom::multiply(x.re, y.re, sum.re);
    RealAtom::multiply(x.re, y.im, sum.im);
    RealAtom::multiply(x.im, minus_y_im, sum.re);
    RealAtom::multiply(x.im, y.re, sum.im);
#pragma unroll
    for (int e = 0; e < c_count; ++e)
      c[e] = {sum.re[e], sum.im[e]};
  }

private:
  template <int Count> struct Parts {
    R re[Count], im[Count];

    __device__ explicit Parts(const Scalar (&values)[Count]) {
#pragma unroll
      for (int e = 0; e < Count; ++e) {
        re[e] = values[e].re;
        im[e] = values[e].im;
      }
    }
  };
};

// The atom for T, given a target's matrix instructions (void where it has none).
template <class T, class SingleAtom, class DoubleAtom, int Lanes> constexpr auto choose_atom() {
  using RealAtom = __type_pack_element<sizeof(Real<T>) == 8, SingleAtom, DoubleAtom>;
  if constexpr (__is_same(RealAtom, void))
    return FmaAtom<T, 8, Lanes / 8>{};
  else if constexpr (is_complex<T>)
    return ComplexAtom<RealAtom>{};
  else
    return RealAtom{};
}

} // namespace mgpu
