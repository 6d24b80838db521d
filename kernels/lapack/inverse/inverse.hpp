// Inverses. A whole GPU solves for the identity in workspace, so that gemm does the bulk. Groups
// work in place. The info is the first zero on a triangle's diagonal.
#pragma once

#include "kernels/auxiliary/laswp.hpp"
#include "kernels/blas/level3/syrk.hpp"
#include "kernels/blas/triangular/trsm.hpp"

namespace mgpu {

// The place of the first zero, counted from 1, or 0.
template <class T> struct FindZero {
  Vector<const T> x;

  constexpr Offset breadth() const { return 1; } // one block, which needs no cooperative launch
  constexpr void arrays(auto visit) { visit(x.data); }
  constexpr Int order() const { return x.size; }
};

// The inverse of a triangle that is not singular.
template <class T> struct InvertTriangle {
  Band<T> a;

  constexpr Offset breadth() const { return Offset(a.rows()) * a.cols() / 16; }
};

// a = U L, from its upper and unit lower triangles. For a Hermitian product, U is the adjoint of L,
// which has a diagonal, and only the lower triangle is touched.
template <class T> struct MultiplyTriangles {
  Matrix<T> a;
  bool is_hermitian;

  constexpr Offset breadth() const { return Offset(a.rows) * a.cols / 16; }
};

// Calls use(x) with the inverse of a full triangle, in workspace whose other triangle is 0. Returns
// false, and does nothing, if there is no workspace, or the backend takes no blocks.
template <class T, class Then, class Use>
constexpr bool with_inverse(Then &then, Band<const T> a, Use use) {
  if constexpr (GivesWorkspace<Then>) {
    const Int n = a.rows();
    if (then.block_order(n) == unbounded || n == 0)
      return false;
    const Halves halves{n, then.queue.template large_order<T>() / 2, a.is_lower()};
    const Offset spacing = divide_up<Offset>(n, 32) * 32; // so that gemm's loads are aligned
    const auto workspace = then.template workspace<T>(spacing * n);
    const Matrix<T> x{workspace.data(), n, n, 1, spacing};
    if (!a.unit)
      then(FindZero<T>{a.matrix.diagonal()});
    then(Laset<T>{whole(as_matrix(x.diagonal())), T(1), T(1)});
    // As in Trsm, but only on the columns of x that the substitution has reached.
    for (Int start = 0; start < n; start += halves.block) {
      const Span own = halves.diagonal(start), done = halves.span(0, start);
      if (const Span early = halves.before(start), late = halves.after(start); start > 0)
        then(subtract_product<T>(block_of(a.matrix, late, early), block_of(x, early, done),
                                 block_of(x, late, done)));
      then(Trsm<T>{T(1), a.square(own.first, own.count),
                   block_of(x, own, halves.span(0, start + own.count))});
    }
    use(x);
  }
  return GivesWorkspace<Then>;
}

template <class T> struct Trtri {
  Band<T> a;

  // Solving with the transpose makes X A - I small, as in LAPACK.
  template <class Then> constexpr void steps(Then &then) const {
    const auto copy_back = [&](auto x) {
      // Lacpy would write a unit diagonal too, so it gets the triangle beside that.
      const Band<T> to = a.transposed();
      const Int skipped = a.unit ? 1 : 0, n = x.rows - skipped;
      const Int i = to.is_lower() ? skipped : 0, j = skipped - i;
      then(Lacpy<T>{to.with(x.block(i, j, n, n)), to.matrix.block(i, j, n, n)});
    };
    if (with_inverse<T>(then, a.transposed(), copy_back))
      return;
    if (!a.unit)
      then(FindZero<T>{a.matrix.diagonal()});
    then(InvertTriangle<T>{a});
  }
};

template <class T> struct Trtrs {
  Band<const T> a;
  Matrix<T> b;

  template <class Then> constexpr void steps(Then &then) const {
    if (!a.unit)
      then(FindZero<T>{a.matrix.diagonal()});
    solve<T>(then, a, b);
  }
};

// By Du Croz and Higham (IMA J. Numer. Anal. 12, 1992): with workspace their method B, which solves
// X L = inverse(U), and without it method D.
template <class T> struct Getri {
  Matrix<T> lu;
  const Int *pivots;

  constexpr void arrays(auto visit) { visit(lu.data, pivots); }

  template <class Then> constexpr void steps(Then &then) const {
    const auto finish = [&](auto transposed) {
      solve<T>(then, unit_lower_triangle(lu).transposed(), transposed);
      then(Laswp<T>::of_all_rows(Direction::backward, pivots, transposed));
      then(Lacpy<T>{whole(transposed).transposed(), lu});
    };
    if (with_inverse<T>(then, upper_triangle(lu).transposed(), finish))
      return;
    then(Trtri<T>{upper_triangle(lu)});
    then(InvertTriangle<T>{unit_lower_triangle(lu)});
    then(MultiplyTriangles<T>{lu, false});
    then(Laswp<T>::of_all_rows(Direction::backward, pivots, lu.transposed()));
  }
};

// From a Cholesky factor.
template <class T> struct Potri {
  Band<T> factor;

  template <class Then> constexpr void steps(Then &then) const {
    const auto multiply = [&](auto x) {
      const auto half = factor.is_lower() ? x : x.adjoint();
      then(Syrk<T>{T(1), half, half, T(0), factor, Symmetry::hermitian});
    };
    if (with_inverse<T>(then, factor.adjoint(), multiply))
      return;
    then(Trtri<T>{factor});
    then(MultiplyTriangles<T>{factor.as_lower().matrix, true});
  }
};

static_assert(HasOrder<FindZero<float>> && ListsArrays<Getri<float>>);

} // namespace mgpu
