// LAPACK's eigenvalues and singular values. A routine returns its info, or on a stream the status.
#pragma once

#include "lapack.hpp"

namespace mgpu {
inline namespace v1 {

enum class job : char { values = 'N', vectors = 'V' };
// What a tridiagonal problem does with z: nothing, replace it by the vectors, or multiply it by
// them.
enum class basis : char { none = 'N', identity = 'I', given = 'V' };

// A part of a spectrum: all of it, the values above `lower` and up to `upper`, or those numbered
// `first` to `last`, counted from 1.
struct selection {
  char range = 'A';
  double lower = 0, upper = 0;
  mgpu_int first = 0, last = 0;

  MGPU_ANYWHERE static constexpr selection values(double lower, double upper) {
    return {'V', lower, upper};
  }
  MGPU_ANYWHERE static constexpr selection indices(mgpu_int first, mgpu_int last) {
    return {'I', 0, 0, first, last};
  }
};

namespace detail {

// `before` has the arguments between the layout and vl.
template <auto Function, class Scope, class A, class W, class Z, class... Before>
MGPU_ANYWHERE mgpu_int select(const char *routine, Scope scope, selection part, A a,
                              mgpu_int *found, W values, Z z, mgpu_int *list_of_vectors,
                              Before... before) {
  const mgpu_int n = order(routine, a, rows(values));
  require(routine, z.cols == 0 || (z.rows == n &&
                                   z.cols >= (part.range == 'I' ? part.last - part.first + 1 : n)));
  return call<Function>(scope, of<A>::layout, before..., real<A>(part.lower), real<A>(part.upper),
                        part.first, part.last, real<A>(0), found, list(routine, values, n), z.data,
                        z.ld, list_of_vectors);
}
template <class Z> MGPU_ANYWHERE constexpr char job_for(Z vectors) {
  return vectors.cols == 0 ? 'N' : 'V';
}

template <auto Function, class Scope, class A, class W>
MGPU_ANYWHERE mgpu_int eigenproblem(const char *routine, Scope scope, job wanted, A a, W values) {
  return call<Function>(scope, of<A>::layout, char(wanted), uplo(a),
                        order(routine, a, rows(values)), a.data, a.ld,
                        list(routine, values, a.rows));
}

template <auto Function, class Scope, class A, class B, class W>
MGPU_ANYWHERE mgpu_int pencil(const char *routine, Scope scope, mgpu_int type, job wanted, A a, B b,
                              W values) {
  require(routine, a.is_upper == b.is_upper);
  return call<Function>(scope, of<A>::layout, type, char(wanted), uplo(a),
                        order(routine, a, rows(b), cols(b), rows(values)), a.data, a.ld, b.data,
                        b.ld, list(routine, values, a.rows));
}

template <auto Function, class Scope, class D, class E, class Z>
MGPU_ANYWHERE mgpu_int tridiagonal_problem(const char *routine, Scope scope, char option,
                                           D diagonal, E below, Z z) {
  const mgpu_int n = diagonal.size;
  require(routine, option == 'N' || (z.rows == n && z.cols == n));
  return call<Function>(scope, of<Z>::layout, option, n, list(routine, diagonal, n),
                        list(routine, below, n - 1), z.data, z.ld);
}

} // namespace detail

// With job::vectors, the eigenvectors replace the whole of a, and not just its stored half.
template <class Scope, class A, class W>
MGPU_ANYWHERE mgpu_int heev(Scope scope, job wanted, A a, W values) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | written >, takes < W, line | written | of_reals >)
  return eigenproblem<names::syev>("heev", scope, wanted, a, values);
}
MGPU_OTHER_NAME(syev, heev, true)

// It differs from heev only in the routine that a CPU's LAPACK is asked for.
template <class Scope, class A, class W>
MGPU_ANYWHERE mgpu_int heevd(Scope scope, job wanted, A a, W values) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | written >, takes < W, line | written | of_reals >)
  return eigenproblem<names::heevd>("heevd", scope, wanted, a, values);
}
MGPU_OTHER_NAME(syevd, heevd, true)

// `type` is LAPACK's: 1 for a x = lambda b x. Both matrices have the same half stored.
template <class Scope, class A, class B, class W>
MGPU_ANYWHERE mgpu_int hegv(Scope scope, mgpu_int type, job wanted, A a, B b, W values) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | written >, takes < B, triangle | written >,
                      takes < W, line | written | of_reals >)
  return pencil<names::sygv>("hegv", scope, type, wanted, a, b, values);
}
MGPU_OTHER_NAME(sygv, hegv, true)

template <class Scope, class A, class B, class W>
MGPU_ANYWHERE mgpu_int hegvd(Scope scope, mgpu_int type, job wanted, A a, B b, W values) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | written >, takes < B, triangle | written >,
                      takes < W, line | written | of_reals >)
  return pencil<names::hegvd>("hegvd", scope, type, wanted, a, b, values);
}
MGPU_OTHER_NAME(sygvd, hegvd, true)

// In these three, z may be an empty matrix<T>() for values alone. `failures` has an integer for
// each row of a, and `supports` two.
template <class Scope, class A, class W, class Z>
MGPU_ANYWHERE mgpu_int heevx(Scope scope, selection part, A a, mgpu_int *found, W values, Z z,
                             mgpu_int *failures) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | written >, takes < W, line | written | of_reals >,
                      takes < Z, general | written >)
  return detail::select<names::syevx>("heevx", scope, part, a, found, values, z, failures,
                                      job_for(z), part.range, uplo(a), a.rows, a.data, a.ld);
}
MGPU_OTHER_NAME(syevx, heevx, true)

template <class Scope, class A, class W, class Z>
MGPU_ANYWHERE mgpu_int heevr(Scope scope, selection part, A a, mgpu_int *found, W values, Z z,
                             mgpu_int *supports) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | written >, takes < W, line | written | of_reals >,
                      takes < Z, general | written >)
  return detail::select<names::heevr>("heevr", scope, part, a, found, values, z, supports,
                                      job_for(z), part.range, uplo(a), a.rows, a.data, a.ld);
}
MGPU_OTHER_NAME(syevr, heevr, true)

template <class Scope, class A, class B, class W, class Z>
MGPU_ANYWHERE mgpu_int hegvx(Scope scope, mgpu_int type, selection part, A a, B b, mgpu_int *found,
                             W values, Z z, mgpu_int *failures) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | written >, takes < B, triangle | written >,
                      takes < W, line | written | of_reals >, takes < Z, general | written >) {
    require("hegvx", a.is_upper == b.is_upper);
    return detail::select<names::sygvx>(
        "hegvx", scope, part, a, found, values, z, failures, type, job_for(z), part.range, uplo(a),
        order("hegvx", a, rows(b), cols(b)), a.data, a.ld, b.data, b.ld);
  }
}
MGPU_OTHER_NAME(sygvx, hegvx, true)

// Turns a into the matrix of a standard problem, by the Cholesky factor of b.
template <class Scope, class A, class B>
MGPU_ANYWHERE mgpu_int hegst(Scope scope, mgpu_int type, A a, B factor) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | written >, takes<B, triangle>) {
    require("hegst", a.is_upper == factor.is_upper);
    return call<names::sygst>(scope, of<A>::layout, type, uplo(a),
                              order("hegst", a, rows(factor), cols(factor)), a.data, a.ld,
                              factor.data, factor.ld);
  }
}
MGPU_OTHER_NAME(sygst, hegst, true)

template <class Scope, class A, class D, class E, class Taus>
MGPU_ANYWHERE mgpu_int hetrd(Scope scope, A a, D diagonal, E below, Taus taus) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | written >, takes < D, line | written | of_reals >,
                      takes < E, line | written | of_reals >, takes < Taus, line | written >) {
    const mgpu_int n = order("hetrd", a, rows(diagonal));
    return call<names::sytrd>(scope, of<A>::layout, uplo(a), n, a.data, a.ld,
                              list("hetrd", diagonal, n), list("hetrd", below, n - 1),
                              list("hetrd", taus, n - 1));
  }
}
MGPU_OTHER_NAME(sytrd, hetrd, true)

// Q replaces the whole of a.
template <class Scope, class A, class Taus>
MGPU_ANYWHERE mgpu_int ungtr(Scope scope, A a, Taus taus) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | written >, takes<Taus, line>)
  return call<names::orgtr>(scope, of<A>::layout, uplo(a), order("ungtr", a), a.data, a.ld,
                            list("ungtr", taus, a.rows - 1));
}
MGPU_OTHER_NAME(orgtr, ungtr, true)

// Multiplies c by Q, or for adjoint(reduced) by the adjoint of Q.
template <class Scope, class A, class Taus, class C>
MGPU_ANYWHERE mgpu_int unmtr(Scope scope, side from, A reduced, Taus taus, C c) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | with_op >, takes<Taus, line>, takes<C, right_side>) {
    const mgpu_int m = rows(c).value, n = cols(c).value;
    require("unmtr", order("unmtr", reduced) == (from == side::left ? m : n));
    return call<names::ormtr>(scope, of<A>::layout, char(from), uplo(reduced), trans(reduced), m, n,
                              reduced.data, reduced.ld, list("unmtr", taus, reduced.rows - 1),
                              c.data, ld_beside<A>("unmtr", c));
  }
}
MGPU_OTHER_NAME(ormtr, unmtr, true)

// In these three, the values replace the diagonal. z may be an empty matrix<T>() if it is not used.
template <class Scope, class D, class E, class Z>
MGPU_ANYWHERE mgpu_int steqr(Scope scope, basis start, D diagonal, E below, Z z) {
  MGPU_ROUTINE_TAKING(Z, takes < Z, general | written >, takes < D, line | written | of_reals >,
                      takes < E, line | written | of_reals >)
  return tridiagonal_problem<names::steqr>("steqr", scope, char(start), diagonal, below, z);
}

template <class Scope, class D, class E, class Z>
MGPU_ANYWHERE mgpu_int stedc(Scope scope, basis start, D diagonal, E below, Z z) {
  MGPU_ROUTINE_TAKING(Z, takes < Z, general | written >, takes < D, line | written | of_reals >,
                      takes < E, line | written | of_reals >) {
    if constexpr (of<Z>::is_complex)
      return tridiagonal_problem<names::stedc_complex>("stedc", scope, char(start), diagonal, below,
                                                       z);
    else
      return tridiagonal_problem<names::stedc>("stedc", scope, char(start), diagonal, below, z);
  }
}

template <class Scope, class D, class E, class Z>
MGPU_ANYWHERE mgpu_int stev(Scope scope, job wanted, D diagonal, E below, Z z) {
  MGPU_ROUTINE_TAKING(Z, takes < Z, general | written | of_reals >, takes < D, line | written >,
                      takes < E, line | written >)
  return tridiagonal_problem<names::stev>("stev", scope, char(wanted), diagonal, below, z);
}

// u and vt are square, hold a vector for each value, or are empty. `scratch` is as long as the
// values.
template <class Scope, class A, class S, class U, class V, class E>
MGPU_ANYWHERE mgpu_int gesvd(Scope scope, A a, S values, U u, V vt, E scratch) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | written >, takes < U, general | written >, takes < V,
                      general | written >, takes < S, line | written | of_reals >, takes < E,
                      line | written | of_reals >) {
    const mgpu_int count = a.rows < a.cols ? a.rows : a.cols;
    const auto job_of = [count](mgpu_int length, mgpu_int vectors, mgpu_int wanted) {
      require("gesvd",
              vectors == 0 || (length == wanted && (vectors == count || vectors == length)));
      return vectors == 0 ? 'N' : vectors == length ? 'A' : 'S';
    };
    return call<names::gesvd>(scope, of<A>::layout, job_of(u.rows, u.cols, a.rows),
                              job_of(vt.cols, vt.rows, a.cols), a.rows, a.cols, a.data, a.ld,
                              list("gesvd", values, count), u.data, u.ld, vt.data, vt.ld,
                              list("gesvd", scratch, count - 1));
  }
}

// u and vt are both square, both hold a vector for each value, or are both empty.
template <class Scope, class A, class S, class U, class V>
MGPU_ANYWHERE mgpu_int gesdd(Scope scope, A a, S values, U u, V vt) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | written >, takes < U, general | written >, takes < V,
                      general | written >, takes < S, line | written | of_reals >) {
    const mgpu_int count = a.rows < a.cols ? a.rows : a.cols;
    const bool are_empty = u.cols == 0 && vt.rows == 0,
               are_thin = u.cols == count && vt.rows == count;
    require("gesdd", are_empty || (u.rows == a.rows && vt.cols == a.cols &&
                                   (are_thin || (u.cols == a.rows && vt.rows == a.cols))));
    return call<names::gesdd>(scope, of<A>::layout,
                              are_empty  ? 'N'
                              : are_thin ? 'S'
                                         : 'A',
                              a.rows, a.cols, a.data, a.ld, list("gesdd", values, count), u.data,
                              u.ld, vt.data, vt.ld);
  }
}

// b has as many rows as a's longer side.
template <class Scope, class A, class B, class S>
MGPU_ANYWHERE mgpu_int gelsd(Scope scope, A a, B b, S values, double rcond, mgpu_int *rank) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | written >, takes<B, right_side>, takes < S,
                      line | written | of_reals >) {
    require("gelsd", rows(b).value == (a.rows > a.cols ? a.rows : a.cols));
    return call<names::gelsd>(scope, of<A>::layout, a.rows, a.cols, cols(b).value, a.data, a.ld,
                              b.data, ld_beside<A>("gelsd", b),
                              list("gelsd", values, a.rows < a.cols ? a.rows : a.cols),
                              real<A>(rcond), rank);
  }
}

template <class Scope, class A, class Taus>
MGPU_ANYWHERE mgpu_int geqp3(Scope scope, A a, mgpu_int *columns, Taus taus) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | written >, takes < Taus, line | written >)
  return call<names::geqp3>(scope, of<A>::layout, a.rows, a.cols, a.data, a.ld, columns,
                            list("geqp3", taus, a.rows < a.cols ? a.rows : a.cols));
}

namespace detail {

template <auto Function, class Scope, class A, class L, class R, class... Values>
MGPU_ANYWHERE mgpu_int general_eigenproblem(Scope scope, A a, L left, R right, Values... values) {
  const mgpu_int n = order("geev", a, rows(values)...);
  require("geev", (left.cols == 0 || (left.rows == n && left.cols == n)) &&
                      (right.cols == 0 || (right.rows == n && right.cols == n)));
  return call<Function>(scope, of<A>::layout, job_for(left), job_for(right), n, a.data, a.ld,
                        list("geev", values, n)..., left.data, left.ld, right.data, right.ld);
}

} // namespace detail

// For real elements. Vectors that are not wanted are an empty matrix<T>().
template <class Scope, class A, class Re, class Im, class L, class R>
MGPU_ANYWHERE mgpu_int geev(Scope scope, A a, Re real_parts, Im imaginary_parts, L left, R right) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | written | of_reals >, takes < Re, line | written >,
                      takes < Im, line | written >, takes < L, general | written >, takes < R,
                      general | written >)
  return general_eigenproblem<names::geev>(scope, a, left, right, real_parts, imaginary_parts);
}

// For complex elements.
template <class Scope, class A, class W, class L, class R>
MGPU_ANYWHERE mgpu_int geev(Scope scope, A a, W values, L left, R right) {
  static_assert(detail::of<A>::is_complex, "mgpu: a real geev takes the values' two parts apart");
  MGPU_ROUTINE_TAKING(A, takes < A, general | written >, takes < W, line | written >, takes < L,
                      general | written >, takes < R, general | written >)
  return general_eigenproblem<names::geev_complex>(scope, a, left, right, values);
}

} // namespace v1
} // namespace mgpu
