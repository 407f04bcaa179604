// expect: data-race
// args: --grid 1 --block 64
// A relaxed arrival releases nothing.
#include "relaxed_arrival.h"
