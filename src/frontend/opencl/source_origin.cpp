#include "frontend/opencl/source_origin.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace turnstile::frontend::ir::opencl {
namespace {

using Lines = std::vector<std::string_view>;

constexpr uintmax_t maxFileBytes = 16 << 20;
constexpr int64_t maxSkippedLines = 3;  // such as comments between the literals

Lines linesOf(std::string_view text) {
  Lines lines;
  for (; !text.empty(); text.remove_prefix(std::min(lines.back().size() + 1, text.size()))) {
    lines.push_back(text.substr(0, text.find('\n')));
  }
  return lines;
}

std::string_view trimmed(std::string_view line) { return llvm::StringRef(line).trim(" \t\r"); }

// Goes through both texts in one direction, from a pair of lines.
void follow(const Lines& text, const Lines& file, int64_t from, int64_t to, int64_t step, SourceOrigin& origin) {
  for (int64_t slack = maxSkippedLines; from >= 0 && from < std::ssize(text); from += step, ++slack) {
    const std::string_view wanted = trimmed(text[from]);
    for (int64_t skipped = 0; skipped <= slack && !wanted.empty(); ++skipped) {
      const int64_t at = to + (skipped * step);
      const size_t column = at >= 0 && at < std::ssize(file) ? file[at].find(wanted) : std::string_view::npos;
      if (column == std::string_view::npos) continue;
      const int64_t indentation = wanted.data() - text[from].data();
      origin.lines[static_cast<uint32_t>(from + 1)] = {static_cast<uint32_t>(at + 1),
                                                       static_cast<int64_t>(column) - indentation};
      to = at + step;
      slack = maxSkippedLines;
      break;
    }
  }
}

}  // namespace

SourceOrigin findOrigin(std::string_view text, const std::vector<std::filesystem::path>& candidates,
                        const SourceRequest& request) {
  const Lines lines = linesOf(text);
  // The longest line that has no escapes as a literal is the least likely to be found by chance.
  const auto anchor = std::ranges::max_element(lines, {}, [](std::string_view line) {
    return line.find_first_of("\"\\") == std::string_view::npos ? trimmed(line).size() : 0;
  });
  SourceOrigin best;
  for (const std::filesystem::path& candidate : candidates) {
    std::error_code error;
    if (anchor == lines.end() || std::filesystem::file_size(candidate, error) > maxFileBytes) continue;
    const std::string* replacement = request.replacementOf(candidate);
    const std::string contents =
        replacement != nullptr ? *replacement
                               : (std::ostringstream() << std::ifstream(candidate, std::ios::binary).rdbuf()).str();
    if (contents == text) return {.file = candidate.string(), .isWholeFile = true};
    const Lines file = linesOf(contents);
    for (int64_t at = 0; at < std::ssize(file); ++at) {
      if (trimmed(*anchor).empty() || file[at].find(trimmed(*anchor)) == std::string_view::npos) continue;
      SourceOrigin origin{.file = candidate.string()};
      for (const int64_t step : {1, -1}) follow(lines, file, anchor - lines.begin(), at, step, origin);
      if (origin.lines.size() > best.lines.size()) best = std::move(origin);
    }
  }
  return best;
}

void relocate(model::Program& program, const std::string& name, const SourceOrigin& origin) {
  if (origin.lines.empty()) return;
  const auto idOf = [&](const std::string& file) {
    return model::FileId{static_cast<uint32_t>(std::ranges::find(program.files, file) - program.files.begin())};
  };
  const model::FileId to = idOf(origin.file);
  if (raw(to) == program.files.size()) program.files.push_back(origin.file);
  const model::FileId from = idOf(name);
  for (model::Position& position : program.positions) {
    const auto found = position.file == from ? origin.lines.find(position.line) : origin.lines.end();
    if (found == origin.lines.end()) continue;
    const auto column = static_cast<uint32_t>(position.column == 0 ? 0 : position.column + found->second.columnShift);
    position = {to, found->second.number, column};
  }
}

}  // namespace turnstile::frontend::ir::opencl
