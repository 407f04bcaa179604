// The front end of CUDA and HIP.
#pragma once

#include "frontend/cuda/command.h"
#include "frontend/harness/lone_kernels.h"

namespace turnstile::frontend::ir {

model::Program readCuda(const SourceRequest& request, CudaDialect dialect);

// The kernels of a CUDA or HIP file, for a harness.

model::Program withCudaKernels(ProgramLowering& lowering, CudaDialect dialect, const KernelUser& use);
// Likewise the host function of --entry, as if it were the only kernel.
model::Program withCudaEntry(ProgramLowering& lowering, CudaDialect dialect, const KernelUser& use);
// Those of --shared, or else a default, which it states.
uint64_t dynamicSharedBytes(ModuleLowering& device);

}  // namespace turnstile::frontend::ir
