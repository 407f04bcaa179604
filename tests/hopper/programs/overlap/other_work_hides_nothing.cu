// expect: data-race|uninitialized-read
// A wait for an event does not end the overlap with the kernel before it.
#define READS_OWN
#include "other_work.cu"
