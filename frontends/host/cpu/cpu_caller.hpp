// The part of a host call that runs on the CPU: in the program's BLAS, or else in mgpu's own code.
#pragma once

#include "frontends/call/lwork.hpp"
#include "frontends/host/cpu/host_blas.hpp"
#include "frontends/host/host_call.hpp"
#include "kernels/groups/groups.hpp"

namespace mgpu {

class CpuCaller : public HostCall {
public:
  using HostCall::HostCall;

protected:
  // Sets forwarded_to_, to null if no CPU library takes the call.
  template <class Call> Form choose_cpu_function(const Call &call) {
    bool suits_fortran = true;
    if constexpr (requires { call.layout; })
      suits_fortran = call.layout == Layout::col_major;
    // Libraries differ in how a Fortran function returns its value.
    const bool prefers_fortran =
        spelling_.form == Form::fortran && (Call::yields != Yields::value || choice_->is_exported);
    Form form = spelling_.form;
    if (form == Form::fortran || form == Form::c)
      form = suits_fortran && choice_->function(Form::fortran) &&
                     (prefers_fortran || !choice_->function(Form::c))
                 ? Form::fortran
                 : Form::c;
    // They also differ on calls with no product to form.
    forwarded_to_ = call.multiply_adds() > 0 ? choice_->function(form) : nullptr;
    if constexpr (requires { call.suits_cpu_library(); })
      forwarded_to_ = call.suits_cpu_library() ? forwarded_to_ : nullptr;
    return form;
  }

  // The real call may go there, and then more than the least workspace makes it faster.
  template <class Binding, class Call> Int ask_cpu_library(const Call &given, Int *info) {
    const Form form = choose_cpu_function(given);
    if (!forwarded_to_)
      return 0;
    Complex<double> answers[3] = {}, *next = answers; // since the arrays may be on a GPU
    Call call = given;
    for_each_workspace(
        call, [&]<class T>(T *&array, Int, Offset) { array = reinterpret_cast<T *>(next++); });
    forward<Binding>(form, call);
    if (failure_)
      return fail(0, info);
    next = answers;
    answer_workspaces(given, [&]<class T>(T *place, T least) {
      T best;
      memcpy(&best, next++, sizeof best);
      write(place, real_part(best) < real_part(least) ? least : best);
    });
    return 0;
  }

  template <class Binding, class Call> ResultOfCall<Call> forward(Form form, const Call &call) {
    const ForwardedCall nested(forwarded_to_, failure_);
    return ForwardedCall::is_in_cycle() ? ResultOfCall<Call>(0)
                                        : Binding::forward(form, forwarded_to_, call);
  }

  template <class Binding, class Call> ResultOfCall<Call> on_cpu(const Call &call) {
    if constexpr (requires { &Binding::forward; })
      if (const Form form = choose_cpu_function(call); forwarded_to_)
        return forward<Binding>(form, call);
    if (!may_use_built_in(Binding::routine, call.multiply_adds()))
      return 0;
    return run(Thread{{choice_->backend == Backend::reference}}, call.operation());
  }

  bool may_use_built_in(const HostRoutine &routine, double multiply_adds);

  void *forwarded_to_ = nullptr;
};

} // namespace mgpu
