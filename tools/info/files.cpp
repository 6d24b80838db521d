// Files, and the members of archives.
#include "tools/info/symbols.hpp"

#include <ar.h>

#include <charconv>
#include <filesystem>
#include <fstream>

namespace mgpu::info {
namespace {

std::string contents_of(const std::filesystem::path &path) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error)
    throw std::runtime_error(error.message());
  std::string contents(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(contents.data(), std::streamsize(size)))
    throw std::runtime_error(std::generic_category().message(errno));
  return contents;
}

size_t number_in(Bytes field) {
  size_t number = 0;
  if (std::from_chars(field.begin(), field.end(), number).ec != std::errc())
    throw std::runtime_error("it is truncated or damaged");
  return number;
}

// A thin archive holds only its tables, and names the files of its members.
bool add_archive_references(Bytes file, const std::filesystem::path &folder, References &found) {
  const bool is_thin = file.starts_with("!<thin>\n");
  if (!is_thin && !file.starts_with(ARMAG))
    return false;
  Bytes long_names;
  for (size_t at = SARMAG; at < file.size(); at += at % 2) {
    const auto header = read_at<ar_hdr>(file, at);
    at += sizeof header;
    const Bytes name(header.ar_name, sizeof header.ar_name);
    const bool is_table = name[0] == '/' && (name[1] < '0' || name[1] > '9');
    if (is_thin && !is_table) {
      const Bytes path = long_names.substr(std::min(number_in(name.substr(1)), long_names.size()));
      add_references(contents_of(folder / path.substr(0, path.find("/\n"))), found);
      continue;
    }
    const Bytes member = slice(file, at, number_in({header.ar_size, sizeof header.ar_size}));
    at += member.size();
    if (name.starts_with("//"))
      long_names = member;
    else if (!is_table)
      add_references(member, found);
  }
  return true;
}

} // namespace

bool add_references(Bytes file, References &found) {
  return add_elf_references(file, found) || add_bitcode_references(file, found);
}

References references_of(const std::string &path) try {
  const std::string file = contents_of(path);
  References found;
  if (!add_references(file, found) &&
      !add_archive_references(file, std::filesystem::path(path).parent_path(), found))
    throw std::runtime_error("it is not an ELF program, library or object, nor an archive");
  return found;
} catch (const std::runtime_error &error) {
  throw std::runtime_error("cannot read '" + path + "': " + error.what());
}

} // namespace mgpu::info
