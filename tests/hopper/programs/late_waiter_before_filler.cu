// expect: deadlock
// args: --grid 1 --block 160
// Likewise where the lanes that can fall behind come first.
#define FILLER 159
#include "late_waiter.h"
