// Makes one result of those of several builds. A build that fails counts, unless the source says that it is not meant
// for that GPU and the user has not asked for it.
#pragma once

#include <set>

#include "cli/request.h"

namespace turnstile::cli {

struct Outcome {
  Build build;
  std::vector<frontend::GpuTarget> gpus;  // on which its sides run; none outside CUDA and HIP
  bool isAskedFor = false;
  bool isCompiled = false;
  bool isRepeat = false;  // of another build's code, so it was not searched
  bool isInLockstep = false;
  Result result;
  std::set<std::string> missingHeaders;
  std::set<std::string> lines;  // that it has compiled
  std::string trap;             // the line of a branch that only traps, if its violation is there
  bool isTrapAlone = false;
  bool isRefusedByHost = false;
  bool lacksKernel = false;
  bool lacksInstructions = false;
};

// Leaves the request's build at the one that the result shows. `hasMoreGpus` says that some were not reached.
Result combineOutcomes(std::vector<Outcome> outcomes, Request& request, bool hasSeveralCommands, bool hasMoreGpus);

}  // namespace turnstile::cli
