// expect: verified
// args: -- 10000
// The host keeps N items in each of the standard containers, and prints a line for each into a string.
#include <list>
#include <map>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>
__global__ void k() {}
int main(int, char** argv) {
  int n = std::stoi(argv[1]);
  std::vector<std::string> names;
  std::list<int> queue;
  std::map<int, int> sorted;
  std::unordered_map<int, int> hashed;
  std::ostringstream text;
  for (int i = 0; i < n; ++i) {
    names.push_back("a name that needs the heap " + std::to_string(i));
    queue.push_back(i);
    sorted[i * 7 % n] = hashed[i] = i;
    text << i << '\n';
  }
  k<<<1, 1>>>();
  cudaDeviceSynchronize();
  return int(hashed.size()) != n;
}
