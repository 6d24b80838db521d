// Sparse matrices and their routines. Both kinds of index count from `base`.
#pragma once

#include "call.hpp"

namespace mgpu {
inline namespace v1 {

// Index may also be mgpu_int64.
template <class T, op Op = op::none, class Index = mgpu_int> struct csr_matrix {
  mgpu_int rows, cols;
  Index entries;
  const T *values;
  const Index *row_starts, *columns;
  mgpu_int base = 0;
};
template <class T> using csr_matrix_64 = csr_matrix<T, op::none, mgpu_int64>;

template <class T, op Op = op::none, class Index = mgpu_int> struct coo_matrix {
  mgpu_int rows, cols;
  Index entries;
  const T *values;
  const Index *row_indices, *columns;
  mgpu_int base = 0;
};
template <class T> using coo_matrix_64 = coo_matrix<T, op::none, mgpu_int64>;

// Each entry of `blocks` is a square block.
template <class T, layout Layout = col_major, op Op = op::none, class Index = mgpu_int>
struct bsr_matrix {
  csr_matrix<T, op::none, Index> blocks;
  mgpu_int block_size;
};
template <class T, layout Layout = col_major>
using bsr_matrix_64 = bsr_matrix<T, Layout, op::none, mgpu_int64>;

// Matrices with one pattern, whose values lie `stride` apart.
template <class T, op Op = op::none, class Index = mgpu_int> struct csr_batch {
  csr_matrix<T, op::none, Index> first;
  mgpu_int stride;
};
template <class T> using csr_batch_64 = csr_batch<T, op::none, mgpu_int64>;

template <class T, op Op, class Index> struct csr_triangle {
  csr_matrix<T, Op, Index> whole;
  bool is_upper, is_unit;
};

// What a conversion writes.
template <class T, class Index = mgpu_int> struct csr_arrays {
  T *values;
  Index *row_starts, *columns;
};

namespace detail {

template <class T, op O> using sparse_facts = facts<T, storage::csr, dynamic, dynamic, 0, O>;
template <class T, op O, class I> struct of<csr_matrix<T, O, I>> : sparse_facts<T, O> {};
template <class T, op O, class I> struct of<coo_matrix<T, O, I>> : sparse_facts<T, O> {};
template <class T, op O, class I> struct of<csr_triangle<T, O, I>> : sparse_facts<T, O> {};

template <op O, class T, class I>
MGPU_ANYWHERE constexpr csr_matrix<T, O, I> with(csr_matrix<T, op::none, I> a) {
  return {a.rows, a.cols, a.entries, a.values, a.row_starts, a.columns, a.base};
}
template <op O, class T, class I>
MGPU_ANYWHERE constexpr coo_matrix<T, O, I> with(coo_matrix<T, op::none, I> a) {
  return {a.rows, a.cols, a.entries, a.values, a.row_indices, a.columns, a.base};
}
template <op O, class T, layout L, class I>
MGPU_ANYWHERE constexpr bsr_matrix<T, L, O, I> with(bsr_matrix<T, L, op::none, I> a) {
  return {a.blocks, a.block_size};
}
template <op O, class T, class I>
MGPU_ANYWHERE constexpr csr_batch<T, O, I> with(csr_batch<T, op::none, I> a) {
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

template <class Scope, class T, op O, class I, class X, class Y>
MGPU_ANYWHERE mgpu_int spmv(Scope scope, detail::element<Y> alpha, csr_matrix<T, O, I> a, X x,
                            detail::element<Y> beta, Y y, const mgpu_int *plan) {
  MGPU_ROUTINE_TAKING(Y, takes < Y, line | written >, takes < decltype(a), csr | with_op >,
                      takes<X, line>)
  return call_by_index<I, names::csrmv_planned, names::csrmv_planned_64>(
      scope, trans(a), a.rows, a.cols, a.entries, scalar(alpha), a.base, a.values, a.row_starts,
      a.columns, of_length(x, cols(a)), scalar(beta), of_length(y, rows(a)), plan);
}

template <class Scope, class T, op O, class I, class X, class Y>
MGPU_ANYWHERE mgpu_int spmv(Scope scope, detail::element<Y> alpha, coo_matrix<T, O, I> a, X x,
                            detail::element<Y> beta, Y y) {
  MGPU_ROUTINE_TAKING(Y, takes < Y, line | written >, takes < decltype(a), csr | with_op >,
                      takes<X, line>)
  return call_by_index<I, names::coomv, names::coomv_64>(
      scope, trans(a), a.rows, a.cols, a.entries, scalar(alpha), a.base, a.values, a.row_indices,
      a.columns, of_length(x, cols(a)), scalar(beta), of_length(y, rows(a)));
}

template <class Scope, class T, layout L, op O, class I, class X, class Y>
MGPU_ANYWHERE mgpu_int spmv(Scope scope, detail::element<Y> alpha, bsr_matrix<T, L, O, I> blocked,
                            X x, detail::element<Y> beta, Y y) {
  auto a = detail::with<O>(blocked.blocks);
  MGPU_ROUTINE_TAKING(Y, takes < Y, line | written >, takes < decltype(a), csr | with_op >,
                      takes<X, line>)
  return call_by_index<I, names::bsrmv, names::bsrmv_64>(
      scope, int(L), trans(a), a.rows, a.cols, a.entries, blocked.block_size, scalar(alpha), a.base,
      a.values, a.row_starts, a.columns, of_length(x, cols(a), blocked.block_size), scalar(beta),
      of_length(y, rows(a), blocked.block_size));
}

// x and y are column-major, with a column for each matrix.
template <class Scope, class T, op O, class I, class X, class Y>
MGPU_ANYWHERE mgpu_int spmv(Scope scope, detail::element<Y> alpha, csr_batch<T, O, I> batch, X x,
                            detail::element<Y> beta, Y y) {
  static_assert(detail::of<Y>::layout != row_major, "mgpu: a batch's vectors are columns");
  auto a = detail::with<O>(batch.first);
  MGPU_ROUTINE_TAKING(Y, takes < Y, general | written >, takes < decltype(a), csr | with_op >,
                      takes<X, general>) {
    same("spmv", cols(a), rows(x));
    same("spmv", rows(a), rows(y));
    return call_by_index<I, names::csrmv_batch_strided, names::csrmv_batch_strided_64>(
        scope, trans(a), a.rows, a.cols, a.entries, scalar(alpha), a.base, a.values, batch.stride,
        a.row_starts, a.columns, x.data, x.ld, scalar(beta), y.data, y.ld,
        same("spmv", cols(x), cols(y)));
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

template <class Scope, class T, op O, class I, class X, class Word, int Length>
MGPU_ANYWHERE mgpu_int spsv(Scope scope, csr_triangle<T, O, I> half, X x,
                            vector<Word, Length> plan) {
  auto a = half.whole;
  MGPU_ROUTINE_TAKING(X, takes < X, line | written >, takes < decltype(a), csr | with_op >)
  return call_by_index<I, names::csrsv_planned, names::csrsv_planned_64>(
      scope, uplo(half), trans(a), diag(half), order("spsv", a, rows(x)), a.entries, a.base,
      a.values, a.row_starts, a.columns, start(x), x.stride, list("spsv", plan, plan.size),
      plan.size);
}

template <class Scope, class T, op O, class I, class B>
MGPU_ANYWHERE mgpu_int spsm(Scope scope, csr_triangle<T, O, I> half, B b) {
  auto a = half.whole;
  MGPU_ROUTINE_TAKING(B, takes < B, general | written >, takes < decltype(a), csr | with_op >)
  return call_by_index<I, names::csrsm, names::csrsm_64>(
      scope, of<B>::layout, uplo(half), trans(a), diag(half), order("spsm", a, rows(b)), b.cols,
      a.entries, a.base, a.values, a.row_starts, a.columns, b.data, b.ld);
}

template <class Scope, class T, op O, class I, class B, class Word, int Length>
MGPU_ANYWHERE mgpu_int spsm(Scope scope, csr_triangle<T, O, I> half, B b,
                            vector<Word, Length> plan) {
  auto a = half.whole;
  MGPU_ROUTINE_TAKING(B, takes < B, general | written >, takes < decltype(a), csr | with_op >)
  return call_by_index<I, names::csrsm_planned, names::csrsm_planned_64>(
      scope, of<B>::layout, uplo(half), trans(a), diag(half), order("spsm", a, rows(b)), b.cols,
      a.entries, a.base, a.values, a.row_starts, a.columns, b.data, b.ld,
      list("spsm", plan, plan.size), plan.size);
}

template <class Scope, class T, class I>
MGPU_ANYWHERE mgpu_int csrsv_plan(Scope scope, csr_triangle<T, op::none, I> half,
                                  vector<mgpu_int> plan) {
  auto a = half.whole;
  MGPU_ROUTINE_TAKING(vector<double>, takes<decltype(a), csr>)
  return call_by_index<I, names::csrsv_plan, names::csrsv_plan_64>(
      scope, uplo(half), order("csrsv_plan", a, rows(a)), a.entries, a.base, a.row_starts,
      a.columns, list("csrsv_plan", plan, plan.size), plan.size);
}

// `values` holds the entries on a's pattern, and gets the factors. It may be a's own array.
template <class Scope, class T, class I>
MGPU_ANYWHERE mgpu_int csrilu0(Scope scope, csr_matrix<T, op::none, I> a, T *values) {
  MGPU_ROUTINE_TAKING(decltype(a), takes<decltype(a), csr>)
  return call_by_index<I, names::csrilu0, names::csrilu0_64>(
      scope, order("csrilu0", a, rows(a)), a.entries, a.base, values, a.row_starts, a.columns);
}

template <class Scope, class T, class I>
MGPU_ANYWHERE mgpu_int csrilu0(Scope scope, csr_matrix<T, op::none, I> a, T *values,
                               const mgpu_int *plan) {
  MGPU_ROUTINE_TAKING(decltype(a), takes<decltype(a), csr>)
  return call_by_index<I, names::csrilu0_planned, names::csrilu0_planned_64>(
      scope, order("csrilu0", a, rows(a)), a.entries, a.base, values, a.row_starts, a.columns,
      plan);
}

template <class Scope, class T, class I>
MGPU_ANYWHERE mgpu_int csric0(Scope scope, csr_matrix<T, op::none, I> a, T *values) {
  MGPU_ROUTINE_TAKING(decltype(a), takes<decltype(a), csr>)
  return call_by_index<I, names::csric0, names::csric0_64>(
      scope, order("csric0", a, rows(a)), a.entries, a.base, values, a.row_starts, a.columns);
}

template <class Scope, class T, class I>
MGPU_ANYWHERE mgpu_int csric0(Scope scope, csr_matrix<T, op::none, I> a, T *values,
                              const mgpu_int *plan) {
  MGPU_ROUTINE_TAKING(decltype(a), takes<decltype(a), csr>)
  return call_by_index<I, names::csric0_planned, names::csric0_planned_64>(
      scope, order("csric0", a, rows(a)), a.entries, a.base, values, a.row_starts, a.columns, plan);
}

template <class Scope, class T, class I, class X>
MGPU_ANYWHERE mgpu_int csr_diagonal(Scope scope, csr_matrix<T, op::none, I> a, X x) {
  MGPU_ROUTINE_TAKING(X, takes < X, line | written >, takes<decltype(a), csr>) {
    require("csr_diagonal", x.size == (a.rows < a.cols ? a.rows : a.cols));
    return call_by_index<I, names::csr_diagonal, names::csr_diagonal_64>(
        scope, a.rows, a.cols, a.entries, a.base, a.values, a.row_starts, a.columns, start(x),
        x.stride);
  }
}

template <class Scope, class T, op O, class I>
MGPU_ANYWHERE mgpu_int to_csr(Scope scope, csr_matrix<T, O, I> a, csr_arrays<T, I> result) {
  MGPU_ROUTINE_TAKING(decltype(a), takes < decltype(a), csr | with_op >)
  return call_by_index<I, names::csr_transpose, names::csr_transpose_64>(
      scope, trans(a), a.rows, a.cols, a.entries, a.base, a.values, a.row_starts, a.columns,
      result.values, result.row_starts, result.columns);
}

template <class Scope, class T, op O, class I>
MGPU_ANYWHERE mgpu_int to_csr(Scope scope, coo_matrix<T, O, I> a, csr_arrays<T, I> result) {
  MGPU_ROUTINE_TAKING(decltype(a), takes < decltype(a), csr | with_op >)
  return call_by_index<I, names::coo2csr, names::coo2csr_64>(
      scope, trans(a), a.rows, a.cols, a.entries, a.base, a.values, a.row_indices, a.columns,
      result.values, result.row_starts, result.columns);
}

// `values` and `columns` are a's own arrays, passed again because the view's pointers are const.
template <class Scope, class T, class I>
MGPU_ANYWHERE mgpu_int csr_sort(Scope scope, csr_matrix<T, op::none, I> a, T *values, I *columns) {
  MGPU_ROUTINE_TAKING(decltype(a), takes<decltype(a), csr>)
  return call_by_index<I, names::csr_sort, names::csr_sort_64>(
      scope, a.rows, a.cols, a.entries, a.base, values, a.row_starts, columns);
}

template <class Scope, class T, class I>
MGPU_ANYWHERE mgpu_int csr_check(Scope scope, csr_matrix<T, op::none, I> a) {
  MGPU_ROUTINE_TAKING(vector<double>, takes<decltype(a), csr>)
  return call_by_index<I, names::csr_check, names::csr_check_64>(scope, a.rows, a.cols, a.entries,
                                                                 a.base, a.row_starts, a.columns);
}

template <class Scope, class T, class I>
MGPU_ANYWHERE mgpu_int csr_plan(Scope scope, csr_matrix<T, op::none, I> a, vector<mgpu_int> plan) {
  MGPU_ROUTINE_TAKING(vector<double>, takes<decltype(a), csr>)
  return call_by_index<I, names::csr_plan, names::csr_plan_64>(
      scope, a.rows, a.entries, a.base, a.row_starts, list("csr_plan", plan, plan.size), plan.size);
}

} // namespace v1
} // namespace mgpu
