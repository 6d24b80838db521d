// mgpu-tune's steps. All throw std::exception, with the cause.
#pragma once

#include "backends/runtime/stream/stream.hpp"

#include <filesystem>
#include <functional>
#include <vector>

namespace mgpu::tune {

// Called after each trial, with the fraction of all trials that is done.
using Progress = std::function<void(double done, const std::string &trial)>;

// Calls use(stream) on the GPU's default stream.
void on_gpu(const GpuDescription &gpu, const std::function<void(Stream &)> &use);

// Returns only the values that beat the built-in ones.
Tuning measure(const GpuDescription &gpu, const Progress &progress);

struct Race {
  std::string routine;
  int size, count;
  double native_seconds = 0, vendor_seconds = 0; // the second is 0 if the vendor lacks the routine
  bool agree = true;
};

// In order of routine and size. `knobs` replace those of the GPU's table, unless null. If it
// `needs_vendor`, there are none without the vendor's library.
std::vector<Race> race(const GpuDescription &gpu, const Tuning *knobs, bool needs_vendor,
                       const Progress &progress);
VendorRanges where_vendor_wins(const std::vector<Race> &races);

// The file that a GPU's table goes to. The constructor refuses an existing file that is not that
// GPU's table, and a place that cannot be written.
class Destination {
public:
  explicit Destination(const GpuDescription &gpu);

  const std::filesystem::path &path() const { return path_; }
  // Replaces the file atomically, so the old table stays whole until then. Returns the new text.
  std::string write(const GpuTuning &tuning) const;

private:
  const GpuDescription &gpu_;
  std::filesystem::path path_;
};

} // namespace mgpu::tune
