// Writes down the order of an execution's shared operations as a Trace, without changing it.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "explorer/counterexample/task_labels.h"
#include "explorer/workspace.h"
#include "model/trace.h"

namespace turnstile::explorer {

class TraceRecorder final : public model::Director {
 public:
  explicit TraceRecorder(const Workspace& workspace);

  // The execution so far, with these values of its symbolic inputs. None if it is too long.
  [[nodiscard]] std::optional<model::Trace> trace(const std::vector<prover::Assignment>& values) const;

 private:
  using Stretch = model::Trace::Stretch;
  using Place = std::tuple<model::FileId, uint32_t, uint32_t>;

  // The operations of the thread that made the last one, since another made any.
  struct Run {
    model::ThreadId thread{};
    Stretch start;
    std::map<Place, uint64_t> counts;
    std::optional<model::InstructionId> last;
    std::optional<model::InstructionId> beforeLast;
  };

  bool begins(const model::Thread& thread, bool isPoint) override;
  void retracted() override;
  [[nodiscard]] bool overlooksLoneThread() const override { return true; }
  void chosen(const model::Thread& thread, uint32_t outcome) override;
  void staleStoreChosen(const model::Thread& thread, uint32_t age) override;
  std::optional<std::string> valueOf(const std::string& input, bool mayBeFraction) override;
  void taskStarted(const model::Thread& creator, const model::Task& task) override;

  [[nodiscard]] Stretch stretchOf(const model::Thread& thread) const;
  [[nodiscard]] Place placeOf(model::InstructionId site) const;
  void addRunTo(std::vector<Stretch>& schedule) const;
  void endRun();

  const Workspace* workspace_;
  model::Describer describer_;
  TaskLabels labels_;
  std::vector<Stretch> schedule_;
  Run run_;
  const model::TaskName* runningTask_ = nullptr;  // of the run, while that may go on
  std::map<std::string, std::string> freshNames_;
  bool isTooLong_ = false;
};

}  // namespace turnstile::explorer
