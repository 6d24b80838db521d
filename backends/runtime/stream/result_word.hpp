// The zeroed memory in which a call's kernels leave its info or result.
#pragma once

#include "backends/runtime/stream/stream.hpp"

namespace mgpu {

class ResultWord {
public:
  // A word that one thread writes once can lie in host memory, which spares a copy. An info cannot,
  // since every later kernel reads it.
  ResultWord(Stream &stream, size_t bytes, bool is_only_written)
      : stream_(stream), bytes_(bytes),
        pinned_(is_only_written && bytes > 0 ? stream.pinned_scratch(bytes) : nullptr),
        kept_(pinned_ ? pinned_ : stream.zeroed_scratch(bytes)),
        pooled_(stream, kept_ ? 0 : bytes) {}

  void *data() const { return kept_ ? kept_ : pooled_.data(); }

  // Waits for the stream.
  void read(void *value) const {
    if (!pinned_)
      return stream_.fetch(value, data(), bytes_);
    stream_.finish();
    memcpy(value, pinned_, bytes_);
  }

private:
  Stream &stream_;
  size_t bytes_;
  void *pinned_, *kept_;
  Workspace<char> pooled_;
};

} // namespace mgpu
