#include "turnstile/thread.h"

#include <algorithm>
#include <string>
#include <utility>

#include "api/recorder.h"
#include "api/scalar.h"
#include "model/state/pointer.h"

namespace turnstile {
namespace {

using api::Emitter;
using api::engineType;
using api::Recorder;
using model::AtomicOperation;

Value locate(Recorder& recorder, model::Coordinate coordinate, Place place) {
  return recorder.compute(Scalar::Integer, place, {}, [=](Emitter& e) { return e.code.locate(coordinate); });
}

// The atomics of a model are sequentially consistent. Their order says only what else they make visible.
model::Ordering orderingOf(Sync sync) {
  constexpr std::array scopes = {model::Scope::Block, model::Scope::Device, model::Scope::System};
  static_assert(model::raw(Sync::Order::Release) == model::raw(model::MemoryOrder::Release));
  return {scopes.at(model::raw(sync.scope)), static_cast<model::MemoryOrder>(sync.order), true};
}

// `operands` are the value, if any, then the expected one.
Value atomic(Recorder& recorder, AtomicOperation operation, const Element& element, Sync sync,
             std::initializer_list<Argument> operands) {
  const Scalar type = Recorder::typeOf(element);
  std::vector<Value> inputs{Recorder::addressOf(element)};
  for (const Argument& operand : operands) inputs.push_back(recorder.convert(type, operand));
  const auto emit = [=](Emitter& e) {
    e.in.resize(3);
    return e.code.atomic(operation, engineType(type), orderingOf(sync), e.in[0], e.in[1], e.in[2]);
  };
  const Place place = Recorder::placeOf(element);
  return operation == AtomicOperation::Load ? recorder.compute(type, place, inputs, emit)
                                            : recorder.perform(type, place, inputs, emit);
}

// The result becomes an Argument inside std::function, which is no place for a report to name.
Argument evaluate(const Thread::Condition& condition, Place place) { return Recorder::movedTo(place, condition()); }

void endAtomicSections(Recorder& recorder, uint32_t count, Place place) {
  recorder.perform(place, {}, [=](Emitter& e) {
    for (uint32_t i = 0; i < count; ++i) e.code.endAtomic();
  });
}

// Records the body of an atomic section that has begun, and its end.
void finishAtomicSection(Recorder& recorder, const Thread::Body& body, Place place) {
  ++recorder.nesting().atomicDepth;
  if (body) body();
  --recorder.nesting().atomicDepth;
  endAtomicSections(recorder, 1, place);
}

// From {} to printf's notation.
std::string formatOf(std::string_view message, const std::vector<Value>& values, Place place) {
  std::string format;
  size_t used = 0;
  for (size_t i = 0; i < message.size(); ++i) {
    if (message.substr(i).starts_with("{}")) {
      format += used < values.size() && api::isFractional(values[used].type()) ? "%.9g" : "%d";
      ++used;
      ++i;
    } else {
      format.append(message[i] == '%' ? 2 : 1, message[i]);
    }
  }
  if (used != values.size()) api::reject(place, "the message needs one {} for each value");
  return format;
}

}  // namespace

Recorder& Thread::recorder(Place place) {
  if (!recorder_->isRecording(routine_)) api::reject(place, "a kernel must act through its own Thread, not the Host");
  return *recorder_;
}

Value Thread::id(Place place) { return locate(recorder(place), model::Coordinate::ThreadX, place); }
Value Thread::block(Place place) { return locate(recorder(place), model::Coordinate::BlockX, place); }
Value Thread::blockSize(Place place) { return locate(recorder(place), model::Coordinate::BlockSizeX, place); }
Value Thread::gridSize(Place place) { return locate(recorder(place), model::Coordinate::GridSizeX, place); }

Value Thread::globalId(Place place) {
  const Value first = block(place) * Argument(blockSize(place), place);
  return first + Argument(id(place), place);
}

Variable Thread::variable(Scalar type, Place place) {
  return Recorder::variableAt(
      recorder(place).compute(type, place, {}, [](Emitter& e) { return e.code.undefined("variable"); }));
}

Variable Thread::variable(Scalar type, const Argument& initial) {
  const Place place = Recorder::placeOf(initial);
  return Recorder::variableAt(recorder(place).copy(convert(type, initial), place));
}

Value Thread::convert(Scalar type, const Argument& value) {
  return recorder(Recorder::placeOf(value)).convert(type, value);
}

Value Thread::select(const Argument& condition, const Argument& whenTrue, const Argument& whenFalse) {
  const Place place = Recorder::placeOf(condition);
  const Scalar type = std::max(Recorder::typeOf(whenTrue), Recorder::typeOf(whenFalse));
  return recorder(place).compute(
      type, place, {convert(Scalar::Bool, condition), convert(type, whenTrue), convert(type, whenFalse)},
      [=](Emitter& e) { return e.code.select(engineType(type), e.in[0], e.in[1], e.in[2]); });
}

Value Thread::arbitrary(std::string_view name, Scalar type, Place place) {
  return recorder(place).perform(type, place, {}, [type, text = std::string(name)](Emitter& e) {
    return e.code.arbitrary(engineType(type), text);
  });
}

Value Thread::choose(const Argument& count) {
  const Place place = Recorder::placeOf(count);
  return recorder(place).perform(Scalar::Integer, place, {convert(Scalar::Integer, count)},
                                 [](Emitter& e) { return e.code.choose(e.in[0]); });
}

Array Thread::shared(std::string_view name, Scalar type, int64_t count, Place place) {
  Recorder& r = recorder(place);
  const uint32_t bytes = engineType(type).bytes();
  if (!r.inKernel()) api::reject(place, "only a kernel has shared memory");
  if (count < 0 || std::cmp_greater(count, model::maxObjectBytes / bytes)) {
    api::reject(place, "a shared array cannot have " + std::to_string(count) + " elements");
  }
  const model::VariableId variable = r.program().variable(api::arrayVariable(name, model::Space::Shared, type));
  const model::GlobalId global =
      r.program().global({.variable = variable, .size = static_cast<uint64_t>(count) * bytes});
  return Recorder::arrayAt(
      r.compute(Scalar::Int64, place, {}, [=](Emitter& e) { return e.code.sharedAddress(global); }), type);
}

void Thread::when(const Argument& condition, const Body& body, const Body& otherwise) {
  const Place place = Recorder::placeOf(condition);
  Recorder& r = recorder(place);
  const uint32_t skip = r.newLabel();
  const uint32_t end = r.newLabel();
  r.jumpUnless(condition, skip);
  r.scoped(body);
  if (otherwise) r.jump(end, place);
  r.placeLabel(skip, place);
  r.scoped(otherwise);
  r.placeLabel(end, place);
}

void Thread::loopWhile(const Condition& condition, const Body& body, Place place) {
  Recorder& r = recorder(place);
  const uint32_t head = r.newLabel();
  const uint32_t exit = r.newLabel();
  r.placeLabel(head, place);
  r.scoped([&] {
    r.jumpUnless(evaluate(condition, place), exit);
    r.nesting().loops.push_back({exit, r.nesting().atomicDepth});
    r.scoped(body);
    r.nesting().loops.pop_back();
  });
  r.jump(head, place);
  r.placeLabel(exit, place);
}

void Thread::forEach(const Argument& begin, const Argument& end, const Argument& step,
                     const std::function<void(const Value&)>& body) {
  const Place place = Recorder::placeOf(end);
  const Argument limit(convert(Scalar::Integer, end), place);
  const Argument stride(convert(Scalar::Integer, step), place);
  Variable index = variable(Scalar::Integer, begin);
  const auto iteration = [&] {
    body(Value(index, place));
    index += stride;
  };
  loopWhile([&] { return Argument(index, place) < limit; }, iteration, place);
}

void Thread::forEach(const Argument& end, const std::function<void(const Value&)>& body) {
  const Place place = Recorder::placeOf(end);
  forEach({0, place}, end, {1, place}, body);
}

void Thread::breakLoop(Place place) {
  Recorder& r = recorder(place);
  if (r.nesting().loops.empty()) api::reject(place, "there is no loop to break out of");
  const Recorder::Loop loop = r.nesting().loops.back();
  endAtomicSections(r, r.nesting().atomicDepth - loop.atomicDepth, place);
  r.jump(loop.exit, place);
}

void Thread::leave(Place place) {
  Recorder& r = recorder(place);
  endAtomicSections(r, r.nesting().atomicDepth, place);
  r.perform(place, {}, [](Emitter& e) { e.code.ret(); });
}

void Thread::barrier(Place place) {
  Recorder& r = recorder(place);
  if (!r.inKernel()) api::reject(place, "only a kernel has barriers");
  const model::Operand spaces = r.program().constantBits(model::fenceShared | model::fenceGlobal);
  r.perform(place, {}, [=](Emitter& e) { e.code.barrier(model::Scope::Block, spaces); });
}

void Thread::fence(Sync sync, Place place) {
  recorder(place).perform(place, {}, [=](Emitter& e) { e.code.fence(orderingOf(sync)); });
}

Value Thread::atomicLoad(Element&& element, Sync sync) {
  return atomic(recorder(Recorder::placeOf(element)), AtomicOperation::Load, element, sync, {});
}

void Thread::atomicStore(Element&& element, const Argument& value, Sync sync) {
  atomic(recorder(Recorder::placeOf(element)), AtomicOperation::Store, element, sync, {value});
}

Value Thread::atomicExchange(Element&& element, const Argument& value, Sync sync) {
  return atomic(recorder(Recorder::placeOf(element)), AtomicOperation::Exchange, element, sync, {value});
}

Value Thread::atomicCompareExchange(Element&& element, const Argument& expected, const Argument& value, Sync sync) {
  return atomic(recorder(Recorder::placeOf(element)), AtomicOperation::CompareExchange, element, sync,
                {value, expected});
}

Value Thread::atomicAdd(Element&& element, const Argument& value, Sync sync) {
  return atomic(recorder(Recorder::placeOf(element)), AtomicOperation::Add, element, sync, {value});
}

Value Thread::atomicMin(Element&& element, const Argument& value, Sync sync) {
  const auto minimum = api::isUnsigned(Recorder::typeOf(element)) ? AtomicOperation::MinUnsigned : AtomicOperation::Min;
  return atomic(recorder(Recorder::placeOf(element)), minimum, element, sync, {value});
}

Value Thread::atomicMax(Element&& element, const Argument& value, Sync sync) {
  const auto maximum = api::isUnsigned(Recorder::typeOf(element)) ? AtomicOperation::MaxUnsigned : AtomicOperation::Max;
  return atomic(recorder(Recorder::placeOf(element)), maximum, element, sync, {value});
}

void Thread::atomically(const Body& body, Place place) {
  Recorder& r = recorder(place);
  r.perform(place, {}, [](Emitter& e) { e.code.beginAtomic(); });
  finishAtomicSection(r, body, place);
}

void Thread::await(const Condition& guard, const Body& body, Place place) {
  Recorder& r = recorder(place);
  const uint32_t retry = r.newLabel();
  r.placeLabel(retry, place);
  r.perform(place, {}, [](Emitter& e) { e.code.beginAtomic(); });
  r.nesting().inGuard = true;
  const Value holds = convert(Scalar::Bool, evaluate(guard, place));
  r.nesting().inGuard = false;
  r.act(place, {holds}, [=](Emitter& e) { e.code.await(e.in[0], e.labels[retry]); });
  finishAtomicSection(r, body, place);
}

void Thread::assume(const Argument& condition) {
  const Place place = Recorder::placeOf(condition);
  recorder(place).perform(place, {convert(Scalar::Bool, condition)},
                          [](Emitter& e) { e.code.assume(e.in[0], model::Assumption::StopsThread); });
}

void Thread::assertThat(const Argument& condition, std::string_view message, std::initializer_list<Argument> values) {
  const Place place = Recorder::placeOf(condition);
  std::vector<Value> inputs;
  model::Message shown;
  for (const Argument& value : values) {
    const Scalar type = Recorder::typeOf(value);
    inputs.push_back(convert(api::isUnsigned(type) ? Scalar::Integer : type, value));
    shown.arguments.push_back({{}, engineType(inputs.back().type())});
  }
  shown.format = formatOf(message, inputs, place);
  inputs.push_back(convert(Scalar::Bool, condition));
  recorder(place).act(place, inputs, [shown](Emitter& e) mutable {
    for (size_t i = 0; i < shown.arguments.size(); ++i) shown.arguments[i].operand = e.in[i];
    e.code.check(e.in.back(), ViolationKind::Assertion, shown);
  });
}

}  // namespace turnstile
