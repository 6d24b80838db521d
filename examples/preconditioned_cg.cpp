// preconditioned_cg FILE.mtx: solves A x = b for a positive definite A, by conjugate gradients with
// an incomplete Cholesky factor. It runs on the GPU, or without one on the CPU.
#include "matrix_market.hpp"

#include <mgpu.hpp>

#include <cstdio>
#include <numeric>

using Complex = std::complex<double>;
using mgpu::automatic;

constexpr double tolerance = 1e-10;

// An array with a copy on the GPU, which the calls use.
template <class T> class Mirrored {
public:
  explicit Mirrored(std::vector<T> values) : size_(int(values.size())), host_(std::move(values)) {
    T *array = host_.data();
#pragma omp target enter data map(to : array[ : host_.size()])
#pragma omp target data use_device_ptr(array)
    device_ = array;
  }
  explicit Mirrored(int size) : Mirrored(std::vector<T>(size)) {}
  Mirrored(const Mirrored &) = delete;
  ~Mirrored() {
    [[maybe_unused]] T *array = host_.data();
#pragma omp target exit data map(delete : array[ : host_.size()])
  }

  T *data() const { return device_; }
  mgpu::vector<T> view() const { return {device_, size_}; }
  const std::vector<T> &download() {
    [[maybe_unused]] T *array = host_.data();
#pragma omp target update from(array[ : host_.size()])
    return host_;
  }

private:
  int size_;
  std::vector<T> host_;
  T *device_ = nullptr;
};

template <class T> struct Csr {
  int n, entries;
  Mirrored<T> values{entries};
  Mirrored<int> starts{n + 1}, columns{entries};

  mgpu::csr_arrays<T> arrays() const { return {values.data(), starts.data(), columns.data()}; }
  mgpu::csr_matrix<T> view() const {
    return {n, n, entries, values.data(), starts.data(), columns.data()};
  }
};

template <class T> static std::vector<T> narrowed(const std::vector<Complex> &values) {
  std::vector<T> result(values.size());
  for (size_t i = 0; i < values.size(); ++i)
    std::memcpy(static_cast<void *>(&result[i]), &values[i], sizeof(T)); // or its real part
  return result;
}

template <class T>
static std::vector<Complex> product(const MarketMatrix &file, const std::vector<T> &x) {
  std::vector<Complex> y(file.rows);
  for (int at = 0; at < file.entries(); ++at)
    y[file.row_indices[at]] += file.values[at] * x[file.columns[at]];
  return y;
}

// With sorted rows and no repeated entries, as the factorisation needs.
template <class T> static void assemble(const MarketMatrix &file, Csr<T> &a) {
  const Mirrored<T> values(narrowed<T>(file.values));
  const Mirrored<int> rows(file.row_indices), columns(file.columns);
  const Csr<T> repeated{a.n, a.entries};
  mgpu::to_csr(automatic,
               mgpu::coo_matrix<T>{a.n, a.n, a.entries, values.data(), rows.data(), columns.data()},
               repeated.arrays());
  mgpu::csr_merge(automatic, repeated.view(), &a.entries, a.arrays());
}

// The factor may not exist even though A is positive definite. Then one of A + shift diag(A) does.
template <class T> static void factor(const Csr<T> &a, const Csr<T> &l, const int *plan) {
  std::vector<int> numbers(a.n + 1);
  std::iota(numbers.begin(), numbers.end(), 0);
  const Mirrored<int> indices(numbers);
  const Mirrored<T> values(a.n);
  mgpu::csr_diagonal(automatic, a.view(), values.view());
  const mgpu::csr_matrix<T> diagonal{a.n, a.n, a.n, values.data(), indices.data(), indices.data()};
  int entries = 0, row = 0;
  mgpu::csrgeam_nnz(automatic, a.view(), diagonal, &entries, l.starts.data());
  if (entries != a.entries)
    throw std::runtime_error("a diagonal entry is missing, so the matrix is not positive definite");
  for (int attempt = 0; attempt < 16; ++attempt) {
    const double shift = attempt == 0 ? 0 : std::ldexp(1e-3, attempt);
    mgpu::csrgeam(automatic, 1, a.view(), shift, diagonal, entries, l.arrays());
    row = mgpu::csric0(automatic, l.view(), l.values.data(), plan);
    if (row == 0)
      return void(std::printf("IC(0) with a shift of %g\n", shift));
  }
  throw std::runtime_error("the matrix is not positive definite, as row " + std::to_string(row) +
                           " shows");
}

template <class T> static void solve(const MarketMatrix &file) {
  const int n = file.rows;
  Csr<T> a{n, file.entries()};
  assemble(file, a);
  const Csr<T> l{n, a.entries};
  const Mirrored<int> plan(MGPU_CSRSV_LONG_PLAN_LENGTH(n, a.entries));
  mgpu::csrsv_plan(automatic, lower(a.view()), plan.view());
  factor(a, l, plan.data());

  const std::vector<Complex> b = product(file, std::vector<T>(n, 1));
  Mirrored<T> solution(n), residual(narrowed<T>(b)), direction(n), spare(n);
  const auto x = solution.view(), r = residual.view(), p = direction.view(), z = spare.view();
  const double norm_of_b = mgpu::nrm2(automatic, r);
  double relative = 1, before = 1;
  for (int step = 1; step <= 10 * n && relative > tolerance; ++step) {
    mgpu::copy(automatic, r, z);
    mgpu::spsv(automatic, lower(l.view()), z, plan.view());
    mgpu::spsv(automatic, adjoint(lower(l.view())), z, plan.view());
    const double now = std::real(mgpu::dotc(automatic, r, z));
    mgpu::scal(automatic, T(now / before), p);
    mgpu::axpy(automatic, 1, z, p);
    mgpu::spmv(automatic, 1, a.view(), p, 0, z);
    const double length = now / std::real(mgpu::dotc(automatic, p, z));
    mgpu::axpy(automatic, length, p, x);
    mgpu::axpy(automatic, -length, z, r);
    before = now;
    relative = mgpu::nrm2(automatic, r) / norm_of_b;
    if ((step & (step - 1)) == 0 || relative <= tolerance)
      std::printf("step %5d: residual %.2e\n", step, relative);
  }

  const std::vector<Complex> reached = product(file, solution.download());
  double squares = 0;
  for (int i = 0; i < n; ++i)
    squares += std::norm(b[i] - reached[i]);
  if (!(std::sqrt(squares) <= 100 * tolerance * norm_of_b))
    throw std::runtime_error(
        "there is no convergence. Is the matrix Hermitian and positive definite?");
}

int main(int argc, char **argv) {
  if (argc != 2) {
    std::fputs("usage: preconditioned_cg FILE.mtx\n", stderr);
    return 2;
  }
  try {
    const MarketMatrix file = read_matrix_market(argv[1]);
    if (file.rows != file.cols)
      throw std::runtime_error("the matrix is not square");
    (file.is_complex ? solve<Complex> : solve<double>)(file);
  } catch (const std::exception &error) {
    std::fprintf(stderr, "%s: %s\n", argv[1], error.what());
    return 1;
  }
}
