// Builds the programs in programs/ against an installed mgpu, as docs/linking.md says to.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

namespace mgpu::test {

struct Outcome {
  int status;
  std::string output;
};

// Of those given, the architectures whose vendor is in the archive.
std::vector<std::string> buildable(std::vector<std::string> architectures);

class Toolchain : public testing::Test {
protected:
  Toolchain();
  ~Toolchain() override;

  // Runs in the test's own folder. It has programs/, and $PREFIX, $CUDA and $LLVM name folders.
  Outcome shell(const std::string &command) const;
  std::string succeed(const std::string &command) const;

  static std::string compiler(const std::string &architecture);
  static std::string libraries(const std::string &architecture);

  // Makes ./program, and keeps the device link's files.
  void link(const std::string &architecture, const std::string &arguments) const;

  // Of the last link: PTX, or AMD's assembly.
  std::string device_code() const;
  int calls() const;
  std::vector<int> scratch_bytes_of_kernels(const std::string &architecture) const;

private:
  std::filesystem::path folder_;
};

} // namespace mgpu::test
