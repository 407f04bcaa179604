// Finds the GPU architectures that a program's source tells apart.
#pragma once

#include <string>
#include <vector>

#include "frontend/source_request.h"
#include "model/input_error.h"

namespace turnstile::frontend::ir {

// Those that current compilers build for, the commonest first.
std::vector<GpuTarget> commonGpusOf(GpuVendor vendor);

// No compiler would build the kernels for a GPU that nobody has asked for. It would for the `needed` one.
struct NeedsOtherGpu : model::InputError {
  explicit NeedsOtherGpu(const GpuTarget& gpu) : InputError("the kernels need " + gpu.name()), needed(gpu) {}
  GpuTarget needed;
};

// Two GPUs are alike if every use that the texts make of the compiler's macros has one result for both.
class ArchitectureTests {
 public:
  // With the survey of a build that lists its functions, only the uses that may have affected those count.
  explicit ArchitectureTests(const std::vector<std::string>& texts, const Survey* build = nullptr);

  [[nodiscard]] bool areAlike(const GpuTarget& one, const GpuTarget& other) const;
  // The common GPUs, and then those that the texts name.
  [[nodiscard]] std::vector<GpuTarget> candidatesOf(GpuVendor vendor) const;

  struct Use {
    // A comparison has the macro on its left. It tells the same GPUs apart as its negation, which has no kind of its
    // own.
    enum class Kind : uint8_t { Value, Defined, Equal, Less, LessEqual };
    std::string macro;
    Kind kind = Kind::Value;
    uint64_t operand = 0;

    friend auto operator<=>(const Use&, const Use&) = default;
  };

 private:
  std::vector<Use> uses_;
};

}  // namespace turnstile::frontend::ir
