#include "frontend/clang/session.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

#include "frontend/clang/command.h"
#include "frontend/process.h"
#include "frontend/text.h"
#include "model/input_error.h"
#include "system/text_file.h"

namespace turnstile::frontend::ir {
namespace {

namespace fs = std::filesystem;

// Clang lists a header as the contents of a string literal.
std::string unescaped(std::string_view name) {
  std::string plain;
  for (size_t at = 0; at < name.size(); ++at) plain += name[at] == '\\' && at + 1 < name.size() ? name[++at] : name[at];
  return plain;
}

// The header that a line includes, as Clang would spell it, if it lies beside its includer or in a folder of -I.
std::optional<std::string> headerIncludedBy(llvm::StringRef line, const fs::path& includer,
                                            const CompilerFlags& flags) {
  if (!line.consume_front("#include")) return std::nullopt;
  line = line.ltrim();
  std::vector<fs::path> folders;
  if (line.starts_with('"')) folders.push_back(includer.has_parent_path() ? includer.parent_path() : ".");
  for (const std::string& flag : flags.searchPath) {
    if (flag.starts_with("-I")) folders.emplace_back(flag.substr(2));
  }
  const std::string name = line.substr(1).take_until([](char c) { return c == '"' || c == '>'; }).str();
  for (const fs::path& folder : folders) {
    if (std::error_code ignored; fs::is_regular_file(folder / name, ignored)) return folder / name;
  }
  return std::nullopt;
}

}  // namespace

ClangSession::ClangSession(const SourceRequest& request, std::optional<GpuVendor> toolkit)
    : request_(&request), answers_(request, toolkit) {
  for (const fs::path& file : request.files) fileNamed(file);
  for (const fs::path& file : request.files) rewordHeadersOf(file);
  if (File* first = request.kernel.appendix.empty() ? nullptr : fileNamed(request.files.front())) {
    first->text += "\n\n" + request.kernel.appendix;
    first->isEdited = true;
  }
}

// A header that turns out to need rewording costs a second compilation, and a library of templates takes seconds. So
// the plain #include lines are followed first. One that is missed, or that Clang does not read after all, does no harm.
void ClangSession::rewordHeadersOf(const fs::path& file) {
  std::set<fs::path> seen;
  for (std::vector<std::string> pending{file}; !pending.empty();) {
    const std::string name = std::move(pending.back());
    pending.pop_back();
    std::error_code ignored;
    const fs::path path = fs::weakly_canonical(name, ignored);
    if (request_->isRuntimeFile(name) || !seen.insert(path).second) continue;
    std::string text = request_->textOf(name);
    const auto place = std::ssize(pending);
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
      if (auto header = headerIncludedBy(line.ltrim(), name, request_->flagsOf(file)))
        pending.insert(pending.begin() + place, std::move(*header));
    }
    if (!files_.contains(path) && (answers_.reword(text) || request_->replacementOf(name) != nullptr))
      rewordedAhead_.try_emplace(path, name, std::move(text), true);
  }
}

ClangSession::File* ClangSession::fileNamed(const std::string& name) {
  if (request_->isRuntimeFile(name)) {
    if (request_->survey) request_->survey->libraryFiles.insert(name);
    return nullptr;
  }
  std::error_code ignored;
  const auto [entry, isNew] = files_.try_emplace(fs::weakly_canonical(name, ignored));
  if (isNew) {
    entry->second = {name, request_->textOf(name)};
    // Clang crashes on it.
    if (isAmong(std::string_view(entry->second.text).substr(0, 2), {"\xFF\xFE", "\xFE\xFF"}))
      throw model::InputError(fmt::format("{} is in UTF-16; save it as UTF-8", name));
    entry->second.isEdited = answers_.reword(entry->second.text) || request_->replacementOf(name) != nullptr;
    if (entry->second.isEdited && rewordedAhead_.erase(entry->first) == 0) ++filesReworded_;
  }
  if (request_->survey) request_->survey->files.insert(fs::path(entry->second.name).lexically_normal());
  return &entry->second;
}

std::vector<ProcessResult> ClangSession::run(const std::vector<Command>& commands) {
  while (true) {
    const size_t before = filesReworded_;
    std::vector<ProcessResult> results = runOnce(commands);
    if (filesReworded_ != before) continue;  // Clang has read a header as it was
    for (const ProcessResult& result : results) {
      if (request_->survey && result.status == 0) request_->survey->code += result.output;
    }
    return results;
  }
}

std::vector<ProcessResult> ClangSession::runOnce(std::vector<Command> commands) {
  std::vector<MemoryFile> headerLists;
  std::vector<MemoryFile> editedFiles;
  for (Command& command : commands) {
    command.insert(command.end(), {"-Xclang", "-sys-header-deps", "-Xclang", "-header-include-file", "-Xclang",
                                   headerLists.emplace_back("").path()});
    llvm::append_range(command, answers_.flagsFor(command));
  }
  for (const auto& [path, file] : llvm::concat<const std::pair<const fs::path, File>>(files_, rewordedAhead_)) {
    if (!file.isEdited) continue;
    const std::string mapping = fmt::format("{};{}", file.name, editedFiles.emplace_back(file.text).path());
    for (Command& command : commands) command.insert(command.end(), {"-Xclang", "-remap-file", "-Xclang", mapping});
  }
  std::vector<ProcessResult> results = runProcesses(commands, request_->options);
  for (const MemoryFile& list : headerLists) {
    const std::string headers = system::readText(list.path());
    for (const llvm::StringRef header : llvm::split(headers, '\n')) {
      if (!header.empty()) fileNamed(unescaped(header));
    }
  }
  return results;
}

}  // namespace turnstile::frontend::ir
