// expect: verified
// No other map has lain at that address, so no cache can be stale.
#define AS_COPIED
#define NO_ACQUIRE
#include "edited_in_place.cu"
