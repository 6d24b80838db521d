! Every kind of loop runs each of its iterations once, and no other.
program loops
  use omp_lib, only: omp_get_num_devices
  implicit none
  integer, parameter :: n = 70001
  integer :: runs(0:n + 1), i
  integer(8) :: long, total
  runs = 0
  !$omp target data map(runs)
  !$omp target teams distribute parallel do
  do i = 1, n
    runs(i) = runs(i) + 1
  end do
  !$omp target teams distribute num_teams(3)
  do long = n, 1, -1
    runs(long) = runs(long) + 1
  end do
  !$omp target parallel do schedule(static, 7)
  do i = 1, n
    runs(i) = runs(i) + 1
  end do
  !$omp target teams distribute parallel do num_teams(5)
  do long = 1, n
    runs(long) = runs(long) + 1
  end do
  !$omp end target data
  if (any(runs /= [0, (4, i = 1, n), 0])) error stop 'an iteration did not run once'

  ! Often, since teams that race for the sum on the CPU seldom meet.
  total = 0
  do i = 1, merge(20000, 2, omp_get_num_devices() == 0)
    !$omp target teams distribute parallel do num_teams(2) reduction(+: total) map(to: runs(:300))
    do long = 1, 300
      total = total + runs(long)
    end do
    if (total /= 1200 * i) error stop 'the reduction is wrong'
  end do
end program
