#include "harness.hpp"

#include <mgpu.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace {

struct Pattern {
  std::vector<int> row_starts{0}, columns;

  void end_row() { row_starts.push_back(int(columns.size())); }
};

// Each point of a cube is coupled to the neighbours that differ in at most `axes` coordinates.
Pattern stencil(int side, int axes) {
  Pattern pattern;
  const auto inside = [side](int coordinate) { return coordinate >= 0 && coordinate < side; };
  for (int row = 0; row < side * side * side; ++row) {
    for (int neighbour = 0; neighbour < 27; ++neighbour) {
      const int dx = neighbour % 3 - 1, dy = neighbour / 3 % 3 - 1, dz = neighbour / 9 - 1;
      if (dx * dx + dy * dy + dz * dz <= axes && inside(row % side + dx) &&
          inside(row / side % side + dy) && inside(row / side / side + dz))
        pattern.columns.push_back(row + dx + side * (dy + side * dz));
    }
    pattern.end_row();
  }
  return pattern;
}

// Rows of min(200000, 4 u^-0.75) random sorted columns, with u uniform in (0, 1].
Pattern power_law() {
  constexpr int rows = 1 << 22;
  std::mt19937_64 random(5);
  std::uniform_real_distribution<double> unit;
  std::uniform_int_distribution<int> column(0, rows - 1);
  Pattern pattern;
  for (int row = 0; row < rows; ++row) {
    const int length = int(std::min(200000.0, 4 * std::pow(1 - unit(random), -0.75)));
    std::generate_n(std::back_inserter(pattern.columns), length, [&] { return column(random); });
    std::sort(pattern.columns.end() - length, pattern.columns.end());
    pattern.end_row();
  }
  return pattern;
}

std::vector<Result> multiply(const Pattern &pattern) {
  const int n = int(pattern.row_starts.size()) - 1, entries = int(pattern.columns.size());
  const DeviceArray<int> row_starts(pattern.row_starts), columns(pattern.columns);
  const auto values = random_array<double>(entries, 6), x = random_array<double>(n, 7);
  const DeviceArray<double> ours(n), peers(n);
  fill_with_nan(ours);

  constexpr int index_32 = 2, base_0 = 0, real_64 = 1, plain = 0, default_algorithm = 0;
  const double one = 1, zero = 0;
  void *matrix = nullptr, *in = nullptr, *out = nullptr;
  cusparse()("cusparseCreateCsr", &matrix, int64_t(n), int64_t(n), int64_t(entries),
             row_starts.data(), columns.data(), values.data(), index_32, index_32, base_0, real_64);
  cusparse()("cusparseCreateDnVec", &in, int64_t(n), x.data(), real_64);
  cusparse()("cusparseCreateDnVec", &out, int64_t(n), peers.data(), real_64);
  const auto spmv = [&](const char *name, void *last) {
    cusparse()(name, cusparse().handle, plain, &one, matrix, in, &zero, out, real_64,
               default_algorithm, last);
  };
  int64_t buffer_bytes = 0;
  spmv("cusparseSpMV_bufferSize", &buffer_bytes);
  const DeviceArray<char> buffer(buffer_bytes + 1);
  spmv("cusparseSpMV_preprocess", buffer.data());

  const auto ms = race(Clock::device_events,
                       {{[&] {
                          require_success(mgpu_stream_dcsrmv(
                              nullptr, MGPU_NO_TRANS, n, n, entries, 1, 0, values.data(),
                              row_starts.data(), columns.data(), x.data(), 0, ours.data()));
                        }},
                        {[&] { spmv("cusparseSpMV", buffer.data()); }}});
  cusparse()("cusparseDestroySpMat", matrix);
  cusparse()("cusparseDestroyDnVec", in);
  cusparse()("cusparseDestroyDnVec", out);

  int longest_row = 0;
  for (int row = 0; row < n; ++row)
    longest_row = std::max(longest_row, pattern.row_starts[row + 1] - pattern.row_starts[row]);
  require_close(ours, peers, 4.0 * longest_row * std::numeric_limits<double>::epsilon());
  return {{"", ms[0], "cusparseSpMV after its preprocess", ms[1]}};
}

} // namespace

std::vector<Case> csrmv_cases() {
  return {{"dcsrmv/gpu/7-point-256", [] { return multiply(stencil(256, 1)); }},
          {"dcsrmv/gpu/27-point-160", [] { return multiply(stencil(160, 3)); }},
          {"dcsrmv/gpu/power-law", [] { return multiply(power_law()); }}};
}
