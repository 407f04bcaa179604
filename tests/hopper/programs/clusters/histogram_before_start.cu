// expect: data-race|uninitialized-read
// A block counts into bins that its neighbour may not have cleared.
#define ONLY_OWN_BLOCK
#include "histogram.cu"
