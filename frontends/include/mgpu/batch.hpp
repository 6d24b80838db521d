// Batches in C++17, for the host. The routines of mgpu.hpp take two more scopes:
//
//   mgpu::getrf(mgpu::strided_batch(mgpu::automatic, count, infos),
//               mgpu::spaced(mgpu::matrix(a, n, n), n * n), mgpu::spaced(pivots, n));
//
//   mgpu::grouped_batch products(mgpu::automatic);
//   for (auto &each : problems)
//     mgpu::gemm(products.add(), 1, each.a, each.b, 0, each.c);
//   products.run();
#pragma once

#include "../mgpu.hpp"
#include "mgpu/c_batch_names.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <tuple>
#include <vector>

namespace mgpu {
inline namespace v1 {

template <class Scope> class grouped_batch;

namespace detail {

// An array of the first problem, and the elements from it to the next problem's. In the C names,
// that stride follows the leading dimension or increment, if the array has one.
template <class T, bool HasSpacing> struct spaced_array {
  T *first;
  mgpu_int stride;

  operator spaced_array<const T, HasSpacing>() const { return {first, stride}; }
};

template <class View> struct spaced_view : View {
  spaced_array<std::remove_pointer_t<decltype(View::data)>, true> data;
};
template <class View> struct of<spaced_view<View>> : of<View> {};

template <class View> auto start(spaced_view<View> x) {
  return decltype(x.data){start(View(x)), x.data.stride};
}
template <class View> auto list(const char *routine, spaced_view<View> x, mgpu_int size) {
  auto *first = list(routine, View(x), size);
  return spaced_array<std::remove_pointer_t<decltype(first)>, false>{first, x.data.stride};
}

// Moves the strides to their places among the arguments.
struct strides {
  static std::tuple<> placed() { return {}; }
  template <class First, class... Rest> static auto placed(First first, Rest... rest) {
    static_assert(!std::is_pointer_v<First>,
                  "mgpu: each array of a strided batch goes in spaced(), outermost");
    return std::tuple_cat(std::tuple(first), placed(rest...));
  }
  template <class T, class... Rest> static auto placed(spaced_array<T, false> array, Rest... rest) {
    return std::tuple_cat(std::tuple(array.first, array.stride), placed(rest...));
  }
  template <class T, class... Rest>
  static auto placed(spaced_array<T, true> array, mgpu_int spacing, Rest... rest) {
    return std::tuple_cat(std::tuple(array.first, spacing, array.stride), placed(rest...));
  }
};

template <class Function> struct parameters_of;
template <class Result, class... Parameters> struct parameters_of<Result (*)(Parameters...)> {
  static constexpr size_t count = sizeof...(Parameters);
  template <size_t Place> using at = std::tuple_element_t<Place, std::tuple<Parameters...>>;
};

template <auto Function, class Scope, size_t Given>
constexpr bool has_results = parameters_of<decltype(Function)>::count > Given + is_stream<Scope>;

// Returns the status, or 0 if the name has none.
template <auto Function, class Scope, class... Arguments>
mgpu_int call_batch([[maybe_unused]] Scope scope, Arguments... arguments) {
  if constexpr (is_stream<Scope>) {
    return Function(scope.handle, arguments...);
  } else if constexpr (std::is_void_v<decltype(Function(arguments...))>) {
    Function(arguments...);
    return 0;
  } else {
    return Function(arguments...);
  }
}

template <class Scope>
constexpr bool is_host_scope =
    std::is_same_v<Scope, automatic_scope> || std::is_same_v<Scope, stream<>>;

[[noreturn]] inline void stop_batch(const char *cause) {
  std::fprintf(stderr, "mgpu::grouped_batch: %s\n", cause);
  std::exit(EXIT_FAILURE);
}

// What a grouped name's Parameter lists for an argument.
template <class Parameter, class Argument> auto entry_for(Argument argument) {
  using Entry = std::remove_const_t<std::remove_pointer_t<Parameter>>;
  if constexpr (std::is_void_v<Entry>) // a complex scalar
    return argument.value;
  else
    return Entry(argument);
}

template <class Scope> struct adder : batch_scope {
  grouped_batch<Scope> *batch;

  template <auto Function, class... Arguments> mgpu_int call(Arguments... arguments) const {
    batch->template record<Function>(std::index_sequence_for<Arguments...>(), arguments...);
    return 0;
  }
};

} // namespace detail

// The view or the pivots of a strided batch's first problem, and the elements from one problem's to
// the next.
template <class View> detail::spaced_view<View> spaced(View first, mgpu_int stride) {
  return {first, {first.data, stride}};
}
template <class Int> detail::spaced_array<Int, false> spaced(Int *pivots, mgpu_int stride) {
  return {pivots, stride};
}

// A scope for `size` problems that lie evenly apart. `results` gets each one's info or value.
template <class Scope, class Result = void> class strided_batch : public detail::batch_scope {
  static_assert(detail::is_host_scope<Scope>, "mgpu: a batch is automatic, or on stream(handle)");

public:
  using scope_type = Scope;

  strided_batch(Scope scope, mgpu_int size, Result *results = nullptr)
      : scope_(scope), size_(size), results_(results) {}

  template <auto Function, class... Arguments> mgpu_int call(Arguments... arguments) const {
    const auto with = [this](auto... all) {
      if constexpr (detail::has_results<Function, Scope, sizeof...(all) + 1>) {
        static_assert(!std::is_void_v<Result>, "mgpu: the batch needs an array for the infos or "
                                               "values: strided_batch(scope, size, results)");
        return detail::call_batch<Function>(scope_, all..., size_, results_);
      } else {
        return detail::call_batch<Function>(scope_, all..., size_);
      }
    };
    return std::apply(with, detail::strides::placed(arguments...));
  }
  // For a name that has one more argument after the batch's size.
  template <auto Function, class Last, class... Arguments>
  mgpu_int call_then(Last last, Arguments... arguments) const {
    return detail::call_batch<Function>(scope_, arguments..., size_, last);
  }

private:
  Scope scope_;
  mgpu_int size_;
  Result *results_;
};

// Collects calls of one routine, in one precision and layout, and runs them as one batch. Their
// sizes, options and scalars may differ.
template <class Scope> class grouped_batch {
  static_assert(detail::is_host_scope<Scope>, "mgpu: a batch is automatic, or on stream(handle)");

public:
  explicit grouped_batch(Scope scope) : scope_(scope) {}

  // The scope of a call that is to join the batch.
  detail::adder<Scope> add() { return {{}, this}; }

  // `results` gets each call's info or value, in their order. The batch can run again.
  mgpu_int run(void *results = nullptr) const { return run_ ? run_(*this, results) : 0; }

private:
  friend detail::adder<Scope>;

  template <auto Function, size_t Place>
  using parameter =
      typename detail::parameters_of<decltype(Function)>::template at<Place +
                                                                      detail::is_stream<Scope>>;

  // An argument's entries. An array has one for each call, and the others one for each group.
  struct column {
    std::vector<unsigned char> bytes;

    template <class Entry> void push(const Entry &entry) {
      bytes.resize(bytes.size() + sizeof entry);
      std::memcpy(&bytes[bytes.size() - sizeof entry], static_cast<const void *>(&entry),
                  sizeof entry);
    }
    template <class Entry> bool ends_with(const Entry &entry) const {
      if constexpr (std::is_pointer_v<Entry>)
        return true;
      const auto *own = reinterpret_cast<const unsigned char *>(&entry);
      return std::memcmp(&bytes[bytes.size() - sizeof(Entry)], own, sizeof(Entry)) == 0;
    }
    template <class Parameter> Parameter as() const {
      if constexpr (std::is_pointer_v<Parameter>)
        return reinterpret_cast<Parameter>(bytes.data());
      else // the layout, which all groups share
        return *reinterpret_cast<const Parameter *>(bytes.data());
    }
  };

  template <auto Function, size_t... Places, class... Arguments>
  void record(std::index_sequence<Places...> /*places*/, Arguments... arguments) {
    const std::tuple entries{detail::entry_for<parameter<Function, Places>>(arguments)...};
    const auto is_as_before = [&](size_t place, auto entry) {
      return !sizes_.empty() && columns_[place].ends_with(entry);
    };
    if (run_ && run_ != &submit<Function, Places...>)
      detail::stop_batch("its calls must be of one routine and precision");
    if (run_ && !std::is_pointer_v<parameter<Function, 0>> &&
        !is_as_before(0, std::get<0>(entries)))
      detail::stop_batch("its matrices must have one layout");
    run_ = submit<Function, Places...>;
    columns_.resize(sizeof...(Places));

    const bool starts_group = !(is_as_before(Places, std::get<Places>(entries)) && ...);
    const auto push = [&](size_t place, auto entry) {
      if (starts_group || std::is_pointer_v<decltype(entry)>)
        columns_[place].push(entry);
    };
    (push(Places, std::get<Places>(entries)), ...);
    if (starts_group)
      sizes_.push_back(0);
    ++sizes_.back();
  }

  template <auto Function, size_t... Places>
  static mgpu_int submit(const grouped_batch &batch, [[maybe_unused]] void *results) {
    const auto with = [&](auto... last) {
      return detail::call_batch<Function>(
          batch.scope_, batch.columns_[Places].template as<parameter<Function, Places>>()...,
          mgpu_int(batch.sizes_.size()), batch.sizes_.data(), last...);
    };
    constexpr size_t given = sizeof...(Places) + 2;
    if constexpr (detail::has_results<Function, Scope, given>) {
      if (!results)
        detail::stop_batch("run() needs an array for the infos or values");
      return with(static_cast<parameter<Function, given>>(results));
    } else {
      return with();
    }
  }

  Scope scope_;
  std::vector<column> columns_;
  std::vector<mgpu_int> sizes_;
  mgpu_int (*run_)(const grouped_batch &, void *) = nullptr;
};

namespace detail {

template <class Scope, class Result> struct scope_traits<strided_batch<Scope, Result>> {
  using tag = strided_names<Scope>;
  template <class Int> using pivots = spaced_array<Int, false>;
};
template <class Scope> struct scope_traits<adder<Scope>> {
  using tag = grouped_names<Scope>;
  template <class Int> using pivots = Int *;
};

} // namespace detail
} // namespace v1
} // namespace mgpu
