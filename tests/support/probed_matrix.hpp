// Matrices too large for the suite's oracle. They are made, and their products are checked, in a
// few passes over their elements.
#pragma once

#include <algorithm>
#include <complex>
#include <numeric>
#include <random>
#include <vector>

namespace mgpu::test {

using Probe = std::vector<std::complex<double>>;

// Of signs, so that the length of r * probe estimates the Frobenius norm of r.
inline Probe random_probe(int size, std::mt19937 &random) {
  Probe x(size);
  std::ranges::generate(x, [&] { return random() % 2 == 0 ? 1 : -1; });
  return x;
}

inline double length_of(const Probe &x) {
  return std::sqrt(std::transform_reduce(x.begin(), x.end(), 0.0, std::plus(),
                                         [](auto each) { return std::norm(each); }));
}

inline double distance_between(Probe x, const Probe &y) {
  std::ranges::transform(x, y, x.begin(), std::minus());
  return length_of(x);
}

template <class Factor> Probe scaled_by(const std::vector<Factor> &factors, Probe x) {
  std::ranges::transform(x, factors, x.begin(), [](auto each, Factor factor) {
    return each * std::complex<double>(factor);
  });
  return x;
}

// Column-major, in double precision whatever the precision under test.
struct ProbedMatrix {
  int rows, cols;
  Probe data;

  ProbedMatrix(int rows, int cols, auto element) : rows(rows), cols(cols) {
    data.reserve(size_t(rows) * cols);
    for (int j = 0; j < cols; ++j)
      for (int i = 0; i < rows; ++i)
        data.emplace_back(element(i, j));
  }

  std::complex<double> operator()(int i, int j) const { return data[i + size_t(j) * rows]; }

  Probe operator*(const Probe &x) const {
    Probe y(rows);
    for (int j = 0; j < cols; ++j)
      for (int i = 0; i < rows; ++i)
        y[i] += (*this)(i, j) * x[j];
    return y;
  }
  Probe adjoint_times(const Probe &x) const {
    Probe y(cols);
    for (int j = 0; j < cols; ++j)
      for (int i = 0; i < rows; ++i)
        y[j] += std::conj((*this)(i, j)) * x[i];
    return y;
  }

  // Between the reflectors of two unit vectors.
  ProbedMatrix reflected(const Probe &left, const Probe &right) const {
    const Probe across = adjoint_times(left);
    const ProbedMatrix half(rows, cols, [&](int i, int j) {
      return (*this)(i, j) - 2.0 * left[i] * std::conj(across[j]);
    });
    const Probe down = half * right;
    return {rows, cols,
            [&](int i, int j) { return half(i, j) - 2.0 * down[i] * std::conj(right[j]); }};
  }
};

} // namespace mgpu::test
