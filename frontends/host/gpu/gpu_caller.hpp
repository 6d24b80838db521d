// The part of a host call that runs on a GPU: in mgpu's kernels, or in the vendor's library.
#pragma once

#include "frontends/host/cpu/cpu_caller.hpp"
#include "frontends/host/gpu/result_slot.hpp"
#include "frontends/host/vendor/vendor_routine.hpp"

namespace mgpu {

struct Problems;

class GpuCaller : public CpuCaller {
public:
  using CpuCaller::CpuCaller;

protected:
  // The vendors' pivots and indices have 4 bytes.
  template <class Call>
  static constexpr bool has_dense_vendor = sizeof(Int) == 4 && vendor_routine<Call>.name != nullptr;
  template <class Call>
  static constexpr bool has_sparse_vendor =
      sizeof(Int) == 4 && requires(Stream &stream, const Call &call) {
        delegate(stream, stream.vendor_libraries(), call.operation());
      };
  template <class Call>
  static constexpr bool has_vendor = has_dense_vendor<Call> || has_sparse_vendor<Call>;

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
    const auto natively = [&] { enqueue(stream, call.operation(), word); };
    if constexpr (has_vendor<Call>)
      if (delegates_)
        return by_vendor(stream, call, word) ? void()
                                             : stream.carry_out(Callback<void()>(natively));
    natively();
  }

  template <class Call> bool by_vendor(Stream &stream, const Call &call, void *word) const {
    if constexpr (has_dense_vendor<Call>)
      return by_vendor(stream, vendor_routine<Call>, &call, nullptr, word);
    else
      return opens_sparse_library(stream) &&
             delegate(stream, stream.vendor_libraries(), call.operation());
  }
  bool by_vendor(Stream &stream, const VendorRoutine &routine, const void *call,
                 const Problems *batch, void *results) const;
  bool opens_sparse_library(Stream &stream) const;
  bool may_use_vendor(const Stream &stream) const;

  void with_stream(Location at, Callback<void(Stream &)> use);
  void run_on_gpu(Location at, Callback<void(Stream &, void *word)> work, bool is_delegable,
                  ResultSlot result, ScalarSlot scalar = {});
  void hand_over(Stream &stream, void *place, const void *value, size_t bytes);
  void launch(Stream &stream, bool is_delegable, Callback<void()> plan);

  bool delegates_ = false; // to the vendor's library, where that suits the call
  bool has_waited_ = false;

  // For the log.
  const GpuDescription *gpu_ = nullptr;
  const char *vendor_library_ = nullptr;
};

} // namespace mgpu
