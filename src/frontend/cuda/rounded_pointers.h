// A 32-bit address in shared memory has the low bits that it has on a device (model/state/shared_window.h). A generic
// pointer has not, since it counts from the start of its variable. So a program that rounds such a pointer up, or
// swizzles by its bits, finds nothing to correct.
//
// Its variable is therefore given the alignment that the program allows for. That places the variable where the
// rounding would have led.
#pragma once

#include <bit>
#include <cstdint>

#include "model/ir/shared_layout.h"

namespace llvm {
class Module;
}

namespace turnstile::frontend::ir {

// The alignment from which on it makes no difference to `address & mask` where a variable begins.
constexpr uint64_t periodOfMask(uint64_t mask) {
  const uint64_t bits = ((mask & model::widestSwizzle) != 0 ? ~mask : mask) % model::widestSwizzle;
  return mask % model::widestSwizzle == 0 ? model::widestSwizzle : std::bit_ceil(bits + 1);
}

// Ordinary accesses need less than a tile does, and their own checks stay as they are.
inline constexpr uint64_t leastPeriodOfTile = 128;

// The module is one file's.
void alignRoundedSharedVariables(llvm::Module& device);

}  // namespace turnstile::frontend::ir
