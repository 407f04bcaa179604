// expect: data-race|uninitialized-read
// The pair is read before the wait.
#define READS_EARLY
#include "between_blocks.cu"
