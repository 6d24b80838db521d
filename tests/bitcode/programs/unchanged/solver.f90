real(8) function solve()
  implicit none
  real(8) :: a(2, 2), x(2)
  integer :: pivots(2), info
  a = reshape([0, 2, 4, 1], [2, 2])
  x = [4, 3]
  !$omp target map(a, x, pivots, info)
  call dgesv(2, 1, a, 2, pivots, x, 2, info)
  !$omp end target
  solve = x(1)
end function
