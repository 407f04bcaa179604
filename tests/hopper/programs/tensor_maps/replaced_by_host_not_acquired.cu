// expect: data-race
// The second launch may see the first map.
#define NO_ACQUIRE
#include "replaced_by_host.cu"
