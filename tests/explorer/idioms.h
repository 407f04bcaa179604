// Random kernels that use atomics as real ones do, or nearly so.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "model/ir/program.h"

namespace turnstile::idioms {

// What the host has seen at the end of each execution.
using Sights = std::set<std::vector<uint64_t>>;

struct Generated {
  model::Program program;
  std::string idiom;  // that of its first kernel
};

// The same program for the same seed, on every machine. Its executions add to `sights`.
Generated generate(uint64_t seed, Sights& sights);

}  // namespace turnstile::idioms
