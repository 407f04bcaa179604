// expect: verified
// args: --grid 1 --block 160
// A shuffle orders no memory, but does show that all lanes have passed the wait.
#define FILLER 128
#define GATHERS
#include "late_waiter.h"
