// expect: barrier-divergence
// args: --grid 1 --block 32 --arg rounds=0..9 -DBUG
#include "nested_loops.cu"
