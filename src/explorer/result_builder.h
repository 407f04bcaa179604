// Gathers what the executions of a check find, and draws the verdict.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "explorer/liveness/waits.h"
#include "explorer/search/execution.h"
#include "explorer/workspace.h"

namespace turnstile::explorer {

// As many violations as were asked for have been found.
struct Enough : std::exception {};

class ResultBuilder {
 public:
  struct Entry {
    std::string key;
    Violation violation;
    prover::PathCondition path{};
    size_t moves = 0;
  };

  explicit ResultBuilder(Workspace& workspace);
  // For a case worker. A suppressed finding that the original knows of does not keep a case from being clean.
  ResultBuilder(Workspace& workspace, const ResultBuilder& original);

  // Records a new violation once it has been replayed. Throws Enough.
  void noteViolation(const model::Finding& finding, const std::function<Trail()>& trail);
  void noteSuppressed(const model::Finding& finding, const Suppression& suppression);
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  // False if it does not replay.
  bool replaceViolation(size_t index, const model::Finding& finding, const Trail& trail);
  void noteWarning(std::string text);
  void noteGap(std::string reason);  // some executions go unexamined
  [[nodiscard]] bool hasGaps() const { return !gaps_.empty(); }
  void noteLimit(std::string reason);
  void noteRemark(model::Remark remark, model::InstructionId at, std::string text);
  void noteAssumption(std::string text);
  Waits& waits() { return waits_; }
  void noteOutput(std::string_view text);
  // An execution has ended, or goes on for ever, with no assumption cutting it short.
  void noteOutcome(const model::State& state);
  [[nodiscard]] bool hasOutcome() const { return hasOutcome_; }
  [[nodiscard]] bool hasGoalsAhead() const { return !goalsAhead_.empty(); }
  // For a proof, which makes no execution. Its caller has seen one that reaches every goal.
  void noteProof() {
    goalsAhead_.clear();
    hasOutcome_ = hasLaunched_ = true;
  }
  void noteLaunch() { hasLaunched_ = true; }
  void forgetOutput() { output_.clear(); }

  // The findings and gaps so far. `saveNotes` does not carry them, so a case that adds one is not clean.
  [[nodiscard]] uint64_t findings() const { return findings_ + waits_.rivalsSeen(); }
  void saveNotes(model::ByteWriter& out);
  void loadNotes(model::ByteReader& in);

  // `coversAll` says that the search has been through every execution, bar the gaps noted.
  Result conclude(bool coversAll);

 private:
  std::optional<Entry> confirm(const model::Finding& finding, const Trail& trail);
  void judgeCoverage(Result& result, bool coversAll) const;
  [[nodiscard]] std::vector<std::string> assumptions() const;

  Workspace* workspace_;
  std::vector<Entry> entries_;
  std::optional<Entry> lastResort_;
  std::map<std::string, SuppressedViolation> suppressed_;  // by key
  std::vector<std::string> gaps_;
  std::vector<std::string> assumptions_;
  std::vector<std::string> warnings_;
  std::map<model::InstructionId, std::string> warnedAt_;
  std::set<uint32_t> goalsAhead_;  // texts
  Waits waits_;
  const ResultBuilder* original_ = nullptr;
  uint64_t findings_ = 0;
  bool hasOutcome_ = false;
  bool hasLaunched_ = false;
  std::string output_;  // the end of it
};

}  // namespace turnstile::explorer
