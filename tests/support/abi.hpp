// Compares mgpu's declarations of a runtime with those in its header.
#pragma once

#include <gtest/gtest.h>

namespace mgpu::test {

template <class Result, class... Parameters>
std::vector<size_t> sizes_of(Result (*)(Parameters...)) {
  return {sizeof(Result), sizeof(Parameters)...}; // NOLINT(bugprone-sizeof-expression)
}

} // namespace mgpu::test

#define EXPECT_SAME(ours, theirs) EXPECT_EQ(int(ours), int(theirs))

// For a table of functions, where `Ours` names the struct.
#define EXPECT_SAME_PARAMETERS(member, symbol, parameters)                                         \
  EXPECT_EQ(mgpu::test::sizes_of(decltype(Ours::member){}),                                        \
            mgpu::test::sizes_of(decltype(&(symbol)){}))                                           \
      << #symbol;
