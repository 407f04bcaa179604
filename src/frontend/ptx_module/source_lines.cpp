#include "frontend/ptx_module/source_lines.h"

#include <llvm/ADT/StringExtras.h>

#include <filesystem>

#include "frontend/text.h"

namespace turnstile::frontend::ir::ptx {
namespace {

namespace fs = std::filesystem;

bool isOfLibrary(const std::string& path) {
  return matches(path, {"*/triton/language/*", "*/numba/*", "*/cuda*/include/*", "*/targets/*/include/*"});
}

}  // namespace

SourceLines::SourceLines(ProgramLowering& lowering, const Module& module)
    : lowering_(&lowering), ownPath_(lowering.request().files.front().string()) {
  const fs::path folder = fs::path(ownPath_).parent_path();
  for (const auto& [number, given] : module.files) {
    std::error_code ignored;
    const fs::path path = given;
    // A source that has moved is looked for beside the PTX.
    File file{given};
    for (const fs::path& candidate : {folder / path, path, folder / path.filename()}) {
      if (!fs::is_regular_file(candidate, ignored)) continue;
      file = {candidate.lexically_normal(), !lowering.request().isRuntimeFile(given) && !isOfLibrary(given)};
      break;
    }
    // Reports quote the file, so it must not be a device or a pipe.
    if (given.empty() || (fs::exists(file.path, ignored) && !fs::is_regular_file(file.path, ignored))) continue;
    files_[number] = std::move(file);
    filesByName_[path.filename()] = number;
  }
}

const std::string& SourceLines::pathOf(model::Position position) const {
  return lowering_->builder().program().files[model::raw(position.file)];
}

model::Position SourceLines::positionOf(Location location) {
  return {lowering_->builder().file(ownPath_), location.line, location.column};
}

model::Position SourceLines::headingOf(const Function& function) {
  const std::vector<Origin>& origins = function.body.origins;
  const auto file = origins.size() > 1 && origins[1].line != 0 ? files_.find(origins[1].file) : files_.end();
  if (file == files_.end() || lowering_->request().isRuntimeFile(file->second.path))
    return positionOf({function.location.line, 0});
  return {lowering_->builder().file(file->second.path), origins[1].line, 0};
}

// LLVM gives the callers only in a comment: `// standard.py:170:27 @[ kernels.py:26:39 ]`.
std::optional<Origin> SourceLines::callerInComment(const Origin& origin, uint32_t ownFile) const {
  for (const llvm::StringRef place : llvm::drop_begin(llvm::split(origin.comment, "@[ "))) {
    const auto [nameAndLine, column] = place.split(' ').first.rsplit(':');
    const auto [name, line] = nameAndLine.rsplit(':');
    const auto file = filesByName_.find(fs::path(name.str()).filename().string());
    if (file != filesByName_.end() && (file->second == ownFile || files_.at(file->second).isUsers))
      return Origin{file->second, parseNumber<uint32_t>(line).value_or(0), parseNumber<uint32_t>(column).value_or(0)};
  }
  return std::nullopt;
}

// Code that was inlined from a library is placed at its call.
std::vector<model::Position> SourceLines::positionsOf(const Body& body) {
  std::vector<model::Position> positions;
  const uint32_t ownFile = body.origins.size() > 1 ? body.origins[1].file : 0;
  for (Origin origin : body.origins) {
    auto file = files_.find(origin.file);
    const bool isShown = file != files_.end() && (origin.file == ownFile || file->second.isUsers);
    if (!isShown && origin.inlinedAt != 0) {
      positions.push_back(model::Position(positions[origin.inlinedAt]));
      continue;
    }
    if (!isShown) origin = callerInComment(origin, ownFile).value_or(origin);
    file = files_.find(origin.file);
    positions.push_back(
        file == files_.end() || origin.line == 0
            ? model::Position()
            : model::Position{lowering_->builder().file(file->second.path), origin.line, origin.column});
  }
  return positions;
}

}  // namespace turnstile::frontend::ir::ptx
