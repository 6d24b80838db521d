// NVIDIA's libraries, opened when the benchmark runs, so that building it does not need them.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

class Library {
public:
  explicit Library(const char *file) : handle_(dlopen(file, RTLD_NOW)) {
    if (!handle_)
      throw std::runtime_error(std::string(dlerror()) +
                               "; put the CUDA toolkit's lib64 folder on LD_LIBRARY_PATH");
  }

  // The arguments must have exactly the function's types. All of them return 0 for success.
  template <class... Arguments> void operator()(const char *name, Arguments... arguments) const {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(handle_, name));
    if (!function)
      throw std::runtime_error(dlerror());
    if (const int status = function(arguments...))
      throw std::runtime_error(std::string(name) + " failed with status " + std::to_string(status));
  }

private:
  void *handle_;
};

// A library with the handle that its calls take.
struct PeerLibrary : Library {
  void *handle = nullptr;

  PeerLibrary(const char *file, const char *create) : Library(file) { (*this)(create, &handle); }
};

inline const Library &cudart() {
  static const Library library("libcudart.so");
  return library;
}
inline const PeerLibrary &cublas() {
  static const PeerLibrary library("libcublas.so", "cublasCreate_v2");
  return library;
}
inline const PeerLibrary &cusolver() {
  static const PeerLibrary library("libcusolver.so", "cusolverDnCreate");
  return library;
}
inline const PeerLibrary &cusparse() {
  static const PeerLibrary library("libcusparse.so", "cusparseCreate");
  return library;
}
