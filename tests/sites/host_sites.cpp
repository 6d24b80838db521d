// Host calls on host memory, from a program without OpenMP.
#include "invoke.hpp"
#include "tests/sites/unplaced_arrays.hpp"
#include "tests/sites/xerbla.hpp"

namespace mgpu::test {

template <Name N> static Site host_site(const char *name) {
  const auto compute = [](const AnyCall &any) {
    return with_call_type(any.routine, [&]<class Call>() {
      if constexpr (N == Name::stream)
        return outcome_of(invoke<N>(without_unplaced_arrays(any.as<Call>())));
      else
        return outcome_of(invoke<N>(any.as<Call>()));
    });
  };
  Site site{name, compute, 100, form_of(N), 0, {}, take_host_report};
  if constexpr (N != Name::wave && N != Name::team && N != Name::c_work)
    site.compute_batch = invoke_batch<N>;
  if constexpr (N == Name::team)
    site.multiply_by_grid = [](const AnyCall &any, int /*teams*/, int /*threads*/) {
      with_call_type(any.routine, [&]<class Call>() {
        if constexpr (is_one<Call, GemmCall>)
          invoke_by_grid(any.as<Call>());
      });
    };
  return site;
}

std::vector<Site> all_sites() {
  return {host_site<Name::fortran>("fortran"),
          host_site<Name::fortran_plain>("no_underscore"),
          host_site<Name::c>("c"),
          host_site<Name::c_work>("c_work"),
          host_site<Name::wave>("wave"),
          host_site<Name::team>("team"),
          host_site<Name::stream>("stream")};
}

} // namespace mgpu::test
