// expect: verified
// The host's calls evaluate their arguments as GCC does. The device's, and braces, go from left to right.
#include <cassert>
#include <string>
#include <vector>

int counter = 0;
int next() { return ++counter; }
__host__ __device__ int difference(int a, int b) { return a - b; }
int byReference(const int& a, const std::string& b, int c = next()) { return a - int(b.size()) + 0 * c; }

struct Pair {
  int gap;
  Pair(int a, int b) : gap(a - b) {}
  virtual int plus(int a, int b) const { return gap + a - b; }
  virtual ~Pair() = default;
};

struct Derived : Pair {
  int member = difference(next(), next());
  int other;
  Derived() : Pair(next(), next()), other(difference(next(), next())) {}
};

const int global = difference(next(), next());

Pair makePair(int a, int b) { return Pair(a, b); }

template <class T>
T inTemplate() {
  return T(difference(next(), next()));
}

template <class Function>
int across(int2 a, int2 b, int2, dim3, Function) {
  return a.x - b.x;
}

__device__ int take(int& from) { return ++from; }
__global__ void onDevice(int first, int second) {
  assert(first - second == 1);
  int taken = 0;
  assert(difference(take(taken), take(taken)) == -1);
}

int main() {
  assert(difference(next(), next()) == 1);
  int (*pointer)(int, int) = difference;
  assert(pointer(next(), next()) == 1);
  assert(inTemplate<int>() == 1 && inTemplate<long>() == 1);
  const int list[] = {difference(next(), next()), 2};
  assert(list[0] == 1);
  const Pair parenthesised(next(), next());
  const Pair braced{next(), next()};
  assert(parenthesised.gap == 1 && braced.gap == -1);
  assert(makePair(next(), next()).plus(next(), next()) == 2);
  const Derived derived;
  assert(derived.gap == 1 && derived.member == 1 && derived.other == 1 && global == 1);
  const Pair* made = new Pair(next(), next());
  assert(made->gap == 1);
  delete made;
  assert(byReference(next(), std::string(next(), 'x')) == 1);
  assert([](auto a) { return a + difference(next(), next()); }(0) == 1);
  assert(std::vector<int>({next(), next()}).size() == 2);
  assert(across(make_int2(next(), 0), make_int2(next(), 0), {0, 0}, dim3(1), [] {}) == 1);
  onDevice<<<dim3(1), 1>>>(next(), next());
  return cudaDeviceSynchronize();
}
