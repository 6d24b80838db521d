// LAPACK on the whole GPU, by the stream forms.
#include "in_place.hpp"
#include "lu_problem.hpp"

#include <mgpu.h>
#include <mgpu_standard.h>

namespace {

Case getrf(int n) {
  return {"dgetrf/gpu/" + std::to_string(n), [n]() -> std::vector<Result> {
            const LuProblem ours{n, 1}, peers{n, 1};
            int work_size = 0;
            cusolver()("cusolverDnDgetrf_bufferSize", cusolver().handle, n, n, peers.factors.data(),
                       n, &work_size);
            const DeviceArray<double> work(work_size);
            const auto ms = race(Clock::device_events,
                                 {ours.contender([&] {
                                    require_success(mgpu_stream_dgetrf(
                                        nullptr, MGPU_COL_MAJOR, n, n, ours.factors.data(), n,
                                        ours.pivots.data(), ours.info.data()));
                                  }),
                                  peers.contender([&] {
                                    cusolver()("cusolverDnDgetrf", cusolver().handle, n, n,
                                               peers.factors.data(), n, work.data(),
                                               peers.pivots.data(), peers.info.data());
                                  })});
            ours.check();
            peers.check();
            return {{"", ms[0], "cusolverDnDgetrf", ms[1]}};
          }};
}

DeviceArray<double> identity(int n) {
  std::vector<double> elements(int64_t(n) * n);
  for (int64_t i = 0; i < n; ++i)
    elements[i * n + i] = 1;
  return DeviceArray<double>(elements);
}

// cuSOLVER has no getri, so its users solve for the identity.
Case getri(int n) {
  return {"dgetri/gpu/" + std::to_string(n), [n]() -> std::vector<Result> {
            const LuProblem lu{n, 1};
            lu.factors.copy_from(lu.original);
            require_success(
                LAPACKE_dgetrf(MGPU_COL_MAJOR, n, n, lu.factors.data(), n, lu.pivots.data()));
            const DeviceArray<double> ones = identity(n), ours(ones.size()), peers(ones.size());
            constexpr int as_it_is = 0;
            const auto invert = [&] {
              require_success(mgpu_stream_dgetri(nullptr, MGPU_COL_MAJOR, n, ours.data(), n,
                                                 lu.pivots.data(), lu.info.data()));
            };
            const auto solve = [&] {
              cusolver()("cusolverDnDgetrs", cusolver().handle, as_it_is, n, n, lu.factors.data(),
                         n, lu.pivots.data(), peers.data(), n, lu.info.data());
            };
            const auto ms =
                race(Clock::device_events, {{invert, [&] { ours.copy_from(lu.factors); }},
                                            {solve, [&] { peers.copy_from(ones); }}});
            require_close(ours, peers, n * product_tolerance<double>(n));
            return {{"", ms[0], "cusolverDnDgetrs on the identity", ms[1]}};
          }};
}

Case potri(int n) {
  return {"dpotri/gpu/" + std::to_string(n), [n] {
            const InPlace f{definite_matrices(n, 1)};
            require_success(LAPACKE_dpotrf(MGPU_COL_MAJOR, 'L', n, f.original.data(), n));
            constexpr int lower = 0;
            int size = 0;
            cusolver()("cusolverDnDpotri_bufferSize", cusolver().handle, lower, n, f.peers.data(),
                       n, &size);
            const DeviceArray<double> work(size);
            auto results = f.race_with(
                "cusolverDnDpotri",
                [&] {
                  return mgpu_stream_dpotri(nullptr, MGPU_COL_MAJOR, 'L', n, f.ours.data(), n,
                                            f.info.data());
                },
                [&] {
                  cusolver()("cusolverDnDpotri", cusolver().handle, lower, n, f.peers.data(), n,
                             work.data(), size, f.info.data());
                });
            restore_upper_halves(n, f.original, f.peers);
            require_close(f.ours, f.peers, product_tolerance<double>(n) / n);
            return results;
          }};
}

Case potrf(int n) {
  return {"dpotrf/gpu/" + std::to_string(n), [n] {
            const InPlace f{definite_matrices(n, 1)};
            constexpr int lower = 0;
            int size = 0;
            cusolver()("cusolverDnDpotrf_bufferSize", cusolver().handle, lower, n, f.peers.data(),
                       n, &size);
            const DeviceArray<double> work(size);
            auto results = f.race_with(
                "cusolverDnDpotrf",
                [&] {
                  return mgpu_stream_dpotrf(nullptr, MGPU_COL_MAJOR, 'L', n, f.ours.data(), n,
                                            f.info.data());
                },
                [&] {
                  cusolver()("cusolverDnDpotrf", cusolver().handle, lower, n, f.peers.data(), n,
                             work.data(), size, f.info.data());
                });
            restore_upper_halves(n, f.original, f.peers);
            require_close(f.ours, f.peers, product_tolerance<double>(n));
            return results;
          }};
}

Case geqrf(int m, int n) {
  return {"dgeqrf/gpu/" + std::to_string(m) + "x" + std::to_string(n), [=] {
            const InPlace f{random_array<double>(int64_t(m) * n, 7)};
            int size = 0;
            cusolver()("cusolverDnDgeqrf_bufferSize", cusolver().handle, m, n, f.peers.data(), m,
                       &size);
            const DeviceArray<double> work(size), taus(n);
            auto results = f.race_with(
                "cusolverDnDgeqrf",
                [&] {
                  return mgpu_stream_dgeqrf(nullptr, MGPU_COL_MAJOR, m, n, f.ours.data(), m,
                                            taus.data(), f.info.data());
                },
                [&] {
                  cusolver()("cusolverDnDgeqrf", cusolver().handle, m, n, f.peers.data(), m,
                             taus.data(), work.data(), size, f.info.data());
                });
            require_close(f.ours, f.peers, product_tolerance<double>(m));
            return results;
          }};
}

// cuSOLVER's own gels refines a solution from lower precision, so the peer is its QR.
Case gels(int m, int n) {
  return {"dgels/gpu/" + std::to_string(m) + "x" + std::to_string(n), [=]() -> std::vector<Result> {
            const InPlace a{random_array<double>(int64_t(m) * n, 7)}, b{random_array<double>(m, 8)};
            constexpr int left = 0, as_it_is = 0, transposed = 1, upper = 1, non_unit = 0;
            const DeviceArray<double> taus(n);
            int to_factor = 0, to_apply = 0;
            cusolver()("cusolverDnDgeqrf_bufferSize", cusolver().handle, m, n, a.peers.data(), m,
                       &to_factor);
            cusolver()("cusolverDnDormqr_bufferSize", cusolver().handle, left, transposed, m, 1, n,
                       a.peers.data(), m, taus.data(), b.peers.data(), m, &to_apply);
            const int size = std::max(to_factor, to_apply);
            const DeviceArray<double> work(size);
            const auto by_mgpu = [&] {
              require_success(mgpu_stream_dgels(nullptr, MGPU_COL_MAJOR, 'N', m, n, 1,
                                                a.ours.data(), m, b.ours.data(), m, a.info.data()));
            };
            const auto by_peer = [&] {
              cusolver()("cusolverDnDgeqrf", cusolver().handle, m, n, a.peers.data(), m,
                         taus.data(), work.data(), size, a.info.data());
              cusolver()("cusolverDnDormqr", cusolver().handle, left, transposed, m, 1, n,
                         a.peers.data(), m, taus.data(), b.peers.data(), m, work.data(), size,
                         a.info.data());
              cublas()("cublasDtrsv_v2", cublas().handle, upper, as_it_is, non_unit, n,
                       a.peers.data(), m, b.peers.data(), 1);
            };
            const auto ms = race(Clock::device_events, {{by_mgpu,
                                                         [&] {
                                                           a.ours.copy_from(a.original);
                                                           b.ours.copy_from(b.original);
                                                         }},
                                                        {by_peer, [&] {
                                                           a.peers.copy_from(a.original);
                                                           b.peers.copy_from(b.original);
                                                         }}});
            require_close(b.ours, b.peers, product_tolerance<double>(m));
            return {{"", ms[0], "cusolverDnDgeqrf with ormqr and trsv", ms[1]}};
          }};
}

} // namespace

std::vector<Case> gpu_lapack_cases() {
  return {getrf(1024), getrf(4096), getrf(16384),      getri(4096),
          potrf(8192), potri(4096), geqrf(4096, 2048), gels(20000, 100)};
}
