// The shortest script of deleted and added lines comes from Myers's algorithm, whose cost grows with the square of that
// script's length and only linearly with the file's.
#include "repair/text/unified_diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace turnstile::repair {
namespace {

using Lines = std::vector<std::string_view>;

constexpr size_t linesOfContext = 3;

struct Row {
  char mark;  // ' ', '-' or '+'
  std::string_view line;
};

Lines linesOf(std::string_view text) {
  Lines lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size()))
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
  return lines;
}

// Row `edits` has, for each number of deletions among so many edits, the most lines of `before` that they can consume.
using Reaches = std::vector<std::vector<size_t>>;

bool endsWithAddition(const Reaches& reaches, size_t edits, size_t deletions) {
  return deletions == 0 || (deletions < edits && reaches[edits - 1][deletions - 1] < reaches[edits - 1][deletions]);
}

size_t startOfMatches(const Reaches& reaches, size_t edits, size_t deletions) {
  if (edits == 0) return 0;
  const std::vector<size_t>& earlier = reaches[edits - 1];
  return endsWithAddition(reaches, edits, deletions) ? earlier[deletions] : earlier[deletions - 1] + 1;
}

// The last entry is the one that has consumed both texts.
Reaches reachesOf(const Lines& before, const Lines& after) {
  for (Reaches reaches;;) {
    const size_t edits = reaches.size();
    reaches.emplace_back();
    for (size_t deletions = 0; deletions <= edits; ++deletions) {
      size_t x = startOfMatches(reaches, edits, deletions);
      size_t y = x + edits - (2 * deletions);
      for (; x < before.size() && y < after.size() && before[x] == after[y]; ++x) ++y;
      reaches.back().push_back(x);
      if (x == before.size() && y == after.size()) return reaches;
    }
  }
}

std::vector<Row> rowsOf(const Lines& before, const Lines& after) {
  const Reaches reaches = reachesOf(before, after);
  std::vector<Row> rows;
  size_t deletions = reaches.back().size() - 1;
  for (size_t edits = reaches.size() - 1;; --edits) {
    const size_t start = startOfMatches(reaches, edits, deletions);
    for (size_t x = reaches[edits][deletions]; x > start; --x) rows.push_back({' ', before[x - 1]});
    if (edits == 0) break;
    if (endsWithAddition(reaches, edits, deletions)) {
      rows.push_back({'+', after[start + edits - (2 * deletions) - 1]});
    } else {
      rows.push_back({'-', before[start - 1]});
      --deletions;
    }
  }
  std::ranges::reverse(rows);
  return rows;
}

// In C's notation if it has a character that `patch` would take for its end.
std::string quoted(const std::string& name) {
  const auto isSpecial = [](unsigned char c) { return c <= ' ' || c == '"' || c == '\\' || c == 0x7F; };
  if (std::ranges::none_of(name, isSpecial)) return name;
  std::string text = "\"";
  for (const unsigned char c : name) text += isSpecial(c) && c != ' ' ? fmt::format("\\{:03o}", c) : std::string(1, c);
  return text + "\"";
}

std::string hunkOf(const std::vector<Row>& rows, size_t begin, size_t end) {
  const auto rangeWithout = [&](char mark) {
    const auto counts = [&](const Row& row) { return row.mark != mark; };
    const auto earlier = std::count_if(rows.begin(), rows.begin() + begin, counts);
    const auto own = std::count_if(rows.begin() + begin, rows.begin() + end, counts);
    return fmt::format("{},{}", own == 0 ? earlier : earlier + 1, own);
  };
  std::string hunk = fmt::format("@@ -{} +{} @@\n", rangeWithout('+'), rangeWithout('-'));
  for (size_t at = begin; at < end; ++at) {
    hunk.append(1, rows[at].mark).append(rows[at].line);
    if (!hunk.ends_with('\n')) hunk += "\n\\ No newline at end of file\n";
  }
  return hunk;
}

}  // namespace

std::string unifiedDiff(const std::string& name, std::string_view before, std::string_view after) {
  const std::vector<Row> rows = rowsOf(linesOf(before), linesOf(after));
  std::string hunks;
  for (size_t first = 0; first < rows.size(); ++first) {
    if (rows[first].mark == ' ') continue;
    size_t last = first;
    for (size_t at = first; at < rows.size() && at <= last + (2 * linesOfContext) + 1; ++at) {
      if (rows[at].mark != ' ') last = at;
    }
    hunks += hunkOf(rows, first - std::min(first, linesOfContext), std::min(last + 1 + linesOfContext, rows.size()));
    first = last;
  }
  return hunks.empty() ? "" : fmt::format("--- {0}\n+++ {0}\n{1}", quoted(name), hunks);
}

}  // namespace turnstile::repair
