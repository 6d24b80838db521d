// Calls of the Sparse BLAS standard. T is void for its names without a precision. A call that
// fails reports the cause, returns MGPU_FAILURE, and leaves the matrix as it was.
#pragma once

#include "calls/coo2csr.hpp"
#include "calls/csrmm.hpp"
#include "calls/csrmv.hpp"
#include "calls/csrsv.hpp"
#include "calls/scal.hpp"
#include "frontends/host/host_caller.hpp"
#include "frontends/sparse_blas/matrix.hpp"

namespace mgpu {

template <class T> class SparseBlas;

template <> class SparseBlas<void> : public HostCaller {
public:
  explicit SparseBlas(const char *name) : HostCaller({name, strlen(name), 0, true, Form::c}) {}

  int ussp(int handle, int property) {
    if (StoredMatrix *a = find(handle))
      a->set(property, failure_);
    return status();
  }

  Int usgp(int handle, int property) {
    if (property >= blas_invalid_handle && property <= blas_valid_handle &&
        !StoredMatrix::find(handle))
      return property == blas_invalid_handle;
    const StoredMatrix *a = find(handle);
    const Int answer = a ? a->get(property, failure_) : 0;
    return failure_ ? status() : answer;
  }

  int usds(int handle) {
    if (find(handle))
      StoredMatrix::destroy(handle, runtimes_, failure_);
    return status();
  }

  int uscr_end(int handle) {
    const StoredMatrix *a = find(handle);
    if (!a)
      return status();
    return a->precision == 's'   ? BLAS_suscr_end(handle)
           : a->precision == 'd' ? BLAS_duscr_end(handle)
           : a->precision == 'c' ? BLAS_cuscr_end(handle)
                                 : BLAS_zuscr_end(handle);
  }

protected:
  StoredMatrix *find(int handle) {
    StoredMatrix *a = StoredMatrix::find(handle);
    if (!a)
      failure_.set("%d is not the handle of a matrix, or that has been destroyed", handle);
    return a;
  }

  bool require(bool fact, const char *otherwise) {
    if (!fact)
      failure_.set("%s", otherwise);
    return !failure_;
  }

  int status() { return failure_ ? int(fail(0, nullptr)) : 0; }
};

template <class T> class SparseBlas : public SparseBlas<void> {
public:
  using SparseBlas<void>::SparseBlas;

  int uscr_begin(Int m, Int n) {
    const int handle = require(m >= 0 && n >= 0, "m or n is negative")
                           ? StoredMatrix::enrol({m, n, precision_letter<T>, sizeof(T)}, failure_)
                           : -1;
    return status() == 0 ? handle : -1;
  }

  int uscr_insert_entry(int handle, T value, Int i, Int j) {
    return insert(handle, 1, {}, [&](Offset) { return Entry{value, i, j}; });
  }
  int uscr_insert_entries(int handle, Int count, const T *values, const Int *i, const Int *j) {
    return insert(handle, count, {values, i, j},
                  [&](Offset at) { return Entry{values[at], i[at], j[at]}; });
  }
  int uscr_insert_row(int handle, Int i, Int count, const T *values, const Int *j) {
    return insert(handle, count, {values, j},
                  [&](Offset at) { return Entry{values[at], i, j[at]}; });
  }
  int uscr_insert_col(int handle, Int j, Int count, const T *values, const Int *i) {
    return insert(handle, count, {values, i},
                  [&](Offset at) { return Entry{values[at], i[at], j}; });
  }
  int uscr_insert_clique(int handle, Int k, Int l, const T *values, Int row_stride, Int col_stride,
                         const Int *i, const Int *j) {
    return insert(handle, min(k, l) < 0 ? -1 : Offset(k) * l, {values, i, j}, [&](Offset at) {
      return Entry{values[at / l * row_stride + at % l * col_stride], i[at / l], j[at % l]};
    });
  }

  int uscr_end(int handle) {
    StoredMatrix *a = find_own(handle, false);
    if (!a || !a->reserve((a->is_mirrored() ? Offset(a->entries) : 0) +
                              (a->has_unit_diagonal ? a->rows : 0),
                          failure_))
      return status();
    const SparseArrays given = a->arrays;
    for (Int at = 0; a->is_mirrored() && at < a->inserted; ++at)
      if (const T value = values_of(given)[at]; given.rows[at] != given.columns[at])
        append(*a,
               {a->is_hermitian() ? conjugate(value) : value, given.columns[at], given.rows[at]});
    for (Int i = 0; a->has_unit_diagonal && i < a->rows; ++i)
      append(*a, {T(1), i, i});

    const SparseArrays csr = allocate_arrays(Offset(a->rows) + 1, a->entries, sizeof(T), failure_);
    if (failure_) {
      a->entries = a->inserted;
      return status();
    }
    run(Thread{}, Coo2CsrCall<T>{Transpose::none, a->rows, a->cols, a->entries, 0, values_of(given),
                                 given.rows, given.columns, values_of(csr), csr.rows, csr.columns}
                      .operation());
    free_arrays(given);
    a->arrays = csr;
    a->state = blas_valid_handle;
    return 0;
  }

  int usmv(int trans, T alpha, int handle, const T *x, Int incx, T *y, Int incy) {
    if (!require(incx > 0 && incy > 0, "an increment is not positive"))
      return status();
    return usmm(blas_rowmajor, trans, 1, alpha, handle, x, incx, y, incy);
  }

  int usmm(int order, int trans, Int nrhs, T alpha, int handle, const T *b, Int ldb, T *c,
           Int ldc) {
    StoredMatrix *a = find_own(handle, true);
    const bool plain = trans == blas_no_trans;
    if (!a || !fits(order, trans, plain ? a->cols : a->rows, nrhs, ldb, "ldb is too small") ||
        !fits(order, trans, plain ? a->rows : a->cols, nrhs, ldc, "ldc is too small"))
      return status();
    const SparseArrays csr = a->arrays_beside(c, runtimes_, failure_);
    if (nrhs == 1 && (order == blas_colmajor || (ldb == 1 && ldc == 1)))
      return perform<"csrmv">(CsrmvCall<T>{Transpose(trans), a->rows, a->cols, a->entries, alpha, 0,
                                           values_of(csr), csr.rows, csr.columns, b, T(1), c});
    return perform<"csrmm">(CsrmmCall<T>{Layout(order), Transpose(trans), a->rows, a->cols, nrhs,
                                         a->entries, alpha, 0, values_of(csr), csr.rows,
                                         csr.columns, b, ldb, T(1), c, ldc});
  }

  int ussv(int trans, T alpha, int handle, T *x, Int incx) {
    if (!require(incx > 0, "the increment is not positive"))
      return status();
    return ussm(blas_rowmajor, trans, 1, alpha, handle, x, incx);
  }

  int ussm(int order, int trans, Int nrhs, T alpha, int handle, T *b, Int ldb) {
    StoredMatrix *a = find_own(handle, true);
    if (!a || !fits(order, trans, a->rows, nrhs, ldb, "ldb is too small") ||
        !require(a->is_triangular(), "the matrix was not declared lower or upper triangular"))
      return status();
    const SparseArrays csr = a->arrays_beside(b, runtimes_, failure_);
    const Matrix<T> sides = General{Layout(order), ldb, a->rows, nrhs}.view(b);
    int outcome = status();
    for (Int j = 0; j < nrhs && outcome == 0; ++j) {
      T *x = sides.address(0, j);
      const Int step = Int(sides.row_stride);
      Int info = 0;
      outcome = perform<"csrsv">(
          CsrsvCall<T>{a->is_lower() ? Triangle::lower : Triangle::upper, Transpose(trans),
                       a->has_unit_diagonal ? Diagonal::unit : Diagonal::non_unit, a->rows,
                       a->entries, 0, values_of(csr), csr.rows, csr.columns, x, step},
          &info);
      if (info > 0) {
        failure_.set("the diagonal of row %ld is zero or missing", long(info) - 1 + a->base);
        return status();
      }
      if (outcome == 0 && alpha != T(1))
        outcome = perform<"scal">(ScalCall<T>{a->rows, alpha, x, step});
    }
    return outcome;
  }

private:
  struct Entry {
    T value;
    Int i, j;
  };

  // For MGPU_BACKEND.
  struct Name {
    char text[8] = {precision_letter<T>};
    template <size_t Length> constexpr Name(const char (&family)[Length]) {
      __builtin_memcpy(text + 1, family, Length);
    }
  };
  template <Name N> struct Binding {
    static constinit inline HostRoutine routine{{N.text, N.text + 1}, Domain::sparse, {}};
    static void print_sizes(LogText &text, const auto &call) {
      text.add(" order=%ld", long(call.order()));
    }
  };

  template <Name N, class Call> int perform(const Call &call, Int *info = nullptr) {
    return int(submit<Binding<N>>(call, info));
  }

  static T *values_of(SparseArrays arrays) { return static_cast<T *>(arrays.values); }

  StoredMatrix *find_own(int handle, bool must_have_ended) {
    StoredMatrix *a = find(handle);
    const bool is_right =
        a && require(a->precision == precision_letter<T>, "the matrix has another precision") &&
        require((a->state == blas_valid_handle) == must_have_ended,
                must_have_ended ? "the matrix needs BLAS_uscr_end first"
                                : "the matrix has already had BLAS_uscr_end");
    return is_right ? a : nullptr;
  }

  bool fits(int order, int trans, Int rows, Int nrhs, Int ld, const char *otherwise) {
    return require(is_valid(Layout(order)), "order is neither blas_rowmajor nor blas_colmajor") &&
           require(is_valid(Transpose(trans)), "trans is not a blas_trans_type") &&
           require(nrhs >= 0, "nrhs is negative") &&
           require(holds(ld, order == blas_colmajor ? rows : nrhs), otherwise);
  }

  static void append(StoredMatrix &a, Entry entry) {
    values_of(a.arrays)[a.entries] = entry.value;
    a.arrays.rows[a.entries] = entry.i;
    a.arrays.columns[a.entries++] = entry.j;
  }

  int insert(int handle, Offset count, std::initializer_list<const void *> arrays,
             Callback<Entry(Offset)> entry_at) {
    StoredMatrix *a = find_own(handle, false);
    for (const void *array : arrays)
      require(!runtimes_ || count <= 0 || locate_scalar(array, failure_).memory != Memory::device,
              "entries must be inserted from host memory");
    if (!a || !require(count >= 0, "the number of entries is negative") ||
        !a->reserve(count, failure_))
      return status();
    for (Offset at = 0; at < count && !failure_; ++at)
      if (const Entry entry = entry_at(at); a->admits(entry.i, entry.j, failure_))
        append(*a, {entry.value, entry.i - a->base, entry.j - a->base});
    a->inserted = a->entries = failure_ ? a->inserted : a->entries;
    if (!failure_)
      a->state = blas_open_handle;
    return status();
  }
};

} // namespace mgpu
