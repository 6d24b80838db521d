// gels. A whole GPU composes it of the blocked QR, unless the data needs scaling.
#pragma once

#include "kernels/lapack/inverse/inverse.hpp"
#include "kernels/lapack/qr/qr.hpp"
#include "kernels/operation/branch.hpp"

namespace mgpu {

// Its info is 1 if a is zero, or if a or b is near an end of the range.
template <class T> struct NeedsScaling {
  Matrix<T> a, b;

  constexpr Offset breadth() const {
    return (Offset(a.rows) * a.cols + Offset(b.rows) * b.cols) / 8;
  }
};

template <class T> struct LeastSquares {
  Gels<T> problem;

  template <class Then> constexpr void steps(Then &then) const {
    if constexpr (GivesWorkspace<Then>) {
      const auto [adjoint, a, b] = problem;
      const Offset block = then.block_order(b.cols);
      if (!b.empty() && Offset(a.rows) * a.cols / block > block)
        return branch(
            then, NeedsScaling<T>{a, b.block(0, 0, adjoint ? a.cols : a.rows, b.cols)},
            [&](Then &unscaled) { by_blocks(unscaled); }, [&](Then &scaled) { scaled(problem); });
    }
    then(problem);
  }

private:
  // A wide matrix is the adjoint of a tall one, whose conjugate is what the transposed view holds.
  template <class Then> void by_blocks(Then &then) const {
    const auto [adjoint, a, b] = problem;
    const bool is_wide = a.rows < a.cols;
    const Matrix<T> tall = is_wide ? a.transposed() : a;
    const Int n = tall.cols;
    const auto workspace = then.template workspace<T>(n);
    const Vector<T> taus{workspace.data(), n, 1};
    then(Geqrf<T>{tall, taus});
    then(FindZero<T>{tall.diagonal()});

    const Matrix<T> factors = is_wide ? tall.conjugates() : tall, top = b.block(0, 0, n, b.cols);
    const Band<T> r = upper_triangle(factors.block(0, 0, n, n));
    const auto reflect_b = [&](bool by_adjoint) {
      then(Ormqr<T>{factors, is_wide ? taus.conjugates() : taus, true, by_adjoint, b});
    };
    if (is_wide == adjoint) { // more equations than unknowns
      reflect_b(true);
      solve<T>(then, r, top);
    } else {
      solve<T>(then, r.adjoint(), top);
      then(Laset<T>{whole(b.block(n, 0, b.rows - n, b.cols)), T(0), T(0)});
      reflect_b(false);
    }
  }
};

} // namespace mgpu
