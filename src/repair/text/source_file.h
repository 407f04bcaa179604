// One of the user's files, byte for byte, and the layout of its lines.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "turnstile/result.h"

namespace turnstile::repair {

class SourceFile {
 public:
  SourceFile(std::string name, std::string bytes);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  // The bytes with each line end as one LF, and blanks where that leaves room, so that offsets hold for both.
  [[nodiscard]] std::string_view code() const { return code_; }

  [[nodiscard]] size_t offsetOf(const SourcePosition& position) const;
  [[nodiscard]] SourcePosition positionAt(size_t offset) const;
  [[nodiscard]] uint32_t lineAt(size_t offset) const;

  [[nodiscard]] size_t startOfLine(size_t offset) const { return lineStarts_[lineAt(offset) - 1]; }
  [[nodiscard]] std::string_view indentationAt(size_t offset) const;
  [[nodiscard]] bool startsLine(size_t offset) const;
  // Where the line ends, if only blanks and comments follow the offset.
  [[nodiscard]] std::optional<size_t> endOfLineAfter(size_t offset) const;
  // LF, CRLF or CR: that of the offset's line, or of the one before if it has none.
  [[nodiscard]] std::string_view lineEndAt(size_t offset) const;

 private:
  [[nodiscard]] size_t startOfLineEnd(size_t newline) const;

  std::string name_;
  std::string bytes_;
  std::string code_;
  std::vector<size_t> lineStarts_{0};
};

}  // namespace turnstile::repair
