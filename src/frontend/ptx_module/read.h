// The front end of PTX files, whose kernels are checked alone.
#pragma once

#include "frontend/harness/lone_kernels.h"

namespace turnstile::frontend::ir::ptx {

model::Program read(const SourceRequest& request);
// The kernels of the file, for a harness.
model::Program withKernels(ProgramLowering& lowering, const KernelUser& use);

}  // namespace turnstile::frontend::ir::ptx
