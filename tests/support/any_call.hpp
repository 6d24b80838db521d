// A call of any routine, and its result, as plain bytes.
#pragma once

#include "all_calls.hpp"

#include <cstring>
#include <stdexcept>
#include <vector>

namespace mgpu::test {

struct AnyCall {
  int routine = 0; // in the catalogue
  alignas(16) unsigned char bytes[176] = {};

  AnyCall() = default;
  template <class Call>
    requires(index_of<Call> >= 0)
  AnyCall(const Call &call) : routine(index_of<Call>) {
    static_assert(sizeof(call) <= sizeof(bytes));
    std::memcpy(bytes, &call, sizeof(call));
  }

  template <class Call> Call as() const {
    Call call;
    __builtin_memcpy(static_cast<void *>(&call), bytes, sizeof(call));
    return call;
  }
};

// Without strides, its arrays are lists of addresses, and it may have many groups.
struct AnyBatch {
  std::vector<AnyCall> calls;
  std::vector<Int> sizes, strides;
  void *results = nullptr; // or infos
  void *stream = nullptr;
};

template <class Call>
concept HasBatches = requires { &Call::strided_checks; };

// Holds an info or any result exactly. 0 for a routine that yields nothing.
using Outcome = Complex<double>;
template <class Result> Outcome outcome_of(Result result) {
  return {double(real_part(result)), double(imaginary_part(result))};
}

template <class Call> constexpr char precision_of = 0;
template <template <class> class Call, class T>
constexpr char precision_of<Call<T>> = precision_letter<T>;

template <class Call, template <class> class Wanted> constexpr bool is_one = false;
template <template <class> class Call, class T> constexpr bool is_one<Call<T>, Call> = true;
template <class Call, template <class> class... Wanted>
constexpr bool is_one_of = (is_one<Call, Wanted> || ...);

} // namespace mgpu::test
