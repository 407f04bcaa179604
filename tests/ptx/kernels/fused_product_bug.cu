// expect: out-of-bounds
// args: --grid 1 --block 1 --arg 'out=[1]' --arg x=1.000244140625 --arg y=1.00048828125 -DBUG
#include "fused_product.cu"
