// expect: verified
// Each level's frontier is a queue in any order, and any neighbour may be the first to claim a vertex.
#include "../launch.h"
constexpr int side = 24, vertices = side * side;
__global__ void expand(const int* rows, const int* edges, const int* frontier, int count, int level, int* distance,
                       int* next, int* nextCount) {
  if (me() >= count) return;
  const int vertex = frontier[me()];
  for (int edge = rows[vertex]; edge < rows[vertex + 1]; edge++) {
    const int neighbour = edges[edge];
    if (atomicCAS(&distance[neighbour], -1, level) == -1) next[atomicAdd(nextCount, 1)] = neighbour;
  }
}
int main() {
  int *rows = filled(vertices + 1, 0), *edges = filled(4 * vertices, 0), *distance = filled(vertices, -1);
  int *queues[2] = {filled(vertices, 0), filled(vertices, 0)}, *nextCount = filled(1, 0);
  for (int v = 0, edge = 0; v < vertices; rows[++v] = edge) {
    if (v % side > 0) edges[edge++] = v - 1;
    if (v % side < side - 1) edges[edge++] = v + 1;
    if (v >= side) edges[edge++] = v - side;
    if (v < vertices - side) edges[edge++] = v + side;
  }
  distance[0] = 0;
  for (int level = 1, count = 1; count > 0; level++) {
    *nextCount = 0;
    expand<<<2, 16>>>(rows, edges, queues[level % 2], count, level, distance, queues[1 - level % 2], nextCount);
    cudaDeviceSynchronize();
    count = *nextCount;
  }
  for (int v = 0; v < vertices; v++) assert(distance[v] == v % side + v / side);
}
