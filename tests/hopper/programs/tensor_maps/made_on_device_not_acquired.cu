// expect: data-race
// The block never acquires the map.
#define NO_ACQUIRE
#include "made_on_device.cu"
