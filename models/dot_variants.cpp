// Variants of dot.cpp, in which the data or the reduction of a block differs: arbitrary vectors, two classic mistakes,
// and a barrier made by hand.
#include <algorithm>
#include <functional>

#include "families.h"

namespace turnstile::models {
namespace {

constexpr int64_t maxBlocks = 32;

// Leaves the sum of a block's cache in cache[0], if the number of threads is a power of two.
using Reduction = std::function<void(Thread& t, const Array& cache, int64_t threads)>;

void addUpperHalf(Thread& t, const Array& cache, int64_t stride) {
  t.when(t.id() < stride, [&] { cache[t.id()] += cache[t.id() + stride]; });
}

void reduce(Thread& t, const Array& cache, int64_t threads) {
  t.barrier();
  for (int64_t stride = threads / 2; stride > 0; stride /= 2) {
    addUpperHalf(t, cache, stride);
    t.barrier();
  }
}

void reduceWithBarrierInBranch(Thread& t, const Array& cache, int64_t threads) {
  t.barrier();
  for (int64_t stride = threads / 2; stride > 0; stride /= 2) {
    t.when(t.id() < stride, [&] {
      cache[t.id()] += cache[t.id() + stride];
      t.barrier();
    });
  }
}

void reduceWithoutLoopBarrier(Thread& t, const Array& cache, int64_t threads) {
  t.barrier();
  for (int64_t stride = threads / 2; stride > 0; stride /= 2) {
    t.when(t.id() < stride, [&] { cache[t.id()] += cache[t.id() + stride]; });
  }
}

struct Vectors {
  Value n;
  Array a;
  Array b;
};

Value dotOnDevice(Host& host, const Vectors& v, const Value& blocks, int64_t threads, const Reduction& reduction) {
  const Array partial = host.array("partial", Scalar::Real, blocks);
  host.join(host.launch("dot", blocks, threads, [&](Thread& t) {
    const Array cache = t.shared("cache", Scalar::Real, threads);
    Variable sum = t.variable(Scalar::Real, 0);
    t.forEach(t.globalId(), v.n, t.gridSize() * threads, [&](const Value& i) { sum += v.a[i] * v.b[i]; });
    cache[t.id()] = sum;
    reduction(t, cache, threads);
    t.when(t.id() == 0, [&] { partial[t.block()] = cache[0]; });
  }));

  Variable c = host.variable(Scalar::Real, 0);
  host.forEach(blocks, [&](const Value& block) { c += partial[block]; });
  return c;
}

Value blocksFor(Host& host, const Value& n, int64_t threads) {
  const Value needed = (n + (threads - 1)) / threads;
  return host.select(needed < maxBlocks, needed, maxBlocks);
}

// With a[i] = i + 1 and b[i] = 2(i + 1), the product is twice a sum of squares.
Vectors ramps(Host& host, const Value& n) {
  const Vectors v{n, host.array("a", Scalar::Real, n), host.array("b", Scalar::Real, n)};
  host.forEach(n, [&](const Value& i) {
    v.a[i] = i + 1;
    v.b[i] = 2 * (i + 1);
  });
  return v;
}

Value sumSquares(const Value& x) { return x * (x + 1) * (2 * x + 1) / 6; }

void assertProductOfRamps(Host& host, const Value& c, const Value& n) {
  const Value expected = 2 * sumSquares(host.convert(Scalar::Real, n));
  host.assertThat(c == expected, "the dot product is {}, not {}", {c, expected});
}

Value anyLength(Host& host) { return host.input("N", 1, host.parameter("N_BOUND")); }

// The search takes this branch first, so a counterexample has a number for every thread.
Value anyLengthFromTheGreatest(Host& host) {
  const int64_t bound = host.parameter("N_BOUND");
  Variable n = host.variable(Scalar::Integer, anyLength(host));
  host.when(n == bound, [&] { n = bound; });
  return n;
}

void dotOfRamps(Host& host, const Reduction& reduction, Value (&length)(Host&)) {
  const int64_t threads = host.parameter("THREADS");
  const Value n = length(host);
  const Vectors v = ramps(host, n);
  assertProductOfRamps(host, dotOnDevice(host, v, blocksFor(host, n, threads), threads, reduction), n);
}

void dotOfAnyVectors(Host& host) {
  const int64_t threads = host.parameter("THREADS");
  const Value n = anyLength(host);
  const Vectors v{n, host.arbitraryArray("a", Scalar::Real, n), host.arbitraryArray("b", Scalar::Real, n)};
  const Value c = dotOnDevice(host, v, blocksFor(host, n, threads), threads, reduce);

  Variable expected = host.variable(Scalar::Real, 0);
  host.forEach(n, [&](const Value& i) { expected += v.a[i] * v.b[i]; });
  host.assertThat(c == expected, "the dot product is {}, not {}", {c, expected});
}

// Each thread raises its flag and counts itself. The last to arrive lowers all the flags of its block.
class FlagBarrier {
 public:
  FlagBarrier(Host& host, int64_t blocks, int64_t threads)
      : flags_(host.array("flags", Scalar::Int32, blocks * threads)),
        arrived_(host.array("arrived", Scalar::Int32, blocks)) {
    host.forEach(blocks * threads, [&](const Value& i) { flags_[i] = 0; });
    host.forEach(blocks, [&](const Value& i) { arrived_[i] = 0; });
  }

  void wait(Thread& t) const {
    t.atomicStore(flags_[t.globalId()], 1);
    const Value earlier = t.atomicAdd(arrived_[t.block()], 1, acquireRelease);
    t.when(earlier == t.blockSize() - 1, [&] {
      t.atomicStore(arrived_[t.block()], 0);
      const Value first = t.block() * t.blockSize();
      t.forEach(t.blockSize(), [&](const Value& i) { t.atomicStore(flags_[first + i], 0, release); });
    });
    t.await([&] { return t.atomicLoad(flags_[t.globalId()], acquire) == 0; });
  }

 private:
  Array flags_;
  Array arrived_;
};

void dotStrided(Host& host) {
  const int64_t blockLimit = host.parameter("mBNPG");
  const int64_t length = (blockLimit + 1) * host.parameter("K");
  const int64_t blockSize = host.parameter("threadsPerBlock");
  const int64_t blocks = std::min(blockLimit, (length + blockSize - 1) / blockSize);
  const Value n = host.convert(Scalar::Integer, length);

  const FlagBarrier barrier(host, blocks, blockSize);
  const auto reduction = [&](Thread& t, const Array& cache, int64_t threads) {
    barrier.wait(t);
    for (int64_t stride = threads / 2; stride > 0; stride /= 2) {
      addUpperHalf(t, cache, stride);
      barrier.wait(t);
    }
  };
  const Value grid = host.convert(Scalar::Integer, blocks);
  assertProductOfRamps(host, dotOnDevice(host, ramps(host, n), grid, blockSize, reduction), n);
}

}  // namespace

std::vector<Model> dotVariants() {
  const std::vector<Input> inputs = dotModel().inputs;
  return {
      {"dot-any", "`dot` for arbitrary real vectors, against the sequential sum", inputs, dotOfAnyVectors},
      {"dot-divergent", "`dot` with the loop's barrier inside the `if` (faulty)", inputs,
       [](Host& host) { dotOfRamps(host, reduceWithBarrierInBranch, anyLength); }},
      {"dot-no-barrier", "`dot` without the loop's barrier (faulty)", inputs,
       [](Host& host) { dotOfRamps(host, reduceWithoutLoopBarrier, anyLengthFromTheGreatest); }},
      {"dot-strided",
       "Dot product with a barrier made by hand from flags and a counter",
       {{"mBNPG", "the most blocks in the grid", 2, 1, 1024},
        {"K", "the length is (mBNPG + 1) * K", 4, 1, maxElements / 1024},
        blockSizeInput("threadsPerBlock", 2)},
       dotStrided},
  };
}

}  // namespace turnstile::models
