// The grid and the block of a kernel that is checked alone, as --grid and --block give them.
#pragma once

#include "frontend/harness/lone_launch.h"

namespace turnstile::frontend::ir {

// A range becomes one of `inputs`, whose name starts with the prefix for the grid or the block.
LaunchSizes emitLaunchSizes(Emitter& out, const KernelRequest& request, const std::array<std::string, 2>& prefixes,
                            std::vector<InputValue>& inputs);

// From here on, a search has one launch in each execution, and tries the smallest first. The proof keeps them all.
LaunchSizes inRisingOrder(Emitter& out, LaunchSizes sizes);

bool areSameBlocks(std::string_view one, std::string_view other);  // as --block spells them

}  // namespace turnstile::frontend::ir
