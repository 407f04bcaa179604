// The user's files of one program, parsed, with the calls between their functions.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "frontend/language.h"
#include "repair/text/statements.h"

namespace turnstile::repair {

// By file, the lines for which a program has code.
using CompiledLines = std::map<std::string, std::set<uint32_t>>;

class Sources {
 public:
  // Reads those files, and the headers that lie beside them. `language` is that of the program.
  Sources(const CompiledLines& lines, frontend::Language language);

  [[nodiscard]] const std::deque<ParsedFile>& files() const { return files_; }
  // These two give null if there is none.
  [[nodiscard]] const ParsedFile* fileNamed(const std::string& name) const;
  [[nodiscard]] const Statement* statementAt(const SourcePosition& position) const;
  // Those that have code, in the order of the text.
  [[nodiscard]] const std::vector<const Statement*>& statements() const { return statements_; }

 private:
  void read(const std::filesystem::path& name, const std::set<uint32_t>& lines);
  [[nodiscard]] Dialect dialectOf(frontend::Language language) const;
  void linkCalls();

  std::deque<ParsedFile> files_;
  std::map<std::filesystem::path, ParsedFile*> filesByPath_;
  std::vector<const Statement*> statements_;
};

}  // namespace turnstile::repair
