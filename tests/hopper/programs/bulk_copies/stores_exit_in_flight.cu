// expect: data-race|invalid-pointer
// The block exits while a store still reads its shared memory.
#define LEAVES
#include "stores.cu"
