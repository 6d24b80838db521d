// What an ELF file refers to: its undefined names, those of its device code, and the routines that
// a link has bound. The link takes in all of mgpu's routines, so only the code tells which are
// called.
#include "tools/info/symbols.hpp"

#include <elf.h>

#include <algorithm>
#include <map>
#include <vector>

namespace mgpu::info {
namespace {

struct Symbol : Elf64_Sym {
  std::string_view name;
};

class Elf {
public:
  explicit Elf(Bytes file) : header(read_at<Elf64_Ehdr>(file, 0)), file_(file) {
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB)
      throw std::runtime_error("it is not for a 64-bit little-endian processor");
    if (header.e_shoff == 0)
      throw std::runtime_error("it has no section headers");
    const size_t count = header.e_shnum != 0 ? header.e_shnum : section(0).sh_size;
    for (size_t each = 0; each < count; ++each)
      sections.push_back(section(each));
  }

  Elf64_Shdr section(size_t index) const {
    return read_at<Elf64_Shdr>(file_, header.e_shoff + index * sizeof(Elf64_Shdr));
  }
  Bytes contents(const Elf64_Shdr &section) const {
    return section.sh_type == SHT_NOBITS ? "" : slice(file_, section.sh_offset, section.sh_size);
  }
  std::string_view name_of(const Elf64_Shdr &named) const {
    const bool is_far = header.e_shstrndx == SHN_XINDEX;
    return string(is_far ? section(0).sh_link : header.e_shstrndx, named.sh_name);
  }
  Symbol symbol(const Elf64_Shdr &table, size_t index) const {
    const auto entry = read_at<Elf64_Sym>(contents(table), index * sizeof(Elf64_Sym));
    const std::string_view name = string(table.sh_link, entry.st_name);
    return {entry, name.substr(0, name.find('@'))};
  }
  std::vector<Symbol> symbols() const {
    std::vector<Symbol> all;
    for (const Elf64_Shdr &table : sections)
      if (table.sh_type == SHT_SYMTAB || table.sh_type == SHT_DYNSYM)
        for (size_t each = 1; each < table.sh_size / sizeof(Elf64_Sym); ++each)
          all.push_back(symbol(table, each));
    return all;
  }
  bool has(Elf64_Word type) const {
    return std::ranges::count(sections, type, &Elf64_Shdr::sh_type) > 0;
  }

  Elf64_Ehdr header;
  std::vector<Elf64_Shdr> sections;

private:
  std::string_view string(size_t table, size_t offset) const {
    const Bytes strings = contents(section(table));
    const Bytes rest = slice(strings, offset, strings.size() - offset);
    return rest.substr(0, rest.find('\0'));
  }

  Bytes file_;
};

// The section holds containers in the layout of LLVM's OffloadBinary.h, with padding between them.
void add_device_references(Bytes section, References &found) {
  constexpr Bytes magic = "\x10\xFF\x10\xAD";
  for (size_t at = section.find(magic); at != Bytes::npos;) {
    const Bytes container = slice(section, at, read_at<uint64_t>(section, at + 8));
    const auto entry = read_at<uint64_t>(container, 16);
    add_references(slice(container, read_at<uint64_t>(container, entry + 24),
                         read_at<uint64_t>(container, entry + 32)),
                   found);
    at = section.find(magic, at + container.size());
  }
}

bool is_routine(std::string_view name) { return is_in_mgpu(name) || is_blas_or_lapack(name); }

// The templates of mgpu.hpp, in mgpu::v1, are the program's code.
bool is_library_code(std::string_view name) {
  if (!name.starts_with("_Z"))
    return is_routine(name.substr(0, name.find('.')));
  const size_t scope = name.find_first_not_of("_ZNK");
  return scope != Bytes::npos && name.substr(scope).starts_with("4mgpu") &&
         !name.substr(scope).starts_with("4mgpu2v1");
}

// Calls `visit` with each address that the code may call, jump to or take. On x86-64 it does not
// decode instruction boundaries and so finds false ones too. The caller keeps those that are
// exactly a routine's address.
template <class Visit> void for_each_target(int machine, Bytes code, uint64_t start, Visit visit) {
  if (machine == EM_AARCH64) {
    for (size_t at = 0; at + 4 <= code.size(); at += 4)
      if (const auto word = read_at<uint32_t>(code, at); (word & 0x7C000000U) == 0x14000000U)
        visit(start + at + int32_t(word << 6U) / 16); // b, bl
    return;
  }
  for (size_t at = 0; at + 5 <= code.size(); ++at) {
    const auto byte = uint8_t(code[at]), before = uint8_t(at > 0 ? code[at - 1] : 0);
    const bool is_branch = byte == 0xE8 || byte == 0xE9 || (before == 0x0F && byte >> 4U == 8);
    if (is_branch || (before == 0x8D && (byte & 0xC7U) == 5)) // or lea from rip
      visit(start + at + 5 + read_at<int32_t>(code, at + 1));
  }
}

void add_bound_routines(const Elf &elf, const std::vector<Symbol> &symbols, References &found) {
  // Spellings may share an address, and the usual one ends in an underscore.
  std::map<uint64_t, std::string_view> routines;
  for (const Symbol &symbol : symbols)
    if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF &&
        is_routine(symbol.name) && !routines[symbol.st_value].ends_with('_'))
      routines[symbol.st_value] = symbol.name;
  const auto visit = [&](uint64_t address) {
    if (const auto routine = routines.find(address); routine != routines.end())
      found.names.emplace(routine->second);
  };
  for (const Symbol &caller : symbols) {
    if (ELF64_ST_TYPE(caller.st_info) != STT_FUNC || caller.st_shndx == SHN_UNDEF ||
        caller.st_shndx >= SHN_LORESERVE || is_library_code(caller.name))
      continue;
    const Elf64_Shdr section = elf.section(caller.st_shndx);
    const Bytes code =
        slice(elf.contents(section), caller.st_value - section.sh_addr, caller.st_size);
    for_each_target(elf.header.e_machine, code, caller.st_value, visit);
  }
  // Pointers in data, and a shared library's calls of its own names.
  for (const Elf64_Shdr &table : elf.sections) {
    for (size_t at = 0; table.sh_type == SHT_RELA && at < table.sh_size; at += sizeof(Elf64_Rela)) {
      const auto relocation = read_at<Elf64_Rela>(elf.contents(table), at);
      if (const size_t index = ELF64_R_SYM(relocation.r_info))
        found.names.emplace(elf.symbol(elf.section(table.sh_link), index).name);
      else
        visit(relocation.r_addend);
    }
  }
}

} // namespace

bool add_elf_references(Bytes file, References &found) {
  if (!file.starts_with(ELFMAG))
    return false;
  const Elf elf(file);
  const std::vector<Symbol> symbols = elf.symbols();
  for (const Symbol &symbol : symbols)
    if (symbol.st_shndx == SHN_UNDEF)
      found.names.emplace(symbol.name);

  if (elf.header.e_type == ET_REL) {
    for (const Elf64_Shdr &section : elf.sections) {
      if (elf.name_of(section) == ".llvm.offloading")
        add_device_references(elf.contents(section), found);
      else if (elf.name_of(section).starts_with(".gnu.lto_.symtab") &&
               std::ranges::count(symbols, "__gnu_lto_slim", &Symbol::name) > 0)
        throw std::runtime_error("it has GCC's -flto code alone; name the linked program");
    }
    return true;
  }
  const bool is_followed = elf.header.e_machine == EM_X86_64 || elf.header.e_machine == EM_AARCH64;
  if (is_followed)
    add_bound_routines(elf, symbols, found);
  // The libraries call xerbla_ only so that a program may define it.
  found.names.erase("xerbla_");
  if ((!is_followed || !elf.has(SHT_SYMTAB)) && file.find("MGPU_HOST_BLAS") != Bytes::npos)
    found.hides_calls_to_mgpu = true;
  return true;
}

} // namespace mgpu::info
