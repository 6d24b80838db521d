#include "tests/support/full.hpp"

namespace mgpu::test {

// Quicker than std::abs, whose care for the range is needless here.
static long double modulus_of(Wide x) {
  return std::sqrt(x.real() * x.real() + x.imag() * x.imag());
}

Full::Full(Int rows, Int cols, const Element &element)
    : rows(rows), cols(cols), data(size_t(rows) * cols) {
  for (Int j = 0; j < cols; ++j)
    for (Int i = 0; i < rows; ++i)
      at(i, j) = element(i, j);
}

Full::Full(const Array &array)
    : Full(array.footprint.band.rows(), array.footprint.band.cols(), [&](Int i, Int j) {
        const Band<char> &band = array.footprint.band;
        return i == j && band.unit ? 1 : band.contains(i, j) ? array(i, j) : 0;
      }) {}

Full Full::block(Int i, Int j, Int height, Int width) const {
  return {height, width, [&](Int down, Int right) { return (*this)(i + down, j + right); }};
}

Full Full::adjoint() const {
  return {cols, rows, [&](Int i, Int j) { return std::conj((*this)(j, i)); }};
}

Full Full::under(Transpose transpose) const {
  if (transpose == Transpose::plain)
    return {cols, rows, [&](Int i, Int j) { return (*this)(j, i); }};
  return transpose == Transpose::none ? *this : adjoint();
}

Full Full::operator*(const Full &other) const {
  return {rows, other.cols, [&](Int i, Int j) {
            Wide sum = 0;
            for (Int k = 0; k < cols; ++k)
              sum += (*this)(i, k) * other(k, j);
            return sum;
          }};
}

Full Full::operator+(const Full &other) const {
  return {rows, cols, [&](Int i, Int j) { return (*this)(i, j) + other(i, j); }};
}

Full Full::magnitudes(long double floor) const {
  return {rows, cols, [&](Int i, Int j) { return modulus_of((*this)(i, j)) + floor; }};
}

long double Full::largest() const {
  long double size = 0;
  for (const Wide &x : data)
    if (const long double own = modulus_of(x); std::isnan(own) || own > size)
      size = own;
  return size;
}

Full hermitian(const Array &half) {
  const Band<char> &band = half.footprint.band;
  return {band.rows(), band.rows(), [&](Int i, Int j) {
            return i == j                ? half(i, i).real()
                   : band.contains(i, j) ? half(i, j)
                   : band.contains(j, i) ? std::conj(half(j, i))
                                         : 0;
          }};
}

Full diagonal(Int order, const std::function<Wide(Int)> &value) {
  return {order, order, [&](Int i, Int j) { return i == j ? value(i) : 0; }};
}

Full identity(Int order) {
  return diagonal(order, [](Int) { return 1; });
}

} // namespace mgpu::test
