// Static variables may move a kernel's dynamic shared memory off the alignment that a tensor copy needs. This applies
// the rule of cuda/dynamic_shared.cpp to PTX.
#pragma once

#include <cstdint>

#include "frontend/ptx_module/signatures.h"

namespace turnstile::frontend::ir::ptx {

// 0 if it is enough, if the kernel copies no tensor, or if it may round an address by itself.
uint64_t looseAlignmentOf(const Module& module, const Function& kernel, const Analysis& analysis);

}  // namespace turnstile::frontend::ir::ptx
