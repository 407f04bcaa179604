// One execution of the proof of all orders: a survey, or a check of one. Both follow the same schedule, in which each
// thread runs until it blocks or reads a word in vain.
#pragma once

#include <memory>
#include <vector>

#include "explorer/orders/data_flow.h"
#include "explorer/result_builder.h"

namespace turnstile::explorer::orders {

// What the runs of one case share.
struct Case {
  struct Decision {
    uint32_t outcome = 0;
    uint32_t outcomes = 0;
  };
  std::vector<Decision> decisions;  // a run adds those that it meets beyond them
  Survey survey;
  KnownRetryLoops loops;
};

class Run final : model::Director, model::Monitor, model::Listener {
 public:
  Run(Workspace& workspace, Treatments& treatments, Case& itsCase, bool surveys, uint64_t lastStep);
  ~Run() override { context_.workspace.count(machine_, stepsCounted_); }

  // Throws Declined and OutOfSteps.
  void execute();
  [[nodiscard]] bool isOutdated() const { return context_.isOutdated; }
  [[nodiscard]] bool needsSurvey() const { return context_.needsSurvey; }
  // After it has declined for a cause: the place up to which all orders are alike, if no launch is under way there.
  [[nodiscard]] std::optional<InstructionId> provedUpTo() const;
  // Of a check that has ended.
  void report(ResultBuilder& results);

 private:
  model::Stop decide(const model::Stop& stop);
  std::optional<ThreadId> nextToMove();
  void beginRound();
  void learnContested();
  uint8_t classOf(Launch& launch);
  [[nodiscard]] bool endsEra(const Thread& thread, const Object& object, const model::Access& access) const;
  void check(const Launch& launch, model::ObjectId object);
  void finishLaunch(const model::Block& last);
  void noteWaits(ResultBuilder& results) const;

  bool begins(const Thread& thread, bool isPoint) override;
  [[nodiscard]] std::vector<InstructionId> watched() const override;
  void executes(const Thread& thread) override;
  void executed() override;
  std::optional<std::string> valueOf(const std::string& /*input*/, bool /*mayBeFraction*/) override { return {}; }
  void taskStarted(const Thread& /*creator*/, const model::Task& task) override;
  void accessed(const Thread& thread, const Object& object, model::Access access) override;

  void accessed(const Thread& thread, Object& object, model::Access access) override;
  void on(const event::Any& event) override;
  void note(const auto& event) { monitor_.on(event); }
  void note(const event::AtomicRead& event);
  void note(const event::AtomicWritten& event);
  void note(const event::AcquireSkipped& event);
  void note(const event::Fenced& event);
  void note(const event::BarrierPassed& event);
  void note(const event::BlockFinished& event);
  void note(const event::Discarded& event);
  void note(const event::BecameAlone& event);
  bool followsPhase(const Thread& /*thread*/, uint64_t /*counter*/, uint32_t /*age*/) override { throw Declined(); }
  Straggler findStraggler(uint64_t /*counter*/) override { throw Declined(); }
  bool forgetTask(ThreadRange task) override { return monitor_.forgetTask(task); }
  model::StoreOrder* storeOrder() override { return nullptr; }
  [[nodiscard]] bool keepsPointerTo(model::ObjectId /*object*/) const override { return false; }
  [[nodiscard]] bool recordsReadsOf(const Object& /*object*/) const override { return true; }
  bool admits(const model::Task& /*task*/, const model::lanes::Effects& /*effects*/) override { return false; }

  void violated(model::Finding /*finding*/) override { throw Declined(); }
  void gaveUp(std::string /*reason*/) override { throw Declined(); }
  void remarked(model::Remark remark, InstructionId at, std::string text) override {
    remarks_.try_emplace({remark, at, std::move(text)}, remarks_.size());
  }
  void printed(int /*stream*/, std::string_view /*text*/) override {}
  void threadStopped(const Thread& /*thread*/) override {}
  void stillRunning() override;
  void aboutToUse(uint64_t bytes) override { context_.workspace.require(bytes); }

  // Comes first, since the machine asks for it while it is made.
  size_t instructionCount_;
  Case& case_;
  SchedulingPoints points_;
  ConflictMonitor monitor_;
  model::Machine machine_;
  Context context_;
  std::unique_ptr<Arguments> arguments_;  // none in a survey
  std::unique_ptr<DataFlow> flow_;
  Contested contested_;

  const Thread* running_ = nullptr;
  InstructionId site_{};  // of the last instruction of a thread that is alone
  struct IdleRead {
    uint32_t pc = 0;
    Value pointer;
  };
  std::unordered_map<ThreadId, IdleRead> idleReads_;  // the thread's last contested atomic, if that has changed nothing
  std::vector<ThreadId> round_;
  uint32_t idleRounds_ = 0;
  size_t decisionsMade_ = 0;
  uint32_t launchCount_ = 0;
  uint8_t classesTaken_ = 0;
  uint64_t stepsCounted_ = 0;
  bool hasOutcome_ = false;
  std::map<std::tuple<model::Remark, InstructionId, std::string>, size_t> remarks_;  // with their order
};

}  // namespace turnstile::explorer::orders
