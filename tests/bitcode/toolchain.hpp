// Builds the programs in programs/ against an installed mgpu, as docs/linking.md says to.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

namespace mgpu::test {

inline const std::string pkg_config = " $(pkg-config --cflags --libs mgpu) ";

struct Outcome {
  int status;
  std::string output;
};

// Of those given, the architectures that are built, and those that take a vendor's generic image
// in any build.
std::vector<std::string> buildable(std::vector<std::string> architectures);

// Whether MGPU_TARGETS has this very target.
bool is_built(const std::string &target);

std::string architecture_name(const testing::TestParamInfo<std::string> &each);

class Toolchain : public testing::Test {
protected:
  Toolchain();
  ~Toolchain() override;

  // Runs in the test's own folder. It has programs/, and $PREFIX, $CUDA, $LLVM, $LLVM_22 and
  // $DEVICE_LIBS name folders.
  Outcome shell(const std::string &command) const;
  std::string succeed(const std::string &command) const;

  int count(const std::string &command) const; // the lines that it prints

  // By the LLVM that built mgpu, or by that of MGPU_FLANG, which is 22.
  static std::string compiler(const std::string &architecture, int llvm = 19);
  static std::string kernel_compiler(const std::string &architecture); // for HIP or CUDA
  static std::string libraries(const std::string &architecture);

  // Makes ./program, and keeps the device link's files.
  void link(const std::string &architecture, const std::string &arguments) const;

  // The same from programs/project.
  static std::string cmake_command(const std::string &options);
  void build_with_cmake(const std::string &options) const;

  bool has_gpu(const std::string &architecture) const;
  // Without that GPU, the test goes on, and reports a skip unless it fails.
  void run_on(const std::string &architecture) const;

  // Of the last link: PTX, or AMD's assembly.
  std::string device_code() const;
  int calls() const;
  std::vector<int> scratch_bytes_of_kernels(const std::string &architecture) const;

private:
  std::filesystem::path folder_;
};

} // namespace mgpu::test
