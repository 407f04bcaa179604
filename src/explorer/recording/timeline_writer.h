// Puts a recording into words, with only the groups, buffers and operations that its steps need.
#pragma once

#include "explorer/recording/timeline_recorder.h"

namespace turnstile::explorer {

model::Timeline timelineOf(const Recording& recording, const Workspace& workspace, const ValuePrinter& values,
                           const StreamLog& streams, const AssertionLog& assertions, bool hasViolation);

}  // namespace turnstile::explorer
