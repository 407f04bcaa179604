#include "model/machine/data/data_domain.h"

#include <fmt/core.h>
#include <algorithm>

#include "model/machine/data/deferred_data.h"
#include "model/machine/data/ranges.h"
#include "model/machine/interruptions.h"

namespace turnstile::model {
namespace {

constexpr uint64_t bytesForASymbolicByte = 32;
constexpr uint64_t bytesForAByte = 2;
constexpr uint64_t maxSymbolsInBuffer = 1 << 22;
constexpr uint64_t maxCasesOfAConversion = 256;

// A pointer in arbitrary data leads to an object of its own, which is not modelled.
template <typename ValueOf>
void fillElements(Object& object, const Variable& buffer, uint32_t from, ValueOf valueOf) {
  Contents& contents = object.contents;
  contents.fill(from, contents.size() - from, Value::of(0));
  for (uint64_t index = from / buffer.elementBytes; index < contents.size() / buffer.elementBytes; ++index) {
    for (const Variable::Field& field : buffer.arbitraryFields) {
      const auto offset = static_cast<uint32_t>((index * buffer.elementBytes) + field.offset);
      const uint64_t place = (uint64_t{raw(object.id)} << 24U) + (offset / 8);
      const uint64_t foreign = (foreignObjectTag | (place & ~objectTagMask & UINT32_MAX)) << 32U;
      contents.write(offset, field.type, field.isPointer ? Value::of(foreign) : valueOf(index, field));
    }
  }
}

// Integer scalars stay terms in every domain, since sizes and preconditions hang on them.
bool isIntegerScalar(Type type, bool isScalar) { return isScalar && type.kind != Type::Kind::Float; }

class OpaqueData final : public DataDomain {
 public:
  using DataDomain::DataDomain;

  Value freshSymbol(Thread& thread, Type type, const std::string& name) override {
    return settings_.keepsRandomTerms ? DataDomain::freshSymbol(thread, type, name) : Value::undefined();
  }
  void fill(Object& object, uint32_t from) override {
    listener_.aboutToUse((object.contents.size() - from) * bytesForAByte);
    object.contents.fillOpaque(from, object.contents.size() - from);
    const Variable& buffer = program_.variables[raw(object.variable)];
    for (const Variable::Field& field : buffer.arbitraryFields) {
      const Value known = commonBitsOf(field.type, field.ranges);
      if (known.isWhollyUndefined()) continue;
      for (uint32_t at = from + field.offset; at < object.contents.size(); at += buffer.elementBytes)
        object.contents.writeOpaque(at, field.type, known);
    }
  }
  void defineOperands(Thread& /*thread*/, const Instruction& /*instruction*/) override {}
  bool makeOperandsArbitrary(Thread& /*thread*/) override { return false; }

 private:
  Value input(Type type, const std::string& name, uint64_t /*index*/, bool isScalar) override {
    return settings_.keepsRandomTerms || isIntegerScalar(type, isScalar) ? inputVariable(type, name)
                                                                         : Value::undefined();
  }
};

class SampledData final : public DataDomain {
 public:
  explicit SampledData(const MachinePart& core) : DataDomain(core) {
    if (settings_.sample.given.empty() && settings_.sample.pattern >= Sample::Pattern::AnyNumbers)
      memory_.expectHugeInputs();
  }

  void fill(Object& object, uint32_t from) override {
    const Variable& buffer = program_.variables[raw(object.variable)];
    listener_.aboutToUse((object.contents.size() - from) * bytesForAByte);
    fillElements(object, buffer, from, [&](uint64_t index, const Variable::Field& field) {
      return Value::of(settings_.sample.bitsOf(buffer, index, field));
    });
  }
  bool splitsBeforeConverting(Value /*integer*/) override { return true; }

  // A sample takes one path through a kernel: where the search would split, the inputs concerned get values instead.
  bool settles(const Thread& thread, prover::Term condition) override {
    if (settings_.splitsOnInputs || !thread.block->task->shape().onDevice) return false;
    const prover::PathCondition before = state_.path;
    for (const std::string& name : prover_.variablesWiderThan(state_.path, condition, 1)) {
      const Type type = unpinned_.at(name);
      const Value variable = evaluator_.variable(type, name);
      int64_t wanted = settings_.sample.preferenceFor(name);
      if (const auto bounds = prover_.bounds(state_.path, variable.term()))
        wanted = std::clamp(wanted, bounds->low, bounds->high);
      const auto equals = [&](prover::Term value) {
        return prover_.binary(prover::Operator::Equal, variable.term(), value);
      };
      prover::Term equality = equals(evaluator_.termOf(Value::of(static_cast<uint64_t>(wanted) & type.mask()), type));
      if (const prover::Truth truth = prover_.decide(state_.path, equality);
          truth == prover::Truth::Never || truth == prover::Truth::Undecided) {
        const std::optional<prover::Term> other = prover_.someValue(state_.path, variable.term());
        if (!other) throw Unmodelled("Z3 could not find a value of " + name);
        equality = equals(*other);
      }
      state_.setPath(prover_.assume(state_.path, equality));
    }
    return state_.path != before;
  }

 private:
  Value input(Type type, const std::string& name, uint64_t index, bool isScalar) override {
    const Sample& sample = settings_.sample;
    if (isScalar && sample.overrides.contains(name)) return Value::of(sample.overridden(name, 0, 0, type));
    if (isIntegerScalar(type, isScalar) && (sample.given.empty() || settings_.opensScalars)) {
      unpinned_[name] = type;
      return inputVariable(type, name);
    }
    // A trace of this run names the value, so its recorder must hear of it.
    if (settings_.director != nullptr && !sample.given.empty()) settings_.director->valueOf(name, true);
    uint64_t bits = sample.bitsOf(name, index, type);
    if (isScalar && sample.given.empty()) {
      const auto range = std::ranges::find(program_.inputs, name, &InputValue::name);
      const size_t dots = range == program_.inputs.end() ? std::string::npos : range->value.find("..");
      auto number = static_cast<double>(sample.preferenceFor(name));
      if (dots != std::string::npos) {
        number = std::min(std::max(number, std::strtod(range->value.substr(0, dots).c_str(), nullptr)),
                          std::strtod(range->value.c_str() + dots + 2, nullptr));
      }
      bits = fromDouble(number, type);
      record_.reportedValues[name] = fmt::format("{}", toDouble(bits, type));
    }
    return Value::of(bits);
  }

  std::map<std::string, Type> unpinned_;
};

}  // namespace

std::unique_ptr<DataDomain> DataDomain::of(const MachinePart& core) {
  if (core.settings_.data == Data::Opaque) return std::make_unique<OpaqueData>(core);
  if (core.settings_.data == Data::Sampled) return std::make_unique<SampledData>(core);
  if (core.settings_.defersFloats) return std::make_unique<DeferredData>(core);
  return std::make_unique<DataDomain>(core);
}

Value DataDomain::asElement(Value input) {
  if (input.isTerm() && !prover_.isConstant(input.term())) prover_.markAsElement(input.term());
  return input;
}

Value DataDomain::arbitrary(Thread& thread, const Instruction& instruction) {
  const std::string& name = program_.texts[instruction.x];
  if (instruction.flags.fresh) return freshSymbol(thread, instruction.type, name);
  if (!instruction.a.exists()) return input(instruction.type, name, 0, true);
  if (settings_.data == Data::Opaque && !read(thread, instruction.a).isConcrete())
    return freshSymbol(thread, instruction.type, name);
  const uint64_t index = concrete(thread, instruction.a, "a subscript");
  return asElement(input(instruction.type, fmt::format("{}[{}]", name, index), index, false));
}

Value DataDomain::freshSymbol(Thread& thread, Type type, const std::string& name) {
  const uint32_t ordinal = thread.freshSymbols++;
  return input(type, fmt::format("{}#{}.{}", name, raw(thread.id), ordinal), uint64_t{raw(thread.id)} + ordinal, false);
}

Value DataDomain::inputVariable(Type type, const std::string& name) {
  const Value symbol = evaluator_.variable(type, name);
  if (settings_.director == nullptr) return symbol;
  const bool mayBeFraction = type.kind == Type::Kind::Float || type.kind == Type::Kind::Real;
  const std::optional<std::string> digits = settings_.director->valueOf(name, mayBeFraction);
  if (!digits) return symbol;
  // No real stands for an infinity, a NaN or a negative zero.
  if (type.kind == Type::Kind::Float) return Value::of(fromDouble(approximate(*digits), type));
  if (digits->find_first_not_of("-./0123456789") != std::string::npos) throw Unmodelled("the real " + *digits);
  return evaluator_.valueOf(prover_.constant(prover_.sortOf(symbol.term()), *digits), type);
}

void DataDomain::fill(Object& object, uint32_t from) {
  const Variable& buffer = program_.variables[raw(object.variable)];
  listener_.aboutToUse((object.contents.size() - from) * bytesForASymbolicByte);
  const uint64_t count = object.contents.size() / buffer.elementBytes;
  if (count * buffer.arbitraryFields.size() > maxSymbolsInBuffer)
    throw Unmodelled(fmt::format("more than {} symbolic values in `{}`", maxSymbolsInBuffer, buffer.name));
  if (from < buffer.elementBytes && count != 0 &&
      std::ranges::any_of(buffer.arbitraryFields, &Variable::Field::isPointer))
    listener_.gaveUp(fmt::format("`{}` holds pointers, and the search tries none that are null or equal", buffer.name));
  fillElements(object, buffer, from,
               [&](uint64_t index, const Variable::Field& field) { return elementVariable(buffer, index, field); });
}

Value DataDomain::elementVariable(const Variable& buffer, uint64_t index, const Variable::Field& field) {
  const Type type = field.isBoolean ? types::boolean : field.type;
  const Value any = evaluator_.convert(Conversion::Unsigned, type, field.type,
                                       asElement(inputVariable(type, nameOfElement(buffer, index, field))));
  return confine(evaluator_, any, field.type, field.ranges);
}

uint64_t DataDomain::countOf(const Variable& buffer, uint64_t wanted) {
  const Value count = state_.findObject(ObjectId{raw(*buffer.count)})->contents.readOpaque(0, types::i64, prover_);
  if (!evaluator_.holds(Comparison::LessEqual, types::i64, Value::of(wanted), count, "the count of a buffer"))
    return evaluator_.concrete(count, "the count of a buffer");
  const std::optional<prover::Bounds> bounds = evaluator_.boundsOf(count, types::i64);
  return bounds && bounds->low > static_cast<int64_t>(wanted) ? bounds->low : wanted;
}

bool DataDomain::splitsBeforeConverting(Value integer) {
  return !program_.rules.floatsAreReals && evaluator_.hasFewCases(integer, maxCasesOfAConversion);
}

void DataDomain::defineOperands(Thread& thread, const Instruction& instruction) {
  const auto define = [&](Operand operand, Type type) {
    const Value old = operand.isRegister() ? read(thread, operand) : Value{};
    if (!old.origin()) return;
    // In a recursion, equal origins need not be copies.
    const Function& owner = program_.functions[raw(program_.functionAt(*old.origin()))];
    const auto isOwner = [&](uint32_t pc) { return raw(owner.begin) <= pc && pc < raw(owner.end); };
    const auto caller = std::ranges::find_if(thread.callers.rbegin(), thread.callers.rend(), isOwner, &Caller::pc);
    const uint32_t first = isOwner(thread.pc) || caller == thread.callers.rend() ? thread.base : caller->base;
    std::replace(thread.registers.begin() + first, thread.registers.end(), old,
                 freshSymbol(thread, type, "uninitialised"));
  };
  if (instruction.op == Op::Compute || instruction.op == Op::Compare || instruction.op == Op::CompareBranch) {
    define(instruction.a, instruction.type);
    define(instruction.b, instruction.type);
  }
  if (instruction.op == Op::Convert) define(instruction.a, instruction.otherType);
  if (instruction.op == Op::Store) define(instruction.c, instruction.type);
}

bool DataDomain::makeOperandsArbitrary(Thread& thread) {
  const Instruction& instruction = current(thread);
  const bool compares = instruction.op == Op::CompareBranch;
  constexpr std::array testsCondition = {Op::Branch, Op::Await, Op::Assume, Op::Assert};
  if (!compares && std::ranges::count(testsCondition, instruction.op) == 0) return false;
  bool hasChanged = false;
  for (const Operand operand : {instruction.a, compares ? instruction.b : Operand()}) {
    if (!operand.isRegister() || !read(thread, operand).hasUndefinedBits()) continue;
    const Type type = compares ? instruction.type : types::boolean;
    const Value old = read(thread, operand);
    Value value = freshSymbol(thread, type, "uninitialised");
    if (!old.isWhollyUndefined()) {
      value = evaluator_.compute(Arithmetic::And, type, value, Value::of(old.unknown));
      value = evaluator_.compute(Arithmetic::Or, type, value, Value::of(old.knownBits()));
    }
    thread.frame()[operand.index()] = value;
    hasChanged = true;
  }
  return hasChanged;
}

}  // namespace turnstile::model
