// mgpu-tune's two steps. Both throw std::exception, with the cause.
#pragma once

#include "backends/runtime/stream/stream.hpp"

#include <filesystem>
#include <functional>

namespace mgpu::tune {

// Called after each trial of a value, with the fraction of all trials that is done.
using Progress = std::function<void(double done, char precision, Knob knob)>;

// Returns a table with only the values that beat the built-in ones.
Tuning measure(const GpuDescription &gpu, const Progress &progress);

// The file that a GPU's table goes to. The constructor refuses an existing file that is not that
// GPU's table, and a place that cannot be written.
class Destination {
public:
  explicit Destination(const GpuDescription &gpu);

  const std::filesystem::path &path() const { return path_; }
  // Replaces the file atomically, so the old table stays whole until then. Returns the new text.
  std::string write(const Tuning &tuning) const;

private:
  const GpuDescription &gpu_;
  std::filesystem::path path_;
};

} // namespace mgpu::tune
