// expect: assertion
// args: --grid 1 --block 1
#include <algorithm>
struct Pair { int *first, *second; };
__global__ void k(Pair pair) { assert(std::min(pair.first, pair.second) == pair.first); }
