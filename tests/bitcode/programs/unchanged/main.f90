! dlapy2 is not mgpu's, so it shows that the CPU's LAPACK is still there.
program unchanged
  implicit none
  real(8), external :: dlapy2, solve
  if (dlapy2(3 * solve(), 4d0) /= 5) error stop
end program
