! Target regions with `parallel` constructs and other statements. Each statement runs once, and the
! threads see its variables.
module mixed
  implicit none
  integer, parameter :: n = 150, teams = 5, order = 20
contains
  subroutine expect(holds, name)
    logical, intent(in) :: holds
    character(*), intent(in) :: name
    if (.not. holds) error stop name
  end subroutine

  ! Both a team and single threads call it.
  subroutine scale_by_first(length, x)
    !$omp declare target
    integer, intent(in) :: length
    real(8), intent(inout) :: x(length)
    real(8) :: factor, saved(length)
    integer :: i
    factor = x(1) + 1
    saved = x
    !$omp parallel do
    do i = 1, length
      x(i) = factor * saved(length + 1 - i)
    end do
  end subroutine

  subroutine statements_between_regions
    real(8) :: x(n, teams), total
    integer :: c, i
    x = 1
    !$omp target teams distribute map(x) private(total)
    do c = 1, teams
      x(1, c) = x(1, c) + c
      total = 0
      !$omp parallel do reduction(+: total)
      do i = 1, n
        total = total + x(i, c)
      end do
      total = total + 1
      !$omp parallel do
      do i = 1, n
        x(i, c) = total
      end do
    end do
    call expect(all(x == spread([(n + c + 1, c = 1, teams)], 1, n)), 'statements between regions')
  end subroutine

  subroutine statement_after_one_region
    integer :: runs(n + 1, teams), c, i
    runs = 0
    !$omp target teams distribute map(runs)
    do c = 1, teams
      !$omp parallel do
      do i = 1, n
        runs(i, c) = runs(i, c) + 1
      end do
      !$omp atomic
      runs(n + 1, c) = runs(n + 1, c) + 1
    end do
    call expect(all(runs == 1), 'a statement after one region')
  end subroutine

  subroutine bare_target
    integer :: first(n), second(n), offset, i, step
    offset = 1
    first = 0
    !$omp target map(first) map(from: second)
    offset = offset + 1
    !$omp parallel
    do step = 1, 3
      !$omp do
      do i = 1, n
        second(i) = first(n + 1 - i) + offset
      end do
      !$omp do
      do i = 1, n
        first(i) = second(n + 1 - i) + i
      end do
    end do
    !$omp end parallel
    !$omp end target
    call expect(all(first == [(3 * (i + 2), i = 1, n)]), 'loops in a bare target region')
  end subroutine

  subroutine region_in_a_procedure
    real(8) :: x(n, teams), wanted(n)
    integer :: c, i
    x = spread([(i, i = 1, n)], 2, teams)
    wanted = [(2 * (n + 1 - i), i = 1, n)]
    !$omp target teams distribute map(x)
    do c = 1, teams
      call scale_by_first(n, x(:, c))
    end do
    call expect(all(x == spread(wanted, 2, teams)), 'a region in a procedure')
    !$omp target teams distribute parallel do map(x)
    do c = 1, teams
      call scale_by_first(n, x(:, c))
    end do
    call expect(all(x == (2 * n + 1) * spread(wanted(n:1:-1), 2, teams)), 'a nested region')
  end subroutine

  subroutine call_beside_regions
    real(8) :: a(order, order, teams), b(order, order, teams), large(3000)
    integer :: c, i
    b = 1
    !$omp target teams distribute map(alloc: a) map(b) private(large)
    do c = 1, teams
      large = c
      !$omp parallel do
      do i = 1, order
        a(i, :, c) = large(100 * i)
      end do
      call dgemm('N', 'N', order, order, order, 1d0, a(:, :, c), order, a(:, :, c), order, 2d0, &
                 b(:, :, c), order)
      !$omp parallel do
      do i = 1, order
        b(i, :, c) = b(i, :, c) - order * c * c
      end do
    end do
    call expect(all(b == 2), 'a call beside regions')
  end subroutine
end module

program mixed_regions
  use mixed
  implicit none
  call statements_between_regions
  call statement_after_one_region
  call bare_target
  call region_in_a_procedure
  call call_beside_regions
end program
