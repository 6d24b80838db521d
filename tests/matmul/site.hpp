// Where the suite of low-precision products runs.
#pragma once

#include "frontends/matmul/sparse24_call.hpp"

#include <functional>
#include <string>
#include <vector>

namespace mgpu::test {

// The site has a copy of each while a call runs, and `address` leads there.
struct Buffer {
  std::vector<char> bytes;
  char *address = nullptr;
};
using Buffers = std::vector<Buffer *>;

struct MatmulSite {
  std::string name;
  int largest_size, cases; // for random problems
  std::function<Int(const MatmulCall &)> multiply;
  std::function<Int(const Sparse24Call &)> sparsify = nullptr; // with it come batches
  bool has_offsets = true;
  bool is_public = false;
  std::function<bool()> is_present = [] { return true; };
  std::function<void(const Buffers &, const std::function<void()> &)> with_buffers =
      [](const Buffers &buffers, const std::function<void()> &work) {
        for (Buffer *each : buffers)
          each->address = each->bytes.data();
        work();
      };
};

std::vector<MatmulSite> matmul_sites();

} // namespace mgpu::test
