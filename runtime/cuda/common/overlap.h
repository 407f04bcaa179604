// Programmatic dependent launch: a kernel may begin once each block of the kernel before it in its stream has ended or
// has let it. It comes after that kernel's accesses only once it has waited.
//
// The task of each launch signals when its grid has. An overlapping launch waits for that signal in place of the task's
// end, and gives the task to its threads as their context, for them to join.
#pragma once

#include "limits.h"

namespace __cudart {

// In other programs nothing signals or waits, so their kernels keep the fast paths. Launches from device code need the
// context for themselves.
inline __attribute__((always_inline)) bool launchesMayOverlap() {
  return __ts_program_calls("cudaLaunchKernelExC") && !__ts_program_calls("cudaLaunchDevice") && !__ts_is_amd() &&
         __ts_architecture() >= firstWithClusters;
}

}  // namespace __cudart
