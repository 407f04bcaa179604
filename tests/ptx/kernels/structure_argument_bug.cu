// expect: data-race
// args: --grid 2 --block 4 -DBUG
#include "structure_argument.cu"
