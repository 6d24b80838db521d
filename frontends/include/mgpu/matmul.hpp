// Low-precision products over views, and the element types that they take.
#pragma once

#include "call.hpp"

#include <stdint.h>

namespace mgpu {
inline namespace v1 {

// An element of a type of matmul_types.h. It converts to and from float, and has no arithmetic.
template <int Type, class Bits> struct narrow {
  Bits bits;

  narrow() = default;
  MGPU_ANYWHERE explicit narrow(float value) { detail::matmul_names::store(&bits, Type, 0, value); }
  MGPU_ANYWHERE operator float() const { return detail::matmul_names::load(&bits, Type, 0); }
};
using tf32 = narrow<MGPU_TF32, float>;
using f16 = narrow<MGPU_HALF, uint16_t>;
using bf16 = narrow<MGPU_BFLOAT16, uint16_t>;
using e4m3 = narrow<MGPU_E4M3, uint8_t>;
using e5m2 = narrow<MGPU_E5M2, uint8_t>;
using e4m3_fnuz = narrow<MGPU_E4M3_FNUZ, uint8_t>;
using e5m2_fnuz = narrow<MGPU_E5M2_FNUZ, uint8_t>;

// The type's constant, or 0. A program may specialise it, for example for its __half.
template <class T> constexpr int matmul_type = 0;
template <int Type, class Bits> inline constexpr int matmul_type<narrow<Type, Bits>> = Type;
template <> inline constexpr int matmul_type<float> = MGPU_FLOAT;
template <> inline constexpr int matmul_type<int8_t> = MGPU_INT8;
template <> inline constexpr int matmul_type<uint8_t> = MGPU_UINT8;
template <> inline constexpr int matmul_type<int32_t> = MGPU_INT32;
#ifdef __FLT16_MAX__
template <> inline constexpr int matmul_type<_Float16> = MGPU_HALF;
#endif

// A matrix that sparse24_compress has written, in bytes() of memory.
template <class T> struct sparse24 {
  void *data;
  mgpu_int rows, cols;

  size_t bytes() const { return detail::matmul_names::sparse24_bytes(rows, cols, matmul_type<T>); }
};

namespace detail {

template <class View> constexpr int type_of = matmul_type<element<View>>;

constexpr int family_of(int type) {
  return type >= MGPU_E4M3 && type <= MGPU_E5M2_FNUZ ? MGPU_E4M3
         : type == MGPU_UINT8                        ? MGPU_INT8
                                                     : type;
}

template <int TypeOfA, class C, class... Factors> MGPU_ANYWHERE constexpr void check_matmul() {
  static_assert((of<C>::is_view && ... && of<Factors>::is_view) &&
                    (is<C, storage::general> && ... && is<Factors, storage::general>),
                "mgpu: matmul takes general matrices, each in an mgpu::matrix");
  static_assert(TypeOfA > MGPU_FLOAT && TypeOfA < MGPU_INT32,
                "mgpu: a factor is f16, bf16, tf32, fp8, int8_t or uint8_t; for floats, call gemm");
  static_assert(((family_of(type_of<Factors>) == family_of(TypeOfA)) && ...),
                "mgpu: the factors have the same type, or are both fp8, or both 8-bit integers");
  static_assert(type_of<C> != 0 && !of<C>::is_const && of<C>::applied == op::none,
                "mgpu: the result is a plain view of a type that matmul writes");
  static_assert(((of<Factors>::layout == of<C>::layout) && ...),
                "mgpu: the matrices have different layouts");
}

template <auto Function, class Scope, class A, class B, class C, class... Last>
MGPU_ANYWHERE mgpu_int call_matmul(Scope scope, float alpha, A a, B b, float beta, C c,
                                   Last... last) {
  const mgpu_int m = same("matmul", rows(c), rows(a)), n = same("matmul", cols(c), cols(b)),
                 k = same("matmul", cols(a), rows(b));
  if constexpr (is_batch<Scope>)
    return scope.template call_then<Function>(last..., of<C>::layout, trans(a), trans(b), m, n, k,
                                              alpha, a.data.first, type_of<A>, a.ld, a.data.stride,
                                              b.data.first, type_of<B>, b.ld, b.data.stride, beta,
                                              c.data.first, type_of<C>, c.ld, c.data.stride);
  else
    return call<Function>(scope, of<C>::layout, trans(a), trans(b), m, n, k, alpha, a.data,
                          type_of<A>, a.ld, b.data, type_of<B>, b.ld, beta, c.data, type_of<C>,
                          c.ld, last...);
}

template <class Scope, auto Blocking, auto OnStream> constexpr auto host_name() {
  static_assert(std::is_same_v<Scope, automatic_scope> || is_stream<Scope>,
                "mgpu: this is a host call, whose scope is automatic or a stream");
  if constexpr (is_stream<Scope>)
    return OnStream;
  else
    return Blocking;
}

template <auto Blocking, auto OnStream, class Scope, class A, class... Last>
mgpu_int call_sparse24(Scope scope, A a, Last... last) {
  return call<host_name<Scope, Blocking, OnStream>()>(scope, of<A>::layout, trans(a), rows(a).value,
                                                      cols(a).value, a.data, type_of<A>, a.ld,
                                                      last...);
}

} // namespace detail

template <class Scope, class A, class B, class C>
MGPU_ANYWHERE mgpu_int matmul(Scope scope, float alpha, A a, B b, float beta, C c,
                              const mgpu_fusion &fusion = {}) {
  using namespace detail;
  check_matmul<type_of<A>, C, A, B>();
  if constexpr (std::is_same_v<Scope, wave_scope>)
    return call_matmul<matmul_names::wave_matmul>(scope, alpha, a, b, beta, c, &fusion);
  else if constexpr (std::is_same_v<Scope, team_scope>)
    return call_matmul<matmul_names::team_matmul>(scope, alpha, a, b, beta, c, &fusion);
  else if constexpr (std::is_same_v<Scope, grid_scope>)
    return call_matmul<matmul_names::grid_matmul>(scope, alpha, a, b, beta, c, &fusion, nullptr,
                                                  nullptr);
  else if constexpr (std::is_same_v<Scope, automatic_scope>)
    return call_matmul<matmul_names::matmul>(scope, alpha, a, b, beta, c, &fusion);
  else if constexpr (is_batch<Scope>)
    return call_matmul<host_name<typename Scope::scope_type, matmul_names::matmul_batch_strided,
                                 matmul_names::stream_matmul_batch_strided>()>(scope, alpha, a, b,
                                                                               beta, c, &fusion);
  else
    return call_matmul<matmul_names::stream_matmul>(scope, alpha, a, b, beta, c, &fusion);
}

// epilogue(value, row, col) returns the float that takes the value's place.
template <class A, class B, class C, class Epilogue>
MGPU_ANYWHERE void matmul(grid_scope scope, float alpha, A a, B b, float beta, C c,
                          const mgpu_fusion &fusion, Epilogue epilogue) {
  detail::check_matmul<detail::type_of<A>, C, A, B>();
  detail::call_matmul<detail::matmul_names::grid_matmul>(
      scope, alpha, a, b, beta, c, &fusion, &detail::finish_element<float, Epilogue>, &epilogue);
}

template <class Scope, class T, class B, class C>
mgpu_int matmul(Scope scope, float alpha, sparse24<T> a, B b, float beta, C c,
                const mgpu_fusion &fusion = {}) {
  using namespace detail;
  check_matmul<matmul_type<T>, C, B>();
  return call<
      host_name<Scope, matmul_names::sparse24_matmul, matmul_names::stream_sparse24_matmul>()>(
      scope, of<C>::layout, trans(b), same("matmul", rows(c), extent<dynamic>{a.rows}),
      same("matmul", cols(c), cols(b)), same("matmul", rows(b), extent<dynamic>{a.cols}), alpha,
      a.data, matmul_type<T>, b.data, type_of<B>, b.ld, beta, c.data, type_of<C>, c.ld, &fusion);
}

template <class Scope, class A> mgpu_int sparse24_prune(Scope scope, A a) {
  return detail::call_sparse24<detail::matmul_names::sparse24_prune,
                               detail::matmul_names::stream_sparse24_prune>(scope, a);
}

template <class Scope, class A> mgpu_int sparse24_check(Scope scope, A a) {
  return detail::call_sparse24<detail::matmul_names::sparse24_check,
                               detail::matmul_names::stream_sparse24_check>(scope, a);
}

template <class Scope, class A>
mgpu_int sparse24_compress(Scope scope, A a, sparse24<detail::element<A>> compressed) {
  using namespace detail;
  require("sparse24_compress",
          rows(a).value == compressed.rows && cols(a).value == compressed.cols);
  return call_sparse24<matmul_names::sparse24_compress, matmul_names::stream_sparse24_compress>(
      scope, a, compressed.data);
}

} // namespace v1
} // namespace mgpu
