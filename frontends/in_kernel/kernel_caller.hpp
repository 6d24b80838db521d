// Calls made inside a kernel or target region, and collective calls anywhere.
#pragma once

#include "frontends/call/arguments.hpp"
#include "frontends/call/entry.hpp"
#include "frontends/call/lwork.hpp"
#include "frontends/errors/index_check.hpp"
#include "frontends/errors/reject.hpp"
#include "frontends/in_kernel/link_warnings.hpp"
#include "kernels/groups/groups.hpp"
#include "kernels/numerics/register_order.hpp"
#include "kernels/operation/concepts.hpp"

// 0, unless a selector archive has the definition for this target. See
// bitcode/archive/selector.cpp.
extern "C" const int mgpu_use_reference;

namespace mgpu {

template <class Group, class Operation>
__device__ ResultOf<Operation> run_selected(Group group, const Operation &operation) {
  group.reference = mgpu_use_reference != 0;
  return run(group, operation);
}

// A CPU's wave is one thread, and needs no bodies of its own.
#if defined(__AMDGCN__) || defined(__NVPTX__)
using CallingWave = Wave;
#else
using CallingWave = Thread;
#endif

template <class Warnings = NoWarnings> class KernelCaller {
public:
  constexpr explicit KernelCaller(Spelling spelling) : spelling_(spelling) {}

  template <class T> constexpr T read(const T *scalar) const { return *scalar; }
  template <class T> constexpr void write(T *place, T value) const { *place = value; }

  // A standard name: the calling thread works alone, or with the team that it leads.
  template <class Call> __device__ ResultOfCall<Call> call(const Call &call) const {
    using Result = ResultOfCall<Call>;
    if (const Int status = check(Thread{}, call)) [[unlikely]]
      return Result(status);
    const Result result = is_query(call) ? Result(0) : alone_or_as_leader(call);
    if (spelling_.form != Form::c_without_workspace)
      answer_workspaces(call, [](auto *place, auto answer) { *place = answer; });
    return result;
  }

  template <class Group, class Call>
  __device__ ResultOfCall<Call> call_together(const Call &call) const {
    target::keep_kernel_mode();
    const Group group;
    if (const Int status = check(group, call)) [[unlikely]]
      return ResultOfCall<Call>(status);
    if (group.size() > 1)
      require_shared_outputs(call);
    warn_if_too_large_for_a_team<Warnings>(call);
    group.sync(); // the callers may have written the inputs together
    return run_selected(group, call.operation());
  }

private:
  // Waking a team takes longer than such a problem does.
  static constexpr Int largest_order_for_one_thread = 8;

  template <class Call> __device__ static ResultOfCall<Call> alone_or_as_leader(const Call &call) {
    const auto operation = call.operation();
    target::keep_kernel_mode();
    warn_if_too_large_for_a_team<Warnings>(call);
    // Size comes first: for a small fixed size, the team's branch goes whatever the kernel's mode.
    if (call.order() > largest_order_for_one_thread && target::leads_idle_team() &&
        !any_array(call, [](const void *array) { return target::is_private(array); }))
      return with_team(call, operation);
    const bool is_repeated = target::may_repeat_calls() && joins_repeated_call(call);
    ResultOfCall<Call> result = 0;
    if (!is_repeated || target::is_first_of_block())
      result = alone(call, operation);
    if (is_repeated) [[unlikely]] {
      call.for_each_output([](auto *array, Offset length) {
        target::copy_from_first_thread(array, length * Offset(sizeof *array));
      });
      if constexpr (HasScalarOutput<Call>)
        target::copy_from_first_thread(Call(call).scalar_output(),
                                       sizeof *Call(call).scalar_output());
      auto copy = result; // so that only this branch takes an address
      target::copy_from_first_thread(&copy, sizeof copy);
      return copy;
    }
    return result;
  }

  template <class Call, class Operation>
  MGPU_EARLY_INLINE __device__ static ResultOfCall<Call> with_team(const Call & /*call*/,
                                                                   const Operation &operation) {
    return target::fork_team<ResultOfCall<Call>>(
        [operation](int rank, int size) { return run_selected(Team(rank, size), operation); });
  }

  // The scalar is often the leader's local variable, so the workers use their own. It comes back
  // as the imaginary part.
  template <HasScalarOutput Call, class Operation>
  MGPU_EARLY_INLINE __device__ static Int with_team(const Call &call,
                                                    const Operation & /*operation*/) {
    using Scalar = __remove_pointer(__remove_reference_t(decltype(Call(call).scalar_output())));
    const auto both = target::fork_team<Complex<double>>([call](int rank, int size) {
      Scalar value = 0;
      Call own = call;
      own.scalar_output() = &value;
      const Int info = run_selected(Team(rank, size), own.operation());
      return Complex<double>(double(info), double(value));
    });
    *Call(call).scalar_output() = Scalar(both.im);
    return Int(both.re);
  }

  template <class Call> __device__ static bool joins_repeated_call(const Call &call) {
    const void *shared_output = nullptr;
    call.for_each_output([&](const void *array, Offset length) {
      shared_output = length > 0 && !target::is_private(array) ? array : shared_output;
    });
    return target::joins_repeated_call(shared_output);
  }

  template <class Call, class Operation>
  MGPU_EARLY_INLINE __device__ static ResultOfCall<Call> alone(const Call &call,
                                                               const Operation &operation) {
    // Asked inside the operation, the answer would come too late to move a local array to
    // registers.
    if constexpr (target::register_order > 0 && HasRegisterForm<Operation>)
      if (is_known_to_fit_registers<decltype(operation.alpha)>(call.order()) &&
          any_array(call, [](const void *array) { return target::is_known_array(array); }) &&
          !mgpu_use_reference)
        return run(Thread{}, operation.in_registers());
    return run_selected(Thread{}, operation);
  }

  // Each thread writes its own part, so nobody would have the whole of a local array. The message
  // costs a kernel registers, and so is only for arrays that the link sees.
  template <class Call>
  MGPU_EARLY_INLINE __device__ void require_shared_outputs(const Call &call) const {
    bool is_private = false, is_known = false;
    call.for_each_output([&](const void *array, Offset length) {
      is_private |= length > 0 && target::is_private(array);
      is_known |= target::is_known_array(array);
    });
    if (is_private) [[unlikely]] {
      if (is_known)
        report_cause("mgpu: %s writes to an array that is private to each of its threads\n",
                     spelling_.name, 0);
      __builtin_trap();
    }
  }

  template <class Group, class Call>
  MGPU_EARLY_INLINE __device__ Int check(const Group &group, const Call &call) const {
    const ArgumentWarning<Warnings> warning(call.checks());
    const int bad = call.checks().first_bad();
    if (bad == 0) [[likely]]
      return check_indices(group, call);
    warning.give();
    return reject(group, spelling_, bad, [] { __builtin_trap(); });
  }

  template <class Group, class Call>
  MGPU_EARLY_INLINE __device__ Int check_indices(const Group &group, const Call &call) const {
    if constexpr (TrustsIndices<Call>)
      if (mgpu_use_reference) {
        group.sync(); // the callers may have written them together
        const auto check = [&](const CheckPattern &op) { return run(group, op); };
        if (const int bad = find_bad_indices(call, spelling_.name, group.rank() == 0, check))
          return reject(group, spelling_, bad, [] { __builtin_trap(); });
      }
    return 0;
  }

  template <class Call, class Test> __device__ static bool any_array(const Call &call, Test test) {
    bool found = false;
    const auto visit = [&](const char *, const void *array) { found |= test(array); };
    call.for_each_array(visit);
    for_each_workspace_array(call, visit);
    return found;
  }

  Spelling spelling_;
};

} // namespace mgpu
