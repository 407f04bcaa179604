// expect: verified
// Statements fix the order.
#define FIXED
#include "argument_order.cu"
