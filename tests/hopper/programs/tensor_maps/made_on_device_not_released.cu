// expect: api-misuse
// The map is written by plain stores, and no release fence follows.
#define NO_RELEASE
#include "made_on_device.cu"
