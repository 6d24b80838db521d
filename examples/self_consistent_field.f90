! A self-consistent field loop whose matrices stay on the GPU. Electrons on a chain of sites, whose
! orbitals overlap, repel each other on each site. Each pass builds the Fock matrix from the density,
! solves F C = S C E for the occupied orbitals, and mixes in their density.
program self_consistent_field
  use mgpu, only: gemm, sygvd
  implicit none
  integer, parameter :: sites = 120, occupied = sites / 2
  real(8), parameter :: repulsion = 1.5d0, mixing = 0.5d0
  real(8), allocatable :: core(:, :), overlap(:, :), fock(:, :), factor(:, :), density(:, :)
  real(8), allocatable :: charges(:), energies(:), work(:)
  integer, allocatable :: iwork(:)
  real(8) :: change, room(1), residual
  integer :: i, j, pass, info, integer_room(1)

  allocate (core(sites, sites), overlap(sites, sites), density(sites, sites), source=0d0)
  allocate (fock(sites, sites), factor(sites, sites), energies(sites))
  allocate (charges(sites), source=0.5d0)
  do i = 1, sites
    core(i, i) = 0.8d0 * (-1)**i + 0.1d0 * sin(real(i, 8))
    overlap(i, i) = 1
    if (i == sites) exit
    core(i + 1, i) = -1
    core(i, i + 1) = -1
    overlap(i + 1, i) = 0.1d0
    overlap(i, i + 1) = 0.1d0
  end do

  ! The workspace stays on the host. Only a CPU's LAPACK would use it.
  call sygvd(1, 'V', 'L', sites, fock, sites, factor, sites, energies, room, -1, integer_room, -1, info)
  allocate (work(int(room(1))), iwork(integer_room(1)))

  !$omp target data map(to: core, overlap) map(charges) map(from: fock, density, energies) &
  !$omp map(alloc: factor)
  do pass = 1, 200
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, sites
      do i = 1, sites
        fock(i, j) = core(i, j) + merge(repulsion * charges(i), 0d0, i == j)
        factor(i, j) = overlap(i, j)
      end do
    end do

    !$omp target data use_device_addr(fock, factor, energies, density)
    call sygvd(1, 'V', 'L', sites, fock, sites, factor, sites, energies, work, size(work), iwork, &
               size(iwork), info)
    call gemm('N', 'T', sites, sites, occupied, 1d0, fock, sites, fock, sites, 0d0, density, sites)
    !$omp end target data
    if (info /= 0) error stop 'sygvd failed'

    change = 0
    !$omp target teams distribute parallel do reduction(max: change) map(change)
    do i = 1, sites
      change = max(change, abs(density(i, i) - charges(i)))
      charges(i) = charges(i) + mixing * (density(i, i) - charges(i))
    end do
    if (change < 1d-11) exit
  end do
  !$omp end target data

  do i = 1, sites
    core(i, i) = core(i, i) + repulsion * density(i, i)
  end do
  residual = maxval(abs(matmul(core, fock) - matmul(overlap, fock) * spread(energies, 1, sites)))
  print '("After ", i0, " passes the gap is ", f6.4, ", and the residual ", es7.1)', &
    pass, energies(occupied + 1) - energies(occupied), residual
  if (.not. (residual < 1d-9 .and. abs(sum(density * overlap) - occupied) < 1d-9)) error stop
end program
