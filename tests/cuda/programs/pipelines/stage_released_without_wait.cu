// expect: deadlock|data-race
// The consumer hands back a stage that has not been filled, so the producer may miss the phase that it waits for.
#define SKIPS_A_STAGE
#define THREADS 2
#include "count_of_producers.cu"
