// The archive's public names. The generated invoke<Name>(call) makes a call through one.
#pragma once

#include "frontends/call/entry.hpp"
#include "tests/support/site.hpp"

#include <mgpu.h>
#include <mgpu_standard.h>

namespace mgpu::test {

enum class Name : uint8_t { fortran, fortran_plain, c, c_work, wave, team, stream };

constexpr Form form_of(Name name) {
  return name <= Name::fortran_plain ? Form::fortran
         : name == Name::c_work      ? Form::c
                                     : Form::c_without_workspace;
}

template <class Option> constexpr char in_either_case(int turn, Option option) {
  return char(letter_of(option) | (turn & 1) * ('a' - 'A'));
}

template <class Call> auto of_each_group(const AnyBatch &batch, auto value_of) {
  const Call first = batch.calls[0].as<Call>();
  std::vector values(batch.calls.size(), value_of(first, 0));
  for (size_t group = 1; group < values.size(); ++group) {
    const Call call = batch.calls[group].as<Call>();
    values[group] = value_of(call, group);
  }
  return values;
}

// For the routines of one precision, or of all.
template <Name N, char Precision = 0> Int invoke_batch(const AnyBatch &batch) {
  return with_call_type(batch.calls[0].routine, [&]<class Call>() -> Int {
    if constexpr (HasBatches<Call> && (Precision == 0 || precision_of<Call> == Precision))
      return invoke<N>(batch.calls[0].as<Call>(), batch);
    else
      __builtin_trap();
  });
}

} // namespace mgpu::test
