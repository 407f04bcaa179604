// The base of the searches and of a random walk: an execution whose findings go to the result builder, and whose
// conflicts go to the scheduling points.
#pragma once

#include "explorer/result_builder.h"
#include "explorer/search/execution.h"
#include "explorer/workspace.h"

namespace turnstile::explorer {

class Pass : model::Listener {
 public:
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  ~Pass() override { workspace_->count(execution_.machine(), stepsCounted_); }

 protected:
  Pass(Workspace& workspace, ResultBuilder& results);

  [[nodiscard]] virtual Trail trail() const = 0;
  void printed(int stream, std::string_view text) override;
  void stillRunning() override;
  void conclude(Ending ending);
  void checkLimits();
  [[nodiscard]] Trail wholeTrail() const;  // with its ending
  [[nodiscard]] bool looksForHangs() const { return looksForHangs_; }
  // For a move whose end has just been saved. If it was an iteration of a spin, the execution goes back to its start.
  bool wasIdleIteration(const model::Stop& stop, StateKey from);
  // Records what a thread waits for, when its move closes a cycle or cannot be made yet.
  void noteSpin(ThreadId spinner, std::span<const Touch> touches, StateKey from);

  [[nodiscard]] Workspace& workspace() const { return *workspace_; }
  [[nodiscard]] ResultBuilder& results() const { return *results_; }
  Execution& execution() { return execution_; }

 private:
  void violated(model::Finding finding) override;
  void gaveUp(std::string reason) override;
  void remarked(model::Remark remark, model::InstructionId at, std::string text) override {
    results_->noteRemark(remark, at, std::move(text));
  }
  void aboutToUse(uint64_t bytes) override {
    workspace_->count(execution_.machine(), stepsCounted_);
    workspace_->require(bytes);
  }
  void threadStopped(const model::Thread& /*thread*/) override {}

  Workspace* workspace_;
  ResultBuilder* results_;
  Execution execution_;
  Ending ending_ = Ending::Fault;
  bool looksForHangs_;
  uint64_t stepsCounted_ = 0;
  uint64_t lastUsefulStep_ = 0;
};

}  // namespace turnstile::explorer
