#include "model/ir/function_builder.h"

#include <limits>
#include <stdexcept>
#include <utility>

namespace turnstile::model {
namespace {

constexpr uint32_t unplaced = std::numeric_limits<uint32_t>::max();

std::vector<TypedOperand> untyped(const std::vector<Operand>& operands) {
  std::vector<TypedOperand> typed;
  typed.reserve(operands.size());
  for (const Operand operand : operands) typed.push_back({operand, types::i64});
  return typed;
}

Instruction accessOf(Op op, AccessOptions options) {
  return {.op = op,
          .variant = static_cast<uint8_t>(options.alignment - 1),
          .flags = {.isVolatile = options.isVolatile, .privileged = options.privileged}};
}

}  // namespace

FunctionBuilder::FunctionBuilder(ProgramBuilder& program, FunctionId function)
    : program_(&program), function_(function) {
  body_.registerCount = program.program().functions[raw(function)].parameterCount;
}

void FunctionBuilder::finish() {
  ret();
  for (Instruction& instruction : body_.code) {
    if (!instruction.hasTarget()) continue;
    instruction.x = labels_[instruction.x];
    if (instruction.x == unplaced) throw std::logic_error("a jump to a label that was never placed");
  }
  program_->bodies_[raw(function_)] = std::move(body_);
}

void FunctionBuilder::emit(Instruction instruction) {
  body_.code.push_back(instruction);
  body_.positions.push_back(position_);
}

Operand FunctionBuilder::emitWithResult(Instruction instruction) {
  instruction.result = newRegister();
  emit(instruction);
  return instruction.result;
}

void FunctionBuilder::emitMessage(Instruction instruction, Message message) {
  instruction.x = program_->text(message.format);
  instruction.list = program_->list({.inputs = std::move(message.arguments)});
  emit(instruction);
}

Operand FunctionBuilder::newRegister() { return Operand::ofRegister(body_.registerCount++); }

void FunctionBuilder::move(Operand target, Operand value) { emit({.op = Op::Move, .result = target, .a = value}); }

Operand FunctionBuilder::undefined(std::string_view variableName) {
  return emitWithResult({.op = Op::Undefine, .x = program_->text(variableName)});
}

Operand FunctionBuilder::compute(Arithmetic operation, Type type, Operand left, Operand right, bool noSignedWrap) {
  return emitWithResult({.op = Op::Compute,
                         .variant = raw(operation),
                         .flags = {.noSignedWrap = noSignedWrap && type.kind == Type::Kind::Bits},
                         .type = type,
                         .a = left,
                         .b = right});
}

Operand FunctionBuilder::compare(Comparison comparison, Type type, Operand left, Operand right) {
  return emitWithResult({.op = Op::Compare, .variant = raw(comparison), .type = type, .a = left, .b = right});
}

Operand FunctionBuilder::convert(Conversion conversion, Type from, Type to, Operand value) {
  return emitWithResult({.op = Op::Convert, .variant = raw(conversion), .type = to, .otherType = from, .a = value});
}

Operand FunctionBuilder::select(Type type, Operand condition, Operand whenTrue, Operand whenFalse) {
  return emitWithResult({.op = Op::Select, .type = type, .a = condition, .b = whenTrue, .c = whenFalse});
}

Operand FunctionBuilder::concretize(Type type, Operand integer) {
  return emitWithResult({.op = Op::Concretize, .type = type, .a = integer});
}

Operand FunctionBuilder::input(Type type, std::string_view name, Operand index) {
  return emitWithResult({.op = Op::Arbitrary, .type = type, .a = index, .x = program_->text(name)});
}

Operand FunctionBuilder::arbitrary(Type type, std::string_view name) {
  return emitWithResult({.op = Op::Arbitrary, .flags = {.fresh = true}, .type = type, .x = program_->text(name)});
}

Operand FunctionBuilder::choose(Operand count) { return emitWithResult({.op = Op::Choose, .a = count}); }

Operand FunctionBuilder::chooseOnce(std::string_view name, Operand count) {
  return emitWithResult({.op = Op::Choose, .variant = raw(Choice::Once), .a = count, .x = program_->text(name)});
}

Operand FunctionBuilder::chooseEntropy() {
  return emitWithResult(
      {.op = Op::Choose, .variant = raw(Choice::OfEntropy), .a = program_->constantBits(raw(Entropy::Arbitrary))});
}

Operand FunctionBuilder::locate(Coordinate coordinate) {
  return emitWithResult({.op = Op::Locate, .variant = raw(coordinate)});
}

Operand FunctionBuilder::dynamicSharedAddress(VariableId name) {
  return emitWithResult({.op = Op::Locate, .variant = raw(Coordinate::DynamicShared), .x = raw(name) + 1});
}

Label FunctionBuilder::newLabel() {
  labels_.push_back(unplaced);
  return Label{static_cast<uint32_t>(labels_.size() - 1)};
}

void FunctionBuilder::place(Label label) { labels_[raw(label)] = static_cast<uint32_t>(body_.code.size()); }

void FunctionBuilder::jump(Label target) { emit({.op = Op::Jump, .x = raw(target)}); }

void FunctionBuilder::jumpIf(Operand condition, Label target) {
  emit({.op = Op::Branch, .variant = 1, .a = condition, .x = raw(target)});
}

void FunctionBuilder::jumpUnless(Operand condition, Label target) {
  emit({.op = Op::Branch, .variant = 0, .a = condition, .x = raw(target)});
}

std::vector<Operand> FunctionBuilder::call(Operand function, const std::vector<Operand>& arguments,
                                           uint32_t resultCount) {
  std::vector<Operand> results(resultCount);
  for (Operand& result : results) result = newRegister();
  emit({.op = Op::Call, .a = function, .list = program_->list({untyped(arguments), results})});
  return results;
}

void FunctionBuilder::ret(const std::vector<Operand>& results) {
  emit({.op = Op::Return, .list = program_->list({.inputs = untyped(results)})});
}

Operand FunctionBuilder::callNative(NativeId native, Type resultType, std::vector<TypedOperand> arguments) {
  return emitWithResult({.op = Op::CallNative,
                         .type = resultType,
                         .x = raw(native),
                         .list = program_->list({.inputs = std::move(arguments)})});
}

Operand FunctionBuilder::allocate(VariableId variable, Lifetime lifetime, Operand bytes, Operand owner) {
  return emitWithResult({.op = Op::Allocate, .variant = raw(lifetime), .a = bytes, .b = owner, .x = raw(variable)});
}

void FunctionBuilder::free(Operand pointer) { emit({.op = Op::Free, .variant = 0, .a = pointer}); }

void FunctionBuilder::release(Operand pointer) { emit({.op = Op::Free, .variant = 1, .a = pointer}); }

Operand FunctionBuilder::sharedAddress(GlobalId global, Operand bytes) {
  return emitWithResult({.op = Op::SharedAddress, .a = bytes, .x = raw(global)});
}

Operand FunctionBuilder::mapShared(SharedMapping mapping, Operand from, Operand rank) {
  return emitWithResult({.op = Op::MapShared, .variant = raw(mapping), .a = from, .b = rank});
}

Operand FunctionBuilder::offset(Operand pointer, Type indexType, Operand index, uint32_t stride) {
  return emitWithResult({.op = Op::Offset, .otherType = indexType, .a = pointer, .b = index, .x = stride});
}

Operand FunctionBuilder::load(Type type, Operand pointer, AccessOptions options) {
  Instruction instruction = accessOf(Op::Load, options);
  instruction.type = type;
  instruction.a = pointer;
  instruction.b = program_->constantBits(0);
  return emitWithResult(instruction);
}

void FunctionBuilder::store(Type type, Operand pointer, Operand value, AccessOptions options) {
  Instruction instruction = accessOf(Op::Store, options);
  instruction.type = type;
  instruction.a = pointer;
  instruction.b = program_->constantBits(0);
  instruction.c = value;
  emit(instruction);
}

void FunctionBuilder::copy(Operand to, Operand from, Operand bytes, AccessOptions options) {
  Instruction instruction = accessOf(Op::Copy, options);
  instruction.a = to;
  instruction.b = from;
  instruction.x = options.mayOverlap ? 1 : 0;
  instruction.c = bytes;
  emit(instruction);
}

void FunctionBuilder::fill(Operand to, Operand byte, Operand bytes, AccessOptions options) {
  Instruction instruction = accessOf(Op::Fill, options);
  instruction.a = to;
  instruction.b = byte;
  instruction.c = bytes;
  emit(instruction);
}

void FunctionBuilder::checkIndex(Type type, Operand index, Operand bound, std::string_view arrayName) {
  emit({.op = Op::CheckIndex, .type = type, .a = index, .b = bound, .x = program_->text(arrayName)});
}

void FunctionBuilder::protect(Operand pointer, Protection protection, std::optional<Space> newSpace) {
  // No object can become private, so that space stands for "unchanged".
  emit({.op = Op::Protect, .variant = raw(protection), .a = pointer, .x = raw(newSpace.value_or(Space::Private))});
}

Operand FunctionBuilder::inspect(ObjectProperty property, Operand pointer) {
  return emitWithResult({.op = Op::Inspect, .variant = raw(property), .a = pointer});
}

void FunctionBuilder::checkReachable() { inspect(ObjectProperty::Reachable, program_->constantBits(0)); }

Operand FunctionBuilder::isDefined(Operand pointer, Operand bytes) {
  return emitWithResult({.op = Op::Inspect, .variant = raw(ObjectProperty::Defined), .a = pointer, .b = bytes});
}

void FunctionBuilder::reserve(Operand start, Operand used, Operand end) {
  emit({.op = Op::Reserve, .a = start, .b = used, .c = end});
}

void FunctionBuilder::limitDeviceHeap(Operand bytes) { emit({.op = Op::LimitHeap, .a = bytes}); }

Operand FunctionBuilder::alias(Operand pointer, Operand bytes, Protection protection) {
  return emitWithResult({.op = Op::Alias, .variant = raw(protection), .a = pointer, .b = bytes});
}

void FunctionBuilder::promiseReadOnly(Operand pointer, Operand bytes, bool allowsLaterWrites) {
  emit({.op = Op::ReadOnly, .variant = static_cast<uint8_t>(allowsLaterWrites), .a = pointer, .b = bytes});
}

Operand FunctionBuilder::haveSameContents(Operand one, Operand other) {
  return emitWithResult({.op = Op::Inspect, .variant = raw(ObjectProperty::SameContents), .a = one, .b = other});
}

Operand FunctionBuilder::atomic(AtomicOperation operation, Type type, Ordering ordering, Operand pointer, Operand value,
                                Operand expected) {
  return emitWithResult({.op = Op::Atomic,
                         .variant = raw(operation),
                         .type = type,
                         .a = pointer,
                         .b = value,
                         .c = expected,
                         .x = ordering.pack()});
}

Operand FunctionBuilder::weakAtomic(AtomicOperation operation, Type type, Ordering ordering, Operand pointer,
                                    Operand value, Operand expected, Operand succeeded) {
  const Operand old = atomic(operation, type, ordering, pointer, value, expected);
  body_.code.back().list = program_->list({.results = {succeeded}});
  return old;
}

void FunctionBuilder::fence(Ordering ordering, Operand spaces) {
  if (!spaces.exists()) spaces = program_->constantBits(fenceShared | fenceGlobal);
  emit({.op = Op::Fence, .a = spaces, .x = ordering.pack()});
}

void FunctionBuilder::issue(AsyncQueue queue, Operand barrier) {
  emit({.op = Op::Issue, .variant = raw(queue), .a = barrier});
}

void FunctionBuilder::orderAsync(AsyncOrder order, Operand count) {
  emit({.op = Op::OrderAsync, .variant = raw(order), .a = count});
}

Operand FunctionBuilder::spawn(Operand function, const std::vector<Operand>& arguments, std::string_view name) {
  return emitWithResult({.op = Op::Spawn,
                         .a = function,
                         .x = program_->text(name),
                         .list = program_->list({.inputs = untyped(arguments)})});
}

Operand FunctionBuilder::launch(Operand kernel, const LaunchShape& shape, const std::vector<Operand>& arguments) {
  std::vector<Operand> operands(shape.grid.begin(), shape.grid.end());
  operands.insert(operands.end(), shape.block.begin(), shape.block.end());
  const Operand zero = program_->constantBits(0);
  for (const Operand optional : {shape.residentBlocks, shape.subGroupSize, shape.device, shape.reachesPeer,
                                 shape.cluster[0], shape.cluster[1], shape.cluster[2]})
    operands.push_back(optional.exists() ? optional : zero);
  operands.insert(operands.end(), arguments.begin(), arguments.end());
  return emitWithResult({.op = Op::Launch,
                         .flags = {.cooperative = shape.cooperative},
                         .a = kernel,
                         .b = shape.dynamicSharedBytes.exists() ? shape.dynamicSharedBytes : zero,
                         .c = shape.context.exists() ? shape.context : zero,
                         .x = program_->text(""),
                         .list = program_->list({.inputs = untyped(operands)})});
}

void FunctionBuilder::join(Operand task) { emit({.op = Op::Join, .a = task}); }

Operand FunctionBuilder::poll(Operand task) { return emitWithResult({.op = Op::Poll, .a = task}); }

void FunctionBuilder::signal() { emit({.op = Op::Signal}); }

void FunctionBuilder::awaitSignal(Operand task) { emit({.op = Op::AwaitSignal, .a = task}); }

void FunctionBuilder::exit() { emit({.op = Op::Exit}); }

Operand FunctionBuilder::barrier(Scope scope, Operand spaces, Operand vote, std::vector<TypedOperand> uniform) {
  return emitWithResult({.op = Op::Barrier,
                         .variant = raw(scope),
                         .a = spaces,
                         .b = vote,
                         .list = program_->list({.inputs = std::move(uniform)})});
}

void FunctionBuilder::unalignedBarrier() {
  barrier(Scope::Block, program_->constantBits(fenceAll));
  body_.code.back().x = 1;
}

Operand FunctionBuilder::warp(WarpOperation operation, Operand mask, TypedOperand value, Operand sourceLane) {
  return emitWithResult(
      {.op = Op::Warp, .variant = raw(operation), .type = value.type, .a = mask, .b = value.operand, .c = sourceLane});
}

void FunctionBuilder::meet(Operand spaces, std::vector<TypedOperand> uniform) {
  emit({.op = Op::Warp,
        .variant = raw(WarpOperation::Meet),
        .a = spaces,
        .list = program_->list({.inputs = std::move(uniform)})});
}

std::vector<Operand> FunctionBuilder::collective(CollectiveId operation, std::vector<TypedOperand> inputs,
                                                 uint32_t resultCount) {
  std::vector<Operand> results(resultCount);
  for (Operand& result : results) result = newRegister();
  emit({.op = Op::Warp,
        .variant = raw(WarpOperation::Collective),
        .x = raw(operation),
        .list = program_->list({std::move(inputs), results})});
  return results;
}

void FunctionBuilder::clusterBarrier(ClusterStep step, MemoryOrder order) {
  emit({.op = Op::ClusterBarrier, .variant = raw(step), .x = Ordering{Scope::Cluster, order}.pack()});
}

Operand FunctionBuilder::arrive(Operand counter, Operand expected, Operand weight, Arrival arrival, Ordering ordering) {
  if (!weight.exists()) weight = program_->constantBits(1);
  return emitWithResult(
      {.op = Op::Arrive, .variant = raw(arrival), .a = counter, .b = expected, .c = weight, .x = ordering.pack()});
}

void FunctionBuilder::awaitPhase(Operand counter, Operand token, Ordering ordering) {
  emit({.op = Op::AwaitPhase, .a = counter, .b = token, .x = ordering.pack()});
}

Operand FunctionBuilder::tryAwaitPhase(Operand counter, Operand token, Ordering ordering) {
  return emitWithResult({.op = Op::AwaitPhase, .a = counter, .b = token, .x = ordering.pack()});
}

void FunctionBuilder::beginAtomic() { emit({.op = Op::BeginAtomic}); }

void FunctionBuilder::endAtomic() { emit({.op = Op::EndAtomic}); }

void FunctionBuilder::await(Operand condition, Label retry) {
  emit({.op = Op::Await, .a = condition, .x = raw(retry)});
}

void FunctionBuilder::yield() { emit({.op = Op::Yield}); }

void FunctionBuilder::assume(Operand condition, Assumption assumption) {
  emit({.op = Op::Assume, .variant = raw(assumption), .a = condition});
}

void FunctionBuilder::check(Operand condition, ViolationKind kind, Message message) {
  emitMessage({.op = Op::Assert, .variant = raw(kind), .a = condition}, std::move(message));
}

void FunctionBuilder::unsupported(Message what) { emitMessage({.op = Op::Unsupported}, std::move(what)); }

void FunctionBuilder::note(Remark remark, Message message) {
  emitMessage({.op = Op::Note, .variant = raw(remark)}, std::move(message));
}

void FunctionBuilder::print(Message message) { emitMessage({.op = Op::Print}, std::move(message)); }

Operand FunctionBuilder::format(Operand stream, Operand buffer, Operand capacity, Operand format, Operand arguments) {
  return emitWithResult(
      {.op = Op::Format, .list = program_->list({.inputs = untyped({stream, buffer, capacity, format, arguments})})});
}

}  // namespace turnstile::model
