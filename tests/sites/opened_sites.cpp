// A library that is linked starts CUDA before compute-sanitizer can attach, so this opens it later.
#include "tests/support/site_library.hpp"

namespace mgpu::test {

std::vector<Site> all_sites() { return sites_in(SITE_LIBRARY); }

} // namespace mgpu::test
