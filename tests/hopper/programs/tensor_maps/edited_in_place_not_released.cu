// expect: api-misuse
// No release fence follows the edit.
#define NO_RELEASE
#include "edited_in_place.cu"
