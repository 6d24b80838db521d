! Array syntax in kernels, beside the loop or the call that it stands for. Prints lines of CSV.
module forms
  implicit none
contains
  real(8) function by_syntax(form, y)
    !$omp declare target
    integer, value :: form
    real(8), intent(in) :: y(:)
    if (form == 1) by_syntax = maxval(abs(y))
    if (form == 2) by_syntax = norm2(y - 1)
    if (form == 3) by_syntax = first_and_last(2 * y)
  end function

  real(8) function by_loop(form, y)
    !$omp declare target
    integer, value :: form
    real(8), intent(in) :: y(:)
    real(8) :: work(64)
    integer :: i
    by_loop = 0
    do i = 1, size(y)
      if (form == 1) by_loop = max(by_loop, abs(y(i)))
      if (form == 2) by_loop = by_loop + (y(i) - 1)**2
      if (form == 3) work(i) = 2 * y(i)
    end do
    if (form == 2) by_loop = sqrt(by_loop)
    if (form == 3) by_loop = first_and_last(work(:size(y)))
  end function

  ! Which elements it reads depends on their values, so that all must be stored.
  real(8) function first_and_last(x)
    !$omp declare target
    real(8), intent(in) :: x(:)
    first_and_last = x(1) + x(size(x) - int(x(1)))
  end function
end module

program arrays
  use forms
  use omp_lib, only: omp_get_wtime
  implicit none
  character(*), parameter :: names(3) = [character(8) :: 'maxval', 'norm2', 'argument']
  integer, parameter :: passes = 6
  real(8) :: best(2), start
  integer :: form

  do form = 1, 3
    call temporaries(form, 4)
    call temporaries(form, 13)
    call temporaries(form, 53)
  end do
  call by_threads(3, 1000000)
  call by_threads(8, 200000)
  call by_teams(32, 20000)
  call by_teams(100, 2000)

contains
  subroutine lap(which)
    integer, intent(in) :: which
    if (which > 0) best(which) = min(best(which), omp_get_wtime() - start)
    start = omp_get_wtime()
  end subroutine

  subroutine report(name, n, peer, error)
    character(*), intent(in) :: name, peer
    integer, intent(in) :: n
    real(8), intent(in) :: error
    if (.not. error < 1d-12) error stop name
    print '(a, "/", i0, ",", f6.4, ",", a, ",", f6.4)', name, n, 1d3 * best(1), peer, 1d3 * best(2)
  end subroutine

  subroutine temporaries(form, n)
    integer, intent(in) :: form, n
    integer, parameter :: cells = 1000000
    real(8), allocatable :: y(:, :), ours(:), theirs(:)
    integer :: pass, c
    allocate (y(n, cells), ours(cells), theirs(cells))
    call random_number(y)
    best = huge(best)
    !$omp target data map(to: y) map(from: ours, theirs)
    do pass = 1, passes
      call lap(0)
      !$omp target teams distribute parallel do
      do c = 1, cells
        ours(c) = by_syntax(form, y(:, c))
      end do
      call lap(1)
      !$omp target teams distribute parallel do
      do c = 1, cells
        theirs(c) = by_loop(form, y(:, c))
      end do
      call lap(2)
    end do
    !$omp end target data
    call report(trim(names(form)) // '/fortran', n, 'a plain loop', norm2(ours - theirs) / norm2(theirs))
  end subroutine

  subroutine by_threads(n, count)
    integer, intent(in) :: n, count
    real(8), allocatable, dimension(:, :, :) :: a, b, ours, theirs
    integer :: pass, c
    allocate (a(n, n, count), b(n, n, count), ours(n, n, count), theirs(n, n, count))
    call random_number(a)
    call random_number(b)
    best = huge(best)
    !$omp target data map(to: a, b) map(from: ours, theirs)
    do pass = 1, passes
      call lap(0)
      !$omp target teams distribute parallel do
      do c = 1, count
        ours(:, :, c) = matmul(a(:, :, c), b(:, :, c))
      end do
      call lap(1)
      !$omp target teams distribute parallel do
      do c = 1, count
        call dgemm('N', 'N', n, n, n, 1d0, a(:, :, c), n, b(:, :, c), n, 0d0, theirs(:, :, c), n)
      end do
      call lap(2)
    end do
    !$omp end target data
    call report('matmul/fortran/thread', n, 'dgemm', norm2(ours - theirs) / norm2(theirs))
  end subroutine

  subroutine by_teams(n, count)
    integer, intent(in) :: n, count
    real(8), allocatable, dimension(:, :, :) :: a, b, ours, theirs
    integer :: pass, c
    allocate (a(n, n, count), b(n, n, count), ours(n, n, count), theirs(n, n, count))
    call random_number(a)
    call random_number(b)
    best = huge(best)
    !$omp target data map(to: a, b) map(from: ours, theirs)
    do pass = 1, passes
      call lap(0)
      !$omp target teams distribute
      do c = 1, count
        ours(:, :, c) = matmul(a(:, :, c), b(:, :, c))
      end do
      call lap(1)
      !$omp target teams distribute
      do c = 1, count
        call dgemm('N', 'N', n, n, n, 1d0, a(:, :, c), n, b(:, :, c), n, 0d0, theirs(:, :, c), n)
      end do
      call lap(2)
    end do
    !$omp end target data
    call report('matmul/fortran/team', n, 'dgemm', norm2(ours - theirs) / norm2(theirs))
  end subroutine
end program
