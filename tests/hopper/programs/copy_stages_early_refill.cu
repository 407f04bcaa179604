// expect: data-race
// A stage is refilled while others may still read it.
#define EARLY_REFILL
#include "copy_stages.h"
