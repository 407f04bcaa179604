// Finds where the text that a program hands to OpenCL came from, so that reports can point at the user's own files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/source_request.h"
#include "model/ir/program.h"

namespace turnstile::frontend::ir::opencl {

struct SourceOrigin {
  struct Line {
    uint32_t number = 0;
    int64_t columnShift = 0;
  };

  std::string file;                // empty if none is known
  bool isWholeFile = false;        // otherwise the text is part of it, or is quoted in it
  std::map<uint32_t, Line> lines;  // those of the text that were found there
};

SourceOrigin findOrigin(std::string_view text, const std::vector<std::filesystem::path>& candidates,
                        const SourceRequest& request);

// Moves the positions in the file `name`, which does not exist, to their origin.
void relocate(model::Program& program, const std::string& name, const SourceOrigin& origin);

}  // namespace turnstile::frontend::ir::opencl
