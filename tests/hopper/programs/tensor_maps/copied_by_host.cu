// expect: verified
// A map that the host has written needs only the acquire fence.
#define AS_COPIED
#include "edited_in_place.cu"
