#include "model/machine/machine.h"

#include "model/machine/parts.h"

namespace turnstile::model {

Parts::Parts(const Context& context, const Settings& settings, Monitor& monitor, SearchPolicy& policy,
             Listener& listener, State& state, const Describer& describer, MachineRecord& record)
    : memory(
          context.code.program(), context.names, state,
          [this](Object& object, uint32_t from) { data->fill(object, from); },
          [this](const Variable& buffer, uint64_t wanted) { return data->countOf(buffer, wanted); }, settings.marks),
      evaluator(context.prover, state.path,
                context.code.program().rules.floatsAreReals && !settings.ignoresAssertions && !settings.defersFloats),
      arms(memory, state),
      core{context.code,  context.code.program(),
           context.names, context.prover,
           settings,      monitor,
           policy,        listener,
           state,         memory,
           evaluator,     describer,
           arms,          record} {}

Machine::Machine(const Context& context, Monitor& monitor, SearchPolicy& policy, Listener& listener)
    : settings_(context.settings),
      describer_(context.code.program(), context.names),
      parts_(std::make_unique<Parts>(context, settings_, monitor, policy, listener, state_, describer_, record_)) {}

Machine::~Machine() = default;

Stop Machine::start() { return parts_->runner.start(); }
Stop Machine::apply(const Move& move) { return parts_->runner.apply(move); }
Stop Machine::proceed() { return parts_->runner.proceed(); }

Stop Machine::proceed(TestWatch& watch) {
  const auto unwatch = [](Interpreter* interpreter) { interpreter->setWatch(nullptr); };
  const std::unique_ptr<Interpreter, decltype(unwatch)> guard(&parts_->interpreter, unwatch);
  parts_->interpreter.setWatch(&watch);
  return proceed();
}

void Machine::normalize() { parts_->collector.normalize(); }
void Machine::collectSomeFreed() { parts_->collector.collectSomeFreed(); }
bool Machine::concludeExecution() { return parts_->deadlocks.concludeExecution(); }
void Machine::concludeCycle() { parts_->deadlocks.concludeCycle(); }
Memory& Machine::memory() { return parts_->memory; }
SharedAddresses& Machine::sharedAddresses() { return parts_->sharedAddresses; }
bool Machine::usedRealsForFloats() const { return parts_->evaluator.usedRealsForFloats(); }

}  // namespace turnstile::model
