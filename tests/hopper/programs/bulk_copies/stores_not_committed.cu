// expect: data-race
// A wait does not cover a store that is in no group.
#define NO_COMMIT
#include "stores.cu"
