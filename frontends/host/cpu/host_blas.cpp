#include "frontends/host/cpu/host_blas.hpp"

#include "backends/runtime/system/library.hpp"

#include <sys/mman.h>

namespace mgpu {
namespace {

Dl_info module_of(const void *address) {
  Dl_info module = {};
  dladdr(address, &module);
  return module;
}

// The names of the library that holds a function, and of those that it links.
class Names {
public:
  explicit Names(const void *function)
      : library_(dlopen(library_of(function), RTLD_LAZY | RTLD_NOLOAD)) {}
  Names(const Names &) = delete;
  Names &operator=(const Names &) = delete;
  ~Names() {
    if (library_)
      dlclose(library_);
  }

  template <class Signature> Signature *find(const char *name) const {
    void *function = library_ ? dlsym(library_, name) : nullptr;
    return is_beside_mgpu(function) ? nullptr : reinterpret_cast<Signature *>(function);
  }

private:
  Handle library_;
};

// The probes give a library's bytes for each integer, or 0 for no answer. Their arguments are legal
// in both widths, since a library's xerbla_ may stop the program.
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

// Of an integer that was -1, and has been given a value that is not negative.
int bytes_written(int64_t integer) { return integer >= 0 ? 8 : int32_t(integer) >= 0 ? 4 : 0; }

int probe_lapack(const Names &names) {
  const int64_t zero = 0, one = 1;
  int64_t answer = -1, unused[2] = {};
  if (const auto version = names.find<void(int64_t *, int64_t *, int64_t *)>("ilaver_")) {
    version(&answer, unused, unused + 1);
    return bytes_written(answer);
  }
  using Getrf = void(const int64_t *, const int64_t *, void *, const int64_t *, void *, int64_t *);
  if (const auto getrf = names.find<Getrf>("dgetrf_"))
    getrf(&zero, &zero, unused, &one, unused + 1, &answer);
  return bytes_written(answer);
}

int probe_level_1(const Names &names) {
  // 2 in its low half, and negative as a whole, for which level 1 does nothing.
  constexpr int64_t n = 2 - (int64_t(1) << 32U), one = 1;
  const double x[] = {1, 2};
  const auto verdict = [](double result, double with_n_of_2) {
    return result == with_n_of_2 ? 4 : result == 0 ? 8 : 0;
  };
  using Count = const int64_t *;
  if (const auto iamax = names.find<int(Count, const double *, Count)>("idamax_"))
    return verdict(iamax(&n, x, &one), 2);
  if (const auto dot =
          names.find<double(Count, const double *, Count, const double *, Count)>("ddot_"))
    return verdict(dot(&n, x, &one, x, &one), 5);
  if (const auto iamax = names.find<int(int64_t, const double *, int64_t)>("cblas_idamax"))
    return verdict(iamax(n, x, one), 1);
  return 0;
}

// For a library that has little but gemm. C's second column is the next element, or 2^32 further
// on.
int probe_gemm(const Names &names) {
  using Count = const int64_t *;
  using Values = const double *;
  const auto gemm =
      names.find<void(const char *, const char *, Count, Count, Count, Values, Values, Count,
                      Values, Count, Values, double *, Count, size_t, size_t)>("dgemm_");
  constexpr int64_t one = 1, two = 2, ldc = (int64_t(1) << 32U) + 1;
  constexpr size_t bytes = (ldc + 1) * sizeof(double);
  void *memory =
      !gemm ? MAP_FAILED : mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    return 0;
  auto *c = static_cast<double *>(memory);
  const double ones[] = {1, 1}, zero = 0;
  int width = 0;
  if (mprotect(c, 1, PROT_READ | PROT_WRITE) == 0 &&
      mprotect(c + ldc - 1, 1, PROT_READ | PROT_WRITE) == 0) {
    gemm("N", "N", &one, &two, &one, ones, ones, &one, ones, &one, &zero, c, &ldc, 1, 1);
    width = c[1] == 1 ? 4 : c[ldc] == 1 ? 8 : 0;
  }
  munmap(memory, bytes);
  return width;
}

} // namespace

const char *library_of(const void *function) { return module_of(function).dli_fname; }

// The archive's names are hidden. The shared library's are not, nor any that the program defines.
bool is_beside_mgpu(const void *function) {
  return function &&
         module_of(function).dli_fbase == module_of(reinterpret_cast<void *>(&module_of)).dli_fbase;
}

bool is_mgpus(const void *function) {
  if (!function || is_beside_mgpu(function))
    return function != nullptr;
  auto *own_name = Names(function).find<void()>("mgpu_set_failure_handler");
  return own_name &&
         module_of(reinterpret_cast<void *>(own_name)).dli_fbase == module_of(function).dli_fbase;
}

bool has_other_integer_width(const void *function, Domain domain) {
  const Names names(function);
  int bytes = domain == Domain::lapack ? probe_lapack(names) : 0;
  if (bytes == 0)
    bytes = probe_level_1(names);
  if (bytes == 0)
    bytes = probe_gemm(names);
  return bytes != 0 && bytes != sizeof(Int);
}

void ForwardedCall::report_cycle() {
  failure_.set("the CPU library %.200s leads back to mgpu, so neither computes; name a CPU BLAS or "
               "LAPACK in MGPU_HOST_BLAS, or none",
               library_of(in_cycle_));
  in_cycle_ = nullptr;
}

} // namespace mgpu
