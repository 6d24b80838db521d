// From views to the arguments of the C names.
#pragma once

#include "mgpu/c_names.hpp"
#include "rules.hpp"

namespace mgpu {
inline namespace v1 {
namespace detail {

// What differs by scope: the tag of its C names, and the type of its pivots.
template <class Scope> struct scope_traits {
  using tag = std::conditional_t<is_stream<Scope>, stream<>, Scope>;
  template <class Int> using pivots = Int *;
};
template <class Scope, class View>
using names_for = c_names<of<View>::precision, typename scope_traits<Scope>::tag>;
template <class Scope, class Int = mgpu_int>
using pivots_in = typename scope_traits<Scope>::template pivots<Int>;

// CBLAS takes a number, and LAPACKE a letter.
struct option {
  int number;
  char letter;

  MGPU_ANYWHERE constexpr operator int() const { return number; }
  MGPU_ANYWHERE constexpr operator char() const { return letter; }
};

template <class View> MGPU_ANYWHERE constexpr option trans(View /*a*/) {
  return {int(of<View>::applied), "NTC"[int(of<View>::applied) - MGPU_NO_TRANS]};
}
template <class View> MGPU_ANYWHERE constexpr option uplo(View a) {
  if constexpr (is<View, storage::general>)
    return {0, 'A'};
  return a.is_upper ? option{MGPU_UPPER, 'U'} : option{MGPU_LOWER, 'L'};
}
template <class View> MGPU_ANYWHERE constexpr option diag(View a) {
  return a.is_unit ? option{MGPU_UNIT, 'U'} : option{MGPU_NON_UNIT, 'N'};
}
template <class View> MGPU_ANYWHERE constexpr mgpu_int width(View half_band) {
  return half_band.below + half_band.above;
}

// CBLAS takes a complex number by its address, and LAPACKE by value.
template <class T> struct complex_argument {
  using R = typename real_part<T>::type;
  using in_c = std::conditional_t<std::is_same_v<R, float>, __complex__ float, __complex__ double>;
  T value;

  MGPU_ANYWHERE operator const void *() const { return &value; }
  MGPU_ANYWHERE operator in_c() const { return __builtin_bit_cast(in_c, value); }
};
template <class T> MGPU_ANYWHERE constexpr auto scalar(T value) {
  if constexpr (std::is_floating_point_v<T>)
    return value;
  else
    return complex_argument<T>{value};
}

// BLAS takes a vector by its lowest address, which for a negative stride is its last element's.
template <class T, int Size> MGPU_ANYWHERE constexpr T *start(vector<T, Size> x) {
  return x.stride < 0 && x.size > 0 ? &x[x.size - 1] : x.data;
}
// An array for which LAPACK takes no stride. It may be longer than the routine needs.
template <class T, int Size>
MGPU_ANYWHERE T *list(const char *routine, vector<T, Size> x, mgpu_int size) {
  require(routine, x.size >= size && (x.stride == 1 || size <= 1));
  return x.data;
}
// The leading dimension of right-hand sides, which may be a vector.
template <class Matrix, class View> MGPU_ANYWHERE mgpu_int ld_beside(const char *routine, View b) {
  if constexpr (!is<View, storage::vector>) {
    return b.ld;
  } else {
    const bool by_rows = of<Matrix>::layout == row_major;
    require(routine, b.stride == 1 || (by_rows && b.stride > 0));
    return by_rows ? b.stride : b.size > 1 ? b.size : 1;
  }
}

// A C++ epilogue in the form that C takes.
template <class T, class Epilogue>
__attribute__((always_inline)) MGPU_ANYWHERE inline void
finish_element(std::conditional_t<std::is_floating_point_v<T>, T, void> *value, mgpu_int row,
               mgpu_int col, void *epilogue) {
  T &element = *static_cast<T *>(value);
  element = (*static_cast<Epilogue *>(epilogue))(element, row, col);
}

// Returns the routine's info or value, 0 if it has neither, or on a stream the status.
template <auto Function, class Result = mgpu_int, class Scope, class... Arguments>
MGPU_ANYWHERE auto call([[maybe_unused]] Scope scope, Arguments... arguments) {
  using type = decltype(Function);
  constexpr bool has_output = is_stream<Scope> ? !std::is_invocable_v<type, void *, Arguments...>
                                               : !std::is_invocable_v<type, Arguments...>;
  if constexpr (is_batch<Scope>) {
    return scope.template call<Function>(arguments...);
  } else if constexpr (is_stream<Scope> && has_output) {
    static_assert(
        std::is_same_v<Scope, stream<Result>>,
        "mgpu: the stream needs a pointer for the info or value: stream(handle, &result)");
    return Function(scope.handle, arguments..., static_cast<Result *>(scope.result));
  } else if constexpr (is_stream<Scope>) {
    return Function(scope.handle, arguments...);
  } else if constexpr (has_output) {
    Result result;
    Function(arguments..., &result);
    return result;
  } else if constexpr (std::is_void_v<decltype(Function(arguments...))>) {
    Function(arguments...);
    return mgpu_int(0);
  } else {
    return Result(Function(arguments...));
  }
}

} // namespace detail
} // namespace v1
} // namespace mgpu
