// The complex element types.
#pragma once

#include "backends/core/language.hpp"

namespace mgpu {

// Multiplies as Fortran does, with no recovery of infinities and so no call to __muldc3.
template <class R> struct Complex {
  R re, im;

  Complex() = default;
  constexpr Complex(R real, R imaginary = 0) : re(real), im(imaginary) {}

  friend constexpr bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
  friend constexpr Complex operator-(Complex a) { return {-a.re, -a.im}; }
  friend constexpr Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend constexpr Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  friend constexpr Complex operator*(Complex a, R b) { return {a.re * b, a.im * b}; }
  friend constexpr Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
};

} // namespace mgpu
