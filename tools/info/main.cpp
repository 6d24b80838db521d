#include "tools/info/report.hpp"

#include <fmt/core.h>

#include <string_view>

namespace {

constexpr const char *usage = R"(usage: mgpu-info [--check] [--json] [--help]
       mgpu-info [--json] FILE...

Prints what this mgpu was built with, the GPUs that it finds, and the code that each would get.
  --check  also test and time host calls on every GPU, with the backend in MGPU_BACKEND
  --json   print one JSON object

With programs, shared libraries, objects or archives, lists the BLAS and LAPACK names that each
calls, and which of them mgpu lacks.

Exits with 1 if a check fails or a setting is bad, with 2 if an option or a file is bad, with 3 if
--check finds no GPU, and with 4 if a file calls a name that mgpu lacks.
)";

enum Status : int { fine = 0, failed = 1, bad_usage = 2, no_gpu = 3, lacks_names = 4 };

void print_json(const mgpu::info::Json &report) {
  fmt::print("{}\n", report.dump(2, ' ', false, mgpu::info::Json::error_handler_t::replace));
}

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
    print_json(found.report);
  else
    print_text(found.report);
  return status;
}

Status report_calls(const std::vector<std::string> &paths, bool as_json) {
  using namespace mgpu::info;
  Json files = Json::array();
  bool lacks = false;
  for (const std::string &path : paths) {
    try {
      files.push_back(calls_of(path));
      lacks = lacks || !files.back()["missing"].empty();
    } catch (const std::runtime_error &error) {
      fmt::print(stderr, "mgpu-info: {}\n", error.what());
    }
  }
  if (as_json)
    print_json({{"files", files}});
  else
    for (const Json &file : files)
      print_calls(file);
  if (files.size() < paths.size())
    return bad_usage;
  return lacks ? lacks_names : fine;
}

} // namespace

int main(int argc, char **argv) try {
  bool checks = false, as_json = false;
  std::vector<std::string> paths;
  for (const std::string_view option : std::vector(argv + 1, argv + argc)) {
    if (option == "--check") {
      checks = true;
    } else if (option == "--json") {
      as_json = true;
    } else if (option == "--help" || option == "-h") {
      fmt::print("{}", usage);
      return fine;
    } else if (!option.starts_with('-')) {
      paths.emplace_back(option);
    } else {
      fmt::print(stderr, "mgpu-info: unknown option '{}'\n{}", option, usage);
      return bad_usage;
    }
  }
  if (checks && !paths.empty()) {
    fmt::print(stderr, "mgpu-info: --check tests the GPUs, and takes no file\n{}", usage);
    return bad_usage;
  }
  return paths.empty() ? report(checks, as_json) : report_calls(paths, as_json);
} catch (const std::exception &error) {
  fprintf(stderr, "mgpu-info: %s\n", error.what());
  return failed;
}
