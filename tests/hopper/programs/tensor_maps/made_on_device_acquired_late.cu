// expect: data-race
// Nothing orders one warp's acquire before the other's copy.
#define LATE_ACQUIRE
#include "made_on_device.cu"
