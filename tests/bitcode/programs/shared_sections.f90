! A collective call and a host call write to blocks of an array. With an argument, the collective
! call gets a section that no leading dimension describes.
program shared_sections
  use mgpu, only: mgpu_team_dgemm, MGPU_COL_MAJOR, MGPU_NO_TRANS
  implicit none
  integer, parameter :: n = 24, m = 10
  real(8) :: a(n, n), c(n, n)
  integer :: step
  a = 1
  c = 0
  step = 1 + command_argument_count()
  !$omp target parallel num_threads(64) map(to: a) map(c)
  call mgpu_team_dgemm(MGPU_COL_MAJOR, MGPU_NO_TRANS, MGPU_NO_TRANS, m, m, m, 1d0, a(:m, :m), m, &
                       a(:m, :m), m, 0d0, c(1:m * step:step, :m), m)
  !$omp end target parallel
  if (any(c(:m, :m) /= m) .or. count(c /= 0) /= m * m) error stop 'the collective call is wrong'
#ifndef KERNELS_ALONE
  !$omp target data map(to: a) map(c)
  !$omp target data use_device_addr(a, c)
  call daxpy(m, -1d0, a(2, :m), 1, c(3, :m), 1)
  call dgemm('N', 'N', m, m, 2, 1d0, a(:m, :2), m, a(:2, :m), 2, 1d0, c(:m, :m), m)
  !$omp end target data
  !$omp end target data
  c(3, :m) = c(3, :m) + 1
  if (any(c(:m, :m) /= m + 2) .or. count(c /= 0) /= m * m) error stop 'the host calls are wrong'
#endif
end program
