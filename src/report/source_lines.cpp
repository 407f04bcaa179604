#include "report/source_lines.h"

#include <boost/locale/encoding_utf.hpp>
#include <sstream>

#include "report/plain_text.h"

namespace turnstile::report {

const std::vector<std::string>& SourceLines::of(const std::string& file) {
  const auto [entry, isNew] = files_.try_emplace(file);
  if (isNew && read_) {
    std::istringstream text(read_(file));
    for (std::string line; std::getline(text, line);) entry->second.push_back(line);
  }
  return entry->second;
}

std::optional<std::string_view> SourceLines::at(const SourcePosition& position) {
  if (position.line == 0 || position.line > of(position.file).size()) return std::nullopt;
  return of(position.file)[position.line - 1];
}

uint32_t SourceLines::columnInUnits(const SourcePosition& position) {
  const std::string_view line = at(position).value_or("");
  if (position.column == 0 || position.column > line.size() + 1) return position.column;
  const std::string before = plainText(line.substr(0, position.column - 1));
  return static_cast<uint32_t>(boost::locale::conv::utf_to_utf<char16_t>(before).size() + 1);
}

}  // namespace turnstile::report
