! Host calls on each kind of array in use_device_addr and use_device_ptr. A call that got the host's
! address would be overwritten when the data comes back.
module device_arrays
  implicit none
  integer, parameter :: n = 24
  real(8), allocatable :: in_module(:, :)
  real(8) :: fixed(n, n)
contains
  subroutine expect(fact, what)
    logical, intent(in) :: fact
    character(*), intent(in) :: what
    if (.not. fact) error stop what
  end subroutine

  subroutine assumed_shape(a, c, absent)
    real(8), intent(in) :: a(0:, :)
    real(8), intent(inout) :: c(:, :)
    real(8), intent(in), optional :: absent(:)
    !$omp target data use_device_addr(a, c, absent)
    call expect(lbound(a, 1) == 0 .and. size(c, 2) == n .and. .not. present(absent), 'assumed shape')
    call dgemm('N', 'N', n, n, n, 1d0, a, n, a, n, 1d0, c, n)
    !$omp end target data
  end subroutine

  subroutine section_of_assumed_shape(c)
    real(8), intent(inout) :: c(:, :)
    !$omp target data map(c(:, 3:4))
    !$omp target data use_device_addr(c(:, 3:4))
    call dscal(2 * n, 2d0, c(:, 3:4), 1)
    !$omp end target data
    !$omp end target data
  end subroutine
end module

program device_addresses
  use, intrinsic :: iso_c_binding
  use device_arrays
  implicit none
  real(8), allocatable, target :: a(:, :), c(:, :), unallocated(:)
  real(8), pointer :: p(:, :), view(:)
  type(c_ptr) :: address
  integer :: i

  allocate (a(-1:n - 2, n), in_module(n, n), source=1d0)
  allocate (c(n, n), source=0d0)
  fixed = 1
  p => c
  !$omp target data map(to: a, in_module, fixed) map(c)
  !$omp target data use_device_addr(a, c, unallocated)
  call expect(lbound(a, 1) == -1 .and. size(a) == n * n .and. .not. allocated(unallocated), 'bounds')
  call dgemm('N', 'N', n, n, n, 1d0, a, n, a, n, 1d0, c, n)
  !$omp end target data
  !$omp target data use_device_addr(in_module, fixed, p)
  call dgemm('N', 'N', n, n, n, 1d0, in_module, n, fixed, n, 1d0, p, n)
  !$omp end target data
  call assumed_shape(a, c)
  address = c_loc(c)
  !$omp target data use_device_ptr(address)
  call c_f_pointer(address, view, [n * n])
  call dscal(n * n, 2d0, view, 1)
  !$omp end target data
  !$omp end target data
  call expect(all(c == 6 * n), 'whole arrays')
  call expect(c_associated(address, c_loc(c)), 'the pointer after its region')

  c = 1
  !$omp target data map(c) use_device_addr(c)
  call dscal(n * n, 3d0, c, 1)
  !$omp end target data
  !$omp target data map(c(:, 2:3))
  !$omp target data use_device_addr(c(:, 2:3))
  call dscal(2 * n, 5d0, c(:, 2:3), 1)
  !$omp end target data
  !$omp end target data
  call section_of_assumed_shape(c)
  call expect(all(c(n, :5) == [3, 15, 30, 6, 3]) .and. all(c(1, :) == c(n, :)), 'sections')

  ! A kernel inside the region takes the array as it is.
  c = 1
  !$omp target data map(c) use_device_addr(c)
  !$omp target teams distribute parallel do has_device_addr(c)
  do i = 1, n
    c(i, i) = 2
  end do
  call dscal(n * n, 2d0, c, 1)
  !$omp end target data
  call expect(c(n, n) == 4 .and. c(1, n) == 2, 'has_device_addr')
end program
