// What a group that is known only at run time does if it is a cluster. In the header, this PTX would make every program
// with such a group one for sm_90.
#include <model/clusters.h>

extern "C" __device__ void __cudaSyncCluster() {
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
}
