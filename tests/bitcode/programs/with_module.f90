! use mgpu: generic names, and the wave, team and stream forms. Stops with the name of a wrong result.
program with_module
  use, intrinsic :: iso_c_binding, only: c_null_ptr
  use mgpu
  implicit none
  integer, parameter :: n = 20, problems = 9
  real(8) :: a(n, n, problems), lu(n, n, problems), x(n, problems)
  integer :: pivots(n, problems), info(problems), site, i

  call random_number(a)
  do site = 1, 4
    lu = a
    x = sum(a, 2)
    info = -7
    !$omp target data map(lu, x, pivots, info)
    if (site == 1) then
      !$omp target teams distribute parallel do
      do i = 1, problems
        call getrf(n, n, lu(:, :, i), n, pivots(:, i), info(i))
        call getrs('No transpose', n, 1, lu(:, :, i), n, pivots(:, i), x(:, i), n, info(i))
      end do
    else if (site == 2) then
      !$omp target teams distribute parallel do num_teams(problems) thread_limit(1)
      do i = 1, problems
        info(i) = mgpu_wave_gesv(MGPU_COL_MAJOR, n, 1, lu(:, :, i), n, pivots(:, i), x(:, i), n)
      end do
    else if (site == 3) then
      do i = 1, problems
        !$omp target parallel num_threads(64)
        info(i) = mgpu_team_gesv(MGPU_COL_MAJOR, n, 1, lu(:, :, i), n, pivots(:, i), x(:, i), n)
        !$omp end target parallel
      end do
    else
      !$omp target data use_device_addr(lu, x, pivots)
      do i = 1, problems ! which waits, since info is in the host's memory
        if (mgpu_stream_gesv(c_null_ptr, MGPU_COL_MAJOR, n, 1, lu(:, :, i), n, pivots(:, i), x(:, i), &
                             n, info(i)) /= 0) error stop 'status'
      end do
      !$omp end target data
      !$omp target update to(info)
    end if
    !$omp end target data
    if (.not. (all(info == 0) .and. all(abs(x - 1) < 1d-8))) error stop 'solve'
  end do
  call other_types()
  call sparse_forms()
contains
  subroutine sparse_forms()
    real(8) :: given(3), values(3), v(2), w(2)
    integer :: rows(3), given_columns(3), starts(3), columns(3), infos(3), handle
    given = [4, 3, 2]
    rows = [2, 2, 1]
    given_columns = [2, 1, 1]
    v = [2, 11]
    !$omp target map(to: given, rows, given_columns) map(from: values, starts, columns, infos, w) map(v)
    call coo2csr('N', 2, 2, 3, 1, given, rows, given_columns, values, starts, columns, infos(1))
    call csr_check(2, 2, 3, 1, starts, columns, infos(2))
    call spsv('L', 'N', 'N', 2, 3, 1, values, starts, columns, v, 1, infos(3))
    call coomv('T', 2, 2, 3, 1d0, 1, given, rows, given_columns, v, 0d0, w)
    !$omp end target
    if (any(infos /= 0) .or. any(nint(v) /= [1, 2]) .or. any(nint(w) /= [8, 8])) error stop 'spsv'
    call csrmv_64('N', 2, 2, 3_8, 1d0, 1, values, int(starts, 8), int(columns, 8), v, 0d0, w)
    if (any(nint(w) /= [2, 11])) error stop 'csrmv_64'

    handle = blas_duscr_begin(2, 2)
    infos(1) = blas_duscr_insert_entries(handle, 3, given, rows - 1, given_columns - 1)
    infos(2) = blas_uscr_end(handle)
    infos(3) = blas_dusmv(blas_no_trans, 2d0, handle, v, 1, w, 1)
    if (any(infos /= 0) .or. any(nint(w) /= [6, 33])) error stop 'usmv'
  end subroutine

  subroutine other_types()
    real(4) :: values(3), from(2), to(2), square(2, 2), product(2, 2)
    complex(8) :: z(2, 2), v(2), length
    integer :: starts(3), columns(3), status
    values = [1, 2, 3]
    starts = [1, 3, 4]
    columns = [1, 2, 2]
    from = [10, 1]
    square = reshape([1, 2, 3, 4], [2, 2])
    v = [(1, 2), (3, 0)]
    !$omp target map(to: values, starts, columns, from, square, v) map(from: to, product, z, length, status)
    call spmv('N', 2, 2, 3, 1.0, 1, values, starts, columns, from, 0.0, to)
    call gemm('N', 'T', 2, 2, 2, 1.0, square, 2, square, 2, 0.0, product, 2)
    length = dotc(2, v, 1, v, 1)
    status = mgpu_team_laset(MGPU_COL_MAJOR, 'A', 2, 2, (1d0, 2d0), (3d0, 4d0), z, 2)
    !$omp end target
    if (any(nint(to) /= [12, 3])) error stop 'spmv'
    if (any(nint(product) /= reshape([10, 14, 14, 20], [2, 2]))) error stop 'gemm'
    if (.not. abs(length - 14) < 1d-14) error stop 'dotc'
    if (status /= 0 .or. .not. all(abs(z(:, 1) - [(3, 4), (1, 2)]) < 1d-14)) error stop 'laset'
  end subroutine
end program
