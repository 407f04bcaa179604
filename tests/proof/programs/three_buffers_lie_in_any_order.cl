// expect: out-of-bounds
// args: --grid 1 --block 4 --arg 'a=[4]'
bool isBelow(global int* one, global int* other) { return (ulong)one < (ulong)other; }
kernel void k(global int* a, global int* b, global int* c) {
  a[get_global_id(0) + (isBelow(b, a) && isBelow(a, c))] = 1;
}
