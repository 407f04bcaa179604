// Tells CriticalCycles how the threads of an execution go from one contested location to the next.
//
// Each thread remembers the last node that it has passed, and its widest fence since. That is part of the state, or a
// state that is matched would hide the steps that lead through it.
#pragma once

#include "explorer/weak/critical_cycles.h"
#include "model/machine/machine.h"

namespace turnstile::explorer {

class StepWatch {
 public:
  StepWatch(const model::Code& code, model::State& state, CriticalCycles& cycles, bool followsSteps)
      : code_(&code), state_(&state), cycles_(&cycles), followsSteps_(followsSteps) {}

  // For a contested access, before it takes effect.
  void accessed(const model::Thread& thread, const model::Object& object, model::Access access);
  void on(const model::event::Any& event);
  // Before a state is saved. A thread that waits at an atomic takes its step now, or the first iteration of a spin
  // would change it. One that has ended hands over to the end of its task.
  void settle();

 private:
  using Node = CriticalCycles::Node;
  using Kind = CriticalCycles::Kind;

  Node nodeOf(const model::Object& object, uint32_t offset);
  Node nodeOfTask(Kind kind, const model::Task& task);
  [[nodiscard]] CriticalCycles::Use useOf(const model::Thread& thread, const model::Object& object,
                                          model::Access access) const;
  [[nodiscard]] model::Value valueOf(const model::Thread& thread, model::Operand operand) const;
  void lead(const model::Thread& thread, Node to);
  void pass(const model::Thread& thread, Node node);
  void fence(const model::Thread& thread, model::Scope scope);
  void remember(const model::Thread& thread, uint32_t word);
  Node meeting(Kind kind, uint64_t id, bool ordersAll);

  void note(const auto& /*event*/) {}
  void note(const model::event::Fenced& event);
  void note(const model::event::TaskStarted& event);
  void note(const model::event::BlockFinished& event);
  void note(const model::event::Joined& event);
  void note(const model::event::BecameAlone& event);
  void note(const model::event::BarrierPassed& event);
  void note(const model::event::LanesSynchronized& event);
  void note(const model::event::LanesMet& event);
  void note(const model::event::Arrived& event);
  void note(const model::event::PhaseAwaited& event);
  void note(const model::event::LeftCluster& event);
  void note(const model::event::Signalled& event);
  void note(const model::event::SignalAwaited& event);

  const model::Code* code_;
  model::State* state_;
  CriticalCycles* cycles_;
  bool followsSteps_;
};

}  // namespace turnstile::explorer
