// What a routine asks of its arguments' types and sizes.
#pragma once

#include "scopes.hpp"
#include "views.hpp"

#include <type_traits>

extern "C" [[noreturn]] MGPU_ANYWHERE void mgpu_stop_on_size_mismatch(const char *routine);

namespace mgpu {
inline namespace v1 {
namespace detail {

// A complex number is C's, or a class like std::complex.
template <class T, class = void> struct real_part {
  using type = T;
};
template <class T> struct real_part<T, std::void_t<typename T::value_type>> {
  using type = std::conditional_t<sizeof(T) == 2 * sizeof(typename T::value_type),
                                  typename T::value_type, T>;
};
template <> struct real_part<__complex__ float> {
  using type = float;
};
template <> struct real_part<__complex__ double> {
  using type = double;
};

template <class T, storage Storage, int Rows, int Cols, int Layout, op Op> struct facts {
  static constexpr bool is_view = true, is_const = std::is_const_v<T>;
  using element = std::remove_const_t<T>;
  using real = typename real_part<element>::type;
  static constexpr bool is_complex = !std::is_same_v<element, real>;
  static constexpr char precision = std::is_same_v<real, float>    ? "sc"[is_complex]
                                    : std::is_same_v<real, double> ? "dz"[is_complex]
                                                                   : 0;
  static constexpr storage stored = Storage;
  static constexpr int rows = Rows, cols = Cols, layout = Layout;
  static constexpr op applied = Op == op::adjoint && !is_complex ? op::transposed : Op;
};
template <class View> struct of : facts<double, storage::general, dynamic, dynamic, 0, op::none> {
  static constexpr bool is_view = false;
};
template <class T, int Size>
struct of<vector<T, Size>> : facts<T, storage::vector, Size, 1, 0, op::none> {};
template <class T, int R, int C, layout L, storage S, op O>
struct of<matrix<T, R, C, L, S, O>> : facts<T, S, R, C, L, O> {};

template <class View> using element = typename of<View>::element;
template <class View> using real = typename of<View>::real;
template <class View, storage Storage> constexpr bool is = of<View>::stored == Storage;

template <class Scope>
constexpr bool is_collective =
    std::is_same_v<Scope, wave_scope> || std::is_same_v<Scope, team_scope>;
template <class Scope> constexpr bool is_stream = false;
template <class Result> constexpr bool is_stream<stream<Result>> = true;
// The base of the scopes in batch.hpp, which make the C call themselves.
struct batch_scope {};
template <class Scope> constexpr bool is_batch = std::is_base_of_v<batch_scope, Scope>;

// What a routine asks of an argument: a bit for each storage that it accepts, and then further
// rules.
enum : unsigned {
  general = 1U << 0U,
  triangle = 1U << 1U,
  band = 1U << 2U,
  half_band = 1U << 3U,
  packed = 1U << 4U,
  line = 1U << 5U,
  csr = 1U << 6U,
  with_op = 1U << 7U,
  written = 1U << 8U,
  of_reals = 1U << 9U,
  half = triangle | half_band | packed,
  right_side = general | line | written
};
template <class View, unsigned Allowed> struct takes : of<View> {
  static constexpr unsigned allowed = Allowed;
};

// The first argument sets the element type.
template <class Scope, class First, class... Rest> struct rules {
  template <class Argument>
  static constexpr bool matches =
      std::is_same_v<typename Argument::element,
                     std::conditional_t<(Argument::allowed & of_reals) != 0, typename First::real,
                                        typename First::element>>;
  template <class... All> struct check {
    static constexpr int layouts = (All::layout | ...);
    static constexpr int fault = !(std::is_same_v<Scope, automatic_scope> || is_collective<Scope> ||
                                   is_stream<Scope> || is_batch<Scope>)
                                     ? 1
                                 : !(All::is_view && ...)                                 ? 2
                                 : First::precision == 0                                  ? 3
                                 : !(matches<All> && ...)                                 ? 4
                                 : !((All::allowed & 1U << unsigned(All::stored)) && ...) ? 5
                                 : !((All::applied == op::none || (All::allowed & with_op)) && ...)
                                     ? 6
                                 : ((All::is_const && (All::allowed & written)) || ...)   ? 7
                                 : !((All::layout == 0 || All::layout == layouts) && ...) ? 8
                                                                                          : 0;
  };
  static constexpr int fault = check<First, Rest...>::fault;
};

template <int One, int Other> constexpr bool differ = One != Other;

// The assertions are not in `rules`: clang treats the constants of a class with a failed assertion
// as invalid, and would report further errors.
template <int Fault> struct complaint {
  static_assert(differ<Fault, 1>,
                "mgpu: the first argument is a scope: automatic, wave, team or a stream");
  static_assert(differ<Fault, 2>,
                "mgpu: an array goes in a view, such as mgpu::matrix or mgpu::vector");
  static_assert(differ<Fault, 3>, "mgpu: elements are float, double, or complex numbers of those");
  static_assert(differ<Fault, 4>, "mgpu: the views have different element types");
  static_assert(differ<Fault, 5>, "mgpu: a view has a storage that this routine does not take; "
                                  "a triangle or a symmetric matrix needs lower() or upper()");
  static_assert(differ<Fault, 6>, "mgpu: this argument cannot be transposed");
  static_assert(differ<Fault, 7>, "mgpu: an output is a view of const elements");
  static_assert(differ<Fault, 8>, "mgpu: the matrices have different layouts");
};

template <int Fixed> struct extent {
  mgpu_int value;
};

// The sizes of op(a), after any transposition.
template <class View> MGPU_ANYWHERE constexpr auto rows(View a) {
  if constexpr (is<View, storage::vector>)
    return extent<of<View>::rows>{a.size};
  else if constexpr (of<View>::applied == op::none)
    return extent<of<View>::rows>{a.rows};
  else
    return extent<of<View>::cols>{a.cols};
}
template <class View> MGPU_ANYWHERE constexpr auto cols(View a) {
  if constexpr (is<View, storage::vector>)
    return extent<1>{1};
  else if constexpr (of<View>::applied == op::none)
    return extent<of<View>::cols>{a.cols};
  else
    return extent<of<View>::rows>{a.rows};
}

MGPU_ANYWHERE inline void require(const char *routine, bool fits) {
  if (!fits)
    mgpu_stop_on_size_mismatch(routine);
}

// Checks that the sizes agree, and returns that size.
template <int First, int... Rest>
MGPU_ANYWHERE mgpu_int same(const char *routine, extent<First> first, extent<Rest>... rest) {
  constexpr int fixed = ((First == dynamic ? 0 : First) | ... | (Rest == dynamic ? 0 : Rest));
  static_assert(((First == dynamic || First == fixed) && ... && (Rest == dynamic || Rest == fixed)),
                "mgpu: the sizes of the views do not fit each other");
  require(routine, ((rest.value == first.value) && ...));
  return first.value;
}

template <class View, class... Extents>
MGPU_ANYWHERE mgpu_int order(const char *routine, View square, Extents... others) {
  return same(routine, rows(square), cols(square), others...);
}

} // namespace detail
} // namespace v1
} // namespace mgpu

// Starts a routine's body. It defines `names`, the C names for the element type of the view First.
// The body is compiled only if each argument keeps its rule, so a mistake gives a single error.
#define MGPU_ROUTINE_TAKING(First, ...)                                                            \
  using namespace detail;                                                                          \
  using names [[maybe_unused]] = names_for<Scope, First>;                                          \
  constexpr int fault = rules<Scope, __VA_ARGS__>::fault;                                          \
  using checked [[maybe_unused]] = char[sizeof(complaint<fault>)];                                 \
  if constexpr (fault == 0)

// Another name for a routine, which may be for real elements alone.
#define MGPU_OTHER_NAME(name, target, for_reals)                                                   \
  template <class... Arguments> MGPU_ANYWHERE mgpu_int name(Arguments... arguments) {              \
    static_assert(!for_reals || !(detail::of<Arguments>::is_complex || ...),                       \
                  "mgpu: " #name " is for real elements; complex ones have " #target);             \
    return target(arguments...);                                                                   \
  }
