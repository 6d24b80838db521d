// What a linked cubin says about its functions. It needs no C++ runtime.
#pragma once

#include <elf.h>
#include <stdint.h>
#include <string.h>

namespace mgpu::driver {

class Cubin {
public:
  template <class T> struct Table {
    const T *first = nullptr;
    size_t size = 0;

    const T *begin() const { return first; }
    const T *end() const { return first + size; }
  };

  explicit Cubin(const char *elf) : elf_(elf) {}

  Table<Elf64_Sym> symbols() const { return section<Elf64_Sym>(".symtab"); }
  const char *name_of(const Elf64_Sym &symbol) const {
    return section<char>(".strtab").first + symbol.st_name;
  }
  static bool is_kernel(const Elf64_Sym &symbol) { return symbol.st_other & 0x10; }

  // By the symbols' numbers. Entries whose caller is 0 part the direct calls from other lists.
  struct Call {
    uint32_t caller, callee;
  };
  Table<Call> direct_calls() const {
    const Table<Call> all = section<Call>(".nv.callgraph");
    size_t end = 1;
    while (end < all.size && all.first[end].caller != 0)
      ++end;
    return all.size == 0 ? all : Table<Call>{all.first + 1, end - 1};
  }

  // An attribute has a format, a kind and 16 bits, which in one format count the bytes that follow.
  uint32_t frame_bytes(uint32_t symbol) const {
    constexpr uint32_t sized = 0x04, frame_size = 0x11;
    const Table<uint32_t> words = section<uint32_t>(".nv.info");
    for (const uint32_t *at = words.begin(); at < words.end();
         at += 1 + ((*at & 0xff) == sized ? (*at >> 16) / 4 : 0))
      if ((*at & 0xffff) == (frame_size << 8 | sized) && at[1] == symbol)
        return at[2];
    return 0;
  }

private:
  template <class T> Table<T> section(const char *name) const {
    const auto &header = *reinterpret_cast<const Elf64_Ehdr *>(elf_);
    const Table<Elf64_Shdr> all = {reinterpret_cast<const Elf64_Shdr *>(elf_ + header.e_shoff),
                                   header.e_shnum};
    for (const Elf64_Shdr &each : all)
      if (strcmp(elf_ + all.first[header.e_shstrndx].sh_offset + each.sh_name, name) == 0)
        return {reinterpret_cast<const T *>(elf_ + each.sh_offset), each.sh_size / sizeof(T)};
    return {};
  }

  const char *elf_;
};

} // namespace mgpu::driver
