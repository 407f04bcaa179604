// expect: api-misuse
// The barrier must be in the block that receives.
#define OWN_BARRIER
#include "between_blocks.cu"
