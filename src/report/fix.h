// What `verify fix` has found.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "turnstile/result.h"

namespace turnstile::report {

struct Replacement {
  SourcePosition begin;
  SourcePosition end;  // just past what is deleted
  std::string text;
};

struct Fix {
  std::string description;
  std::vector<Replacement> replacements;  // in the order of each file, with the positions that it has now
};

struct Proposal {
  struct Note {
    SourcePosition position;
    std::string text;
  };

  std::vector<Note> changes;  // in the order of the files
  std::string diff;
  Fix fix;
  Result proof;         // of the program with the changes; unknown if there are none that verify
  std::string reason;   // why there are none, or why there may be more to trim
  uint32_t checks = 0;  // the first included
};

}  // namespace turnstile::report
