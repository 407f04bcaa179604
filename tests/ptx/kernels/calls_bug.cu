// expect: out-of-bounds
// args: --grid 1 --block 4 --arg 'out=[8]' --arg which=0..1 -DBUG
#include "calls.cu"
