// expect: assertion
// A swizzled tile is read as if it were plain.
#define IGNORES_SWIZZLE
#include "swizzles.cu"
