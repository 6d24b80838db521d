! do concurrent, which -fdo-concurrent-to-openmp=device makes a kernel.
program concurrent
  use, intrinsic :: iso_c_binding, only: c_int
  use mgpu, only: gesv
  implicit none
  interface
    pure integer(c_int) function is_on_cpu() bind(C, name='omp_is_initial_device')
      import
    end function
    integer(c_int) function omp_get_num_devices() bind(C)
      import
    end function
  end interface
  integer, parameter :: cells = 500
  real(8), allocatable :: x(:, :)
  logical :: ran_on_cpu(cells)
  integer :: c
  allocate (x(2, cells))
  do concurrent(c = 1:cells)
    block
      real(8) :: a(2, 2)
      integer :: pivots(2), info
      a = reshape([0, 2, 4, 1], [2, 2])
      x(:, c) = [4, 2 * c + 1]
      call gesv(2, 1, a, 2, pivots, x(:, c), 2, info)
      ran_on_cpu(c) = is_on_cpu() /= 0
    end block
  end do
  if (any(x(1, :) /= [(c, c = 1, cells)]) .or. any(x(2, :) /= 1)) error stop 'wrong'
  if (any(ran_on_cpu) .and. omp_get_num_devices() > 0) error stop 'it did not run on the GPU'
end program
