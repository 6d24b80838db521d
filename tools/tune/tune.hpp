// mgpu-tune's two steps. Both throw std::exception, with the cause.
#pragma once

#include "backends/runtime/stream.hpp"

#include <filesystem>
#include <functional>

namespace mgpu::tune {

// After each trial of a value, with the part of all that is done.
using Progress = std::function<void(double done, char precision, Knob knob)>;

// Has only the values that beat the built-in ones.
Tuning measure(const GpuDescription &gpu, const Progress &progress);

// The file that a GPU's table will replace. It refuses any that is not that GPU's own, and a place
// that cannot be written.
class Destination {
public:
  explicit Destination(const GpuDescription &gpu);

  const std::filesystem::path &path() const { return path_; }
  // In one step, so that the old table stays whole until then. Returns its text.
  std::string write(const Tuning &tuning) const;

private:
  const GpuDescription &gpu_;
  std::filesystem::path path_;
};

} // namespace mgpu::tune
