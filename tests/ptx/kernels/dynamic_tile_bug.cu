// expect: invalid-pointer
// args: -arch=sm_90 --grid 1 --block 1 --shared 256 --arg map=tensor(f32,4x1,4x1) -DBUG
#include "dynamic_tile.cu"
