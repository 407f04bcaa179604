// expect: data-race
// A plain bulk store races with the reductions.
#define ALSO_STORES
#include "reductions.cu"
