// Makes a call through one of the archive's public names.
#pragma once

#include "tests/support/site.hpp"

#include <mgpu.h>
#include <mgpu_standard.h>

namespace mgpu::test {

enum class Name : uint8_t { fortran, fortran_plain, c, c_work, wave, team, stream };

template <class T> constexpr auto for_precision(auto s, auto d, auto c, auto z) {
  if constexpr (std::is_same_v<T, float>)
    return s;
  else if constexpr (std::is_same_v<T, double>)
    return d;
  else if constexpr (std::is_same_v<T, Complex<float>>)
    return c;
  else
    return z;
}

#define name_of(prefix, suffix)                                                                    \
  for_precision<T>(prefix##s##suffix, prefix##d##suffix, prefix##c##suffix, prefix##z##suffix)

// Each of the two groups of names with the same arguments.
#define fortran_name(routine) (N == Name::fortran ? name_of(, routine##_) : name_of(, routine))
#define c_name(prefix, routine, work)                                                              \
  (N == Name::c        ? name_of(prefix, routine)                                                  \
   : N == Name::c_work ? name_of(prefix, routine##work)                                            \
   : N == Name::wave   ? name_of(mgpu_wave_, routine)                                              \
                       : name_of(mgpu_team_, routine))

constexpr bool is_fortran(Name name) {
  return name == Name::fortran || name == Name::fortran_plain;
}

// In either case, by turns.
constexpr char letter(Transpose transpose, int turn) {
  const int index = int(transpose) - int(Transpose::none);
  return index < 0 || index > 2 ? '?' : "NTCntc"[index + (turn & 1) * 3];
}

template <class T> constexpr auto c_scalar(const T &scalar) {
  if constexpr (is_complex<T>)
    return &scalar;
  else
    return scalar;
}

template <Name N, class T> int invoke(const GemmCall<T> &c) {
  if constexpr (is_fortran(N)) {
    const char transa = letter(c.transa, c.m), transb = letter(c.transb, c.n);
    fortran_name(gemm)(&transa, &transb, &c.m, &c.n, &c.k, &c.alpha, c.a, &c.lda, c.b, &c.ldb,
                       &c.beta, c.c, &c.ldc);
  } else {
    const auto call = [&](auto function, auto... stream) {
      function(stream..., int(c.layout), int(c.transa), int(c.transb), c.m, c.n, c.k,
               c_scalar(c.alpha), c.a, c.lda, c.b, c.ldb, c_scalar(c.beta), c.c, c.ldc);
    };
    if constexpr (N == Name::stream)
      call(name_of(mgpu_stream_, gemm), nullptr);
    else
      call(c_name(cblas_, gemm, ));
  }
  return 0;
}

template <Name N, class T> int invoke(const CsrmvCall<T> &c) {
  if constexpr (is_fortran(N)) {
    const char trans = letter(c.trans, c.m);
    fortran_name(csrmv)(&trans, &c.m, &c.n, &c.nnz, &c.alpha, &c.base, c.values, c.row_ptr,
                        c.col_ind, c.x, &c.beta, c.y);
  } else {
    const auto call = [&](auto function, auto... stream) {
      function(stream..., int(c.trans), c.m, c.n, c.nnz, c_scalar(c.alpha), c.base, c.values,
               c.row_ptr, c.col_ind, c.x, c_scalar(c.beta), c.y);
    };
    if constexpr (N == Name::stream)
      call(name_of(mgpu_stream_, csrmv), nullptr);
    else
      call(c_name(mgpu_, csrmv, ));
  }
  return 0;
}

// A stream call's info is in ordinary host memory here, so the call waits for it.
template <Name N, class T> int invoke(const GetrfCall<T> &c) {
  int info = 99;
  if constexpr (is_fortran(N))
    fortran_name(getrf)(&c.m, &c.n, c.a, &c.lda, c.ipiv, &info);
  else if constexpr (N == Name::stream)
    name_of(mgpu_stream_, getrf)(nullptr, int(c.layout), c.m, c.n, c.a, c.lda, c.ipiv, &info);
  else
    info = c_name(LAPACKE_, getrf, _work)(int(c.layout), c.m, c.n, c.a, c.lda, c.ipiv);
  return info;
}

template <Name N, class T> int invoke(const GetrsCall<T> &c) {
  const char trans = letter(c.trans, c.n);
  int info = 99;
  if constexpr (is_fortran(N))
    fortran_name(getrs)(&trans, &c.n, &c.nrhs, c.a, &c.lda, c.ipiv, c.b, &c.ldb, &info);
  else if constexpr (N == Name::stream)
    name_of(mgpu_stream_, getrs)(nullptr, int(c.layout), trans, c.n, c.nrhs, c.a, c.lda, c.ipiv,
                                 c.b, c.ldb, &info);
  else
    info = c_name(LAPACKE_, getrs, _work)(int(c.layout), trans, c.n, c.nrhs, c.a, c.lda, c.ipiv,
                                          c.b, c.ldb);
  return info;
}

template <Name N, class T> int invoke(const GesvCall<T> &c) {
  int info = 99;
  if constexpr (is_fortran(N))
    fortran_name(gesv)(&c.n, &c.nrhs, c.a, &c.lda, c.ipiv, c.b, &c.ldb, &info);
  else if constexpr (N == Name::stream)
    name_of(mgpu_stream_, gesv)(nullptr, int(c.layout), c.n, c.nrhs, c.a, c.lda, c.ipiv, c.b, c.ldb,
                                &info);
  else
    info =
        c_name(LAPACKE_, gesv, _work)(int(c.layout), c.n, c.nrhs, c.a, c.lda, c.ipiv, c.b, c.ldb);
  return info;
}

template <Name N> int invoke_any(const AnyCall &call) {
  return std::visit([](const auto &c) { return invoke<N>(c); }, call);
}

} // namespace mgpu::test
