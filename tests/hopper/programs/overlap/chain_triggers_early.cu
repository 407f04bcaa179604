// expect: data-race
// The third launch may begin while the first still runs.
#define TRIGGERS_EARLY
#include "chain.cu"
