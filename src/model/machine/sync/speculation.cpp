#include "model/machine/sync/speculation.h"

#include <algorithm>

#include "model/ir/liveness.h"
#include "model/ir/pure_call.h"
#include "model/machine/interruptions.h"

namespace turnstile::model {
namespace {

using Step = Speculation::Step;

// An object is copied whenever it is written.
constexpr uint32_t maxBytesCopied = 4096;

// Where an uninitialised value came from makes no difference to what it does.
bool isSame(TaintedValue a, TaintedValue b) {
  return a.taint == b.taint && (a.value == b.value || (a.value.isWhollyUndefined() && b.value.isWhollyUndefined()));
}

}  // namespace

Speculation::Speculation(const SpeculationContext& context)
    : context_(&context),
      pc_(context.thread.pc),
      base_(context.thread.base),
      registers_(base_ + context.code.frameSizeAt(pc_)),
      frameObjects_(context.thread.frameObjects) {
  const Thread& thread = context.thread;
  for (const Caller& caller : thread.callers) callers_.push_back({caller.pc, caller.base, caller.frameObjectCount});
  forEachLiveRegister([&](uint32_t index) { registers_[index].value = thread.registers[index]; });
}

template <typename Visit>
void Speculation::forEachLiveRegister(Visit visit) const {
  for (const Frame& caller : callers_) {
    for (const uint32_t index : context_->code.liveRegisters(caller.pc, true)) visit(caller.base + index);
  }
  for (const uint32_t index : context_->code.liveRegisters(pc_, false)) visit(base_ + index);
}

TaintedValue Speculation::read(Operand operand) const {
  if (!operand.exists()) return {};
  return operand.isRegister() ? registers_[base_ + operand.index()]
                              : TaintedValue{context_->code.constants()[operand.code()]};
}

void Speculation::finish(TaintedValue result, TaintedValue listed) {
  const Instruction& instruction = next();
  if (instruction.result.exists()) registers_[base_ + instruction.result.index()] = result;
  for (const Operand target : context_->code.program().lists[instruction.list].results)
    registers_[base_ + target.index()] = listed;
  ++pc_;
}

bool Speculation::isAtSamePlaceAs(const Speculation& other) const {
  return pc_ == other.pc_ && frameObjects_ == other.frameObjects_ &&
         std::ranges::equal(callers_, other.callers_, {}, &Frame::pc, &Frame::pc);
}

bool Speculation::isBehind(const Speculation& other) const {
  const auto pcAt = [](const Speculation& copy, size_t depth) {
    return depth < copy.callers_.size() ? copy.callers_[depth].pc : copy.pc_;
  };
  for (size_t depth = 0; depth <= std::min(callers_.size(), other.callers_.size()); ++depth) {
    if (pcAt(*this, depth) != pcAt(other, depth)) return pcAt(*this, depth) < pcAt(other, depth);
  }
  return callers_.size() < other.callers_.size();
}

// A private object is out of reach if no register and no other object points to it.
bool Speculation::mayBeRead(uint64_t object) const {
  if (!isPrivatePointer(object)) return true;
  if (contentsOf(object) == nullptr) return false;
  bool isReached = context_->thread.leakedPrivate;
  const auto reach = [&](uint64_t bits) { isReached |= startOf(bits) == object; };
  forEachLiveRegister([&](uint32_t index) { reach(registers_[index].value.knownBits()); });
  for (const uint64_t holder : frameObjects_) {
    const Contents* contents = holder == object ? nullptr : contentsOf(holder);
    for (uint32_t at = 0; contents != nullptr && !isReached && at + sizeof(uint64_t) <= contents->size(); at += 4) {
      if (uint64_t bits = 0; contents->tryRead<uint64_t>(at, bits)) reach(bits);
    }
  }
  return isReached;
}

template <typename Visit>
void Speculation::forEachDifferingByte(const Speculation& other, Visit visit) const {
  for (const Speculation* copy : {this, &other}) {
    for (const auto& [object, changed] : copy->privates_) {
      const Contents* own = contentsOf(object);
      const Contents* theirs = other.contentsOf(object);
      if (own == theirs || own == nullptr || !mayBeRead(object)) continue;
      for (uint32_t at = 0; at < own->size(); ++at) {
        if (theirs == nullptr || at >= theirs->size() || own->cellAt(at) != theirs->cellAt(at)) visit(object + at);
      }
    }
    for (const auto& [pointer, taint] : copy->taintedBytes_) {
      if (taintOf(pointer, 1) != other.taintOf(pointer, 1) && mayBeRead(startOf(pointer))) visit(pointer);
    }
  }
}

bool Speculation::equals(const Speculation& other) const {
  bool areEqual = true;
  forEachLiveRegister([&](uint32_t index) { areEqual &= isSame(registers_[index], other.registers_[index]); });
  if (areEqual) forEachDifferingByte(other, [&](uint64_t /*pointer*/) { areEqual = false; });
  return areEqual;
}

bool Speculation::widenTo(const Speculation& other) {
  std::vector<uint64_t> bytes;
  forEachDifferingByte(other, [&](uint64_t pointer) { bytes.push_back(pointer); });
  bool hasChanged = false;
  const auto widen = [&](Taint& taint) {
    hasChanged |= (taint & fromFailures) == 0;
    taint |= fromFailures;
  };
  for (const uint64_t pointer : bytes) widen(taintedBytes_[pointer]);
  forEachLiveRegister([&](uint32_t index) {
    if (!isSame(registers_[index], other.registers_[index])) widen(registers_[index].taint);
  });
  return hasChanged;
}

bool Speculation::holds(Taint taint) const {
  bool isHeld = std::ranges::any_of(
      taintedBytes_, [&](const auto& byte) { return (byte.second & taint) != 0 && mayBeRead(startOf(byte.first)); });
  forEachLiveRegister([&](uint32_t index) { isHeld |= (registers_[index].taint & taint) != 0; });
  return isHeld;
}

Taint Speculation::taintOfInputs() const {
  Taint taint = 0;
  forEachInput(next(), context_->code.program().lists, [&](Operand input) { taint |= read(input).taint; });
  return taint;
}

Taint Speculation::taintOf(uint64_t pointer, uint64_t size) const {
  Taint taint = 0;
  for (auto byte = taintedBytes_.lower_bound(pointer); byte != taintedBytes_.lower_bound(pointer + size); ++byte)
    taint |= byte->second;
  return taint;
}

void Speculation::setTaint(uint64_t pointer, uint64_t size, Taint taint) {
  taintedBytes_.erase(taintedBytes_.lower_bound(pointer), taintedBytes_.lower_bound(pointer + size));
  for (uint64_t at = 0; taint != 0 && at < size; ++at) taintedBytes_[pointer + at] = taint;
}

const Contents* Speculation::contentsOf(uint64_t pointer) const {
  if (const auto changed = privates_.find(startOf(pointer)); changed != privates_.end()) return changed->second.get();
  const Object* object = context_->memory.find(context_->thread, pointer);
  return object == nullptr || object->freed ? nullptr : &object->contents;
}

const Contents* Speculation::resolve(uint64_t pointer, uint64_t size) const {
  const Contents* contents = contentsOf(pointer);
  const bool isWithin = contents != nullptr && offsetPart(pointer) >= 0 && size <= maxBytesCopied &&
                        static_cast<uint64_t>(offsetPart(pointer)) + size <= contents->size();
  return isWithin ? contents : nullptr;
}

uint64_t Speculation::bitsOf(Operand operand) const { return context_->evaluator.concrete(read(operand).value, ""); }

uint64_t Speculation::address() const {
  return advance(bitsOf(next().a), next().otherType.signExtend(bitsOf(next().b)), next().x);
}

Step Speculation::step(std::vector<Speculation>& forks) try { return execute(forks); } catch (const Fork&) {
  return Step::End;
} catch (const UndefinedUse&) {
  return Step::End;
} catch (const Fault&) {
  return Step::End;
} catch (const Unmodelled&) {
  return Step::End;
}

Step Speculation::give(Value value) {
  finish({value});
  return Step::Local;
}

Step Speculation::giveTainted(Taint taint, Step step) {
  finish({{}, taint}, {{}, taint});
  return step;
}

Step Speculation::execute(std::vector<Speculation>& forks) {
  const Instruction& instruction = next();
  const Taint taint = taintOfInputs();
  switch (instruction.op) {
    case Op::Move: finish(read(instruction.a)); return Step::Local;
    case Op::Compute:
      if (divides(instruction.as<Arithmetic>()) && instruction.type.kind != Type::Kind::Float &&
          (read(instruction.b).taint != 0 || bitsOf(instruction.b) == 0)) {
        return Step::End;
      }
      [[fallthrough]];
    case Op::Compare:
    case Op::Convert:
    case Op::Select:
      if (taint != 0) return giveTainted(taint, Step::Local);
      return give(context_->evaluator.evaluate(instruction, read(instruction.a).value, read(instruction.b).value,
                                               read(instruction.c).value));
    case Op::Undefine: return give(Value::undefined());
    case Op::Offset: return taint != 0 ? giveTainted(taint, Step::Local) : give(Value::of(address()));
    case Op::Locate:
      if (instruction.as<Coordinate>() <= Coordinate::Rank)
        return give(Value::of(context_->thread.locate(instruction.as<Coordinate>())));
      if (instruction.as<Coordinate>() != Coordinate::DynamicShared) break;
      [[fallthrough]];
    case Op::SharedAddress: {
      if (!context_->thread.block->isGrid || instruction.a.exists()) break;
      const auto dynamic = static_cast<uint32_t>(context_->code.program().globals.size());
      const uint32_t index = instruction.op == Op::Locate ? dynamic : instruction.x;
      return give(Value::of(context_->memory.sharedAddress(*context_->thread.block, index)));
    }
    case Op::MapShared:
      if (taint != 0) return giveTainted(taint, Step::Effect);
      return give(context_->sharedAddresses.map(context_->thread, instruction.as<SharedMapping>(),
                                                read(instruction.a).value, read(instruction.b).value));
    case Op::CallNative: return callNative();
    case Op::Jump:
    case Op::Branch:
    case Op::CompareBranch: return branch(forks);
    case Op::Call: return call();
    case Op::Return: return returnToCaller();
    case Op::Allocate: return allocate();
    case Op::Free: return release();
    case Op::Load: return load();
    case Op::Store: return store();
    case Op::Copy:
    case Op::Fill: return copy();
    case Op::CheckIndex: return taint == 0 && bitsOf(instruction.a) < bitsOf(instruction.b) ? give({}) : Step::End;
    case Op::Assert: return read(instruction.a) == TaintedValue{Value::of(1)} ? give({}) : Step::End;
    case Op::Inspect:
      if (taint == 0 && instruction.as<ObjectProperty>() == ObjectProperty::Space) {
        const Object* object = context_->memory.find(context_->thread, bitsOf(instruction.a));
        if (object != nullptr && object->role == Role::BlockShared) return give(Value::of(raw(Space::Shared)));
      }
      return giveTainted(taint | fromOthers, Step::Local);
    case Op::Fence: return give({});
    case Op::Note:
      if (instruction.as<Remark>() != Remark::Assumption && !describesStreams(instruction.as<Remark>())) break;
      return give({});
    case Op::Exit:
    case Op::Unsupported:
    case Op::Await: return Step::End;
    default: break;
  }
  return giveTainted(taint | fromOthers, Step::Effect);
}

Step Speculation::callNative() {
  const Program& program = context_->code.program();
  const Native& native = program.natives[next().x];
  if (!native.pure) return giveTainted(taintOfInputs() | fromOthers, Step::Effect);
  if (const Taint taint = taintOfInputs(); taint != 0) return giveTainted(taint, Step::Local);
  if (native.isContraction) return giveTainted(fromOthers, Step::Local);
  std::vector<uint64_t> arguments;
  for (const TypedOperand& argument : program.lists[next().list].inputs) {
    if (!read(argument.operand).value.isConcrete()) return Step::End;
    arguments.push_back(bitsOf(argument.operand));
  }
  PureCall call(arguments, [](const std::string& what) { return Unmodelled(what); });
  return give(Value::of(native.run(call) & next().type.mask()));
}

Step Speculation::branch(std::vector<Speculation>& forks) {
  const Instruction& instruction = next();
  Evaluator& evaluator = context_->evaluator;
  const Value a = read(instruction.a).value;
  bool isTaken = true;
  if (const Taint taint = taintOfInputs(); taint != 0) {
    pathTaint_ |= taint;
    ++forks.emplace_back(*this).pc_;
  } else if (instruction.op == Op::Branch) {
    isTaken = evaluator.holds(a, "") == instruction.jumpsIf();
  } else if (instruction.op == Op::CompareBranch) {
    isTaken = evaluator.holds(instruction.as<Comparison>(), instruction.type, a, read(instruction.b).value, "") ==
              instruction.jumpsIf();
  }
  pc_ = isTaken ? instruction.x : pc_ + 1;
  // The next barrier compares the iterations that threads have made.
  return isTaken && instruction.flags.countsIterations ? Step::Effect : Step::Local;
}

Step Speculation::call() {
  const Program& program = context_->code.program();
  const std::vector<TypedOperand>& arguments = program.lists[next().list].inputs;
  const std::optional<FunctionId> id = functionOf(bitsOf(next().a));
  if (!id || raw(*id) >= program.functions.size() || read(next().a).taint != 0) return Step::End;
  const Function& callee = program.functions[raw(*id)];
  if (callee.parameterCount != arguments.size()) return Step::End;
  const uint32_t base = base_ + context_->code.frameSizeAt(pc_);
  registers_.resize(base + std::max<size_t>(callee.registerCount, arguments.size()));
  for (size_t i = 0; i < arguments.size(); ++i) registers_[base + i] = read(arguments[i].operand);
  callers_.push_back({pc_, base_, frameObjects_.size()});
  base_ = base;
  pc_ = raw(callee.begin);
  return Step::Local;
}

Step Speculation::returnToCaller() {
  if (callers_.empty()) return Step::End;
  const Program& program = context_->code.program();
  const Frame caller = callers_.back();
  const auto objects = std::span(frameObjects_).subspan(caller.objectCount);
  const bool areAllPrivate = std::ranges::all_of(objects, isPrivatePointer);
  for (const uint64_t object : objects) privates_[object] = nullptr;
  frameObjects_.resize(caller.objectCount);
  const std::vector<TypedOperand>& values = program.lists[next().list].inputs;
  const std::vector<Operand>& results = program.lists[program.code[caller.pc].list].results;
  for (size_t i = 0; i < results.size(); ++i) {
    registers_[caller.base + results[i].index()] =
        i < values.size() ? read(values[i].operand) : TaintedValue{Value::undefined()};
  }
  callers_.pop_back();
  base_ = caller.base;
  pc_ = caller.pc + 1;
  return areAllPrivate ? Step::Local : Step::Effect;
}

// Slots that the copy has released are taken again first, so that a function that is called again is as it was.
Step Speculation::allocate() {
  const Thread& thread = context_->thread;
  const uint64_t size = bitsOf(next().a);
  if (context_->code.program().variables[next().x].space != Space::Private)
    return giveTainted(taintOfInputs() | fromOthers, Step::Effect);
  if (size > maxBytesCopied || taintOfInputs() != 0) return Step::End;
  const auto released = std::ranges::find_if(privates_, [](const auto& entry) { return !entry.second; });
  const uint64_t unused = uint64_t{firstPrivateObject(thread.id) + thread.privates.size() + privates_.size()} << 32U;
  const uint64_t pointer = released != privates_.end() ? released->first : unused;
  auto contents = std::make_shared<Contents>();
  contents->reset(static_cast<uint32_t>(size));
  privates_[pointer] = std::move(contents);
  setTaint(pointer, maxObjectBytes, 0);
  frameObjects_.push_back(pointer);
  return give(Value::of(pointer));
}

Step Speculation::release() {
  const uint64_t pointer = bitsOf(next().a);
  if (next().variant == 0 || taintOfInputs() != 0 || isNamedPointer(pointer)) return giveTainted(0, Step::Effect);
  if (std::erase(frameObjects_, pointer) != 0) privates_[pointer] = nullptr;
  return give({});
}

// On a tainted path the access may be one that the thread would never make.
Step Speculation::noteAccess(Request request) {
  if (isPrivatePointer(request.pointer)) return Step::Local;
  accesses_.push_back(request);
  return pathTaint_ != 0 || next().flags.isVolatile ? Step::Effect : Step::Local;
}

Step Speculation::load() {
  if (const Taint taint = taintOfInputs(); taint != 0) return giveTainted(taint, Step::Effect);
  const Type type = next().type;
  const uint64_t pointer = address();
  const Contents* contents = resolve(pointer, type.bytes());
  if (contents == nullptr) return Step::End;
  const Step step = noteAccess({pointer, type.bytes(), false, next().flags.privileged});
  const Taint taint =
      taintOf(pointer, type.bytes()) | (next().flags.isVolatile && step != Step::Local ? fromOthers : 0);
  if (taint != 0) return giveTainted(taint, step);
  give(contents->read(static_cast<uint32_t>(offsetPart(pointer)), type, context_->prover));
  return step;
}

Step Speculation::store() {
  if ((read(next().a).taint | read(next().b).taint) != 0) return giveTainted(0, Step::Effect);
  const TaintedValue stored = read(next().c);
  Contents bytes;
  bytes.reset(next().type.bytes());
  bytes.write(0, next().type, stored.value);
  return write(address(), bytes, 0, bytes.size(), stored.taint);
}

Step Speculation::copy() {
  if (taintOfInputs() != 0) return giveTainted(0, Step::Effect);
  const uint64_t size = bitsOf(next().c);
  if (size > maxBytesCopied) return giveTainted(0, Step::Effect);
  const auto count = static_cast<uint32_t>(size);
  if (next().op == Op::Fill) {
    if (read(next().b).value.isTerm()) return Step::End;
    Contents bytes;
    bytes.reset(count);
    bytes.fill(0, count, read(next().b).value);
    return write(bitsOf(next().a), bytes, 0, count, 0);
  }
  const uint64_t from = bitsOf(next().b);
  const Contents* source = resolve(from, size);
  if (source == nullptr) return Step::End;
  const Step step = noteAccess({from, size, false, next().flags.privileged});
  return std::max(
      step, write(bitsOf(next().a), *source, static_cast<uint32_t>(offsetPart(from)), count, taintOf(from, size)));
}

Step Speculation::write(uint64_t pointer, const Contents& source, uint32_t offset, uint32_t size, Taint taint) {
  const Contents* old = resolve(pointer, size);
  if (old == nullptr) return Step::End;
  const auto at = static_cast<uint32_t>(offsetPart(pointer));
  Step step = noteAccess({pointer, size, true, next().flags.privileged});
  const bool changes = taint != 0 || !old->equals(at, source, offset, size);
  if (changes && (!isPrivatePointer(pointer) || old->size() > maxBytesCopied)) {
    taint |= fromOthers;
    step = Step::Effect;
  } else if (changes) {
    auto changed = std::make_shared<Contents>();
    changed->reset(old->size());
    changed->copy(0, *old, 0, old->size());
    changed->copy(at, source, offset, size);
    privates_[startOf(pointer)] = std::move(changed);
  }
  setTaint(pointer, size, taint);
  give({});
  return step;
}

}  // namespace turnstile::model
