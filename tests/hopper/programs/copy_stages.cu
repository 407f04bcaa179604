// expect: verified
// Each wait leaves only the next stage pending.
#include "copy_stages.h"
