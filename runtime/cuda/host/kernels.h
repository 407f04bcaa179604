// The attributes of kernels and of their launches.
#pragma once

#include "../common/launch_limits.h"

namespace __cudart {

KernelSettings settingsOf(const __ts_kernel& kernel);  // on the current device
void forgetKernelSettings();

struct LaunchAttributes {
  bool isCooperative = false;
  bool mayOverlap = false;
  uint3 cluster = {};
};

LaunchAttributes attributesOf(const cudaLaunchConfig_t& configuration);

}  // namespace __cudart
