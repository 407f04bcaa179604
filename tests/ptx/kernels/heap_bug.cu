// expect: invalid-pointer
// args: --grid 1 --block 2 -DBUG
#include "heap.cu"
