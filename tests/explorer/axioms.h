// An oracle for weak memory that shares no code with the engine and has no views, clocks or schedules. It lists every
// way to match loads with stores and to order the stores, and keeps those that meet the axioms of PTX's memory model.
#pragma once

#include <optional>

#include "explorer/sketch.h"

namespace turnstile::sketch {

struct Outcomes {
  std::set<std::vector<uint64_t>> finals;  // the log of each thread but main, and then the cells a to d
  bool races = false;
};

struct AxiomaticBehaviour {
  Outcomes interleaved;           // of the executions that some total order explains
  Outcomes withoutLoadBuffering;  // the engine must find these
  Outcomes allowed;               // and no others than these
};

// For a sketch that is one launch, whose threads only access cells, fence, branch, keep and meet at their block's
// barrier. None if it has too many candidate executions.
std::optional<AxiomaticBehaviour> enumerateByAxioms(const Sketch& sketch);

}  // namespace turnstile::sketch
