// expect: data-race
// The wait leaves the stage that is read pending.
#define PENDING 2
#include "copy_stages.h"
