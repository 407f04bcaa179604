// Where reports place an instruction: at the line of the source that `.loc` gives, or else at its own.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "frontend/emit/program_lowering.h"
#include "frontend/ptx/syntax/module.h"

namespace turnstile::frontend::ir::ptx {

class SourceLines {
 public:
  SourceLines(ProgramLowering& lowering, const Module& module);

  [[nodiscard]] const std::string& ownPath() const { return ownPath_; }
  [[nodiscard]] const std::string& pathOf(model::Position position) const;
  model::Position headingOf(const Function& function);
  model::Position positionOf(Location location);
  // For each of the body's origins. Line 0 means that it says nothing.
  std::vector<model::Position> positionsOf(const Body& body);

 private:
  struct File {
    std::string path;
    bool isUsers = false;  // it is here, and in no library
  };

  std::optional<Origin> callerInComment(const Origin& origin, uint32_t ownFile) const;

  ProgramLowering* lowering_;
  std::string ownPath_;
  std::map<uint32_t, File> files_;
  std::map<std::string, uint32_t, std::less<>> filesByName_;
};

}  // namespace turnstile::frontend::ir::ptx
