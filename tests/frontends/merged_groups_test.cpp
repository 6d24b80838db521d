// Grouped batches whose equal groups are merged. The driver runs no kernels, so this file defines
// the plans, in place of the library's weak ones. Each runs twice, since the first is a dry run.
#include "kernels/blas/level1/updates.hpp"
#include "kernels/lapack/cholesky/cholesky.hpp"
#include "kernels/lapack/lu/getrs.hpp"
#include "tests/backends/nvptx/cuda_fixture.hpp"

#include <cstring>
#include <set>

namespace mgpu {

std::set<const void *> batches_seen; // by their first list
std::set<const void *> problems_alone;

template <class Operation, class T>
T *array_of_problem(const Batch<Operation> &batch, T *tag, Offset problem) {
  const BatchArray array = batch.array_at(tag);
  return reinterpret_cast<T *>(array.start +
                               (array.list ? array.list[problem] : problem * array.stride));
}

template <> void enqueue(Queue &, const Batch<Copy<float>> &batch, Int *) {
  for (Offset i = 0; i < batch.problems.count; ++i)
    std::memcpy(array_of_problem(batch, batch.model.y.data, i),
                array_of_problem(batch, batch.model.x.data, i), batch.model.y.size * sizeof(float));
}

// A problem's first element is its number, which becomes its info. The second gets its order.
template <> void enqueue(Queue &, const Batch<Potrf<double>> &batch, Int *infos) {
  batches_seen.insert(batch.problems.arrays[0].list);
  for (Offset i = 0; i < batch.problems.count; ++i) {
    double *a = array_of_problem(batch, batch.model.a.matrix.data, i);
    infos[i] = Int(a[0]);
    a[1] = batch.model.a.rows();
  }
}

template <> void enqueue(Queue &, const Potrf<double> &op, Int *info) {
  double *a = op.a.matrix.data;
  problems_alone.insert(a);
  *info = Int(a[0]);
  a[1] = op.a.rows();
}

template <> void enqueue(Queue &, const Batch<Getrs<double>> &batch, Int *) {
  const Getrs<double> &op = batch.model;
  batches_seen.insert(batch.problems.arrays[0].list);
  for (Offset i = 0; i < batch.problems.count; ++i) {
    double *b = array_of_problem(batch, op.b.data, i);
    b[0] = *array_of_problem(batch, op.lu.data, i);
    b[1] = *array_of_problem(batch, op.pivots, i);
    b[2] = op.b.rows;
    b[3] = op.b.cols;
  }
}

} // namespace mgpu

namespace {

// The parameter is where the lists and infos lie.
class MergedGroups : public HostCall, public testing::WithParamInterface<mgpu::Memory> {
protected:
  struct Arrays {
    double a[2], b[4];
    int pivot;
  };

  // Group i has i % 3 problems.
  void make(int groups, auto order_of_group) {
    for (int group = 0; group < groups; ++group) {
      n.push_back(order_of_group(group));
      sizes.push_back(group % 3);
      order_of.insert(order_of.end(), sizes.back(), n.back());
    }
    problems.resize(order_of.size());
    infos.resize(problems.size(), -1);
    for (int number = 0; Arrays & each : problems) {
      each = {{double(number), 0}, {}, number};
      matrices.push_back(each.a);
      sides.push_back(each.b);
      pivots.push_back(&each.pivot);
      ++number;
    }
    put(problems, mgpu::Memory::device);
    put(matrices, GetParam());
    put(sides, GetParam());
    put(pivots, GetParam());
    put(infos, GetParam());
  }
  template <class T> void put(const std::vector<T> &values, mgpu::Memory memory) {
    driver.locations[values.data()] = {
        .memory = memory, .allocation = {uintptr_t(values.data()), values.size() * sizeof(T)}};
  }
  void expect_each_to_be_factored() {
    const std::vector<char> lower(n.size(), 'L');
    EXPECT_EQ(LAPACKE_dpotrf_batch(102, lower.data(), n.data(), matrices.data(), n.data(),
                                   int(n.size()), sizes.data(), infos.data()),
              0);
    for (size_t i = 0; i < problems.size(); ++i) {
      ASSERT_EQ(infos[i], int(i));
      ASSERT_EQ(problems[i].a[1], order_of[i]) << i;
    }
  }

  std::vector<int> n, sizes, order_of, infos;
  std::vector<Arrays> problems;
  std::vector<double *> matrices, sides;
  std::vector<int *> pivots;
};

TEST_P(MergedGroups, EachOrderIsOneBatchAndTheInfosKeepTheirPlaces) {
  make(3000, [](int group) { return 4 + group * 7 % 61; });
  expect_each_to_be_factored();
  EXPECT_THAT(mgpu::batches_seen, testing::SizeIs(61));
}

TEST_P(MergedGroups, ProblemsTooLargeForABatchAloneShareOne) {
  make(3000, [](int group) { return 4 + group * 7 % 250; });
  expect_each_to_be_factored();
  EXPECT_THAT(mgpu::batches_seen, testing::SizeIs(250));
}

TEST_P(MergedGroups, LargeProblemsAmongThemStillGetTheWholeGpu) {
  make(300, [](int group) { return group % 100 == 50 ? 5000 : 4 + group % 5; });
  expect_each_to_be_factored();
  EXPECT_THAT(mgpu::batches_seen, testing::SizeIs(5));
  EXPECT_THAT(mgpu::problems_alone, testing::SizeIs(3));
}

TEST_P(MergedGroups, MoreProblemsThanOneUploadOfTheListsHolds) {
  make(1100000, [](int group) { return 4 + group * 7 % 5; });
  expect_each_to_be_factored();
}

TEST_P(MergedGroups, AllListsMoveAlikeAndOtherSizesStayApart) {
  make(3000, [](int group) { return 4 + group * 7 % 61; });
  const std::vector<char> plain(n.size(), 'N');
  std::vector<int> nrhs;
  std::vector<double> nrhs_of;
  for (const int size : sizes) {
    nrhs.push_back(nrhs.size() % 2 == 0 ? 1 : 100);
    nrhs_of.insert(nrhs_of.end(), size, nrhs.back());
  }
  EXPECT_EQ(LAPACKE_dgetrs_batch(102, plain.data(), n.data(), nrhs.data(), matrices.data(),
                                 n.data(), pivots.data(), sides.data(), n.data(), int(n.size()),
                                 sizes.data(), infos.data()),
            0);
  for (size_t i = 0; i < problems.size(); ++i)
    ASSERT_THAT(problems[i].b, testing::ElementsAre(double(i), double(i), order_of[i], nrhs_of[i]));
  EXPECT_THAT(mgpu::batches_seen, testing::SizeIs(2 * 61));
}

INSTANTIATE_TEST_SUITE_P(Lists, MergedGroups,
                         testing::Values(mgpu::Memory::device, mgpu::Memory::pageable));

} // namespace
