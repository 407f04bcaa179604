// Runs Clang, keeps track of the user's files that it reads, and lets it read other text in their place.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "frontend/clang/compiler_answers.h"
#include "frontend/process.h"
#include "frontend/source_request.h"

namespace turnstile::frontend::ir {

class ClangSession {
 public:
  struct File {
    std::string name;  // as Clang first spelt it
    std::string text;
    bool isEdited = false;
  };

  // `toolkit` is that of a CUDA or HIP program.
  explicit ClangSession(const SourceRequest& request, std::optional<GpuVendor> toolkit = std::nullopt);

  // Side by side. Adds the files that were read to the request's survey.
  std::vector<ProcessResult> run(const std::vector<Command>& commands);
  ProcessResult run(const Command& command) { return std::move(run(std::vector<Command>{command}).front()); }

  // Null for a file of the runtime or the system. Whoever changes the text sets `isEdited`.
  File* fileNamed(const std::string& name);
  [[nodiscard]] const std::map<std::filesystem::path, File>& files() const { return files_; }
  [[nodiscard]] const SourceRequest& request() const { return *request_; }

 private:
  void rewordHeadersOf(const std::filesystem::path& file);
  std::vector<ProcessResult> runOnce(std::vector<Command> commands);

  const SourceRequest* request_;
  std::map<std::filesystem::path, File> files_;
  std::map<std::filesystem::path, File> rewordedAhead_;  // Clang has not been seen to read them
  CompilerAnswers answers_;
  size_t filesReworded_ = 0;
};

}  // namespace turnstile::frontend::ir
