// The undefined names of LLVM bitcode, from the symbol table that it carries for linkers. The
// layouts are those of LLVM's BitCodeFormat and IRSymtab.h.
#include "tools/info/symbols.hpp"

#include <cstdint>

namespace mgpu::info {
namespace {

struct Range {
  uint32_t offset, size;
};
struct SymbolTable {
  uint32_t version;
  Range producer, modules, comdats, symbols;
};
struct BitcodeSymbol {
  Range name, ir_name;
  uint32_t comdat, flags;
};

// A block with one blob has 24 bits of abbreviation and record, and then the size as a VBR6.
Bytes blob_of(Bytes block) {
  size_t size = 0, bit = 24;
  for (unsigned shift = 0, chunk = 32; (chunk & 32U) != 0 && shift < 40; shift += 5, bit += 6) {
    chunk = unsigned(read_at<uint16_t>(block, bit / 8)) >> (bit % 8);
    size |= size_t(chunk & 31U) << shift;
  }
  return slice(block, (bit + 31) / 32 * 4, size);
}

} // namespace

bool add_bitcode_references(Bytes file, References &found) {
  if (!file.starts_with("BC\xC0\xDE"))
    return false;
  constexpr uint32_t string_block = 23, symbol_block = 25, undefined = 1U << 3U;
  Bytes strings, table;
  for (size_t at = 4; at + 8 <= file.size();) {
    const uint32_t id = (read_at<uint32_t>(file, at) >> 2U) & 0xFFU;
    const Bytes block = slice(file, at + 8, size_t(4) * read_at<uint32_t>(file, at + 4));
    if (id == string_block)
      strings = blob_of(block);
    else if (id == symbol_block)
      table = blob_of(block);
    at += 8 + block.size();
  }
  if (table.empty())
    throw std::runtime_error("it has LLVM bitcode without a symbol table");
  const Range symbols = read_at<SymbolTable>(table, 0).symbols;
  for (size_t each = 0; each < symbols.size; ++each) {
    const auto symbol =
        read_at<BitcodeSymbol>(table, symbols.offset + each * sizeof(BitcodeSymbol));
    if ((symbol.flags & undefined) != 0)
      found.names.emplace(slice(strings, symbol.name.offset, symbol.name.size));
  }
  return true;
}

} // namespace mgpu::info
