! Host calls on CUDA's memory, from a compiler that knows no GPU.
program device_pointers
  use, intrinsic :: iso_c_binding
  implicit none
  interface
    integer(c_int) function allocate_on_gpu(address, bytes) bind(C, name='cudaMalloc')
      import
      type(c_ptr), intent(out) :: address
      integer(c_size_t), value :: bytes
    end function
    integer(c_int) function copy(to, from, bytes, direction) bind(C, name='cudaMemcpy')
      import
      type(c_ptr), value :: to, from
      integer(c_size_t), value :: bytes
      integer(c_int), value :: direction
    end function
  end interface
  integer, parameter :: n = 300, either_way = 4
  real(8), target, save :: system(n, n + 1)
  real(8), pointer, contiguous :: on_gpu(:, :)
  integer, pointer, contiguous :: pivots(:)
  type(c_ptr) :: address
  integer :: info

  call random_number(system)
  system(:, n + 1) = sum(system(:, :n), 2)
  if (allocate_on_gpu(address, 4_c_size_t * n) /= 0) error stop 'cudaMalloc'
  call c_f_pointer(address, pivots, [n])
  if (allocate_on_gpu(address, c_sizeof(system)) /= 0) error stop 'cudaMalloc'
  call c_f_pointer(address, on_gpu, shape(system))
  if (copy(address, c_loc(system), c_sizeof(system), either_way) /= 0) error stop 'cudaMemcpy'
  call dgesv(n, 1, on_gpu, n, pivots, on_gpu(:, n + 1), n, info)
  if (copy(c_loc(system), address, c_sizeof(system), either_way) /= 0) error stop 'cudaMemcpy'
  if (info /= 0 .or. .not. all(abs(system(:, n + 1) - 1) < 1d-7)) error stop 'dgesv'
end program
