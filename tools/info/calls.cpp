// The report of mgpu-info FILE.
#include "tools/info/report.hpp"
#include "tools/info/symbols.hpp"

#include <fmt/core.h>

namespace mgpu::info {

Json calls_of(const std::string &path) {
  const References found = references_of(path);
  Json report = {{"file", path},
                 {"in_mgpu", Json::array()},
                 {"missing", Json::array()},
                 {"complete", !found.hides_calls_to_mgpu}};
  for (const std::string &name : found.names) {
    if (is_in_mgpu(name))
      report["in_mgpu"].push_back(name);
    else if (is_blas_or_lapack(name))
      report["missing"].push_back(name);
  }
  return report;
}

void print_calls(const Json &report) {
  const Json &present = report["in_mgpu"], &missing = report["missing"];
  const size_t count = present.size() + missing.size();
  fmt::print("{} calls {} BLAS and LAPACK name{}, and mgpu lacks {}\n",
             report["file"].get<std::string>(), count, count == 1 ? "" : "s", missing.size());
  for (const Json &name : present)
    fmt::print("  in mgpu  {}\n", name.get<std::string>());
  for (const Json &name : missing)
    fmt::print("  MISSING  {}\n", name.get<std::string>());
  if (!missing.empty())
    fmt::print("A missing name goes to the CPU's library: give it host arrays, since device "
               "pointers crash it.\n");
  if (!report["complete"])
    fmt::print("The calls into this file's own copy of mgpu are not listed. To see them, name the "
               "file before it is stripped, or its objects.\n");
}

} // namespace mgpu::info
