// Host memory for the length of a call. Programs in C have no operator new.
#pragma once

#include "backends/core/language.hpp"

#include <stdlib.h>

namespace mgpu {

// Not a std::unique_ptr, whose header would take half the time to compile a routine's names.
template <class T> class HostArray {
public:
  HostArray() = default;
  explicit HostArray(T *data) : data_(data) {}
  HostArray(HostArray &&other) noexcept : data_(other.data_) { other.data_ = nullptr; }
  HostArray &operator=(HostArray &&other) noexcept {
    T *const own = data_;
    data_ = other.data_;
    other.data_ = own;
    return *this;
  }
  ~HostArray() { free(data_); }

  explicit operator bool() const { return data_ != nullptr; }
  T *get() const { return data_; }
  T &operator[](Offset i) const { return data_[i]; }

private:
  T *data_ = nullptr;
};

// Uninitialised, and null if the host is out of memory.
template <class T> HostArray<T> allocate_on_host(Offset count) {
  return HostArray<T>(static_cast<T *>(malloc(max<Offset>(count, 1) * sizeof(T))));
}

} // namespace mgpu
