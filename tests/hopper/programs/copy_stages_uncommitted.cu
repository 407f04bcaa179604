// expect: data-race
// A wait for groups does not cover copies that are in none.
#define NO_COMMIT
#include "copy_stages.h"
