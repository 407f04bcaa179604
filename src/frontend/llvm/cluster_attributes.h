// What a kernel's declaration says of its clusters, as LLVM's attributes for NVPTX hold it.
#pragma once

#include <array>
#include <cstdint>

#include "frontend/llvm/classes.h"

namespace turnstile::frontend::ir {

struct ClusterAttributes {
  bool needsCluster = false;
  std::array<uint64_t, 3> size{};  // zeros if it is left to the launch
  uint64_t maxBlocks = 0;          // or 0
};

ClusterAttributes clusterAttributesOf(const llvm::Function& kernel);

// Turns the annotations that the runtime's __cluster_dims__ and __launch_bounds__ make into LLVM's attributes.
void restoreClusterAttributes(llvm::Module& module);

}  // namespace turnstile::frontend::ir
