#include "repair/text/sources.h"

#include <algorithm>
#include <fstream>
#include <ranges>
#include <sstream>

namespace turnstile::repair {
namespace {

namespace fs = std::filesystem;
using frontend::Language;

fs::path canonicalOf(const fs::path& name) {
  std::error_code ignored;
  return fs::weakly_canonical(name, ignored);
}

// As `patch` accepts it, if the file is under the current folder. Leaving out `a/..` is wrong if `a` is a link.
std::string tidied(const fs::path& name) {
  fs::path normal = name.lexically_normal();
  const fs::path relative = normal.lexically_relative(canonicalOf("."));
  if (!relative.empty() && *relative.begin() != "..") normal = relative;
  return canonicalOf(normal) == canonicalOf(name) ? normal : name;
}

// The host may take a kernel's address. In device code, its name without a launch is a variable's, as `sum` often is.
bool isCalledAt(const Function& function, const Statement& caller, size_t at) {
  const Words words = caller.head;
  const bool isOnDevice = caller.function().isKernel() || mentions(caller.function().head, {"__device__"});
  if (function.isKernel() && isOnDevice) {
    const auto opensChevrons = [](std::string_view one, std::string_view next) { return one == "<<" && next == "<"; };
    const bool isPlainCall = function.dialect == Dialect::OpenCl && at + 1 < words.size() && words[at + 1] == "(";
    return isPlainCall || std::ranges::adjacent_find(words, opensChevrons) != words.end();
  }
  const bool takesArguments = at + 1 < words.size() && frontend::isAmong(words[at + 1], {"(", "<", "<<"});
  return takesArguments || function.isMacro || function.isKernel();
}

}  // namespace

Sources::Sources(const CompiledLines& lines, Language language) {
  for (const auto& [name, numbers] : lines) read(name, numbers);
  const Dialect dialect = dialectOf(language);
  for (ParsedFile& file : files_) {
    const bool isOpenCl = frontend::languageOfExtension(file.text.name()) == Language::OpenCl;
    file.parse(isOpenCl ? Dialect::OpenCl : dialect);
  }
  linkCalls();
  for (const ParsedFile& file : files_) {
    for (const Statement& statement : file.statements) {
      if (statement.isCompiled()) statements_.push_back(&statement);
    }
  }
}

// A header that has only macros or types has no line with code.
void Sources::read(const fs::path& name, const std::set<uint32_t>& lines) {
  std::error_code ignored;
  if (!fs::is_regular_file(name, ignored)) return;
  const auto [entry, isNew] = filesByPath_.try_emplace(canonicalOf(name));
  if (!isNew) return entry->second->linesWithCode.insert(lines.begin(), lines.end());
  std::string bytes = (std::ostringstream() << std::ifstream(name, std::ios::binary).rdbuf()).str();
  entry->second = &files_.emplace_back(SourceFile(tidied(name), std::move(bytes)), lines);
  for (const frontend::ir::Directive& directive : entry->second->outline.directives) {
    if (directive.keyword != "include" || directive.operands.empty()) continue;
    const std::string_view header = directive.operands.front();
    if (header.size() > 2 && header.starts_with('"'))
      read(name.parent_path() / header.substr(1, header.size() - 2), {});
  }
}

Dialect Sources::dialectOf(Language language) const {
  if (language == Language::OpenCl || language == Language::Sim) return Dialect::OpenCl;
  const auto includes = [&](Patterns headers) {
    return std::ranges::any_of(files_, [&](const ParsedFile& file) {
      return std::ranges::any_of(file.outline.directives, [&](const frontend::ir::Directive& directive) {
        return directive.keyword == "include" && frontend::matches(spell(directive.operands), headers);
      });
    });
  };
  if (language == Language::Hip || includes({"?hip/*"})) return Dialect::Hip;
  if (language == Language::Cuda) return Dialect::Cuda;
  if (includes({"?hc.hpp?", "?amp.h?"})) return Dialect::Hc;
  return includes({"[\"<]?(Open)CL/*"}) ? Dialect::OpenCl : Dialect::Cuda;
}

void Sources::linkCalls() {
  std::multimap<std::string_view, Function*> functions;
  std::multimap<const Statement*, Function*> unnamed;
  std::vector<Function*> openClKernels;
  for (ParsedFile& file : files_) {
    for (Function& function : file.functions) {
      if (function.name.empty()) {
        unnamed.emplace(function.within, &function);
      } else {
        functions.emplace(function.name, &function);
      }
      if (function.dialect == Dialect::OpenCl && function.isKernel()) openClKernels.push_back(&function);
    }
  }
  const auto link = [](Statement& caller, Function& callee) {
    if (std::ranges::count(caller.callees, &callee) > 0) return;
    caller.callees.push_back(&callee);
    if (caller.function().isMacro || caller.isCompiled()) callee.callers.push_back(&caller);
  };
  for (ParsedFile& file : files_) {
    for (Statement& statement : file.statements) {
      for (auto [entry, end] = unnamed.equal_range(&statement); entry != end; ++entry) link(statement, *entry->second);
      for (size_t at = 0; at < statement.head.size(); ++at) {
        for (auto [entry, end] = functions.equal_range(statement.head[at]); entry != end; ++entry) {
          if (entry->second->within != &statement && isCalledAt(*entry->second, statement, at))
            link(statement, *entry->second);
        }
      }
      if (openClKernels.empty() || !mentions(statement.head, {"@(clE|e)nqueue@(NDRangeKernel|Task)"})) continue;
      for (Function* kernel : openClKernels) link(statement, *kernel);
    }
  }
}

const ParsedFile* Sources::fileNamed(const std::string& name) const {
  const auto found = filesByPath_.find(canonicalOf(name));
  return found == filesByPath_.end() ? nullptr : found->second;
}

const Statement* Sources::statementAt(const SourcePosition& position) const {
  const ParsedFile* file = fileNamed(position.file);
  if (file == nullptr || position.line == 0) return nullptr;
  const size_t offset = file->text.offsetOf(position);
  for (const Statement& statement : file->statements | std::views::reverse) {
    if (statement.begin() <= offset && offset < statement.end()) return &statement;
  }
  return nullptr;
}

}  // namespace turnstile::repair
