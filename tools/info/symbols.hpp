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
  // A linked file holds mgpu, and has lost the symbols or is for a processor that cannot be
  // followed.
  bool hides_calls_to_mgpu = false;
};

// Of a program, shared library, object or archive. Throws the cause if the file is none of them.
References references_of(const std::string &path);

// These return false for bytes of another format.
bool add_references(Bytes file, References &found);
bool add_elf_references(Bytes file, References &found);
bool add_bitcode_references(Bytes file, References &found);

// In any spelling, whether or not mgpu has it.
bool is_blas_or_lapack(std::string_view name);
bool is_in_mgpu(std::string_view name);

} // namespace mgpu::info
