// LAPACK, with no workspace. A routine returns its info, or on a stream the status. Right-hand
// sides are a matrix or a vector, and pivots count from 1.
#pragma once

#include "call.hpp"

namespace mgpu {
inline namespace v1 {

enum class side : char { left = 'L', right = 'R' };
enum class norm : char { largest = 'M', one = 'O', infinity = 'I', frobenius = 'F' };

// LU, of a general or banded matrix.
template <class Scope, class A>
MGPU_ANYWHERE mgpu_int getrf(Scope scope, A a, detail::pivots_in<Scope> pivots) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | band | written >) {
    if constexpr (is<A, storage::band>)
      return call<names::gbtrf>(scope, of<A>::layout, a.rows, a.cols, a.below, a.above, a.data,
                                a.ld, pivots);
    else
      return call<names::getrf>(scope, of<A>::layout, a.rows, a.cols, a.data, a.ld, pivots);
  }
}

template <class Scope, class A, class B>
MGPU_ANYWHERE mgpu_int getrs(Scope scope, A lu, detail::pivots_in<Scope, const mgpu_int> pivots,
                             B b) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | band | with_op >, takes<B, right_side>) {
    const mgpu_int n = order("getrs", lu, rows(b)), ldb = ld_beside<A>("getrs", b);
    if constexpr (is<A, storage::band>)
      return call<names::gbtrs>(scope, of<A>::layout, trans(lu), n, lu.below, lu.above,
                                cols(b).value, lu.data, lu.ld, pivots, b.data, ldb);
    else
      return call<names::getrs>(scope, of<A>::layout, trans(lu), n, cols(b).value, lu.data, lu.ld,
                                pivots, b.data, ldb);
  }
}

template <class Scope, class A, class B>
MGPU_ANYWHERE mgpu_int gesv(Scope scope, A a, detail::pivots_in<Scope> pivots, B b) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | band | written >, takes<B, right_side>) {
    const mgpu_int n = order("gesv", a, rows(b)), ldb = ld_beside<A>("gesv", b);
    if constexpr (is<A, storage::band>)
      return call<names::gbsv>(scope, of<A>::layout, n, a.below, a.above, cols(b).value, a.data,
                               a.ld, pivots, b.data, ldb);
    else
      return call<names::gesv>(scope, of<A>::layout, n, cols(b).value, a.data, a.ld, pivots, b.data,
                               ldb);
  }
}

template <class Scope, class A>
MGPU_ANYWHERE mgpu_int getri(Scope scope, A lu, detail::pivots_in<Scope, const mgpu_int> pivots) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | written >)
  return call<names::getri>(scope, of<A>::layout, order("getri", lu), lu.data, lu.ld, pivots);
}

// Cholesky, of half of a full or banded matrix.
template <class Scope, class A> MGPU_ANYWHERE mgpu_int potrf(Scope scope, A a) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | half_band | written >) {
    if constexpr (is<A, storage::half_band>)
      return call<names::pbtrf>(scope, of<A>::layout, uplo(a), a.rows, width(a), a.data, a.ld);
    else
      return call<names::potrf>(scope, of<A>::layout, uplo(a), order("potrf", a), a.data, a.ld);
  }
}

namespace detail {

template <auto Function, class Scope, class A, class B>
MGPU_ANYWHERE mgpu_int solve_definite(const char *routine, Scope scope, A a, B b) {
  const mgpu_int n = order(routine, a, rows(b)), ldb = ld_beside<A>(routine, b);
  if constexpr (is<A, storage::half_band>)
    return call<Function>(scope, of<A>::layout, uplo(a), n, width(a), cols(b).value, a.data, a.ld,
                          b.data, ldb);
  else
    return call<Function>(scope, of<A>::layout, uplo(a), n, cols(b).value, a.data, a.ld, b.data,
                          ldb);
}

template <class B> constexpr int layout_or_columns = of<B>::layout == 0 ? col_major : of<B>::layout;

} // namespace detail

template <class Scope, class A, class B> MGPU_ANYWHERE mgpu_int potrs(Scope scope, A factor, B b) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | half_band >, takes<B, right_side>) {
    if constexpr (is<A, storage::half_band>)
      return solve_definite<names::pbtrs>("potrs", scope, factor, b);
    else
      return solve_definite<names::potrs>("potrs", scope, factor, b);
  }
}

template <class Scope, class A, class B> MGPU_ANYWHERE mgpu_int posv(Scope scope, A a, B b) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | half_band | written >, takes<B, right_side>) {
    if constexpr (is<A, storage::half_band>)
      return solve_definite<names::pbsv>("posv", scope, a, b);
    else
      return solve_definite<names::posv>("posv", scope, a, b);
  }
}

template <class Scope, class A> MGPU_ANYWHERE mgpu_int potri(Scope scope, A factor) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | written >)
  return call<names::potri>(scope, of<A>::layout, uplo(factor), order("potri", factor), factor.data,
                            factor.ld);
}

MGPU_OTHER_NAME(gbtrf, getrf, false)
MGPU_OTHER_NAME(gbtrs, getrs, false)
MGPU_OTHER_NAME(gbsv, gesv, false)
MGPU_OTHER_NAME(pbtrf, potrf, false)
MGPU_OTHER_NAME(pbtrs, potrs, false)
MGPU_OTHER_NAME(pbsv, posv, false)

template <class Scope, class A> MGPU_ANYWHERE mgpu_int trtri(Scope scope, A a) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | written >)
  return call<names::trtri>(scope, of<A>::layout, uplo(a), diag(a), order("trtri", a), a.data,
                            a.ld);
}

template <class Scope, class A, class B> MGPU_ANYWHERE mgpu_int trtrs(Scope scope, A a, B b) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | with_op >, takes<B, right_side>)
  return call<names::trtrs>(scope, of<A>::layout, uplo(a), trans(a), diag(a),
                            order("trtrs", a, rows(b)), cols(b).value, a.data, a.ld, b.data,
                            ld_beside<A>("trtrs", b));
}

// A tridiagonal matrix is passed as its three diagonals. LU adds a second superdiagonal.
template <class Scope, class L, class D, class U, class U2>
MGPU_ANYWHERE mgpu_int gttrf(Scope scope, L below, D diagonal, U above, U2 second_above,
                             mgpu_int *pivots) {
  MGPU_ROUTINE_TAKING(D, takes < D, line | written >, takes < L, line | written >, takes < U,
                      line | written >, takes < U2, line | written >) {
    const mgpu_int n = diagonal.size;
    return call<names::gttrf>(scope, n, list("gttrf", below, n - 1), list("gttrf", diagonal, n),
                              list("gttrf", above, n - 1), list("gttrf", second_above, n - 2),
                              pivots);
  }
}

template <class Scope, class L, class D, class U, class U2, class B>
MGPU_ANYWHERE mgpu_int gttrs(Scope scope, op applied, L below, D diagonal, U above, U2 second_above,
                             const mgpu_int *pivots, B b) {
  MGPU_ROUTINE_TAKING(B, takes<B, right_side>, takes<L, line>, takes<D, line>, takes<U, line>,
                      takes<U2, line>) {
    const mgpu_int n = same("gttrs", rows(diagonal), rows(b));
    return call<names::gttrs>(
        scope, layout_or_columns<B>, "NTC"[int(applied) - MGPU_NO_TRANS], n, cols(b).value,
        list("gttrs", below, n - 1), list("gttrs", diagonal, n), list("gttrs", above, n - 1),
        list("gttrs", second_above, n - 2), pivots, b.data, ld_beside<B>("gttrs", b));
  }
}

template <class Scope, class L, class D, class U, class B>
MGPU_ANYWHERE mgpu_int gtsv(Scope scope, L below, D diagonal, U above, B b) {
  MGPU_ROUTINE_TAKING(B, takes<B, right_side>, takes < L, line | written >, takes < D,
                      line | written >, takes < U, line | written >) {
    const mgpu_int n = same("gtsv", rows(diagonal), rows(b));
    return call<names::gtsv>(scope, layout_or_columns<B>, n, cols(b).value,
                             list("gtsv", below, n - 1), list("gtsv", diagonal, n),
                             list("gtsv", above, n - 1), b.data, ld_beside<B>("gtsv", b));
  }
}

template <class Scope, class D, class E>
MGPU_ANYWHERE mgpu_int pttrf(Scope scope, D diagonal, E below) {
  MGPU_ROUTINE_TAKING(E, takes < E, line | written >, takes < D, line | written | of_reals >) {
    const mgpu_int n = diagonal.size;
    return call<names::pttrf>(scope, n, list("pttrf", diagonal, n), list("pttrf", below, n - 1));
  }
}

template <class Scope, class D, class E, class B>
MGPU_ANYWHERE mgpu_int pttrs(Scope scope, D diagonal, E below, B b) {
  MGPU_ROUTINE_TAKING(B, takes<B, right_side>, takes<E, line>, takes < D, line | of_reals >) {
    const mgpu_int n = same("pttrs", rows(diagonal), rows(b)), ldb = ld_beside<B>("pttrs", b);
    const auto *d = list("pttrs", diagonal, n);
    const auto *e = list("pttrs", below, n - 1);
    if constexpr (of<B>::is_complex)
      return call<names::pttrs_of_half>(scope, layout_or_columns<B>, 'L', n, cols(b).value, d, e,
                                        b.data, ldb);
    else
      return call<names::pttrs>(scope, layout_or_columns<B>, n, cols(b).value, d, e, b.data, ldb);
  }
}

template <class Scope, class D, class E, class B>
MGPU_ANYWHERE mgpu_int ptsv(Scope scope, D diagonal, E below, B b) {
  MGPU_ROUTINE_TAKING(B, takes<B, right_side>, takes < E, line | written >, takes < D,
                      line | written | of_reals >) {
    const mgpu_int n = same("ptsv", rows(diagonal), rows(b));
    return call<names::ptsv>(scope, layout_or_columns<B>, n, cols(b).value,
                             list("ptsv", diagonal, n), list("ptsv", below, n - 1), b.data,
                             ld_beside<B>("ptsv", b));
  }
}

template <class Scope, class A, class Taus>
MGPU_ANYWHERE mgpu_int geqrf(Scope scope, A a, Taus taus) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | written >, takes < Taus, line | written >)
  return call<names::geqrf>(scope, of<A>::layout, a.rows, a.cols, a.data, a.ld,
                            list("geqrf", taus, a.rows < a.cols ? a.rows : a.cols));
}

// Forms Q from the first reflectors in a. The size of `taus` is their number.
template <class Scope, class A, class Taus>
MGPU_ANYWHERE mgpu_int ungqr(Scope scope, A a, Taus taus) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | written >, takes<Taus, line>)
  return call<names::orgqr>(scope, of<A>::layout, a.rows, a.cols, taus.size, a.data, a.ld,
                            list("ungqr", taus, taus.size));
}
MGPU_OTHER_NAME(orgqr, ungqr, true)

// Multiplies c by Q, or for adjoint(qr) by the adjoint of Q.
template <class Scope, class A, class Taus, class C>
MGPU_ANYWHERE mgpu_int unmqr(Scope scope, side from, A qr, Taus taus, C c) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | with_op >, takes<Taus, line>, takes<C, right_side>) {
    const mgpu_int m = rows(c).value, n = cols(c).value;
    require("unmqr", qr.rows == (from == side::left ? m : n) && qr.cols >= taus.size);
    return call<names::ormqr>(scope, of<A>::layout, char(from), trans(qr), m, n, taus.size, qr.data,
                              qr.ld, list("unmqr", taus, taus.size), c.data,
                              ld_beside<A>("unmqr", c));
  }
}
MGPU_OTHER_NAME(ormqr, unmqr, true)

template <class Scope, class A, class Taus>
MGPU_ANYWHERE mgpu_int gelqf(Scope scope, A a, Taus taus) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | written >, takes < Taus, line | written >)
  return call<names::gelqf>(scope, of<A>::layout, a.rows, a.cols, a.data, a.ld,
                            list("gelqf", taus, a.rows < a.cols ? a.rows : a.cols));
}

// As ungqr and unmqr, with the reflectors of gelqf.
template <class Scope, class A, class Taus>
MGPU_ANYWHERE mgpu_int unglq(Scope scope, A a, Taus taus) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | written >, takes<Taus, line>)
  return call<names::orglq>(scope, of<A>::layout, a.rows, a.cols, taus.size, a.data, a.ld,
                            list("unglq", taus, taus.size));
}
MGPU_OTHER_NAME(orglq, unglq, true)

template <class Scope, class A, class Taus, class C>
MGPU_ANYWHERE mgpu_int unmlq(Scope scope, side from, A lq, Taus taus, C c) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | with_op >, takes<Taus, line>, takes<C, right_side>) {
    const mgpu_int m = rows(c).value, n = cols(c).value;
    require("unmlq", lq.cols == (from == side::left ? m : n) && lq.rows >= taus.size);
    return call<names::ormlq>(scope, of<A>::layout, char(from), trans(lq), m, n, taus.size, lq.data,
                              lq.ld, list("unmlq", taus, taus.size), c.data,
                              ld_beside<A>("unmlq", c));
  }
}
MGPU_OTHER_NAME(ormlq, unmlq, true)

// b has as many rows as the longer side of a.
template <class Scope, class A, class B> MGPU_ANYWHERE mgpu_int gels(Scope scope, A a, B b) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | with_op | written >, takes<B, right_side>) {
    require("gels", rows(b).value == (a.rows < a.cols ? a.cols : a.rows));
    return call<names::gels>(scope, of<A>::layout, trans(a), a.rows, a.cols, cols(b).value, a.data,
                             a.ld, b.data, ld_beside<A>("gels", b));
  }
}

// Swaps rows `first` to `last` - 1, counted from 0, with those that their pivots name.
template <class Scope, class A>
MGPU_ANYWHERE mgpu_int laswp(Scope scope, A a, mgpu_int first, mgpu_int last,
                             const mgpu_int *pivots, mgpu_int direction = 1) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | written >) {
    require("laswp", 0 <= first && last <= a.rows);
    return call<names::laswp>(scope, of<A>::layout, a.cols, a.data, a.ld, first + 1, last, pivots,
                              direction < 0 ? -1 : 1);
  }
}

// lacpy and laset take a whole matrix or a triangle of it.
template <class Scope, class A, class B> MGPU_ANYWHERE mgpu_int lacpy(Scope scope, A from, B to) {
  MGPU_ROUTINE_TAKING(B, takes < B, general | written >, takes < A, general | triangle >)
  return call<names::lacpy>(scope, of<A>::layout, uplo(from), same("lacpy", rows(from), rows(to)),
                            same("lacpy", cols(from), cols(to)), from.data, from.ld, to.data,
                            to.ld);
}

template <class Scope, class A>
MGPU_ANYWHERE mgpu_int laset(Scope scope, detail::element<A> off_diagonal,
                             detail::element<A> diagonal, A a) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | triangle | written >)
  return call<names::laset>(scope, of<A>::layout, uplo(a), a.rows, a.cols, scalar(off_diagonal),
                            scalar(diagonal), a.data, a.ld);
}

template <class Scope, class A> MGPU_ANYWHERE auto lange(Scope scope, norm kind, A a) {
  MGPU_ROUTINE_TAKING(A, takes<A, general>)
  return call<names::lange, real<A>>(scope, of<A>::layout, char(kind), a.rows, a.cols, a.data,
                                     a.ld);
  else return 0;
}

} // namespace v1
} // namespace mgpu
