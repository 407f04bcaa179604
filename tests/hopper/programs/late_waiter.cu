// expect: deadlock
// args: --grid 1 --block 160
// Nothing holds the first lane back, so the others can miss a phase.
#define FILLER 128
#include "late_waiter.h"
