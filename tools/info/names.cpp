// Which names belong to BLAS and LAPACK, and which of them libmgpu.a defines.
#include "tools/info/symbols.hpp"

#include <algorithm>
#include <sstream>

namespace mgpu::info {
namespace {

using Names = std::set<std::string, std::less<>>;

// Expands a list of words, such as `ilaver` and `[sd]syev`, into names.
Names expand(const char *text) {
  Names names;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const size_t open = word.find('['), close = word.find(']');
    if (open == std::string::npos)
      names.insert(word);
    else
      for (const char letter : word.substr(open + 1, close - open - 1))
        names.insert(word.substr(0, open) + letter + word.substr(close + 1));
  }
  return names;
}

} // namespace

bool is_in_mgpu(std::string_view name) {
  static const Names names = expand(
#include "defined_names.inc"
  );
  return names.contains(name);
}

bool is_blas_or_lapack(std::string_view name) {
  static const Names routines = expand(
#include "tools/info/routine_names.inc"
  );
  if (name.starts_with("cblas_") || name.starts_with("LAPACKE_") || routines.contains(name))
    return true;
  // Fortran compilers add underscores or use capitals, and libraries mark 8-byte integers.
  std::string stem(name);
  if (std::ranges::none_of(stem, [](char letter) { return letter >= 'a' && letter <= 'z'; }))
    for (char &letter : stem)
      letter = letter >= 'A' && letter <= 'Z' ? char(letter - 'A' + 'a') : letter;
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"", "_", "__", "_64", "_64_", "64_"},
      [&](std::string_view suffix) {
        return stem.ends_with(suffix) &&
               routines.contains(stem.substr(0, stem.size() - suffix.size()));
      });
}

} // namespace mgpu::info
