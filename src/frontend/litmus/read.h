// Reads a litmus test in the PTX dialect of Dartagnan.
#pragma once

#include "frontend/source_request.h"
#include "model/ir/program.h"

namespace turnstile::frontend::ir::litmus {

bool isTest(const std::filesystem::path& file);

// The host runs the threads, and asserts that they do not end in the test's distinguished outcome.
model::Program read(const SourceRequest& request);

}  // namespace turnstile::frontend::ir::litmus
