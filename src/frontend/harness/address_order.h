// The buffers of a kernel that is checked alone may lie in any order. Each order costs a check of its own, so only
// those buffers are permuted whose addresses the kernel may compare or subtract.
#pragma once

#include <functional>
#include <vector>

#include "frontend/harness/lone_launch.h"

namespace turnstile::frontend::ir {

// Emits `body` for each order, with a launch whose buffers will lie so. The orders are told apart by inputs such as
// `b<a`, which are added to `inputs`. `comparesAny` is for a kernel whose code is not in LLVM's module.
void forEachAddressOrder(LoneLaunch& launch, llvm::Function& kernel, bool comparesAny, std::vector<InputValue>& inputs,
                         const std::function<void(LoneLaunch&)>& body);

}  // namespace turnstile::frontend::ir
