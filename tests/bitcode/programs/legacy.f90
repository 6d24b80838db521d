! Plain external calls, with no module and no declare target: by a thread, by a team and from the
! host. Stops with the name of a wrong result.
program legacy
  implicit none
  call solve_and_multiply(5)
  call solve_and_multiply(37)
  call complex_values()
  call letters_and_info()
contains
  subroutine require(fact, what)
    logical, intent(in) :: fact
    character(*), intent(in) :: what
    if (.not. fact) error stop what
  end subroutine

  ! The last problem is not part of any loop, and must stay as it is.
  subroutine solve_and_multiply(n)
    integer, value :: n
    integer, parameter :: problems = 301
    real(8), allocatable :: a(:, :, :), lu(:, :, :), x(:, :), c(:, :, :)
    integer, allocatable :: pivots(:, :), info(:)
    integer :: site, i
    allocate(a(n, n, problems + 1), x(n, problems + 1), pivots(n, problems + 1), info(problems + 1))
    call random_number(a)
    do site = 1, 3
      lu = a
      c = a
      x = sum(a, 2)
      info = -7
      !$omp target data map(to: a) map(lu, x, c, pivots, info)
      if (site == 1) then
        !$omp target teams distribute parallel do
        do i = 1, problems
          call dgemm('T', 'N', n, n, n, 2d0, a(1, 1, i), n, a(1, 1, i), n, -1d0, c(1, 1, i), n)
          call dgesv(n, 1, lu(1, 1, i), n, pivots(1, i), x(1, i), n, info(i))
        end do
      else if (site == 2) then
        !$omp target teams distribute
        do i = 1, problems
          call dgemm('T', 'N', n, n, n, 2d0, a(1, 1, i), n, a(1, 1, i), n, -1d0, c(1, 1, i), n)
          call dgesv(n, 1, lu(1, 1, i), n, pivots(1, i), x(1, i), n, info(i))
        end do
      else
        call from_the_host(n, problems, a, lu, x, c, pivots, info)
        !$omp target update to(info)
      end if
      !$omp end target data
      call require(all(info(:problems) == 0) .and. info(problems + 1) == -7, 'info')
      call require(all(abs(x(:, :problems) - 1) < 1d-7), 'dgesv')
      do i = 1, problems
        call require(all(abs(2 * matmul(transpose(a(:, :, i)), a(:, :, i)) - a(:, :, i) - c(:, :, i)) &
                         < 1d-12), 'dgemm')
      end do
    end do
  end subroutine

  ! flang 22 crashes on an allocatable array in use_device_addr.
  subroutine from_the_host(n, problems, a, lu, x, c, pivots, info)
    integer, intent(in) :: n, problems
    real(8) :: a(n, n, problems), lu(n, n, problems), x(n, problems), c(n, n, problems)
    integer :: pivots(n, problems), info(problems), i
    !$omp target data use_device_addr(a, lu, x, c, pivots)
    do i = 1, problems
      call dgemm('T', 'N', n, n, n, 2d0, a(1, 1, i), n, a(1, 1, i), n, -1d0, c(1, 1, i), n)
      call dgesv(n, 1, lu(1, 1, i), n, pivots(1, i), x(1, i), n, info(i))
    end do
    !$omp end target data
  end subroutine

  subroutine complex_values()
    complex(8), external :: zdotc
    complex(4), external :: cdotu
    complex(8) :: z(3), y(3), double
    complex(4) :: c(3), single
    z = [(1, 2), (3, -1), (0, 4)]
    y = [(2, 0), (1, 1), (-1, 5)]
    c = cmplx(z, kind=4)
    call require(abs(zdotc(3, z, 1, y, 1) - (24, 4)) < 1d-14, 'zdotc on the host')
    call require(abs(cdotu(3, c, 1, c, 1) - (-11, -2)) < 1d-6, 'cdotu on the host')
    !$omp target map(to: z, c) map(y) map(from: double, single)
    double = zdotc(3, z, 1, y, 1)
    single = cdotu(3, c, 1, c, 1)
    call zaxpy(3, (0d0, 1d0), z, 1, y, 1)
    !$omp end target
    call require(abs(double - (24, 4)) < 1d-14, 'zdotc')
    call require(abs(single - (-11, -2)) < 1d-6, 'cdotu')
    call require(all(abs(y - [(0, 1), (2, 4), (-5, 5)]) < 1d-14), 'zaxpy')
  end subroutine

  subroutine letters_and_info()
    real(8), external :: dlange
    integer, external :: idamax
    logical, external :: lsame
    character :: half
    real(8) :: a(2, 2), norm, work(2)
    integer :: info, largest
    logical :: same
    a = reshape([4, 100, 6, 1], [2, 2])
    half = 'u'
    !$omp target map(a) map(to: half, work) map(from: norm, info, largest, same)
    norm = dlange('Infinity', 2, 2, a, 2, work)
    largest = idamax(4, a, 1)
    same = lsame(half, 'Upper')
    call dpotrf(half, 2, a, 2, info)
    !$omp end target
    call require(abs(norm - 101) < 1d-14 .and. largest == 2 .and. same, 'letters')
    call require(info == 2 .and. all(abs([a(:, 1), a(1, 2)] - [2, 100, 3]) < 1d-14), 'dpotrf')
  end subroutine
end program
