! Constant sizes and letters, by a thread and by a team.
subroutine fixed_size(count, a, b, c, d)
  implicit none
  integer, intent(in) :: count
  real(8), intent(inout) :: a(4, 4, count), b(4, count), c(32, 32, count), d(32, 32, count)
  integer :: i, pivots(4), info
  !$omp target teams distribute parallel do private(pivots, info)
  do i = 1, count
    call dgesv(4, 1, a(:, :, i), 4, pivots, b(:, i), 4, info)
    b(1, i) = exp(b(1, i))
  end do
  !$omp target teams distribute
  do i = 1, count
    call dgemm('N', 'T', 32, 32, 32, 1d0, c(:, :, i), 32, c(:, :, i), 32, 0d0, d(:, :, i), 32)
  end do
end subroutine
