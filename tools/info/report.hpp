// mgpu-info gathers one JSON object, and prints it as it is or as text.
#pragma once

#include "backends/runtime/stream/stream.hpp"

#include <nlohmann/json.hpp>

#include <vector>

namespace mgpu::info {

using Json = nlohmann::ordered_json;

struct Survey {
  Json report;
  std::vector<GpuDescription> gpus; // in the report's order
};

// Starts the GPU runtimes that the machine has.
Survey survey();

// An array with an entry for each case.
Json check(const GpuDescription &gpu);

void print_text(const Json &report);

// The BLAS and LAPACK names that a file calls. Throws the cause if it cannot be read.
Json calls_of(const std::string &path);
void print_calls(const Json &report);

} // namespace mgpu::info
