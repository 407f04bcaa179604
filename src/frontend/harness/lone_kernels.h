// Checks kernels alone, in any language, with the launch and the arguments that the command line gives.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/harness/launch_sizes.h"

namespace turnstile::frontend::ir {

struct NamedKernel {
  std::string name;  // as --kernel spells it
  llvm::Function* function = nullptr;
  ModuleLowering* device = nullptr;          // of its module, where the kernels are in several
  std::function<void(LoneLaunch&)> prepare;  // if it is set, it may redefine parameters before they get arguments
  std::string requiredBlock;                 // as --block spells it, if the kernel can be launched with no other
  bool comparesAddresses = false;            // of different buffers, perhaps, in code that `function` only declares
};

// Launches the kernel of that index, and waits for it.
using KernelRunner = std::function<void(size_t kernel, LoneLaunch& launch, const LaunchSizes& sizes)>;

// Makes a program of the kernels of a file, whose module lives only during the call.
using KernelUser = std::function<model::Program(ModuleLowering& device, const std::vector<NamedKernel>& kernels,
                                                const KernelRunner& run)>;

// The demangler recurses, so it gets no longer symbol.
inline constexpr size_t longestDemangled = 1 << 14;

// With its namespaces and template arguments, but without its parameters.
std::string qualifiedNameOfFunction(std::string_view symbol);

// A template's name stands for all of its instances, and a namespace may be left out.
bool isCalled(std::string_view function, std::string_view name);

// The indices of those that the request names, or else of all. Throws model::InputError if there is none.
std::vector<size_t> chooseKernels(const SourceRequest& request, const std::vector<NamedKernel>& kernels);

// The request, with the block that the chosen kernels require. Throws model::InputError if that is not one block.
KernelRequest launchOf(KernelRequest request, const std::vector<NamedKernel>& kernels,
                       const std::vector<size_t>& chosen);

// Checks those of the kernels that the request names, or else each of them. Finishes the lowering.
model::Program lowerKernelsAlone(ModuleLowering& device, const std::vector<NamedKernel>& kernels,
                                 const KernelRunner& run);

// Finishes the lowering of a program that has arbitrary data, and these inputs besides those that its code declares.
model::Program finishHarness(ProgramLowering& lowering, model::FunctionId start, std::vector<InputValue> inputs);

}  // namespace turnstile::frontend::ir
