// expect: api-misuse
// Twelve blocks do not divide into clusters of eight.
#define UNEVEN
#include "limits.cu"
