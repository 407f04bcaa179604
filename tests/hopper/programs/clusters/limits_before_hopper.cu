// expect: api-misuse
// args: -arch=sm_80
// The GPU that was asked for has no clusters.
#include "limits.cu"
