// expect: invalid-pointer
// Without __grid_constant__, the address of the map is that of a local copy.
#define PARAMETER
#include "accumulate.cu"
