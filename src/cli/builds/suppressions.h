// Comments that accept a known finding on their line: `// turnstile: suppress(KIND, ...) REASON`.
#pragma once

#include "cli/request.h"
#include "model/ir/program.h"

namespace turnstile::cli {

// Adds those of the program's files, unless the request ignores them. Throws model::InputError for one that is
// malformed.
model::Program withSuppressions(model::Program program, const Request& request);

// Only a search that has finished can tell.
void warnOfUnusedSuppressions(const model::Program& program, Result& result);

}  // namespace turnstile::cli
