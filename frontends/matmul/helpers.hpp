// Defines the public functions for single elements and sizes, for the host and for kernels.
#pragma once

#include "frontends/call/entry.hpp"
#include "frontends/errors/reject.hpp"
#include "frontends/matmul/matmul_call.hpp"
#include "kernels/groups/groups.hpp"
#include "kernels/matmul/elements.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): they are weak
namespace mgpu {

MGPU_ENTRY float mgpu_load(MGPU_NOT_KEPT const void *array, int type, size_t index) {
  using namespace matmul_impl;
  const int bytes = bytes_of(Format(type));
  if (!is_type(type))
    return __builtin_nanf("");
  return decode(Format(type), load_code(static_cast<const char *>(array) + index * bytes, bytes));
}

MGPU_ENTRY void mgpu_store(MGPU_NOT_KEPT void *array, int type, size_t index, float value) {
  using namespace matmul_impl;
  if (!is_type(type)) {
    reject(Thread{}, {"mgpu_store", 10, 0, true, Form::c}, 2, [] {});
    return;
  }
  with_codec(Format(type), [&]<class Codec>(Codec codec) {
    const float values[4] = {value};
    uint32_t words[Codec::bytes];
    codec.encode(values, words);
    store_code<Codec::bytes>(static_cast<char *>(array) + index * Codec::bytes, words[0]);
  });
}

MGPU_ENTRY size_t mgpu_sparse24_bytes(Int m, Int k, int a_type) {
  const CompressedTile tile{bytes_of(Format(a_type))};
  return can_be_sparse(a_type) ? divide_up<Offset>(m, CompressedTile::lines) * tile.row_bytes(k)
                               : 0;
}

} // namespace mgpu
// NOLINTEND(misc-definitions-in-headers)
