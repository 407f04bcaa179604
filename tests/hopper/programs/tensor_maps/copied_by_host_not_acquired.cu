// expect: data-race
// The block may see an earlier map that lay at that address.
#define AS_COPIED
#define NO_ACQUIRE
#include "edited_in_place.cu"
