#include "model/machine/data/branch_folder.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "model/ir/pure_call.h"
#include "model/machine/data/deferred_maths.h"
#include "model/machine/interruptions.h"

namespace turnstile::model {
namespace {

constexpr uint32_t maxInstructions = 256;
constexpr uint32_t maxCallDepth = 4;

void require(bool holds) {
  if (!holds) throw Unmodelled("a branch that cannot be folded");
}

class BranchFolder {
 public:
  struct Slot {
    Value value;
    std::optional<Type> type;  // registers have none, but an instruction that uses them may tell
  };

  // One way through the arms, or several that have met.
  struct Path {
    uint32_t pc = 0;
    Value guard = Value::of(1);
    std::vector<Slot> frame;
    std::map<uint64_t, Slot> stores;  // by pointer
  };

  struct Touch {
    uint32_t pc = 0;
    Request request;
  };

  BranchFolder(const MachinePart& core, Thread& thread)
      : core_(&core),
        code_(&core.code_),
        memory_(&core.memory_),
        evaluator_(&core.evaluator_),
        prover_(&core.prover_),
        thread_(&thread) {}

  // The effect of the thread's branch up to where its arms meet, which is left for the caller to apply. Nothing if an
  // arm loops, calls more than a wrapper, synchronises or may fail.
  std::optional<Path> fold();
  [[nodiscard]] const std::vector<Touch>& touches() const { return touches_; }

 private:
  void step(Path path);
  void branch(Path path, const Instruction& instruction);
  void arrive(Path path);
  Slot merge(Value guard, const Slot& one, const Slot& other);
  [[nodiscard]] std::optional<Type> typeOf(const Slot& slot) const;
  Slot resultOf(Path& path, const Instruction& instruction);
  void execute(Path& path, const Instruction& instruction, uint32_t depth);
  void callWrapper(Path& path, const Instruction& call, uint32_t depth);
  Value callPure(const Path& path, const Instruction& call);
  [[nodiscard]] Slot read(const Path& path, Operand operand) const;
  [[nodiscard]] uint64_t addressOf(const Path& path, const Instruction& instruction) const;
  uint64_t access(const Path& path, const Instruction& instruction);
  Slot load(const Path& path, uint64_t pointer, Type type);

  const MachinePart* core_;
  Code* code_;
  Memory* memory_;
  Evaluator* evaluator_;
  prover::Prover* prover_;
  Thread* thread_;
  std::map<uint32_t, Path> paths_;  // by pc
  std::vector<Touch> touches_;
};

// Every jump goes forward, so the path that is furthest behind cannot be met by another where it stands.
std::optional<BranchFolder::Path> BranchFolder::fold() try {
  Path start{.pc = thread_->pc};
  for (const Value value : std::span(thread_->frame(), code_->frameSizeAt(start.pc))) start.frame.push_back({value});
  step(std::move(start));
  for (uint32_t count = 0; paths_.size() > 1; ++count) {
    require(count < maxInstructions);
    step(std::move(paths_.extract(paths_.begin()).mapped()));
  }
  return std::move(paths_.begin()->second);
} catch (const Unmodelled&) {
  return std::nullopt;
} catch (const Fault&) {
  return std::nullopt;
} catch (const Fork&) {
  return std::nullopt;
} catch (const UndefinedUse&) {
  return std::nullopt;
}

BranchFolder::Slot BranchFolder::read(const Path& path, Operand operand) const {
  return operand.isRegister() ? path.frame[operand.index()] : Slot{code_->constants()[operand.code()]};
}

void BranchFolder::step(Path path) {
  const Instruction& instruction = code_->program().code[path.pc];
  require(!code_->isPoint(path.pc));
  if (instruction.traits().flow == Flow::Jumps || instruction.traits().flow == Flow::Branches)
    return branch(std::move(path), instruction);
  execute(path, instruction, 0);
  ++path.pc;
  arrive(std::move(path));
}

void BranchFolder::branch(Path path, const Instruction& instruction) {
  Value jumps = instruction.op == Op::Jump ? Value::of(1) : read(path, instruction.a).value;
  if (instruction.op == Op::CompareBranch) {
    for (const Operand operand : {instruction.a, instruction.b}) {
      if (operand.isRegister()) path.frame[operand.index()].type = instruction.type;
    }
    jumps = evaluator_->compare(instruction.as<Comparison>(), instruction.type, jumps, read(path, instruction.b).value);
  }
  if (!instruction.jumpsIf()) jumps = evaluator_->negate(jumps);
  require(!jumps.hasUndefinedBits() && instruction.x > path.pc);
  const auto follow = [&](Path next, Value condition, uint32_t pc) {
    if (condition == Value::of(0)) return;
    next.pc = pc;
    next.guard = evaluator_->compute(Arithmetic::And, types::boolean, next.guard, condition);
    arrive(std::move(next));
  };
  follow(path, jumps, instruction.x);
  follow(path, evaluator_->negate(jumps), path.pc + 1);
}

void BranchFolder::arrive(Path path) {
  const auto earlier = paths_.find(path.pc);
  if (earlier == paths_.end()) return void(paths_.emplace(path.pc, std::move(path)));
  Path& met = earlier->second;
  for (const uint32_t index : code_->liveRegisters(path.pc, false))
    met.frame[index] = merge(path.guard, path.frame[index], met.frame[index]);
  std::map<uint64_t, Slot> stores = met.stores;
  stores.insert(path.stores.begin(), path.stores.end());
  for (auto& [pointer, slot] : stores)
    slot = merge(path.guard, load(path, pointer, *slot.type), load(met, pointer, *slot.type));
  met.stores = std::move(stores);
  met.guard = evaluator_->compute(Arithmetic::Or, types::boolean, met.guard, path.guard);
}

std::optional<Type> BranchFolder::typeOf(const Slot& slot) const {
  if (slot.type || !slot.value.isTerm()) return slot.type;
  const prover::Sort sort = prover_->sortOf(slot.value.term());
  return sort.kind == prover::Sort::Kind::Bits ? std::optional(types::bits(sort.width)) : std::nullopt;
}

BranchFolder::Slot BranchFolder::merge(Value guard, const Slot& one, const Slot& other) {
  if (one.value == other.value) return one;
  for (const Value value : {one.value, other.value})
    require(!value.hasUndefinedBits() && !(value.isConcrete() && mayBePointer(value)));
  const std::optional<Type> type = typeOf(one) ? typeOf(one) : typeOf(other);
  // A real does not say which float it stands for. That decides how to read the bits of a constant, unless they are 0.
  const auto needsNoType = [](Value value) { return value.isTerm() || value.bits == 0; };
  require(type || (needsNoType(one.value) && needsNoType(other.value)));
  return {evaluator_->select(type.value_or(types::f64), guard, one.value, other.value), type};
}

uint64_t BranchFolder::addressOf(const Path& path, const Instruction& instruction) const {
  const Value base = read(path, instruction.a).value;
  const std::optional<prover::Bounds> index =
      evaluator_->boundsOf(read(path, instruction.b).value, instruction.otherType);
  require(base.isConcrete() && index && index->low == index->high);
  return advance(base.bits, index->low, instruction.x);
}

uint64_t BranchFolder::access(const Path& path, const Instruction& instruction) {
  const Request request{addressOf(path, instruction), instruction.type.bytes(), instruction.op == Op::Store,
                        instruction.flags.privileged, instruction.variant + 1U};
  require(!instruction.flags.isVolatile);
  std::ignore = memory_->resolve(*thread_, request);
  // A store must be either the same bytes as another access, or apart from it.
  for (const auto& [pc, other] : touches_) {
    const bool overlaps =
        request.pointer < other.pointer + other.size && other.pointer < request.pointer + request.size;
    require(!overlaps || (request.pointer == other.pointer && code_->program().code[pc].type == instruction.type));
  }
  touches_.push_back({path.pc, request});
  return request.pointer;
}

BranchFolder::Slot BranchFolder::load(const Path& path, uint64_t pointer, Type type) {
  if (const auto stored = path.stores.find(pointer); stored != path.stores.end()) return stored->second;
  const Value value = memory_->find(*thread_, pointer)->contents.read(offsetOf(pointer), type, *prover_);
  require(!value.hasUndefinedBits());
  return {value, type};
}

void BranchFolder::execute(Path& path, const Instruction& instruction, uint32_t depth) {
  if (instruction.op == Op::Call) return callWrapper(path, instruction, depth);
  const Slot result = resultOf(path, instruction);
  if (instruction.result.exists()) path.frame[instruction.result.index()] = result;
}

// A function that only computes, without a branch, as those that wrap the maths library do.
void BranchFolder::callWrapper(Path& path, const Instruction& call, uint32_t depth) {
  const Program& program = code_->program();
  const Value address = read(path, call.a).value;
  const uint32_t index = raw(functionOf(address.bits).value_or(FunctionId{UINT32_MAX}));
  require(core_->settings_.defersFloats && depth < maxCallDepth && address.isConcrete() &&
          index < program.functions.size());
  const Function& callee = program.functions[index];
  const OperandList& list = core_->listOf(call);
  require(callee.parameterCount == list.inputs.size() && callee.restricted.empty());
  Path inner{.pc = raw(callee.begin)};
  for (const TypedOperand& argument : list.inputs) inner.frame.push_back(read(path, argument.operand));
  inner.frame.resize(std::max<size_t>(callee.registerCount, inner.frame.size()), {Value::undefined()});
  for (; program.code[inner.pc].op != Op::Return; ++inner.pc) {
    const Instruction& instruction = program.code[inner.pc];
    require(instruction.traits().effect == Effect::Computes || instruction.op == Op::CallNative ||
            instruction.op == Op::Call);
    execute(inner, instruction, depth + 1);
  }
  const std::vector<TypedOperand>& values = core_->listOf(program.code[inner.pc]).inputs;
  require(list.results.size() <= values.size());
  for (size_t i = 0; i < list.results.size(); ++i) path.frame[list.results[i].index()] = read(inner, values[i].operand);
}

Value BranchFolder::callPure(const Path& path, const Instruction& call) {
  const Native& native = code_->program().natives[call.x];
  require(core_->settings_.defersFloats && native.pure && !native.isContraction);
  std::vector<Value> arguments;
  std::vector<uint64_t> bits;
  for (const TypedOperand& argument : core_->listOf(call).inputs) {
    bits.push_back(arguments.emplace_back(read(path, argument.operand).value).bits);
    require(!arguments.back().hasUndefinedBits());
  }
  if (std::ranges::all_of(arguments, &Value::isConcrete)) {
    PureCall pure(bits, [](const std::string& what) { return Unmodelled(what); });
    return Value::of(native.run(pure) & call.type.mask());
  }
  const std::optional<Value> result = deferCall(*core_, call, arguments);
  require(result.has_value());
  return *result;
}

BranchFolder::Slot BranchFolder::resultOf(Path& path, const Instruction& instruction) {
  const auto valueOf = [&](Operand operand) {
    const Value value = operand.exists() ? read(path, operand).value : Value();
    require(!value.hasUndefinedBits());
    return value;
  };
  const Type type = instruction.type;
  switch (instruction.op) {
    case Op::Move: return read(path, instruction.a);
    case Op::Undefine: return {Value::undefinedBy(InstructionId{path.pc})};
    case Op::Compute:
      require(!divides(instruction.as<Arithmetic>()) ||
              (type.kind == Type::Kind::Float && core_->settings_.defersFloats) ||
              (valueOf(instruction.b).isConcrete() && valueOf(instruction.b).bits != 0));
      [[fallthrough]];
    case Op::Compare:
    case Op::Convert:
    case Op::Select:
      return {evaluator_->evaluate(instruction, valueOf(instruction.a), valueOf(instruction.b), valueOf(instruction.c)),
              instruction.op == Op::Compare ? types::boolean : type};
    case Op::CallNative: return {callPure(path, instruction), type};
    case Op::Locate:
      require(instruction.as<Coordinate>() <= Coordinate::Rank);
      return {Value::of(thread_->locate(instruction.as<Coordinate>()))};
    case Op::Offset: return {Value::of(addressOf(path, instruction))};
    case Op::CheckIndex: {
      const Value index = valueOf(instruction.a);
      const Value bound = valueOf(instruction.b);
      require(index.isConcrete() && bound.isConcrete() && index.bits < bound.bits && type.signExtend(bound.bits) > 0);
      return {};
    }
    case Op::Load: return load(path, access(path, instruction), type);
    case Op::Store: path.stores[access(path, instruction)] = {valueOf(instruction.c), type}; return {};
    default: require(false); return {};
  }
}

}  // namespace

bool foldBranch(const MachinePart& core, MemoryModel& memoryModel, Thread& thread) {
  const Settings& settings = core.settings_;
  const Instruction& instruction = core.current(thread);
  if (settings.allow.warpLockstep || settings.allow.sameValueWrites ||
      settings.isChecked(ViolationKind::IntegerOverflow) || !thread.block->isGrid)
    return false;
  const bool compares = instruction.op == Op::CompareBranch;
  const Value left = core.read(thread, instruction.a);
  const Value right = compares ? core.read(thread, instruction.b) : Value::of(0);
  // A question about an argument is better split on: all threads ask it, and addresses and loops depend on the answer.
  const auto isData = [&](Value value) {
    // A normal form knows nothing of the path, so there a float argument is better folded too.
    if (value.isTerm() && settings.defersFloats && instruction.type.kind == Type::Kind::Float) return true;
    return value.isTerm() && core.prover_.mentionsElement(core.state_.path, value.term(), 1);
  };
  if (!isData(left) && !isData(right)) return false;

  BranchFolder folder(core, thread);
  const std::optional<BranchFolder::Path> folded = folder.fold();
  if (!folded) return false;
  core.state_.lookups.noteEverything();
  for (const auto& [pc, request] : folder.touches()) {
    thread.pc = pc;
    memoryModel.touch(thread, request, {.kind = request.writes ? AccessKind::Write : AccessKind::Read});
  }
  for (const auto& [pointer, slot] : folded->stores)
    memoryModel.store(thread, *core.memory_.find(thread, pointer), offsetOf(pointer), *slot.type, slot.value);
  std::ranges::transform(folded->frame, thread.frame(), &BranchFolder::Slot::value);
  thread.pc = folded->pc;
  return true;
}

}  // namespace turnstile::model
