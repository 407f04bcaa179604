// Changes to the source, laid out like the lines around them.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "repair/text/statements.h"

namespace turnstile::repair {

struct Edit {
  const ParsedFile* file = nullptr;
  size_t begin = 0;
  size_t end = 0;
  int order = 0;     // among the insertions at one offset
  std::string text;  // with LF for a line end

  friend auto operator<=>(const Edit&, const Edit&) = default;
};

using Edits = std::vector<Edit>;

// The place before a statement of a block, or at its end.
struct Gap {
  const Block* block = nullptr;
  size_t index = 0;

  friend bool operator==(const Gap&, const Gap&) = default;
};

inline Gap gapBefore(const Statement& statement) { return {statement.parent, statement.index}; }
inline Gap gapAfter(const Statement& statement) { return {statement.parent, statement.index + 1}; }

// What a statement does for the order of threads. Those that are added in one gap come in this order.
enum class Sync : uint8_t {
  None,
  Commit,  // closes a group of asynchronous copies
  Wait,
  Fence,
  Warp,     // a barrier of a warp, or of a part of one
  Counted,  // a barrier of any number of threads
  Block,
  Grid,  // or of a cluster
};

struct Change {
  Edits edits;
  std::string description;  // "add `__syncthreads();`"
  // If it only adds a statement:
  Gap gap;
  Sync sync = Sync::None;
  std::string statement;
  bool isOfArguments = false;  // it alters a call's name or arguments, and the call stays the user's own
};

Change changeOfArguments(Edits edits, std::string description);

// Adds braces to a block that has none.
Edits insertion(const Gap& gap, const std::string& statement, Sync sync);
Change addition(const Gap& gap, const std::string& statement, Sync sync);
// With its lines, if it has them to itself.
Edit removal(const Statement& statement);
Edit replacement(const ParsedFile& file, Words words, std::string text);

// What each level of nesting adds to the indentation of this function.
std::string indentationStepOf(const Function& function);

// Whether they cannot both be made. Equal insertions, such as of braces, count as one.
bool overlap(const Change& one, const Change& other);

}  // namespace turnstile::repair
