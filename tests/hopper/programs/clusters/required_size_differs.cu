// expect: api-misuse
// The launch contradicts __cluster_dims__.
#define SIZE 4
#include "required_size.cu"
