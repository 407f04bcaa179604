// expect: deadlock
// The barrier expects more bytes than the copy brings.
#define EXPECTED 512
#include "load.cu"
