#include "tools/info/report.hpp"

#include <fmt/core.h>

#include <string_view>

namespace {

constexpr const char *usage = R"(usage: mgpu-info [--check] [--json] [--help]

Prints what this mgpu was built with, the GPUs that it finds, and the code that each would get.
  --check  also test and time host calls on every GPU, with the backend in MGPU_BACKEND
  --json   print one JSON object

Exits with 1 if a check fails or a setting is bad, and with 3 if --check finds no GPU.
)";

enum Status : int { fine = 0, failed = 1, bad_usage = 2, no_gpu = 3 };

Status report(bool checks, bool as_json) {
  using namespace mgpu::info;
  Survey found = survey();
  Status status = found.report["problems"].empty() ? fine : failed;
  if (checks && status == fine) {
    for (size_t each = 0; each < found.gpus.size(); ++each)
      for (const Json &result : found.report["gpus"][each]["checks"] = check(found.gpus[each]))
        status = result["passed"] ? status : failed;
    status = found.gpus.empty() ? no_gpu : status;
    found.report["check"] = status == fine ? "passed" : status == failed ? "FAILED" : "no GPU";
  }
  if (as_json)
    fmt::print("{}\n", found.report.dump(2, ' ', false, Json::error_handler_t::replace));
  else
    print_text(found.report);
  return status;
}

} // namespace

int main(int argc, char **argv) try {
  bool checks = false, as_json = false;
  for (const std::string_view option : std::vector(argv + 1, argv + argc)) {
    if (option == "--check") {
      checks = true;
    } else if (option == "--json") {
      as_json = true;
    } else if (option == "--help" || option == "-h") {
      fmt::print("{}", usage);
      return fine;
    } else {
      fmt::print(stderr, "mgpu-info: unknown option '{}'\n{}", option, usage);
      return bad_usage;
    }
  }
  return report(checks, as_json);
} catch (const std::exception &error) {
  fprintf(stderr, "mgpu-info: %s\n", error.what());
  return failed;
}
