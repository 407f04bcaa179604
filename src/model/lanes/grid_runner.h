// Runs a cooperative launch from one barrier of the grid to the next, block after block, each with its lanes together.
//
// A block's effects are committed whenever it stops, and are admitted only if they conflict with nothing since the last
// such barrier. So all schedules agree, as they do for blocks that run to their end. But a block that waits has no
// threads in the state, and the interpreter cannot take it over: once anything is committed, declining means starting
// again.
#pragma once

#include <functional>

#include "model/lanes/effects.h"
#include "model/lanes/launch.h"

namespace turnstile::model::lanes {

enum class GridRun : uint8_t {
  Finished,
  NotBegun,  // nothing has been committed
  Abandoned,
};

// False if the effects are not admitted. `completesBarrier` is as in event::RanTogether.
using CommitPart = std::function<bool(uint32_t block, const Effects& effects, bool completesBarrier)>;

GridRun runGrid(const Launch& launch, Names& names, const CommitPart& commit, const std::function<void()>& poll);

}  // namespace turnstile::model::lanes
