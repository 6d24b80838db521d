// Host calls on host memory, from a program without OpenMP.
#include "tests/sites/public_names.hpp"
#include "tests/sites/xerbla.hpp"

namespace mgpu::test {

template <Name N> static Site host_site(const char *name) {
  return {name, invoke_any<N>, 100, is_fortran(N), 0, {}, take_host_report};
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
