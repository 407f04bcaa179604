// expect: api-misuse
// The size is no multiple of 16.
#define BYTES 252
#include "load.cu"
