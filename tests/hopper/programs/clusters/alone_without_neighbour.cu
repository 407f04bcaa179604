// expect: invalid-pointer
// args: --grid 3 --block 32 --cluster 3
// The third block has no neighbour.
#include "alone.cu"
