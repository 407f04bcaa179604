// The GPUs for which one configuration is checked: those that its flags name or, where they leave that open, one of
// each kind that the source tells apart.
#pragma once

#include <set>

#include "cli/builds/sources.h"

namespace turnstile::cli {

class GpuChoice {
 public:
  explicit GpuChoice(const Sources& sources);

  [[nodiscard]] const std::vector<frontend::GpuTarget>& askedFor() const { return asked_; }
  void noteTried(const frontend::GpuTarget& gpu) { tried_.push_back(gpu); }
  void noteNeeded(const frontend::GpuTarget& gpu) { needed_.push_back(gpu); }
  void noteCompiled(const frontend::Survey& survey);
  [[nodiscard]] std::optional<frontend::GpuTarget> next() const;
  // Of all the files that the builds so far have read, and of the macros that the flags define.
  [[nodiscard]] std::vector<std::string> texts() const { return textsOf(files_); }

 private:
  [[nodiscard]] std::vector<std::string> textsOf(const std::set<std::string>& files) const;
  [[nodiscard]] bool leavesGpusOpen() const;
  [[nodiscard]] bool areAlikeForHost(const frontend::GpuTarget& one, const frontend::GpuTarget& other) const;

  const Sources* sources_;
  std::vector<frontend::GpuTarget> asked_;
  std::vector<frontend::GpuTarget> needed_;  // in place of those that lack instructions
  std::vector<frontend::GpuTarget> tried_;
  std::set<std::string> files_;
  decltype(frontend::Survey::hostOutcomes) hostOutcomes_;
  std::set<std::string> covered_;  // GPUs for which the kernels compile as for one that was tried
};

}  // namespace turnstile::cli
