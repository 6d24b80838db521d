// One library behind VendorLibraries.
#pragma once

#include "backends/launch/vendor_libraries.hpp"
#include "backends/runtime/system/library.hpp"

#include <utility>

namespace mgpu {

struct VendorLibrary {
  const char *name;
  Handle file = nullptr;

  // `symbol` may have a %c for the precision. The arguments must have exactly the function's types.
  template <class... Arguments>
  void call(Failure &failure, const char *symbol, char precision, Arguments... arguments) const {
    if (!failure)
      call_anyway(failure, symbol, precision, arguments...);
  }

  void call_dense(Failure &failure, const char *function, Handle handle,
                  const VendorArguments &given) const {
    [&]<size_t... I>(std::index_sequence<I...>) {
      call(failure, function, 0, handle, given.words[I]..., given.reals[0], given.reals[1],
           given.reals[2]);
    }(std::make_index_sequence<VendorArguments::most_words>());
  }

  // To release what earlier calls have made.
  template <class... Arguments>
  void call_anyway(Failure &failure, const char *symbol, char precision,
                   Arguments... arguments) const {
    Text<64> spelled;
    spelled.add(symbol, precision);
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(file, spelled.text()));
    if (!function)
      failure.set("%s has no %s", name, spelled.text());
    else if (const int status = function(arguments...))
      failure.set("%s failed with status %d", spelled.text(), status);
  }
};

} // namespace mgpu
