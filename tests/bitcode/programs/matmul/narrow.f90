! Low-precision products from Fortran: a host call with a fusion, and a call in a kernel.
program narrow
  use, intrinsic :: iso_c_binding
  use mgpu
  implicit none
  integer, parameter :: n = 24
  integer(c_int8_t) :: a(n, n), b(n, n)
  integer :: c(n, n), exact(n, n), i, j, status
  real(c_float), target :: bias(n)
  real(c_float) :: y(n, n)
  type(mgpu_fusion) :: fusion

  do j = 1, n
    bias(j) = real(j)
    do i = 1, n
      a(i, j) = int(mod(7 * i + 3 * j, 255) - 127, c_int8_t)
      b(i, j) = int(mod(i * j, 255) - 127, c_int8_t)
    end do
  end do
  exact = matmul(int(a), int(b))

  !$omp target map(to: a, b) map(from: c, status)
  status = mgpu_matmul(MGPU_COL_MAJOR, MGPU_NO_TRANS, MGPU_NO_TRANS, n, n, n, 1.0, a, MGPU_INT8, &
                       n, b, MGPU_INT8, n, 0.0, c, MGPU_INT32, n)
  !$omp end target
  if (status /= 0 .or. any(c /= exact)) error stop "the call in a kernel is wrong"

  fusion%activation = MGPU_RELU
  fusion%bias%per = MGPU_PER_COLUMN
  !$omp target data map(to: a, b, bias) map(from: y)
  !$omp target data use_device_addr(a, b, bias, y)
  fusion%bias%data = c_loc(bias)
  status = mgpu_matmul(MGPU_COL_MAJOR, MGPU_NO_TRANS, MGPU_NO_TRANS, n, n, n, 1.0, a, MGPU_INT8, &
                       n, b, MGPU_INT8, n, 0.0, y, MGPU_FLOAT, n, fusion)
  !$omp end target data
  !$omp end target data
  if (status /= 0 .or. any(y /= max(0.0, real(exact) + spread(bias, 1, n)))) &
    error stop "the host call is wrong"
end program
