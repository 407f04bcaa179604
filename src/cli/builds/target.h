// The model or the source files that a command works on.
#pragma once

#include <optional>
#include <string>

#include "cli/builds/sources.h"
#include "cli/builds/suppressions.h"
#include "cli/request.h"
#include "model/incomplete.h"
#include "model/ir/program.h"
#include "turnstile/model.h"

namespace turnstile::cli {

// Nothing if the target is source files. Throws model::InputError if it is neither.
std::optional<Model> builtInModel(const Request& request);

// Of the request's build, whose configuration is `sources`. `survey` may be null. Throws model::InputError or
// model::Unsupported.
model::Program programOf(const Request& request, Sources sources, const std::shared_ptr<frontend::Survey>& survey);

// A program may compile more of itself as it runs, as an OpenCL host does. The work then starts again with that code.
template <typename Work>
auto withExtensions(model::Program program, const Request& request, Work work) {
  while (true) {
    try {
      return work(program);
    } catch (const model::Incomplete& incomplete) {
      program = withSuppressions(incomplete.extended(), request);
    }
  }
}

}  // namespace turnstile::cli
