// expect: api-misuse
// The cluster is larger than __launch_bounds__ allows.
#define BOUND 2
#include "limits.cu"
