// Takes barriers out from under a condition that differs between threads, and keeps the other statements under it.
#pragma once

#include <optional>
#include <vector>

#include "repair/text/changes.h"

namespace turnstile::repair {

// The statements of the function that may keep some threads from the gap, from the nearest: the branches and loops
// around it, and the branches before it that end with a jump.
std::vector<const Statement*> causesOfDivergenceAt(const Gap& gap);

// `cause` is one of those. `added` may be a barrier to add on the way. Nothing if the code is not of a form for which
// each thread surely computes what it did before.
std::optional<Change> withGuards(const Statement& cause, const Change* added);

}  // namespace turnstile::repair
