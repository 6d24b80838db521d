// Random arrays, and their copies to a GPU and back.
#pragma once

#include "backends/runtime/stream/stream.hpp"

#include <complex>
#include <random>
#include <vector>

namespace mgpu::tools {

using Wide = std::complex<double>;

template <class T> Wide wide(T x) {
  if constexpr (is_complex<T>)
    return {x.re, x.im};
  else
    return x;
}

template <class T> std::vector<T> random_values(size_t count) {
  static std::mt19937_64 random(1);
  // The standard distribution would take most of a tool's time.
  const auto uniform = [] { return Real<T>(double(int64_t(random())) * 0x1p-63); };
  std::vector<T> values(count);
  for (T &value : values)
    if constexpr (is_complex<T>)
      value = {uniform(), uniform()};
    else
      value = uniform();
  return values;
}

template <class T> class OnGpu {
public:
  OnGpu(Stream &stream, const std::vector<T> &values)
      : stream_(stream), size_(values.size()), memory_(stream, size_) {
    if (!data())
      throw std::runtime_error("no device memory");
    upload(values);
  }

  T *data() const { return memory_.data(); }
  void upload(const std::vector<T> &values) const {
    stream_.copy(data(), values.data(), size_ * sizeof(T));
  }
  std::vector<T> values() const {
    std::vector<T> result(size_);
    stream_.copy(result.data(), data(), size_ * sizeof(T));
    return result;
  }

private:
  Stream &stream_;
  size_t size_;
  Workspace<T> memory_;
};

} // namespace mgpu::tools
