// The passes over the modules of a CUDA or HIP program. Each source file explains its own.
#pragma once

#include <set>
#include <vector>

#include "frontend/emit/program_lowering.h"
#include "frontend/gpu_target.h"
#include "frontend/llvm/classes.h"

namespace turnstile::frontend::ir {

// If any of the host's files has a default stream for each thread, each call of the API says first which kind its file
// has. The modules are not linked yet.
void selectDefaultStreams(const std::vector<llvm::Module*>& files);

// Applies what the flags and the GPU's compiler do to floats. The module is one file's, as Clang has made it.
void applyFloatRules(ProgramLowering& lowering, llvm::Module& device, const CompilerFlags& flags, const GpuTarget& gpu);

// Throws NeedsOtherGpu if the flags do not name the GPU, and the kernels use instructions of sm_90 that it lacks. The
// module is one file's.
void requireInstructionsOf(const GpuTarget& gpu, const SourceRequest& request, llvm::Module& device);

// Tells each `wgmma` which variables are its registers. The module is as Clang has made it.
void passVariablesToProducts(llvm::Module& device);

// Makes direct and mutual recursion that may overflow the stack of a thread unmodelled.
void limitRecursion(llvm::Module& host, llvm::Module& device);

// Replaces the calls of __ts_architecture, __ts_capability, __ts_is_amd, __ts_warp_size and
// __ts_program_switches_devices in a linked module by constants.
void bindToGpu(llvm::Module& module, const GpuTarget& gpu, bool switchesDevices = false);

// For a kernel that is checked alone.
void numberTextureArguments(llvm::Function& kernel);

// For a module that is not linked yet. A program has one size of warp, so this throws model::Unsupported if the two
// sides of a comparison need different ones.
void chooseWarpSize(ProgramLowering& lowering, llvm::Module& kernels, const GpuTarget& gpu);

// For modules that are not linked yet. Adds to the assumptions where the real headers that they use come from.
void stateLibraryOrigins(ProgramLowering& lowering, const std::vector<llvm::Module*>& modules);

// Fills in Survey::hostOutcomes and Survey::refusals. The module is linked, and otherwise as Clang wrote it.
void surveyCapabilityTests(ProgramLowering& lowering, llvm::Module& host, const GpuTarget& gpu);

// Makes __ts_capability an input that is `checked` or one of `others`. Those others end once no site can follow.
void probeCapabilities(llvm::Module& host, uint32_t checked, const std::set<uint32_t>& others,
                       const std::vector<llvm::Instruction*>& sites);

}  // namespace turnstile::frontend::ir
