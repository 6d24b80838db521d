// The part of a host call that runs on a GPU: in mgpu's kernels, or in the vendor's library.
#pragma once

#include "frontends/host/cpu/cpu_caller.hpp"
#include "frontends/host/gpu/result_slot.hpp"

namespace mgpu {

class GpuCaller : public CpuCaller {
public:
  using CpuCaller::CpuCaller;

protected:
  // The vendors' pivots and indices have 4 bytes.
  template <class Call>
  static constexpr bool is_delegated =
      sizeof(Int) == 4 && requires(Stream &stream, const Call &call) {
        delegate(stream, stream.vendor_libraries(), call.operation(), nullptr);
      };

  template <class Binding, class Call> const HostRoutine *delegated() const {
    return is_delegated<Call> && choice_->backend == Backend::vendor ? &Binding::routine : nullptr;
  }

  template <class Call> static ResultSlot slot_for(ResultOfCall<Call> *result) {
    return {result, result ? sizeof(*result) : 0, HasResult<decltype(Call{}.operation())>};
  }

  template <class Call> static ScalarSlot scalar_slot_of(Call &call) {
    if constexpr (HasScalarOutput<Call>)
      return {call.scalar_output(), sizeof *call.scalar_output(), &call,
              [](void *own, void *place) {
                auto *&output = static_cast<Call *>(own)->scalar_output();
                output = static_cast<__remove_reference_t(decltype(output))>(place);
              }};
    return {};
  }

  template <class Call>
  void on_gpu(const Call &call, Stream &stream, ResultOfCall<Call> *word) const {
    if constexpr (is_delegated<Call>)
      if (delegates_)
        return delegate(stream, stream.vendor_libraries(), call.operation(), word);
    enqueue(stream, call.operation(), word);
  }

  void with_stream(Location at, Callback<void(Stream &)> use);
  void run_on_gpu(Location at, Callback<void(Stream &, void *word)> work,
                  const HostRoutine *delegated, ResultSlot result, ScalarSlot scalar = {});
  void hand_over(Stream &stream, void *place, const void *value, size_t bytes);
  void launch(Stream &stream, const HostRoutine *delegated, Callback<void()> plan);

  bool delegates_ = false; // to the vendor's library
  bool has_waited_ = false;

  // For the log.
  const GpuDescription *gpu_ = nullptr;
  const char *vendor_library_ = nullptr;
};

} // namespace mgpu
