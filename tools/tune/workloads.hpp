// The public calls that mgpu-tune times beside the vendor's library.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace mgpu::tune {

// On a GPU. `a` is diagonally dominant. Each has `count` matrices of order n, one after the other.
struct Operands {
  void *a, *b, *c;
  int *integers;
  int n, count;
};

struct Routine {
  enum class Kind : uint8_t { vectors, matrix, batch };
  // Where the result lies that is compared. The last is n real numbers at the start of c.
  enum class Output : uint8_t { a, b, c, values };

  std::string name;
  Kind kind;
  Output output;
  std::function<void(const Operands &)> call;
};

std::vector<Routine> routines_in(char precision);

} // namespace mgpu::tune
