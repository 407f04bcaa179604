// expect: api-misuse
// The driver refuses the pitch, and the program ignores that.
#define PITCH 9
#include "accumulate.cu"
