#include "repair/text/source_file.h"

#include <algorithm>
#include <utility>

namespace turnstile::repair {

SourceFile::SourceFile(std::string name, std::string bytes)
    : name_(std::move(name)), bytes_(std::move(bytes)), code_(bytes_) {
  for (size_t at = 0; at < code_.size(); ++at) {
    if (code_[at] == '\r') {
      code_[at] = bytes_[at + 1] == '\n' ? ' ' : '\n';
      // A backslash splices only if the line end follows at once.
      if (code_[at] == ' ' && at > 0 && code_[at - 1] == '\\') std::swap(code_[at - 1], code_[at]);
    }
    if (code_[at] == '\n') lineStarts_.push_back(at + 1);
  }
}

size_t SourceFile::offsetOf(const SourcePosition& position) const {
  if (position.line == 0 || position.line > lineStarts_.size()) return code_.size();
  const size_t start = lineStarts_[position.line - 1];
  return std::min(start + (position.column == 0 ? indentationAt(start).size() : position.column - 1), code_.size());
}

SourcePosition SourceFile::positionAt(size_t offset) const {
  return {name_, lineAt(offset), static_cast<uint32_t>(offset - startOfLine(offset) + 1)};
}

uint32_t SourceFile::lineAt(size_t offset) const {
  return static_cast<uint32_t>(std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin());
}

std::string_view SourceFile::indentationAt(size_t offset) const {
  const std::string_view line = std::string_view(bytes_).substr(startOfLine(offset));
  return line.substr(0, line.find_first_not_of(" \t"));
}

bool SourceFile::startsLine(size_t offset) const {
  return startOfLine(offset) + indentationAt(offset).size() == offset;
}

std::optional<size_t> SourceFile::endOfLineAfter(size_t offset) const {
  while (true) {
    offset = code_.find_first_not_of(" \t", offset);
    if (offset == std::string::npos) return code_.size();
    const std::string_view rest = code().substr(offset);
    if (rest.starts_with('\n') || rest.starts_with("//")) {
      const size_t newline = code_.find('\n', offset);
      return newline == std::string::npos ? code_.size() : startOfLineEnd(newline);
    }
    const size_t closer = rest.starts_with("/*") ? rest.find("*/", 2) : std::string_view::npos;
    if (closer == std::string_view::npos) return std::nullopt;
    offset += closer + 2;
  }
}

std::string_view SourceFile::lineEndAt(size_t offset) const {
  if (lineStarts_.size() == 1) return "\n";
  const size_t newline = lineStarts_[std::min<size_t>(lineAt(offset), lineStarts_.size() - 1)] - 1;
  const size_t start = startOfLineEnd(newline);
  return std::string_view(bytes_).substr(start, newline + 1 - start);
}

size_t SourceFile::startOfLineEnd(size_t newline) const {
  return newline > 0 && bytes_[newline] == '\n' && bytes_[newline - 1] == '\r' ? newline - 1 : newline;
}

}  // namespace turnstile::repair
