// Sparse matrices and their routines. Both kinds of index count from `base`.
#pragma once

#include "call.hpp"

namespace mgpu {
inline namespace v1 {

// Index may also be mgpu_int64, for spmv, spmm, spsv and csr_check.
template <class T, op Op = op::none, class Index = mgpu_int> struct csr_matrix {
  mgpu_int rows, cols;
  Index entries;
  const T *values;
  const Index *row_starts, *columns;
  mgpu_int base = 0;
};
template <class T> using csr_matrix_64 = csr_matrix<T, op::none, mgpu_int64>;

template <class T, op Op = op::none> struct coo_matrix {
  mgpu_int rows, cols, entries;
  const T *values;
  const mgpu_int *row_indices, *columns;
  mgpu_int base = 0;
};

// Each entry of `blocks` is a square block.
template <class T, layout Layout = col_major, op Op = op::none> struct bsr_matrix {
  csr_matrix<T> blocks;
  mgpu_int block_size;
};

// Matrices with one pattern, whose values lie `stride` apart.
template <class T, op Op = op::none> struct csr_batch {
  csr_matrix<T> first;
  mgpu_int stride;
};

template <class T, op Op, class Index> struct csr_triangle {
  csr_matrix<T, Op, Index> whole;
  bool is_upper, is_unit;
};

// What a conversion writes.
template <class T> struct csr_arrays {
  T *values;
  mgpu_int *row_starts, *columns;
};

namespace detail {

template <class T, op O> using sparse_facts = facts<T, storage::csr, dynamic, dynamic, 0, O>;
template <class T, op O, class I> struct of<csr_matrix<T, O, I>> : sparse_facts<T, O> {};
template <class T, op O> struct of<coo_matrix<T, O>> : sparse_facts<T, O> {};
template <class T, op O, class I> struct of<csr_triangle<T, O, I>> : sparse_facts<T, O> {};

template <op O, class T, class I>
MGPU_ANYWHERE constexpr csr_matrix<T, O, I> with(csr_matrix<T, op::none, I> a) {
  return {a.rows, a.cols, a.entries, a.values, a.row_starts, a.columns, a.base};
}
template <op O, class T> MGPU_ANYWHERE constexpr coo_matrix<T, O> with(coo_matrix<T> a) {
  return {a.rows, a.cols, a.entries, a.values, a.row_indices, a.columns, a.base};
}
template <op O, class T, layout L>
MGPU_ANYWHERE constexpr bsr_matrix<T, L, O> with(bsr_matrix<T, L> a) {
  return {a.blocks, a.block_size};
}
template <op O, class T> MGPU_ANYWHERE constexpr csr_batch<T, O> with(csr_batch<T> a) {
  return {a.first, a.stride};
}
template <op O, class T, class I>
MGPU_ANYWHERE constexpr csr_triangle<T, O, I> with(csr_triangle<T, op::none, I> a) {
  return {with<O>(a.whole), a.is_upper, a.is_unit};
}

template <class Index, auto Usual, auto Wide, class... Arguments>
MGPU_ANYWHERE mgpu_int call_by_index(Arguments... arguments) {
  if constexpr (std::is_same_v<Index, mgpu_int>)
    return call<Usual>(arguments...);
  else
    return call<Wide>(arguments...);
}

template <int Size, class T>
MGPU_ANYWHERE T *of_length(vector<T, Size> x, extent<dynamic> length, mgpu_int block_size = 1) {
  return list("spmv", x, same("spmv", extent<dynamic>{length.value * block_size}, rows(x)));
}

} // namespace detail

template <class A>
MGPU_ANYWHERE constexpr auto transposed(A a) -> decltype(detail::with<op::transposed>(a)) {
  return detail::with<op::transposed>(a);
}
template <class A>
MGPU_ANYWHERE constexpr auto adjoint(A a) -> decltype(detail::with<op::adjoint>(a)) {
  return detail::with<op::adjoint>(a);
}

template <class T, class I>
MGPU_ANYWHERE constexpr csr_triangle<T, op::none, I> lower(csr_matrix<T, op::none, I> a) {
  return {a, false, false};
}
template <class T, class I>
MGPU_ANYWHERE constexpr csr_triangle<T, op::none, I> upper(csr_matrix<T, op::none, I> a) {
  return {a, true, false};
}

// The sparse product. A packed symmetric matrix goes to symv.
template <class Scope, class A, class X, class Y>
MGPU_ANYWHERE mgpu_int spmv(Scope scope, detail::element<Y> alpha, A a, X x,
                            detail::element<Y> beta, Y y) {
  MGPU_ROUTINE_TAKING(Y, takes < Y, line | written >, takes < A, csr | with_op >, takes<X, line>)
  return call_by_index<decltype(a.entries), names::csrmv, names::csrmv_64>(
      scope, trans(a), a.rows, a.cols, a.entries, scalar(alpha), a.base, a.values, a.row_starts,
      a.columns, of_length(x, cols(a)), scalar(beta), of_length(y, rows(a)));
}

template <class Scope, class T, op O, class X, class Y>
MGPU_ANYWHERE mgpu_int spmv(Scope scope, detail::element<Y> alpha, csr_matrix<T, O> a, X x,
                            detail::element<Y> beta, Y y, const mgpu_int *plan) {
  MGPU_ROUTINE_TAKING(Y, takes < Y, line | written >, takes < decltype(a), csr | with_op >,
                      takes<X, line>)
  return call<names::csrmv_planned>(
      scope, trans(a), a.rows, a.cols, a.entries, scalar(alpha), a.base, a.values, a.row_starts,
      a.columns, of_length(x, cols(a)), scalar(beta), of_length(y, rows(a)), plan);
}

template <class Scope, class T, op O, class X, class Y>
MGPU_ANYWHERE mgpu_int spmv(Scope scope, detail::element<Y> alpha, coo_matrix<T, O> a, X x,
                            detail::element<Y> beta, Y y) {
  MGPU_ROUTINE_TAKING(Y, takes < Y, line | written >, takes < decltype(a), csr | with_op >,
                      takes<X, line>)
  return call<names::coomv>(scope, trans(a), a.rows, a.cols, a.entries, scalar(alpha), a.base,
                            a.values, a.row_indices, a.columns, of_length(x, cols(a)), scalar(beta),
                            of_length(y, rows(a)));
}

template <class Scope, class T, layout L, op O, class X, class Y>
MGPU_ANYWHERE mgpu_int spmv(Scope scope, detail::element<Y> alpha, bsr_matrix<T, L, O> blocked, X x,
                            detail::element<Y> beta, Y y) {
  auto a = detail::with<O>(blocked.blocks);
  MGPU_ROUTINE_TAKING(Y, takes < Y, line | written >, takes < decltype(a), csr | with_op >,
                      takes<X, line>)
  return call<names::bsrmv>(scope, int(L), trans(a), a.rows, a.cols, a.entries, blocked.block_size,
                            scalar(alpha), a.base, a.values, a.row_starts, a.columns,
                            of_length(x, cols(a), blocked.block_size), scalar(beta),
                            of_length(y, rows(a), blocked.block_size));
}

// x and y are column-major, with a column for each matrix.
template <class Scope, class T, op O, class X, class Y>
MGPU_ANYWHERE mgpu_int spmv(Scope scope, detail::element<Y> alpha, csr_batch<T, O> batch, X x,
                            detail::element<Y> beta, Y y) {
  static_assert(detail::of<Y>::layout != row_major, "mgpu: a batch's vectors are columns");
  auto a = detail::with<O>(batch.first);
  MGPU_ROUTINE_TAKING(Y, takes < Y, general | written >, takes < decltype(a), csr | with_op >,
                      takes<X, general>) {
    same("spmv", cols(a), rows(x));
    same("spmv", rows(a), rows(y));
    return call<names::csrmv_batch_strided>(scope, trans(a), a.rows, a.cols, a.entries,
                                            scalar(alpha), a.base, a.values, batch.stride,
                                            a.row_starts, a.columns, x.data, x.ld, scalar(beta),
                                            y.data, y.ld, same("spmv", cols(x), cols(y)));
  }
}

template <class Scope, class T, op O, class I, class B, class C>
MGPU_ANYWHERE mgpu_int spmm(Scope scope, detail::element<C> alpha, csr_matrix<T, O, I> a, B b,
                            detail::element<C> beta, C c) {
  MGPU_ROUTINE_TAKING(C, takes < C, general | written >, takes < decltype(a), csr | with_op >,
                      takes<B, general>) {
    same("spmm", cols(a), rows(b));
    same("spmm", rows(a), rows(c));
    return call_by_index<I, names::csrmm, names::csrmm_64>(
        scope, of<C>::layout, trans(a), a.rows, a.cols, same("spmm", cols(b), cols(c)), a.entries,
        scalar(alpha), a.base, a.values, a.row_starts, a.columns, b.data, b.ld, scalar(beta),
        c.data, c.ld);
  }
}

template <class Scope, class T, op O, class I, class X>
MGPU_ANYWHERE mgpu_int spsv(Scope scope, csr_triangle<T, O, I> half, X x) {
  auto a = half.whole;
  MGPU_ROUTINE_TAKING(X, takes < X, line | written >, takes < decltype(a), csr | with_op >)
  return call_by_index<I, names::csrsv, names::csrsv_64>(
      scope, uplo(half), trans(a), diag(half), order("spsv", a, rows(x)), a.entries, a.base,
      a.values, a.row_starts, a.columns, start(x), x.stride);
}

template <class Scope, class T, op O>
MGPU_ANYWHERE mgpu_int to_csr(Scope scope, csr_matrix<T, O> a, csr_arrays<T> result) {
  MGPU_ROUTINE_TAKING(decltype(a), takes < decltype(a), csr | with_op >)
  return call<names::csr_transpose>(scope, trans(a), a.rows, a.cols, a.entries, a.base, a.values,
                                    a.row_starts, a.columns, result.values, result.row_starts,
                                    result.columns);
}

template <class Scope, class T, op O>
MGPU_ANYWHERE mgpu_int to_csr(Scope scope, coo_matrix<T, O> a, csr_arrays<T> result) {
  MGPU_ROUTINE_TAKING(decltype(a), takes < decltype(a), csr | with_op >)
  return call<names::coo2csr>(scope, trans(a), a.rows, a.cols, a.entries, a.base, a.values,
                              a.row_indices, a.columns, result.values, result.row_starts,
                              result.columns);
}

// `values` and `columns` are a's own arrays, passed again because the view's pointers are const.
template <class Scope, class T>
MGPU_ANYWHERE mgpu_int csr_sort(Scope scope, csr_matrix<T> a, T *values, mgpu_int *columns) {
  MGPU_ROUTINE_TAKING(decltype(a), takes<decltype(a), csr>)
  return call<names::csr_sort>(scope, a.rows, a.cols, a.entries, a.base, values, a.row_starts,
                               columns);
}

template <class Scope, class T, class I>
MGPU_ANYWHERE mgpu_int csr_check(Scope scope, csr_matrix<T, op::none, I> a) {
  MGPU_ROUTINE_TAKING(vector<double>, takes<decltype(a), csr>)
  return call_by_index<I, names::csr_check, names::csr_check_64>(scope, a.rows, a.cols, a.entries,
                                                                 a.base, a.row_starts, a.columns);
}

template <class Scope, class T>
MGPU_ANYWHERE mgpu_int csr_plan(Scope scope, csr_matrix<T> a, vector<mgpu_int> plan) {
  MGPU_ROUTINE_TAKING(vector<double>, takes<decltype(a), csr>)
  return call<names::csr_plan>(scope, a.rows, a.entries, a.base, a.row_starts,
                               list("csr_plan", plan, plan.size), plan.size);
}

} // namespace v1
} // namespace mgpu
