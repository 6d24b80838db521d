! Array syntax that needs no temporary: by a team, and by threads.
subroutine array_syntax(count, n, a, c, y)
  implicit none
  integer, intent(in) :: count, n
  real(8), intent(inout) :: a(32, 32, count), c(32, 32, count), y(n, count)
  integer :: i
  !$omp target teams distribute
  do i = 1, count
    c(:, :, i) = matmul(transpose(a(:, :, i)), a(:, :, i))
  end do
  !$omp target teams distribute parallel do
  do i = 1, count
    call dgemv('N', 3, 3, maxval(abs(y(:, i))), a(:3, :3, i), 3, a(4, :3, i), 1, &
               norm2(y(:, i) - 1), c(1, :3, i), 1)
  end do
end subroutine
