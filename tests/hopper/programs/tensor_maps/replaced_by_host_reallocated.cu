// expect: data-race
// The second allocation may have the address of the first.
#define NO_ACQUIRE
#define REALLOCATES
#include "replaced_by_host.cu"
