program undeclared
  use procedures
  implicit none
  real(8) :: x(9, 4)
  integer :: c, i
  x = 1
  !$omp target teams distribute map(x)
  do c = 1, 4
    call halve(x(:, c))
    !$omp parallel do
    do i = 1, 9
      x(i, c) = x(i, c) + i
    end do
    call negate(x(:, c))
  end do
end program
