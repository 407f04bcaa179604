// The files as they would be after some changes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "repair/text/changes.h"
#include "repair/text/sources.h"
#include "report/fix.h"

namespace turnstile::repair {

using Changes = std::vector<const Change*>;
using Texts = std::map<std::string, std::string>;  // by the names of files

class Patch {
 public:
  struct Origin {
    SourcePosition position;         // in the file as it is now
    const Change* change = nullptr;  // that wrote the statement there, if one did
  };

  // No two changes may overlap.
  Patch(const Sources& sources, const Changes& changes);

  [[nodiscard]] Texts texts() const;
  [[nodiscard]] Origin originOf(const SourcePosition& patched) const;
  [[nodiscard]] std::string diff() const;
  [[nodiscard]] std::vector<report::Replacement> replacements() const;

 private:
  struct File {
    const ParsedFile* original;
    std::map<Edit, const Change*> edits;  // with the file's own line ends
    SourceFile patched;
  };

  const Sources* sources_;
  std::vector<File> files_;
};

}  // namespace turnstile::repair
