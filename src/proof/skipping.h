// Shows a violation that comes too late in a loop for a run to get there, as when the counter of
// `for (i = thread; i < n; i += stride)` wraps round for the largest n.
//
// This works out where the iterations lead (loop acceleration), and a run skips them. The proof has shown that each
// register keeps its recurrence, and that nothing goes wrong before a counter or a subscript overflows. If only the
// counter's test can take a thread out of the loop, and that holds in some iteration before the counter wraps, it has
// held in all the earlier ones. So the thread gets to the next, unless another such overflow is a violation first. Then
// one of two things is shown:
//
// - It faults there, by a condition on inputs and recurrences alone. What the skipped iterations would have stored then
//   makes no difference, and the run must show that very fault.
// - It never leaves, since the test holds for each value that the counter can take.
#pragma once

#include "proof/witness.h"

namespace turnstile::proof {

// Whether the task confirms a violation, on inputs that have a model::LoopSkip among them. All obligations without a
// proviso must have been proved.
bool confirmLateViolation(Formulas& formulas, Oracle& oracle, const Executor& run, const Task& task);

}  // namespace turnstile::proof
