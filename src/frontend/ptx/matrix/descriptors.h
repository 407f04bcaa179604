// Matrices in shared memory, as the descriptors of `wgmma` lay them out.
#pragma once

#include <cstdint>

#include "frontend/ptx/matrix/product.h"

namespace turnstile::frontend::ir::ptx::matrix {

struct SharedMatrix {
  Format format = Format::F16;
  uint32_t rows = 0;
  uint32_t depth = 0;
  bool isTransposed = false;  // MN-major, which takes elements of 16 bits
};

Factor readSharedMatrix(CollectiveCall& call, const SharedMatrix& matrix, uint64_t descriptor);

}  // namespace turnstile::frontend::ir::ptx::matrix
