// expect: data-race
// The scope leaves out the other block.
#define ADD atomicAdd_block
#include "atomic_scope.cu"
