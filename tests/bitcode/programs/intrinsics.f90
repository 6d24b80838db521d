! Fortran's mathematical intrinsics in a target region. Stops with an error unless the device and the
! host agree. By itself, flang 22 cannot compile a complex function for NVIDIA, nor nint.
module intrinsics
  implicit none
contains
  subroutine apply(x, n, results)
    !$omp declare target
    real(8), value :: x
    integer, value :: n
    real(8), intent(out) :: results(8)
    real(4) :: s
    s = real(x, 4)
    results(1) = sin(x) + cos(x) + tan(x) + asin(x) + acos(x) + atan(x) + atan2(x, x + 1)
    results(2) = sinh(x) + cosh(x) + tanh(x) + asinh(x) + acosh(x + 1) + atanh(x)
    results(3) = exp(x) + log(x) + log10(x) + sqrt(x) + hypot(x, 2 * x) + x**x + x**n
    results(4) = erf(x) + erfc(x) + gamma(x) + log_gamma(x)
    results(5) = bessel_j0(x) + bessel_j1(x) + bessel_jn(n, x) + bessel_y0(x) + bessel_yn(n, x)
    results(6) = mod(-7 * x, x + 1) + modulo(-7 * x, x + 1) + anint(x) + floor(x) + sign(x, -x)
    results(7) = sin(s) + exp(s) + log(s) + erf(s) + s**s + s**n + mod(7 * s, s + 1)
    results(8) = 0
#ifndef ON_NVIDIA
    block
      complex(8) :: z
      complex(4) :: c
      z = cmplx(x, -x / 2, 8)
      c = cmplx(x, -x / 2, 4)
      results(8) = abs(exp(z) / sqrt(z) + log(z) * sin(z) + asin(z) + z**z + z**n) + &
                   abs(exp(c) / sqrt(c) + asin(c) + c**n) + nint(9 * x)
    end block
#endif
  end subroutine
end module

program main
  use intrinsics
  implicit none
  real(8) :: x, expected(8), found(8)
  integer :: n
  x = 0.625d0 + command_argument_count()
  n = 3 + command_argument_count()
  call apply(x, n, expected)
  !$omp target map(to: x, n) map(from: found)
  call apply(x, n, found)
  !$omp end target
  if (.not. all(abs(found - expected) < 1d-5)) then
    print *, found - expected
    error stop
  end if
end program
