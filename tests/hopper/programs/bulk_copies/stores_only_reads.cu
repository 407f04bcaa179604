// expect: data-race
// `.read` does not wait for the writes, which the thread then reads.
#define ONLY_READS
#include "stores.cu"
