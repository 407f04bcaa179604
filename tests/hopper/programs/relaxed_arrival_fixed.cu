// expect: verified
// args: --grid 1 --block 64
// A fence makes the relaxed arrival a release.
#define FENCES
#include "relaxed_arrival.h"
