#include "repair/text/changes.h"

#include <fmt/core.h>

#include <algorithm>

namespace turnstile::repair {
namespace {

constexpr int closingBrace = 15;  // in the order of edits, after every Sync
constexpr int ordersPerLevel = 16;

int depthOf(const Block& block) { return block.owner == nullptr ? 0 : 1 + depthOf(*block.owner->parent); }

std::string indentationIn(const Gap& gap) {
  const Block& block = *gap.block;
  const ParsedFile& file = *block.function->file;
  for (const size_t index : {gap.index - 1, gap.index, size_t{0}}) {
    if (index >= block.statements.size() || block.statements[index]->kind == Statement::Kind::Label) continue;
    const size_t begin = block.statements[index]->begin();
    if (file.text.startsLine(begin)) return std::string(file.text.indentationAt(begin));
  }
  const size_t head = block.owner != nullptr ? block.owner->begin() : file.beginOf(block.opening);
  return std::string(file.text.indentationAt(head)) + indentationStepOf(*block.function);
}

// Moves the end of a line in the gap past the directives that close a conditional, or a branch that is not compiled.
size_t outsideConditionals(const Gap& gap, size_t endOfLine) {
  const Block& block = *gap.block;
  const ParsedFile& file = *block.function->file;
  const bool isLast = gap.index == block.statements.size();
  if (isLast && block.closing.empty()) return endOfLine;
  const size_t next = isLast ? file.beginOf(block.closing) : block.statements[gap.index]->begin();
  const bool followsDeadCode = gap.index > 0 && !block.statements[gap.index - 1]->isCompiled();
  int depth = 0;
  for (const frontend::ir::Directive& directive : file.outline.directives) {
    const size_t begin = file.beginOf(directive.text);
    if (begin < endOfLine || begin > next) continue;
    if (directive.opensConditional()) ++depth;
    const bool closes = directive.keyword == "endif";
    if (depth == 0 && (closes || (followsDeadCode && directive.keyword.starts_with("el"))))
      endOfLine = file.text.endOfLineAfter(file.endOf(directive.text)).value_or(endOfLine);
    if (closes) depth = std::max(depth - 1, 0);
  }
  return endOfLine;
}

// On a line of its own, unless other code follows on the line before it.
Edit insertionAt(const Gap& gap, const std::string& text, const std::string& indentation, int order) {
  const Block& block = *gap.block;
  const ParsedFile& file = *block.function->file;
  const size_t previous = gap.index == 0 ? file.endOf(block.opening) : block.statements[gap.index - 1]->end();
  const bool sharesLineWithHead =
      !block.hasBraces() && !block.statements.empty() && !file.text.startsLine(block.statements.front()->begin());
  const std::optional<size_t> endOfLine = file.text.endOfLineAfter(previous);
  // What belongs to an inner block comes first.
  order -= ordersPerLevel * depthOf(block);
  if (!endOfLine || sharesLineWithHead || block.function->isOneLine)
    return {&file, previous, previous, order, " " + text};
  const size_t offset = outsideConditionals(gap, *endOfLine);
  return {&file, offset, offset, order, "\n" + indentation + text};
}

}  // namespace

Edits insertion(const Gap& gap, const std::string& statement, Sync sync) {
  const Block& block = *gap.block;
  Edits edits{insertionAt(gap, statement, indentationIn(gap), static_cast<int>(sync))};
  if (block.hasBraces() || block.owner == nullptr) return edits;
  const ParsedFile& file = *block.function->file;
  const size_t opening = file.endOf(block.opening);
  edits.push_back({&file, opening, opening, -ordersPerLevel * depthOf(block), " {"});
  edits.push_back(insertionAt({&block, block.statements.size()}, "}",
                              std::string(file.text.indentationAt(block.owner->begin())), closingBrace));
  return edits;
}

Change addition(const Gap& gap, const std::string& statement, Sync sync) {
  return {insertion(gap, statement, sync), fmt::format("add `{}`", statement), gap, sync, statement};
}

Change changeOfArguments(Edits edits, std::string description) {
  return {.edits = std::move(edits), .description = std::move(description), .isOfArguments = true};
}

Edit removal(const Statement& statement) {
  const Block& block = *statement.parent;
  const ParsedFile& file = *block.function->file;
  const Statement* owner = block.owner;
  const bool isAllOfBranch = block.statements.size() == 1 && owner != nullptr && owner->words.front() == "if" &&
                             owner->blocks.size() == 1 && isPlainArithmetic(owner->head);
  const auto hasDirectives = [&] { return file.text.code().find('#', owner->begin()) < owner->end(); };
  if (isAllOfBranch && !hasDirectives()) return removal(*owner);
  if (!block.hasBraces()) return replacement(file, statement.words, "{}");

  const std::string_view code = file.text.code();
  const size_t next = std::min(code.find_first_not_of(" \t", statement.end()), code.size());
  const bool endsLine = code.substr(next).starts_with('\n');
  if (!endsLine) return {&file, statement.begin(), next};
  if (file.text.startsLine(statement.begin())) return {&file, file.text.startOfLine(statement.begin()), next + 1};
  return {&file, code.find_last_not_of(" \t", statement.begin() - 1) + 1, statement.end()};
}

Edit replacement(const ParsedFile& file, Words words, std::string text) {
  return {&file, file.beginOf(words.front()), file.endOf(words.back()), 0, std::move(text)};
}

std::string indentationStepOf(const Function& function) {
  const ParsedFile& file = *function.file;
  const Block& body = *function.body;
  if (!body.statements.empty() && !body.closing.empty()) {
    const std::string_view inner = file.text.indentationAt(body.statements.front()->begin());
    const std::string_view outer = file.text.indentationAt(file.beginOf(body.closing));
    if (inner.size() > outer.size() && inner.starts_with(outer)) return std::string(inner.substr(outer.size()));
  }
  return "  ";
}

bool overlap(const Change& one, const Change& other) {
  return std::ranges::any_of(one.edits, [&](const Edit& a) {
    return std::ranges::any_of(other.edits,
                               [&](const Edit& b) { return a.file == b.file && a.begin < b.end && b.begin < a.end; });
  });
}

}  // namespace turnstile::repair
