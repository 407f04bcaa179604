// The clusters of a kernel that is checked alone.
#pragma once

#include "frontend/harness/lone_launch.h"

namespace turnstile::frontend::ir {

// The size that --cluster gives or the kernel requires, or else 1. Of a range of grids, this leaves those that divide
// into such clusters. Throws model::InputError if no device would accept the launch.
std::array<uint64_t, 3> chooseCluster(Emitter& out, const llvm::Function& kernel, const LaunchSizes& sizes);

}  // namespace turnstile::frontend::ir
