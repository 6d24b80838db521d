// Reads the names that compiled code refers to.
#pragma once

#include <set>
#include <stdexcept>
#include <string>
#include <string_view>

namespace mgpu::info {

using Bytes = std::string_view;

inline Bytes slice(Bytes bytes, size_t offset, size_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset)
    throw std::runtime_error("it is truncated or damaged");
  return bytes.substr(offset, size);
}

template <class T> T read_at(Bytes bytes, size_t offset) {
  T value;
  slice(bytes, offset, sizeof value).copy(reinterpret_cast<char *>(&value), sizeof value);
  return value;
}

struct References {
  std::set<std::string> names;
  // Set if a linked file holds mgpu but its calls cannot be traced, because it is stripped or its
  // machine code is of a kind that this tool does not read.
  bool hides_calls_to_mgpu = false;
};

// The names that a program, shared library, object or archive refers to. Throws for another file.
References references_of(const std::string &path);

// These return false for bytes of another format.
bool add_references(Bytes file, References &found);
bool add_elf_references(Bytes file, References &found);
bool add_bitcode_references(Bytes file, References &found);

// Whether this is a BLAS or LAPACK name, in any spelling, even if mgpu lacks it.
bool is_blas_or_lapack(std::string_view name);
bool is_in_mgpu(std::string_view name);

} // namespace mgpu::info
