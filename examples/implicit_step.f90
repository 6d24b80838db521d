! Modern Fortran: a module with allocatables, a Newton solve for each cell in a kernel, and a host
! call on the device's arrays. Each cell takes a step of backward Euler for y' = K y - y^2.
module kinetics
  use mgpu, only: gemv, gesv
  implicit none
  private
  public :: rates, amounts, advance, totals

  real(8), allocatable :: rates(:, :)   ! K
  real(8), allocatable :: amounts(:, :) ! of each species, in each cell
contains
  ! One thread's work. The sizes are known only when the program runs.
  subroutine solve_cell(k, step, y)
    !$omp declare target
    real(8), intent(in) :: k(:, :), step
    real(8), intent(inout) :: y(:)
    real(8) :: old(size(y)), change(size(y)), jacobian(size(y), size(y))
    integer :: pivots(size(y)), n, i, iteration, info
    n = size(y)
    old = y
    do iteration = 1, 20
      change = y - old - step * (matmul(k, y) - y**2)
      if (maxval(abs(change)) < 1d-13) return
      jacobian = -step * k
      do i = 1, n
        jacobian(i, i) = jacobian(i, i) + 1 + 2 * step * y(i)
      end do
      call gesv(n, 1, jacobian, n, pivots, change, n, info)
      if (info /= 0) exit
      y = y - change
    end do
    error stop 'Newton does not converge'
  end subroutine

  subroutine advance(step)
    real(8), intent(in) :: step
    integer :: cell
    !$omp target teams distribute parallel do
    do cell = 1, size(amounts, 2)
      call solve_cell(rates, step, amounts(:, cell))
    end do
  end subroutine

  ! The sum of each species over all cells, by the whole GPU.
  function totals() result(sums)
    real(8), allocatable :: sums(:), ones(:)
    allocate (sums(size(amounts, 1)))
    allocate (ones(size(amounts, 2)), source=1d0)
    !$omp target data map(to: ones) map(from: sums)
    !$omp target data use_device_addr(amounts, ones, sums)
    call gemv('N', size(sums), size(ones), 1d0, amounts, size(sums), ones, 1, 0d0, sums, 1)
    !$omp end target data
    !$omp end target data
  end function
end module

program implicit_step
  use kinetics
  implicit none
  integer, parameter :: species = 9, cells = 50000
  real(8), parameter :: step = 0.1d0
  real(8), allocatable :: old(:, :), sums(:)
  real(8) :: residual

  allocate (rates(species, species), amounts(species, cells))
  call random_number(rates)
  call random_number(amounts)
  old = amounts

  !$omp target data map(to: rates) map(amounts)
  call advance(step)
  sums = totals()
  !$omp end target data

  residual = maxval(abs(amounts - old - step * (matmul(rates, amounts) - amounts**2)))
  print '("The largest residual is ", es7.1)', residual
  if (.not. (residual < 1d-12 .and. norm2(sums - sum(amounts, 2)) < 1d-11 * norm2(sums))) error stop
end program
