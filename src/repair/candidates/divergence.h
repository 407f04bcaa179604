// Changes for threads that wait where others do not come.
#pragma once

#include "repair/candidates/candidates.h"
#include "repair/candidates/routes.h"

namespace turnstile::repair {

// `waiting` leads to where some of them wait, in device code.
void addMovesOfBarrier(const Path& waiting, const Sources& sources, Candidates& candidates);
void addMissingArrivals(const Path& waiting, Candidates& candidates);

}  // namespace turnstile::repair
