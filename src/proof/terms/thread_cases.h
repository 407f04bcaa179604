// Splits a condition that looks into tables into a case for each thread, or each pair of them.
//
// In each case the lookups become their entries, and two sums of a scan differ by a few terms whose bounds mostly
// settle it. Z3 would find the same cases, but pays for the whole table in each.
#pragma once

#include <functional>
#include <set>

#include "proof/terms/formulas.h"

namespace turnstile::proof {

// Gives a condition that can hold exactly if this one can: the cases that are left. `variables` are all that it depends
// on. `poll` is called now and then, and may throw.
Term byThreads(Formulas& formulas, Term condition, const std::set<Term>& variables, const std::function<void()>& poll);

}  // namespace turnstile::proof
