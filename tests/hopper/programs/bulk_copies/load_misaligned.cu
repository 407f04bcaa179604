// expect: invalid-pointer
// The source is not aligned to 16 bytes.
#define START 1
#include "load.cu"
