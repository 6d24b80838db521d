// Where the problems of a grouped batch lie.
#include "tests/backends/nvptx/cuda_fixture.hpp"

namespace {

class Lists : public HostCall {
protected:
  static constexpr int count = 3000, groups = 3;
  struct alignas(4096) Arrays {
    double values[3][count];
  };

  Lists() {
    put(*on_gpu, {mgpu::Memory::device, 0});
    put(*on_other_gpu, {mgpu::Memory::device, 1});
  }

  void put(const Arrays &arrays, mgpu::Location at) {
    at.allocation = {uintptr_t(&arrays), sizeof(arrays)};
    driver.locations[&arrays] = at;
  }
  void list(Arrays &arrays) {
    for (int array = 0; array < 3; ++array)
      for (int i = 0; i < count; ++i)
        lists[array][i] = &(arrays.values[array][i] = 2);
  }
  void multiply_all(bool on_stream) {
    const int plain[] = {111, 111, 111}, one[] = {1, 1, 1}, sizes[] = {1000, 0, 2000};
    const double alpha[] = {1, 1, 1};
    reported.clear();
    if (on_stream)
      mgpu_stream_dgemm_batch(nullptr, 102, plain, plain, one, one, one, alpha, lists[0].data(),
                              one, lists[1].data(), one, alpha, lists[2].data(), one, groups,
                              sizes);
    else
      cblas_dgemm_batch(102, plain, plain, one, one, one, alpha, lists[0].data(), one,
                        lists[1].data(), one, alpha, lists[2].data(), one, groups, sizes);
  }
  void expect_each_stray_to_be_named(Arrays &most, Arrays &stray, const char *message,
                                     bool on_stream) {
    for (const int array : {0, 1, 2})
      for (const int problem : {0, 1, 999, 1000, 1777, count - 1}) {
        list(most);
        lists[array][problem] = stray.values[array];
        multiply_all(on_stream);
        EXPECT_THAT(reported, testing::ContainsRegex(message));
        EXPECT_THAT(reported,
                    testing::HasSubstr(char('a' + array) + ("[" + std::to_string(problem) + "]")));
        EXPECT_THAT(most.values[2], testing::Each(2));
      }
    EXPECT_THAT(driver.launched, testing::IsEmpty());
  }

  static constexpr const char *two_sides = ": . is in the memory of GPU 0 but . is in host memory";
  std::unique_ptr<Arrays> on_host{new Arrays{}}, on_gpu{new Arrays{}}, on_other_gpu{new Arrays{}};
  std::vector<std::vector<double *>> lists{3, std::vector<double *>(count)};
};

TEST_F(Lists, OneArrayElsewhereIsNamedAndNothingIsWritten) {
  for (const mgpu::Memory memory : {mgpu::Memory::pageable, mgpu::Memory::pinned})
    for (const bool on_stream : {false, true}) {
      for (const auto &each : lists)
        driver.locations[each.data()] = {
            .memory = memory, .allocation = {uintptr_t(each.data()), count * sizeof(void *)}};
      expect_each_stray_to_be_named(*on_host, *on_gpu, two_sides, on_stream);
      expect_each_stray_to_be_named(*on_gpu, *on_host, two_sides, on_stream);
      expect_each_stray_to_be_named(*on_gpu, *on_other_gpu, ": . is on GPU . but . is on GPU .",
                                    on_stream);
    }
}

TEST_F(Lists, AListOnTheGpuSendsNoDevicePointerToTheCpu) {
  for (const auto &each : lists)
    driver.locations[each.data()] = {
        .memory = mgpu::Memory::device,
        .allocation = {uintptr_t(each.data()), count * sizeof(void *)}};
  list(*on_host);
  lists[2].back() = on_gpu->values[2];
  multiply_all(false);
  EXPECT_THAT(reported, testing::ContainsRegex(two_sides));
  EXPECT_THAT(on_host->values[2], testing::Each(2));
}

TEST_F(Lists, PivotsAreCheckedToo) {
  const int one = 1, two = 2;
  double *matrices[] = {on_gpu->values[0], on_gpu->values[1]};
  int *pivots[] = {reinterpret_cast<int *>(on_gpu->values[2]), &pivot}, infos[2] = {};
  EXPECT_EQ(LAPACKE_dgetrf_batch(102, &one, &one, matrices, &one, pivots, 1, &two, infos),
            MGPU_FAILURE);
  EXPECT_THAT(reported,
              testing::HasSubstr("a is in the memory of GPU 0 but ipiv is in host memory"));
}

TEST_F(Lists, ThousandsOfGroupsOfMixedSizesTakeAFewLaunchesAndQueries) {
  list(*on_gpu);
  const std::vector<int> plain(count, 111), one(count, 1), ld(count, 64);
  const std::vector<double> alpha(count, 1);
  std::vector<int> n(count), infos(count);
  std::vector<int *> pivots(count, reinterpret_cast<int *>(on_gpu->values[1]));
  for (int i = 0; i < count; ++i)
    n[i] = 4 + i * 7 % 61;
  cblas_dgemm_batch(102, plain.data(), plain.data(), n.data(), n.data(), n.data(), alpha.data(),
                    lists[0].data(), ld.data(), lists[1].data(), ld.data(), alpha.data(),
                    lists[2].data(), ld.data(), count, one.data());
  EXPECT_THAT(std::exchange(driver.launched, {}), testing::SizeIs(3));
  EXPECT_LT(std::exchange(driver.pointer_queries, 0), 50);
  EXPECT_EQ(LAPACKE_dgetrf_batch(102, n.data(), n.data(), lists[0].data(), ld.data(), pivots.data(),
                                 count, one.data(), infos.data()),
            0);
  EXPECT_THAT(driver.launched, testing::SizeIs(4)) << "one clears the infos";
  EXPECT_LT(driver.pointer_queries, 50);
  EXPECT_EQ(reported, "");
}

TEST_F(Lists, ThousandsOfVectorsWithAnAlphaEachTakeAFewLaunches) {
  list(*on_gpu);
  const std::vector<int> one(count, 1);
  std::vector<int> n(count);
  std::vector<double> alpha(count);
  for (int i = 0; i < count; ++i) {
    n[i] = 1 + i * 7 % 2000;
    alpha[i] = 1 + i;
  }
  cblas_daxpy_batch(n.data(), alpha.data(), lists[0].data(), one.data(), lists[1].data(),
                    one.data(), count, one.data());
  EXPECT_THAT(driver.launched, testing::SizeIs(3));
  EXPECT_EQ(reported, "");
}

TEST_F(Lists, EntriesThatAZeroAlphaSparesMayLieAnywhere) {
  list(*on_gpu);
  lists[0][1] = lists[1][1] = on_host->values[0];
  const int plain[] = {111, 111, 111}, one[] = {1, 1, 1};
  const double alpha[] = {1, 0, 1}, beta[] = {2, 2, 2};
  cblas_dgemm_batch(102, plain, plain, one, one, one, alpha, lists[0].data(), one, lists[1].data(),
                    one, beta, lists[2].data(), one, groups, one);
  EXPECT_EQ(reported, "");
  EXPECT_THAT(driver.launched, testing::SizeIs(3));
}

TEST_F(Lists, TheDriverIsAskedOnceForAnAllocationOrAPage) {
  list(*on_gpu);
  multiply_all(false);
  EXPECT_EQ(reported, "");
  EXPECT_LT(std::exchange(driver.pointer_queries, 0), 50);
  list(*on_host);
  multiply_all(false);
  EXPECT_THAT(on_host->values[2], testing::Each(6));
  EXPECT_LT(driver.pointer_queries, 50);
}

} // namespace
