// What the calls of all routines share.
//
// The generator makes a call, such as GemmCall<T>, from each row of frontends/routines. It is a
// struct of the C spelling's arguments with these members:
//   yields             what comes back
//   checks()           whether each argument is good, by its position in that spelling
//   order()            its largest dimension
//   multiply_adds()    about how many it takes; 0 if it reads no input
//   operation()        the work, once the arguments are good
//   for_each_array(f)  calls f(name, address) for each array that the work touches, but for
//                      workspace, which for_each_workspace_array(f) has, and scalar_output()
//   for_each_output(f) calls f(address, length) for each array that it writes
//   least_lwork()      Netlib's, if it has an lwork, and likewise for lrwork and liwork
#pragma once

#include "frontends/call/shapes.hpp"

namespace mgpu {

enum class Yields : uint8_t { nothing, info, value };

// It writes one number besides its info, such as a rank, which may lie apart from its arrays.
template <class Call>
concept HasScalarOutput = requires(Call call) { call.scalar_output(); };

template <class Call, class Visit>
constexpr void for_each_workspace_array(const Call &call, Visit visit) {
  if constexpr (requires { call.for_each_workspace_array(visit); })
    call.for_each_workspace_array(visit);
}

template <class Call> using ResultOfCall = ResultOf<decltype(Call{}.operation())>;

// The argument lists that a routine's public names can have.
enum class Form : uint8_t { fortran, c, c_without_workspace, mkl };
constexpr int form_count = 4;

// The public name that the program called, as error reports need it.
struct Spelling {
  const char *name;
  size_t name_length;
  int missing_arguments; // Fortran has no layout, so its positions are one lower
  bool has_status;
  Form form;
};

constexpr bool holds(Int ld, Offset line_length) { return ld >= max<Offset>(1, line_length); }

// LAPACKE lets a row-major matrix without columns have a leading dimension of 0.
constexpr bool holds_for_lapack(Int ld, Offset line_length, Layout layout) {
  return layout == Layout::row_major ? ld >= line_length : holds(ld, line_length);
}

struct Check {
  int position;
  bool good;
};

template <int Count> struct Checks {
  Check each[Count];

  // The position of the first bad argument, or 0.
  constexpr int first_bad() const {
    int position = 0;
#pragma unroll
    for (int i = Count - 1; i >= 0; --i)
      position = each[i].good ? position : each[i].position;
    return position;
  }
};

template <int Count> constexpr Checks<Count> checks_of(const Check (&each)[Count]) {
  Checks<Count> checks;
#pragma unroll
  for (int i = 0; i < Count; ++i)
    checks.each[i] = each[i];
  return checks;
}

} // namespace mgpu
