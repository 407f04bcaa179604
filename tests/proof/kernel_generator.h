// Writes random CUDA kernels that are nearly right, and small enough for the search to try all their inputs.
#pragma once

#include <cstdint>
#include <string>

#include "frontend/source_request.h"

namespace turnstile::proof {

struct GeneratedKernel {
  std::string source;
  frontend::KernelRequest launch;
  frontend::KernelRequest provedLaunch;  // the same, or a range that includes it
  Options options;
};

GeneratedKernel generateKernel(uint32_t seed);
// A loop whose stride is so long that a run can go through the iterations which the proof would skip.
GeneratedKernel generateWrappingLoop(uint32_t seed);

}  // namespace turnstile::proof
