#include "tests/bitcode/toolchain.hpp"

#include <cstdio>
#include <cstdlib>
#include <regex>
#include <system_error>

namespace mgpu::test {
namespace {

bool is_nvidia(const std::string &architecture) { return architecture.starts_with("sm_"); }

} // namespace

std::vector<std::string> buildable(std::vector<std::string> architectures) {
  std::erase_if(architectures, [](const std::string &name) {
    const std::string target = name.substr(0, name.find(':'));
    if (std::string(" " KNOWN_TARGETS " ").find(" " + target + " ") != std::string::npos)
      return !is_built(target);
    return std::string(TARGETS).find(name.substr(0, 3)) == std::string::npos;
  });
  return architectures;
}

bool is_built(const std::string &target) {
  return std::string(" " TARGETS " ").find(" " + target + " ") != std::string::npos;
}

std::string architecture_name(const testing::TestParamInfo<std::string> &each) {
  return std::regex_replace(each.param, std::regex(R"(\W)"), "_");
}

Toolchain::Toolchain() {
  std::string name = std::filesystem::temp_directory_path() / "mgpu-link-XXXXXX";
  if (!mkdtemp(name.data()))
    throw std::system_error(errno, std::generic_category(), name);
  folder_ = name;
  std::filesystem::create_directory_symlink(PROGRAMS, folder_ / "programs");
}

Toolchain::~Toolchain() { std::filesystem::remove_all(folder_); }

Outcome Toolchain::shell(const std::string &command) const {
  const std::string script = "exec 2>&1; cd '" + folder_.string() + "'; " FOLDERS "; " + command;
  FILE *pipe = popen(script.c_str(), "r");
  if (!pipe)
    return {-1, "no shell"};
  Outcome outcome = {};
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;)
    outcome.output += char(c);
  outcome.status = pclose(pipe);
  return outcome;
}

std::string Toolchain::succeed(const std::string &command) const {
  const Outcome outcome = shell(command);
  EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.output;
  return outcome.output;
}

int Toolchain::count(const std::string &command) const {
  return std::stoi(succeed(command + " | wc -l"));
}

std::string Toolchain::compiler(const std::string &architecture, int llvm) {
  const std::string clang =
      std::string(llvm == 22 ? R"("$LLVM_22"/bin/clang -idirafter "$LLVM"/lib/clang/19/include)"
                             : R"("$LLVM"/bin/clang)") +
      R"( -O2 -fopenmp -I"$PREFIX"/include )";
  if (architecture == "host")
    return clang + "-fopenmp-targets=" HOST_TRIPLE " -foffload-lto ";
  if (is_nvidia(architecture))
    return clang + "--offload-arch=" + architecture +
           R"( -foffload-lto --cuda-path="$CUDA" -Wno-unknown-cuda-version )";
  return clang + "--offload-arch=" + architecture + " -nogpulib ";
}

std::string Toolchain::kernel_compiler(const std::string &architecture) {
  return R"("$LLVM"/bin/clang++ -O2 -fgpu-rdc --offload-new-driver -foffload-lto )"
         R"(-I"$PREFIX"/include --offload-arch=)" +
         architecture +
         (is_nvidia(architecture) ? R"( --cuda-path="$CUDA" -Wno-unknown-cuda-version )"
                                  : " --rocm-path=/usr -nogpulib ");
}

std::string Toolchain::libraries(const std::string &architecture) {
  return R"( -L"$PREFIX"/lib -lmgpu -lm -Wl,-rpath,"$LLVM"/lib )" +
         std::string(architecture.starts_with("gfx") ? "-lomptarget.devicertl " : "");
}

void Toolchain::link(const std::string &architecture, const std::string &arguments) const {
  const std::string output =
      succeed("rm -f program program.*; " + compiler(architecture) + arguments +
              libraries(architecture) + "-Wl,--save-temps -o program");
  // With this warning, AMD's back end puts a trap in the function.
  EXPECT_THAT(output, testing::Not(testing::HasSubstr("local memory global")));
}

std::string Toolchain::cmake_command(const std::string &options) {
  return R"(cmake -S programs/project -B . -G Ninja -DCMAKE_PREFIX_PATH="$PREFIX" )" + options;
}

void Toolchain::build_with_cmake(const std::string &options) const {
  succeed(cmake_command(options) + " && cmake --build .");
}

bool Toolchain::has_gpu(const std::string &architecture) const {
  return shell(R"("$LLVM"/bin/nvptx-arch; "$LLVM"/bin/amdgpu-arch)").output.find(architecture) !=
         std::string::npos;
}

void Toolchain::run_on(const std::string &architecture) const {
  if (architecture != "host" && !has_gpu(architecture))
    GTEST_SKIP() << "it links, but there is no GPU";
  succeed("OMP_TARGET_OFFLOAD=mandatory timeout 300 ./program");
}

std::string Toolchain::device_code() const { return succeed("cat program.*.s"); }

int Toolchain::calls() const { return count(R"(cat program.*.s | grep -E '^\s*(call|s_swappc)')"); }

std::vector<int> Toolchain::scratch_bytes_of_kernels(const std::string &architecture) const {
  const std::string report =
      succeed(is_nvidia(architecture)
                  ? R"("$CUDA"/bin/cuobjdump -res-usage *.img | grep -A1 'Function __omp')"
                  : R"("$LLVM"/bin/llvm-readelf --notes *.img)");
  const std::regex size(R"((?:STACK:|private_segment_fixed_size: )(\w+))");
  std::vector<int> sizes;
  for (std::sregex_iterator match(report.begin(), report.end(), size), end; match != end; ++match)
    sizes.push_back(std::stoi((*match)[1]));
  return sizes;
}

} // namespace mgpu::test
