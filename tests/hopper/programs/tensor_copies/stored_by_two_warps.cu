// expect: data-race
// Each warp makes a store of its own.
#define ISSUERS 64
#include "stored_by_warp.cu"
