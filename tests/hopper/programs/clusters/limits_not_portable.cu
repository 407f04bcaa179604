// expect: api-misuse
// A cluster of sixteen needs the kernel to opt in.
#define PORTABLE
#include "limits.cu"
