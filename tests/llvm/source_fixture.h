// Runs `verify` on files that a test writes into a folder of its own.
#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "frontend/cuda/command.h"

namespace turnstile::frontend::ir {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Field;
using testing::HasSubstr;

inline constexpr int verified = 0;
inline constexpr int violation = 1;
inline constexpr int error = 2;
inline constexpr int unknown = 3;

template <typename... Texts>
auto says(int status, const Texts&... texts) {
  return AllOf(Field(&ProcessResult::status, status), Field(&ProcessResult::output, HasSubstr(texts))...);
}

class Source : public testing::Test {
 protected:
  void SetUp() override { create_directory(folder_); }
  void TearDown() override { remove_all(folder_); }

  [[nodiscard]] fs::path path(const std::string& name) const { return folder_ / name; }
  void write(const std::string& name, const std::string& text) const {
    std::ofstream(path(name), std::ios::binary) << text;
  }

  // Gives both streams as the output.
  [[nodiscard]] ProcessResult verify(const Command& arguments, const std::string& variable = "UNUSED=") const {
    Command command = {"env", "--chdir=" + folder_.string(), variable, VERIFY_PROGRAM};
    command.insert(command.end(), arguments.begin(), arguments.end());
    ProcessResult result = runProcess(command, {});
    result.output += result.errors;
    return result;
  }

  [[nodiscard]] ProcessResult checkKernel(const std::string& body) const {
    write("a.cu", "__device__ int elsewhere();\n__global__ void kernel() {\n" + body +
                      "\n}\nint main() { kernel<<<1, 2>>>(); cudaDeviceSynchronize(); }");
    return verify({"a.cu"});
  }

 private:
  fs::path folder_ = testing::TempDir() + "source test " + std::to_string(getpid());
};

}  // namespace turnstile::frontend::ir
