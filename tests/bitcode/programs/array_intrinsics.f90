! Array statements and intrinsics in a kernel, against the same procedure on the host, which has
! flang's own runtime. The data are small integers, so most results are exact.
module array_cases
  implicit none
  integer, parameter :: room = 400
contains
  subroutine put(out, used, values)
    !$omp declare target
    real(8), intent(inout) :: out(room)
    integer, intent(inout) :: used
    real(8), intent(in) :: values(:)
    out(used + 1:used + size(values)) = values
    used = used + size(values)
  end subroutine

  subroutine reductions(a, dim, out, used)
    !$omp declare target
    real(8), intent(in) :: a(:, :)
    integer, intent(in) :: dim
    real(8), intent(inout) :: out(room)
    integer, intent(inout) :: used
    call put(out, used, [sum(a), product(a(1, :)), maxval(a), minval(a), norm2(a)])
    call put(out, used, [sum(a, a > 0), maxval(a, a < 0), minval(a, a > 99), norm2(a(2, :))])
    call put(out, used, sum(a, dim))
    call put(out, used, product(a, dim, a > 0))
    call put(out, used, maxval(a, dim, mask=dim == 1))
    call put(out, used, minval(a, dim))
    call put(out, used, norm2(a, dim))
    call put(out, used, real([maxloc(a), minloc(a, a > 0), maxloc(a, back=.true.)], 8))
    call put(out, used, real([maxloc(a, dim), int(minloc(a, dim, a > 99, kind=8))], 8))
    call put(out, used, real([count(a > 0), count(a > 0, dim), findloc(a, a(2, 2))], 8))
    call put(out, used, merge(1d0, 0d0, [any(a > 3), all(a > -9), any(a > 3, dim), all(a > 0, dim)]))
  end subroutine

  subroutine other_types(a, dim, out, used)
    !$omp declare target
    real(8), intent(in) :: a(:, :)
    integer, intent(in) :: dim
    real(8), intent(inout) :: out(room)
    integer, intent(inout) :: used
    integer :: whole(3, 4)
    real :: single(3, 4)
    complex(8) :: z(3, 4), dot
    whole = int(a)
    single = real(a)
    z = cmplx(a, -2 * a, 8)
    call put(out, used, real([sum(whole), maxval(whole), sum(whole, dim), maxloc(whole)], 8))
    call put(out, used, real([sum(single), minval(single, dim), norm2(single * 1e30) / 1e30], 8))
    dot = dot_product(z(:, 1), z(:, 2)) + sum(z) + product(z(1, :))
    call put(out, used, [real(dot), aimag(dot), aimag(sum(z, dim))])
    call put(out, used, real(matmul(whole, whole(1, :)), 8))
    call put(out, used, aimag(matmul(z, a(1, :))))
  end subroutine

  subroutine transformations(a, dim, out, used)
    !$omp declare target
    real(8), intent(in) :: a(:, :)
    integer, intent(in) :: dim
    real(8), intent(inout) :: out(room)
    integer, intent(inout) :: used
    real(8), allocatable :: grown(:)
    call put(out, used, [dot_product(a(1, :), a(2, :)), matmul(a, a(1, :)), matmul(a(:, 1), a)])
    call put(out, used, reshape(matmul(a, transpose(a)), [9]))
    call put(out, used, reshape(matmul(transpose(a), a), [16]))
    call put(out, used, reshape(spread(a(:, 1), dim, 2), [6]))
    call put(out, used, reshape(cshift(a, 1, dim), [12]))
    call put(out, used, pack(a, a > 0))
    grown = a(3, :)
    grown = [grown, 1d0]
    grown(2:) = grown(:4)
    call put(out, used, grown)
    deallocate (grown)
  end subroutine

  subroutine shifts_and_allocations(a, dim, out, used)
    !$omp declare target
    real(8), intent(in), target :: a(:, :)
    integer, intent(in) :: dim
    real(8), intent(inout) :: out(room)
    integer, intent(inout) :: used
    real(8), allocatable :: first(:), second(:)
    real(8), pointer :: row(:)
    integer :: status(3)
    call put(out, used, reshape(eoshift(a, -1, dim=dim), [12]))
    call put(out, used, eoshift(a(1, :), dim, 9d0))
    call put(out, used, unpack(a(2, :), a(1, :) > 0, -7d0))
    allocate (first(0:dim), source=a(1, 1), stat=status(1))
    allocate (first(3), stat=status(2))
    allocate (second, source=a(:, 2))
    call put(out, used, second)
    call move_alloc(first, second)
    call put(out, used, second + lbound(second, 1))
    deallocate (first, stat=status(3))
    row => a(dim, :)
    call put(out, used, merge(1d0, 0d0, [status == 0, associated(row, a(1, :)), parity(a > 0)]))
  end subroutine

  subroutine number_model(x, power, out, used)
    !$omp declare target
    real(8), intent(in) :: x
    integer, intent(in) :: power
    real(8), intent(inout) :: out(room)
    integer, intent(inout) :: used
    real(8) :: y
    y = scale(x, power)
    call put(out, used, [y, fraction(y), spacing(y), rrspacing(y), set_exponent(y, 3), nearest(y, 1d0) - y])
    call put(out, used, real([real(exponent(y)), spacing(real(x)), fraction(real(x))], 8))
  end subroutine

  ! A row and a block reach the routines as copies, or as they are.
  subroutine sections(a, out, used)
    !$omp declare target
    real(8), intent(inout) :: a(:, :), out(room)
    integer, intent(inout) :: used
    call dscal(4, 2d0, a(2, :), 1)
    call daxpy(4, 3d0, a(1:2, 1:2), 1, a(2:3, 3:4), 1)
    call dscal(3, -1d0, a(:, 4), 1)
    a(1, :) = 7
    a(:, 1) = modulo(a(:, 2), 3d0)
    call put(out, used, reshape(a, [12]))
    if (used > room) error stop 'too many results'
    if (used < 0) stop 3
  end subroutine

  subroutine all_cases(a, dim, out)
    !$omp declare target
    real(8), intent(inout) :: a(:, :)
    integer, intent(in) :: dim
    real(8), intent(out) :: out(room)
    integer :: used
    out = 0
    used = 0
    call reductions(a, dim, out, used)
    call other_types(a, dim, out, used)
    call transformations(a, dim, out, used)
    call shifts_and_allocations(a, dim, out, used)
    call number_model(a(1, 1), merge(-1060, 1010, a(2, 1) < 0), out, used)
    call sections(a, out, used)
  end subroutine
end module

program array_intrinsics
  use array_cases
  implicit none
  integer, parameter :: cells = 70
  real(8) :: a(5, 4, cells), copy(5, 4, cells), got(room, cells), wanted(room, cells)
  logical :: is_wrong(room, cells)
  integer :: c

  call random_init(.true., .true.)
  call random_number(a)
  a = anint(10 * a - 5)
  copy = a
  !$omp target teams distribute parallel do map(to: a) map(from: got)
  do c = 1, cells
    call all_cases(a(1:5:2, :, c), 1 + mod(c, 2), got(:, c))
  end do
  do c = 1, cells
    call all_cases(copy(1:5:2, :, c), 1 + mod(c, 2), wanted(:, c))
  end do
  is_wrong = .not. abs(got - wanted) <= 1d-6 * abs(wanted)
  if (any(is_wrong)) then
    print *, 'wrong results:', pack([(c, c = 1, room)], any(is_wrong, 2))
    error stop
  end if
end program
