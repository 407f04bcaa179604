// What the blocks of one launch run on. Nothing here changes while they do, so workers may share it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/ir/code.h"
#include "model/machine/monitor.h"
#include "model/state/high_water_marks.h"
#include "model/state/state.h"

namespace turnstile::model::lanes {

struct Argument {
  enum class Kind : uint8_t {
    Concrete,
    Pinned,  // a term of `type` that the path allows one value; computing with it would make another term
    Unusable,
  };
  Kind kind = Kind::Unusable;
  uint64_t bits = 0;
  Type type;
};

struct Launch {
  const Code& code;
  const State& state;
  const Task& task;
  const Monitor& monitor;
  Allowances allow;
  bool checksOverflow = false;
  bool fuses = false;                // as in Settings
  bool approximates = false;         // likewise
  bool isExactAboutAtomics = false;  // as in SearchPolicy
  bool allowsLongTurns = false;      // likewise
  bool stopsAtGridBarriers = false;  // and does not decline them
  std::vector<Argument> arguments;
  std::span<const uint32_t> sharedIndices;  // that the kernel may ask for, as for Memory::sharedAddress
  const SharedWindow* window = nullptr;
  HighWaterMarks* marks = nullptr;

  [[nodiscard]] uint32_t warpSize() const { return task.shape().warpSizeOr(code.program().rules.warpSize); }
};

struct Assignment {
  uint32_t block = 0;
  std::span<const ObjectId> sharedObjects;  // one for each of Launch::sharedIndices
};

}  // namespace turnstile::model::lanes
