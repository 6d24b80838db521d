#include "backends/runtime/system/library.hpp"

#include <limits.h>
#include <link.h>
#include <string.h>

namespace mgpu {

uint64_t libraries_ever_loaded() {
  uint64_t count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info *library, size_t, void *result) {
        *static_cast<uint64_t *>(result) = library->dlpi_adds;
        return 1;
      },
      &count);
  return count;
}

Handle loaded_library(const char *file) {
  struct Search {
    const char *file;
    char path[PATH_MAX];
  } search{file, {}};
  const auto visit = [](dl_phdr_info *library, size_t, void *data) {
    Search &search = *static_cast<Search *>(data);
    if (strncmp(basename(library->dlpi_name), search.file, strlen(search.file)) != 0)
      return 0;
    snprintf(search.path, sizeof(search.path), "%s", library->dlpi_name);
    return 1;
  };
  return dl_iterate_phdr(visit, &search) ? dlopen(search.path, RTLD_NOW | RTLD_NOLOAD) : nullptr;
}

Handle open_library(const char *file, std::initializer_list<int> versions, const void *neighbour,
                    Failure &failure) {
  if (Handle loaded = loaded_library(file))
    return loaded;
  Dl_info beside = {};
  const char *folder = neighbour && dladdr(neighbour, &beside) ? beside.dli_fname : "";
  for (const int folder_length : {int(basename(folder) - folder), 0})
    for (const int version : versions) {
      char path[PATH_MAX];
      snprintf(path, sizeof(path), "%.*s%s.%d", folder_length, folder, file, version);
      if (Handle library = dlopen(path, RTLD_NOW))
        return library;
    }
  Handle library = dlopen(file, RTLD_NOW);
  if (!library)
    failure.set("this call needs %s, and no version of it opens (%s); put its folder on "
                "LD_LIBRARY_PATH",
                file, dlerror());
  return library;
}

} // namespace mgpu
