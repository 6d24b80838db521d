! Temporaries and automatic arrays, small and large. The argument is the number of threads.
module with_temporaries
  implicit none
contains
  real(8) function spread_of(y)
    !$omp declare target
    real(8), intent(in) :: y(:)
    real(8) :: shifted(size(y))
    real(8), allocatable :: doubled(:)
    allocate (doubled(size(y)))
    shifted = y - minval(abs(y))
    shifted = shifted(size(y):1:-1)
    doubled(:) = 2 * shifted
    spread_of = maxval(abs(doubled)) + norm2(y - y(1) - shifted(size(y):1:-1)) + maxloc(-y, 1)
  end function
end module

program temporaries
  use with_temporaries
  implicit none
  real(8), allocatable :: got(:)
  real(8) :: y(300)
  integer :: threads, c, length
  character(16) :: argument
  threads = 1000000
  call get_command_argument(1, argument)
  if (argument /= '') read (argument, *) threads
  allocate (got(threads))
  y = [(c, c = 1, size(y))]
  ! A few have more than the stack takes.
  !$omp target teams distribute parallel do map(to: y) map(from: got) private(length)
  do c = 1, threads
    length = merge(size(y), 1 + mod(c, 200), mod(c, 97) == 0)
    got(c) = spread_of(y(:length)) - (2 * length - 1)
  end do
  if (any(got /= 0)) error stop
end program
