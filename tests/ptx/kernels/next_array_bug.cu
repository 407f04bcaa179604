// expect: out-of-bounds
// args: --grid 1 --block 32 -DBUG
#include "next_array.cu"
