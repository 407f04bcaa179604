// expect: data-race|out-of-bounds
// args: --grid 2,2 --block 32 --arg in=tensor(f32,64x16,32x8) --arg maps.out=tensor(f32,64x16,64x4)
// The boxes of the output are wider than the kernel takes them to be.
#include "alone.cu"
