#include "repair/text/patch.h"

#include <algorithm>

#include "repair/text/unified_diff.h"

namespace turnstile::repair {
namespace {

Edit withOwnLineEnds(Edit edit) {
  std::string text;
  for (const char c : edit.text) text += c == '\n' ? edit.file->text.lineEndAt(edit.begin) : std::string_view(&c, 1);
  edit.text = std::move(text);
  return edit;
}

}  // namespace

Patch::Patch(const Sources& sources, const Changes& changes) : sources_(&sources) {
  for (const ParsedFile& file : sources.files()) {
    std::map<Edit, const Change*> edits;
    for (const Change* change : changes) {
      for (const Edit& edit : change->edits) {
        if (edit.file == &file) edits.emplace(withOwnLineEnds(edit), change);
      }
    }
    if (edits.empty()) continue;
    std::string text;
    size_t copied = 0;
    for (const auto& [edit, change] : edits) {
      text.append(file.text.bytes(), copied, std::max(edit.begin, copied) - copied).append(edit.text);
      copied = std::max(edit.end, copied);
    }
    text.append(file.text.bytes(), copied);
    files_.push_back({&file, std::move(edits), SourceFile(file.text.name(), std::move(text))});
  }
}

Texts Patch::texts() const {
  Texts texts;
  for (const File& file : files_) texts[file.patched.name()] = file.patched.bytes();
  return texts;
}

Patch::Origin Patch::originOf(const SourcePosition& patched) const {
  const auto file = std::ranges::find(files_, sources_->fileNamed(patched.file), &File::original);
  if (file == files_.end() || patched.line == 0) return {patched};
  const SourceFile& original = file->original->text;
  size_t offset = file->patched.offsetOf(patched);
  for (const auto& [edit, change] : file->edits) {
    if (offset < edit.begin) break;
    if (offset < edit.begin + edit.text.size())
      return {original.positionAt(edit.begin), change->isOfArguments ? nullptr : change};
    offset = offset - edit.text.size() + (edit.end - edit.begin);
  }
  return {original.positionAt(offset)};
}

std::string Patch::diff() const {
  std::string diff;
  for (const File& file : files_)
    diff += unifiedDiff(file.patched.name(), file.original->text.bytes(), file.patched.bytes());
  return diff;
}

std::vector<report::Replacement> Patch::replacements() const {
  std::vector<report::Replacement> replacements;
  for (const File& file : files_) {
    const SourceFile& text = file.original->text;
    const Edit* last = nullptr;
    for (const auto& [edit, change] : file.edits) {
      // Readers need not agree on the order of replacements that touch.
      if (last == nullptr || last->end != edit.begin) replacements.push_back({text.positionAt(edit.begin)});
      replacements.back().end = text.positionAt(edit.end);
      replacements.back().text += edit.text;
      last = &edit;
    }
  }
  return replacements;
}

}  // namespace turnstile::repair
