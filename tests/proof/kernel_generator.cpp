#include "proof/kernel_generator.h"

#include <fmt/core.h>

#include <map>
#include <random>
#include <string_view>
#include <vector>

namespace turnstile::proof {
namespace {

constexpr int maxNesting = 10;
constexpr uint64_t mostThreads = 20;  // enough sizes for the proof to take them at once

// A `$` and a letter stand for any of that letter's texts. Where nesting runs out, the first is taken.
const std::map<char, std::vector<std::string_view>>& grammar() {
  static const std::map<char, std::vector<std::string_view>> rules = {
      {'K', {"1", "0", "2", "3", "5", "7"}},
      {'V', {"a", "b", "c"}},
      // Numbers
      {'E',
       {"$V", "$V", "i", "t", "n", "m", "$K", "$E + $E", "$V - $K", "$V * $K", "($E) % (m + 1)", "$V / (m + 1)",
        "($V ^ $K)", "($V >> 1)", "(in[$V & 1] & 1)", "$R", "$R", "($C ? $E : $E)", "(char)($V * 99)"}},
      {'C',
       {"n == $K", "m == $K", "i == $K", "t == 0", "t < m", "i < m", "$V < $E", "($V & 1)", "(in[0] & 1)",
        "n == $K && m == 2", "blockIdx.x == 0"}},
      // Places to read, and to write
      {'R',
       {"$W", "$W", "front[(t + 1) % T]", "s[0]", "s[(i * T + t + m) % (8 * T)]", "own[m]", "s[flip * T + T - 1 - t]"}},
      {'W',
       {"out[g]", "out[g]", "s[t]", "back[t]", "own[i & 3]", "own[$V & 3]", "s[(i & 7) * T + t]",
        "out[(i & 7) * G + g]", "s[(1 - flip) * T + t]", "((char*)own)[i & 15]",
        "out[100 + g * (m + 1) + i % (m + 1)]"}},
      {'B', {"__syncthreads();", "__syncthreads();", "__syncwarp();", "__ts_barrier(0, __TS_FENCE_SHARED);"}},
      // Loops
      {'L',
       {"for (int i = 0; i < n; ++i)", "for (int i = t; i < n; i += T)", "for (int i = n; i > 0; i -= m + 1)",
        "for (unsigned i = m; i <= n; i += 2)", "for (int i = 0; i < n * 6; ++i)", "for (int i = n; i != 0; i /= 2)",
        "for (int i = 0; i < 3; ++i)", "for (int i = g; i < n; i += (long)G)", "for (int i = 0; i != n; ++i)",
        "for (int i = 0, j = n; i < j; $V & 1 ? ++i : --j)"}},
      {'I',
       {"$S", "$S $S", "$S $S", "$S if ($C) break; $S", "if ($C) continue; $S", "$W = $R; $B flip ^= 1;",
        "back[t] = $E; $B swap(front, back); $S", "$W = $E; $B $V += $R; $B",
        "{ int late[2]; if ($C) late[m & 1] = 1; if ($C) $V += late[i & 1]; }"}},
      {'S',
       {"$V = $E;", "$V += $K;", "$V += m;", "$V += $E;", "$W = $E;", "$W = $E;", "$B", "if ($C) { $S }",
        "if ($C) { $S } else { $S }", "$L { $I }", "$L { $I }", "$W = $E; $B $V = $R;", "if ($C) $V += 2;",
        "$V = atomicAdd(&counter, 1);", "__assume($C || m != 1);", "if (t == 0) s[0] = m; $B", "$P"}},
      // A proof gets these wrong if it has a wrong value for one input.
      {'P',
       {"if (n == $K && m == 2 && g == 1) assert(($E) & 1);", "if (n == $K && m == 1) assert($V != $K);",
        "if (n == $K && m == 3 && g == 0) assert(($R) < $K);", "if (n == 7 && g == 0) assert($V >= $K);",
        "out[1000 + ($V & 63) * (n == $K) + 64 * g * (n != 5)] = 1;"}},
      {'Q', {"$P", ""}},
      // How memory starts
      {'M',
       {"for (int i = t; i < 8 * T; i += T) s[i] = 1;", "for (int i = t; i < 8 * T; i += T) s[i] = i;",
        "for (int i = t; i < (n + $K) * T && i < 8 * T; i += T) s[i] = 1;",
        "for (int i = 0; i < 8; ++i) s[i * T + t] = m;",
        "if (t == 0) for (int i = 0; i < 8 * T - (n == $K); ++i) s[i] = 2;", "s[t] = m; s[T + t] = 0;"}},
      {'O',
       {"for (int i = 0; i < 4; ++i) own[i] = i;", "for (int i = 0; i < 4; ++i) own[i] = 0;",
        "for (int i = 0; i < n + 2 + $K; ++i) if (i < 4) own[i] = 1;"}},
      {'T', {"$S", "$L { $I }", "$L { $I }", "$L { $I } $S", "$S $L { $I }"}},
      {'U', {"$T", "$T", "$T", "$T", "$X"}},
      // Scans, and what is done with their results
      {'X',
       {"s[t] = $Y; for (int d = 1; d < T; d *= 2) { $B a = $D ? s[t - d] : 0; $B s[t] += a; } $Z",
        "front[t] = $Y; for (int d = 1; d < T; d *= 2) { $B back[t] = front[t] + ($D ? front[t - d] : 0); swap(front, "
        "back); } s[t] = front[t]; $Z"}},
      {'Y', {"(in[t] > 0)", "(in[t] > 0)", "1", "(in[t] > 0) * (m + 1)", "(in[t] > 0) - (t == m && n == $K)"}},
      {'D', {"t >= d", "t >= d", "t >= d", "t > d", "t >= d && (t != m || n != $K)"}},
      {'Z',
       {"if (in[t] > 0) out[100 + 64 * blockIdx.x + s[t]] = 1;", "out[100 + 64 * blockIdx.x + s[t]] = 1;",
        "$B assert(s[t] <= s[T - 1]);", "$B if (n == $K) own[s[T - 1]] = 1;"}},
      // Loops that wrap
      {'F', {"int i = t", "unsigned i = t", "int i = t - 5", "int i = m"}},
      {'G', {"i < n", "i < n", "i <= n", "i < (unsigned)n", "i + 1 < n", "i < n && a != 9000", "i < (size_t)n"}},
      {'H', {"1 << 24", "3 << 23", "(1 << 24) + 1", "(m + 1) << 23", "(1 << 24) + 2"}},
      {'J',
       {"own[i >> 29] = 1;", "own[(i >> 29) & 3] = 1;", "a += 3; own[a / 100] = 1;",
        "a += own[0]; own[a / 999] = i & 1;", "if (i < 0) break;", "if (i < 0) continue; own[i >> 29] = 1;",
        "assert(i != -1 << 31);", "__syncthreads(); $J", "if (own[1] == 0) own[i >> 29] = 1; own[1] = i > 1 << 28;",
        "$J $J"}},
  };
  return rules;
}

std::string expand(std::string_view text, std::mt19937& random, int nesting) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '$') {
      result += text[at];
      continue;
    }
    const std::vector<std::string_view>& choices = grammar().at(text[++at]);
    result += expand(choices[nesting < maxNesting ? random() % choices.size() : 0], random, nesting + 1);
  }
  return result;
}

}  // namespace

GeneratedKernel generateKernel(uint32_t seed) {
  std::mt19937 random(seed);
  const uint64_t threads = 2 + (random() % 2);
  const uint64_t blocks = 1 + (random() % 2);
  GeneratedKernel kernel;
  kernel.launch = {
      .grid = std::to_string(blocks), .block = std::to_string(threads), .arguments = {{"n", "0..12"}, {"m", "0..3"}}};
  kernel.provedLaunch = kernel.launch;
  if (random() % 3 == 0) kernel.provedLaunch.grid = random() % 2 == 0 ? "any" : "1..20";
  if (random() % 4 == 0) kernel.provedLaunch.block = fmt::format("2..{}", mostThreads);
  kernel.options.allow.sameValueWrites = random() % 4 == 0;
  kernel.options.allow.warpLockstep = random() % 6 == 0;
  const bool isBlockOpen = kernel.provedLaunch.block != kernel.launch.block;
  kernel.source = fmt::format("constexpr int MOST = {};\n", isBlockOpen ? mostThreads : threads) + expand(R"(
    __device__ int counter;
    #define swap(x, y) { int* held = x; x = y; y = held; }
    __global__ void generated(const int* in, int* out, int n, int m) {
      __shared__ int s[8 * MOST], spare[MOST];
      const int T = blockDim.x, G = gridDim.x * T;
      int own[4], *front = s, *back = spare;
      const int t = threadIdx.x, g = blockIdx.x * T + t, i = 0;
      int a = 0, b = t, c = m, flip = 0;
      $M
      $O
      out[g] = spare[t] = 0;
      __syncthreads();
      $U
      $Q
    })",
                                                                                                          random, 0);
  return kernel;
}

GeneratedKernel generateWrappingLoop(uint32_t seed) {
  std::mt19937 random(seed);
  GeneratedKernel kernel{.launch = {.grid = "1", .block = "2", .arguments = {{"m", "0..3"}}}};
  kernel.source = expand(R"(
    __global__ void generated(int n, int m) {
      const int t = threadIdx.x;
      int own[4] = {}, a = 0;
      for ($F; $G; i += $H) { $J }
    })",
                         random, 0);
  return kernel;
}

}  // namespace turnstile::proof
