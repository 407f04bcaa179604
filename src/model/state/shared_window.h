// PTX names shared memory by addresses of 32 bits. As on a device, the low 18 are a place in the block's window, and
// those from bit 24 on are the block's rank in its cluster. Programs rely on the low bits for alignment, swizzles and
// matrix descriptors.
//
// The bits in between name the variable, so that an address that overruns one variable does not reach the next.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/ir/program.h"

namespace turnstile::model {

class SharedWindow {
 public:
  static constexpr uint32_t placeBits = 18;
  // What a pointer to anything else is mapped to. It has no place.
  static constexpr uint32_t nowhere = 63U << placeBits;

  struct Place {
    uint32_t index = 0;  // of the variable, as for Memory::sharedAddress
    int32_t offset = 0;
    uint32_t rank = 0;
  };

  SharedWindow(const Program& program, FunctionId kernel, uint32_t dynamicBytes);

  [[nodiscard]] std::optional<uint32_t> addressOf(Place place) const;  // none if the kernel has too many variables
  [[nodiscard]] std::optional<Place> placeOf(uint32_t address) const;
  // For an address that has only its low bits: the place in the nearest variable. None if they do not all fit.
  [[nodiscard]] std::optional<Place> nearestPlace(uint32_t address) const;

 private:
  struct Part {
    uint32_t index = 0;
    uint32_t start = 0;
  };

  std::vector<Part> parts_;  // the first is the dynamic one
  bool areDisjoint_ = true;
};

}  // namespace turnstile::model
