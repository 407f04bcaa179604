// Finds the widest ranges of the arguments and of the grid with which a proof that has failed would finish.
//
// All the inputs that the failed obligations mention get one bound, which is lowered until none of those can fail. Each
// input that needs no bound then loses it, and the bound is raised again, bit by bit, as long as Z3 answers quickly.
#pragma once

#include "proof/witness.h"

namespace turnstile::proof {

// `failures` are all that have not been shown impossible. Empty if no ranges help.
std::vector<Narrowing> widestRanges(Formulas& formulas, Oracle& oracle, const Executor& run,
                                    std::vector<Term> failures);

}  // namespace turnstile::proof
