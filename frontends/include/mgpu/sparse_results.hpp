// Host calls that write a matrix in another form, or a new one. Where its size is not known, a
// routine
// `_nnz` first writes that and the row pointers.
#pragma once

#include "sparse.hpp"

namespace mgpu {
inline namespace v1 {
namespace detail {

// An argument of this type converts, as the 2 of csrgemm(scope, 2, ...) must.
template <class T> using as_is = std::common_type_t<T>;

} // namespace detail

template <class Scope, class T, class I>
mgpu_int csrgemm_nnz(Scope scope, csr_matrix<T, op::none, I> a, csr_matrix<T, op::none, I> b,
                     I *entries, I *row_starts) {
  MGPU_ROUTINE_TAKING(vector<double>, takes<decltype(a), csr>) {
    require("csrgemm_nnz", a.cols == b.rows && a.base == b.base);
    return call_by_index<I, names::csrgemm_nnz, names::csrgemm_nnz_64>(
        scope, a.rows, b.cols, a.cols, a.base, a.entries, a.row_starts, a.columns, b.entries,
        b.row_starts, b.columns, entries, row_starts);
  }
}

template <class Scope, class T, class I>
mgpu_int csrgemm(Scope scope, detail::as_is<T> alpha, csr_matrix<T, op::none, I> a,
                 csr_matrix<T, op::none, I> b, detail::as_is<I> entries, csr_arrays<T, I> result) {
  MGPU_ROUTINE_TAKING(decltype(a), takes<decltype(a), csr>) {
    require("csrgemm", a.cols == b.rows && a.base == b.base);
    return call_by_index<I, names::csrgemm, names::csrgemm_64>(
        scope, a.rows, b.cols, a.cols, scalar(alpha), a.base, a.entries, a.values, a.row_starts,
        a.columns, b.entries, b.values, b.row_starts, b.columns, entries, result.values,
        result.row_starts, result.columns);
  }
}

// `values` gets the product on c's pattern.
template <class Scope, class T, class I>
mgpu_int csrgemm_values(Scope scope, detail::as_is<T> alpha, csr_matrix<T, op::none, I> a,
                        csr_matrix<T, op::none, I> b, csr_matrix<T, op::none, I> c, T *values) {
  MGPU_ROUTINE_TAKING(decltype(a), takes<decltype(a), csr>) {
    require("csrgemm_values", a.cols == b.rows && a.base == b.base && c.rows == a.rows &&
                                  c.cols == b.cols && c.base == a.base);
    return call_by_index<I, names::csrgemm_values, names::csrgemm_values_64>(
        scope, a.rows, b.cols, a.cols, scalar(alpha), a.base, a.entries, a.values, a.row_starts,
        a.columns, b.entries, b.values, b.row_starts, b.columns, c.entries, values, c.row_starts,
        c.columns);
  }
}

template <class Scope, class T, class I>
mgpu_int csrgeam_nnz(Scope scope, csr_matrix<T, op::none, I> a, csr_matrix<T, op::none, I> b,
                     I *entries, I *row_starts) {
  MGPU_ROUTINE_TAKING(vector<double>, takes<decltype(a), csr>) {
    require("csrgeam_nnz", a.rows == b.rows && a.cols == b.cols && a.base == b.base);
    return call_by_index<I, names::csrgeam_nnz, names::csrgeam_nnz_64>(
        scope, a.rows, a.cols, a.base, a.entries, a.row_starts, a.columns, b.entries, b.row_starts,
        b.columns, entries, row_starts);
  }
}

template <class Scope, class T, class I>
mgpu_int csrgeam(Scope scope, detail::as_is<T> alpha, csr_matrix<T, op::none, I> a,
                 detail::as_is<T> beta, csr_matrix<T, op::none, I> b, detail::as_is<I> entries,
                 csr_arrays<T, I> result) {
  MGPU_ROUTINE_TAKING(decltype(a), takes<decltype(a), csr>) {
    require("csrgeam", a.rows == b.rows && a.cols == b.cols && a.base == b.base);
    return call_by_index<I, names::csrgeam, names::csrgeam_64>(
        scope, a.rows, a.cols, scalar(alpha), a.base, a.entries, a.values, a.row_starts, a.columns,
        scalar(beta), b.entries, b.values, b.row_starts, b.columns, entries, result.values,
        result.row_starts, result.columns);
  }
}

template <class Scope, class T, class I>
mgpu_int csr_merge(Scope scope, csr_matrix<T, op::none, I> a, I *entries, csr_arrays<T, I> result) {
  MGPU_ROUTINE_TAKING(decltype(a), takes<decltype(a), csr>)
  return call_by_index<I, names::csr_merge, names::csr_merge_64>(
      scope, a.rows, a.cols, a.entries, a.base, a.values, a.row_starts, a.columns, result.values,
      result.row_starts, result.columns, entries);
}

template <class Scope, class T, class B, class I>
mgpu_int to_dense(Scope scope, csr_matrix<T, op::none, I> a, B b) {
  MGPU_ROUTINE_TAKING(B, takes < B, general | written >, takes<decltype(a), csr>) {
    same("to_dense", rows(a), rows(b));
    same("to_dense", cols(a), cols(b));
    return call_by_index<I, names::csr2dense, names::csr2dense_64>(
        scope, of<B>::layout, a.rows, a.cols, a.entries, a.base, a.values, a.row_starts, a.columns,
        b.data, b.ld);
  }
}

template <class Scope, class A, class I>
mgpu_int to_csr_nnz(Scope scope, A a, I *entries, I *row_starts, mgpu_int base = 0) {
  MGPU_ROUTINE_TAKING(A, takes<A, general>)
  return call_by_index<I, names::dense2csr_nnz, names::dense2csr_nnz_64>(
      scope, of<A>::layout, a.rows, a.cols, a.data, a.ld, base, entries, row_starts);
}

template <class Scope, class A, class I>
mgpu_int to_csr(Scope scope, A a, I entries,
                csr_arrays<detail::element<A>, detail::as_is<I>> result, mgpu_int base = 0) {
  MGPU_ROUTINE_TAKING(A, takes<A, general>)
  return call_by_index<I, names::dense2csr, names::dense2csr_64>(
      scope, of<A>::layout, a.rows, a.cols, a.data, a.ld, base, entries, result.values,
      result.row_starts, result.columns);
}

template <class Scope, class T, class I>
mgpu_int to_bsr_nnz(Scope scope, csr_matrix<T, op::none, I> a, mgpu_int block_size, I *entries,
                    I *row_starts) {
  MGPU_ROUTINE_TAKING(vector<double>, takes<decltype(a), csr>)
  return call_by_index<I, names::csr2bsr_nnz, names::csr2bsr_nnz_64>(
      scope, a.rows, a.cols, a.entries, block_size, a.base, a.row_starts, a.columns, entries,
      row_starts);
}

template <layout Layout = col_major, class Scope, class T, class I>
mgpu_int to_bsr(Scope scope, csr_matrix<T, op::none, I> a, mgpu_int block_size,
                detail::as_is<I> entries, csr_arrays<T, I> result) {
  MGPU_ROUTINE_TAKING(decltype(a), takes<decltype(a), csr>)
  return call_by_index<I, names::csr2bsr, names::csr2bsr_64>(
      scope, int(Layout), a.rows, a.cols, a.entries, block_size, a.base, a.values, a.row_starts,
      a.columns, entries, result.values, result.row_starts, result.columns);
}

template <class Scope, class T, layout L, class I>
mgpu_int to_csr(Scope scope, bsr_matrix<T, L, op::none, I> blocked, csr_arrays<T, I> result) {
  auto a = blocked.blocks;
  MGPU_ROUTINE_TAKING(decltype(a), takes<decltype(a), csr>)
  return call_by_index<I, names::bsr2csr, names::bsr2csr_64>(
      scope, int(L), a.rows, a.cols, a.entries, blocked.block_size, a.base, a.values, a.row_starts,
      a.columns, result.values, result.row_starts, result.columns);
}

} // namespace v1
} // namespace mgpu
