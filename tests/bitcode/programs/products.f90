! matmul, and sections passed to routines, by threads and by teams. The data are small integers, so
! the results are exact. The host's matmul is flang's own, and it is given no section with gaps.
module product_cases
  implicit none
  integer, parameter :: n = 12, forms = 10
contains
  subroutine products(a, z, m, out)
    !$omp declare target
    real(8), intent(in) :: a(:, :)
    complex, intent(in) :: z(n, n)
    integer, intent(in) :: m
    real(8), intent(inout) :: out(n, n, forms)
    out(:, :, 1) = matmul(a, a)
    out(:m, :5, 2) = matmul(transpose(a(:7, :m)), a(2:8, :5))
    out(:, :, 3) = matmul(2 * a, transpose(a)) + a
    out(:, :, 4) = a
    out(:, :, 4) = matmul(out(:, :, 4), a)
    out(1, :, 5) = matmul(a, a(2, :))
    out(3, :m, 5) = matmul(a(:, 1), a(:, :m))
    out(:6, :, 6) = matmul(a(1:n:2, :), a(n:1:-1, :))
    out(:, :, 7) = aimag(matmul(z, z))
    out(:5, :5, 8) = 1
    out(:5, :5, 8) = matmul(a(:5, :m - m), a(:m - m, :5))
    out(7:, :, 8) = matmul(out(:6, :, 1), a)
  end subroutine

  subroutine sections(a, m, out)
    !$omp declare target
    real(8), intent(in) :: a(:, :)
    integer, intent(in) :: m
    real(8), intent(inout) :: out(:, :, :)
    real(8), external :: ddot
    call dgemm('N', 'T', m, 3, 4, 1d0, a(2:m + 1, 3:6), m, a(:3, 1:8:2), 3, 0d0, out(2:m + 1, :3, 9), m)
    call dgemv('N', m, 4, 1d0, a(:m, :4), m, a(5, :4), -1, 0d0, out(1, :m, 10), 1)
    call daxpy(3, 2d0, a(1, :6), 2, out(2, 3:1:-1, 10), 1)
    ! With another leading dimension than its rows, the routine sees the elements in array order.
    call dgemv('N', 2, 6, 1d0, a(:4, :3), 2, a(:6, 1), 1, 0d0, out(3, :2, 10), 1)
    out(4, 1, 10) = ddot(n, a(1, :), 1, a(2, :) + 1, 1)
  end subroutine

  subroutine sections_by_matmul(a, m, out)
    real(8), intent(in) :: a(n, n)
    integer, intent(in) :: m
    real(8), intent(inout) :: out(n, n, forms)
    out(2:m + 1, :3, 9) = matmul(a(2:m + 1, 3:6), transpose(a(:3, 1:8:2)))
    out(1, :m, 10) = matmul(a(:m, :4), a(5, 4:1:-1))
    out(2, 3:1:-1, 10) = 2 * a(1, 1:5:2)
    out(3, :2, 10) = matmul(reshape(a(:4, :3), [2, 6]), a(:6, 1))
    out(4, 1, 10) = sum(a(1, :) * (a(2, :) + 1))
  end subroutine
end module

program matrix_products
  use product_cases
  implicit none
  integer, parameter :: cells = 3
  real(8) :: a(n, n, cells), got(n, n, forms, cells), wanted(n, n, forms, cells)
  complex :: z(n, n, cells)
  integer :: c

  call random_init(.true., .true.)
  call random_number(a)
  a = anint(10 * a - 5)
  z = cmplx(a, a(:, n:1:-1, :), kind(z))
  wanted = 0
  do c = 1, cells
    call products(a(:, :, c), z(:, :, c), 8 + c, wanted(:, :, :, c))
    call sections_by_matmul(a(:, :, c), 8 + c, wanted(:, :, :, c))
  end do

  got = 0
  !$omp target teams distribute parallel do map(to: a, z) map(got)
  do c = 1, cells
    call products(a(:, :, c), z(:, :, c), 8 + c, got(:, :, :, c))
    call sections(a(:, :, c), 8 + c, got(:, :, :, c))
  end do
  call compare('threads')

  got = 0
  !$omp target teams distribute map(to: a, z) map(got)
  do c = 1, cells
    call products(a(:, :, c), z(:, :, c), 8 + c, got(:, :, :, c))
    call sections(a(:, :, c), 8 + c, got(:, :, :, c))
  end do
  call compare('teams')

contains
  subroutine compare(who)
    character(*), intent(in) :: who
    if (all(got == wanted)) return
    print *, who, ' get wrong:', pack([(c, c = 1, forms)], any(any(any(got /= wanted, 1), 1), 2))
    error stop
  end subroutine
end program
