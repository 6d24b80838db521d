#include "tests/support/hard_matrices.hpp"

namespace mgpu::test {
namespace {

// From the upper half. A definite one gets a diagonal that just dominates.
Full with_structure(Full a, Structure structure) {
  if (structure == Structure::general)
    return a;
  for (Int i = 0; i < a.rows; ++i) {
    long double others = 0;
    for (Int j = 0; j < a.cols; ++j) {
      if (j < i)
        a.at(i, j) = std::conj(a(j, i));
      others += j == i ? 0 : std::abs(a(i, j));
    }
    const long double own = a(i, i).real();
    a.at(i, i) = structure == Structure::definite ? std::max(std::abs(own), others) : own;
  }
  return a;
}

} // namespace

HardMatrices::HardMatrices(std::mt19937 &random, char precision)
    : is_complex(strchr("cz", precision) != nullptr),
      digits(strchr("sc", precision) ? FLT_MANT_DIG : DBL_MANT_DIG),
      bottom((digits == FLT_MANT_DIG ? FLT_MIN_EXP : DBL_MIN_EXP) - 1), top(2 - bottom),
      epsilon(two_to(1 - digits)), tiny(two_to(bottom)), huge(two_to(top)), random_(random) {}

Full HardMatrices::uniform(Int rows, Int cols) {
  return {rows, cols, [&](Int, Int) { return Wide{real(), is_complex ? real() : 0}; }};
}

Full HardMatrices::well_conditioned(Int rows, Int cols, Structure structure) {
  const Full noise = uniform(rows, cols);
  const auto element = [&](Int i, Int j) {
    const Wide x = noise(i, j) + std::copysign(1.0L, noise(i, j).real());
    return x / Wide(i == j ? 2 : 8 * max(rows, cols));
  };
  return with_structure({rows, cols, element}, structure);
}

Full HardMatrices::tight_cluster(Int rows, Int cols, Structure structure) {
  const long double centre = 0.75 + real() / 4, width = epsilon * two_to(between(0, 3));
  const auto element = [&](Int i, Int j) {
    return centre * (i == j ? 1 + width * real() : i + 1 == j ? 2 * width * real() : 0);
  };
  return with_structure({rows, cols, element}, structure);
}

// Copies of Wilkinson's matrix, whose values come in close pairs, with weak links between them.
Full HardMatrices::glued(Int rows, Int cols, Structure structure) {
  const int half = between(1, 10), order = 2 * half + 1, shift = between(0, 1);
  const long double glue = two_to(-between(digits / 3, digits + 2));
  const auto element = [&](Int i, Int j) {
    const long double beside = j % order == 0 ? glue : 1;
    return (i == j ? std::abs(i % order - half) + shift : i + 1 == j ? beside : 0) / (half + 1);
  };
  return with_structure({rows, cols, element}, structure);
}

// Times two random reflectors, from the left.
Full HardMatrices::reflected(Full a) {
  for (int turn = 0; turn < 2; ++turn) {
    const Full v = uniform(a.rows, 1), row = v.adjoint();
    a = a + v * diagonal(1, [&](Int) { return Wide(-2) / (row * v)(0); }) * (row * a);
  }
  return a;
}

Full HardMatrices::with_values(Int rows, Int cols, Structure structure,
                               const std::function<Wide(Int)> &value) {
  const auto element = [&](Int i, Int j) {
    const bool flips = structure == Structure::hermitian && between(0, 3) == 0;
    return i != j ? 0 : flips ? -value(i) : value(i);
  };
  if (structure == Structure::general)
    return reflected(reflected({cols, rows, element}).adjoint());
  const Full q = reflected(identity(rows));
  return with_structure(q * Full(rows, cols, element) * q.adjoint(), Structure::hermitian);
}

Full HardMatrices::any(Int rows, Int cols, Structure structure) {
  const Int count = min(rows, cols), rank = between(0, count - 1);
  switch (between(0, 8)) {
  case 0:
    return with_structure(uniform(rows, cols), structure);
  case 1:
    return well_conditioned(rows, cols, structure);
  case 2:
    return tight_cluster(rows, cols, structure);
  case 3:
    return glued(rows, cols, structure);
  case 4: { // two clusters
    const long double width = epsilon * two_to(between(0, 8)), lower = two_to(-between(0, digits));
    return with_values(rows, cols, structure,
                       [&](Int k) { return (k < rank ? lower : 1) * (1 + width * real()); });
  }
  case 5: { // graded values
    const long double decay = between(1, 2 * digits);
    return with_values(rows, cols, structure, [&](Int k) { return std::exp2(-decay * k / count); });
  }
  case 6: // rank-deficient but for rounding
    return with_values(rows, cols, structure, [&](Int k) { return k <= rank ? 1 : 0; });
  case 7: { // and exactly
    const auto integer = [&](Int, Int) { return between(-1, 1); };
    const Full left(rows, min(rank, 2), integer);
    return left *
           (structure == Structure::general ? Full(left.cols, cols, integer) : left.adjoint());
  }
  default: { // small elements among large ones, and zeros
    const Full a = uniform(rows, cols);
    const int depth = span();
    const auto element = [&](Int i, Int j) {
      const int kind = between(0, i == j ? 11 : 3);
      return kind == 0 ? 0 : a(i, j) * two_to(kind == 1 ? -between(0, depth) : 0);
    };
    return with_structure({rows, cols, element}, structure);
  }
  }
}

std::vector<int> HardMatrices::exponents(Int count, int span) {
  const int shape = between(0, 3), step = between(0, count - 1), last = max(1, count - 1);
  const bool is_inverted = between(0, 1) == 0;
  std::vector<int> all(count);
  for (Int k = 0; k < count; ++k) {
    const int depths[] = {between(0, span), span * k / last, k <= step ? 0 : span,
                          span * std::abs(2 * k - last) / last};
    all[k] = is_inverted ? depths[shape] - span : -depths[shape];
  }
  return all;
}

int HardMatrices::span() {
  const int widest[] = {0, 2 * digits, top, top - bottom, top - bottom};
  return between(0, widest[between(0, 4)]);
}

int HardMatrices::position(int span) {
  const int highest = top - 2, lowest = min(highest, bottom - digits / 2 + span);
  const int end = between(0, 3), inwards = between(0, min(digits, highest - lowest));
  return end == 0 ? highest - inwards : end == 1 ? lowest + inwards : between(lowest, highest);
}

Full HardMatrices::scaled(const Full &a, Structure structure) {
  const bool is_general = structure == Structure::general;
  const int width = span(), offset = position(width);
  const int of_rows = is_general ? width * between(0, 2) / 2 : width / 2;
  const std::vector<int> rows = exponents(a.rows, of_rows);
  const std::vector<int> cols = is_general ? exponents(a.cols, width - of_rows) : rows;
  return {a.rows, a.cols,
          [&](Int i, Int j) { return a(i, j) * two_to(offset + rows[i] + cols[j]); }};
}

} // namespace mgpu::test
