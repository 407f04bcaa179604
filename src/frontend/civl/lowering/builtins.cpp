// The functions of the CIVL-C library that become instructions.
#include <fmt/core.h>

#include <utility>

#include "frontend/civl/analysis/analysis.h"
#include "frontend/civl/analysis/builtins.h"
#include "frontend/civl/analysis/formats.h"
#include "frontend/civl/lowering/lowering.h"
#include "frontend/civl/syntax/types.h"

namespace turnstile::frontend::civl {
namespace {

using Id = Builtin::Id;
using model::Lifetime;

// Null if the argument does not say what it points to.
const Type* pointee(const Expression& argument) {
  const Type& pointer = *beforeConversion(argument).type;
  return pointer.is(Type::Kind::Pointer) && pointer.target->isComplete ? pointer.target : nullptr;
}

class BuiltinLowering {
 public:
  explicit BuiltinLowering(Lowering& parts) : parts_(parts) {}

  Operand lower(const Expression& e) {
    const Builtin& called = *e.function->builtin;
    if (called.effect == Builtin::Effect::Blocks) return blockingBuiltin(e);
    const auto argument = [&](size_t i) {
      const Operand result = expressions_.plainValue(e[i]);
      out_.at(e.place);
      return result;
    };
    switch (called.id) {
      case Id::Assert: assertion(e); return out_.number(0);
      case Id::Assume: out_.assume(expressions_.truth(e[0]), model::Assumption::StopsThread); return out_.number(0);
      case Id::ChooseInt: {
        const Operand count = argument(0);
        out_.check(out_.compare(Comparison::Less, out_.number(0), count), ViolationKind::ApiMisuse,
                   {"`$choose_int(%d)` has no value to choose", {{count, types::integer}}});
        return out_.choose(count);
      }
      case Id::Concretize: return out_.concretize(types::integer, argument(0));
      case Id::ScopeParent: return out_.load(types::pointer, argument(0));
      case Id::Arrive: {
        const Operand counter = argument(0);
        return out_.arrive(counter, argument(1));
      }
      case Id::IsTerminated: {
        const Operand process = argument(0);
        const Operand exists = out_.compare(Comparison::NotEqual, types::pointer, process, out_.number(0));
        return out_.asInteger(out_.compute(Arithmetic::And, types::boolean, exists, out_.poll(process)));
      }
      case Id::LoadFlag:
      case Id::StoreFlag:
      case Id::CountArrival: return flagBuiltin(e);
      case Id::Printf:
      case Id::Fprintf:
      case Id::Print: return print(e);
      case Id::Unsupported: return out_.unsupported(literalText(e[0]) != nullptr ? *literalText(e[0]) : e.text);
      case Id::Havoc:
      case Id::Zero:
      case Id::Copy:
      case Id::Equals: return typedBuiltin(e);
      default: return memoryBuiltin(e);
    }
  }

 private:
  Operand blockingBuiltin(const Expression& e) {
    const bool isOpen = expressions_.beginStepOf(e.operands);
    Operands operands;
    for (const Expression* argument : e.operands) operands.push_back(expressions_.value(*argument));
    steps_.endStep(isOpen);
    out_.at(e.place);
    switch (e.function->builtin->id) {
      case Id::Wait: out_.join(operands[0]); break;
      case Id::WaitAll:
        operands[0] = pointers_.plain(operands[0], operands[1]);
        out_.repeat(operands[1], [&](Operand i) { out_.join(out_.load(types::pointer, out_.cellAt(operands[0], i))); });
        break;
      case Id::Exit: out_.exit(); break;
      case Id::Yield: guards_.yield(); break;
      case Id::AwaitPhaseYielding: out_.yield(); [[fallthrough]];
      default: out_.awaitPhase(pointers_.plain(operands[0]), operands[1]);
    }
    return out_.number(0);
  }

  // Steps are indivisible anyway. Only the check for races needs to know that these accesses synchronise.
  Operand flagBuiltin(const Expression& e) {
    using enum model::MemoryOrder;
    using model::AtomicOperation;
    const Id id = e.function->builtin->id;
    const Operand flag = pointers_.plain(expressions_.value(e[0]), out_.number(1));
    const Operand stored = id == Id::StoreFlag ? expressions_.value(e[1]) : Operand();
    out_.at(e.place);
    if (!out_.unit().checksRaces) {
      if (id == Id::LoadFlag) return out_.load(types::integer, flag);
      const Operand result =
          stored.exists() ? stored : out_.compute(Arithmetic::Add, out_.load(types::integer, flag), out_.number(1));
      out_.store(types::integer, flag, result);
      return result;
    }
    const auto access = [&](AtomicOperation operation, model::MemoryOrder order, Operand operand) {
      return out_.atomic(operation, types::integer, {model::Scope::System, order}, flag, operand);
    };
    if (id == Id::CountArrival)
      return out_.compute(Arithmetic::Add, access(AtomicOperation::Add, AcquireRelease, out_.number(1)),
                          out_.number(1));
    const bool orders = e.operands.back()->constant != 0;
    if (id == Id::LoadFlag) return access(AtomicOperation::Load, orders ? Acquire : Relaxed, {});
    access(AtomicOperation::Store, orders ? Release : Relaxed, stored);
    return stored;
  }

  Operand allocateHeap(Lifetime lifetime, Operand cellCount, Operand owner) {
    // Reports name an object by where it was allocated, which says nothing inside the library.
    const std::string name = out_.position().line == 0 ? frame_.function().name + "()" : "";
    return out_.allocate(
        out_.program().variable({.name = name, .elementBytes = cellBytes, .isOfRuntime = !name.empty()}), lifetime,
        out_.compute(Arithmetic::Multiply, cellCount, out_.number(cellBytes)), owner);
  }

  Operand memoryBuiltin(const Expression& e) {
    Operands operands;
    for (const Expression* argument : e.operands) operands.push_back(expressions_.value(*argument));
    out_.at(e.place);
    const auto toBytes = [&](Operand cellCount) {
      return out_.compute(Arithmetic::Multiply, cellCount, out_.number(cellBytes));
    };
    switch (e.function->builtin->id) {
      case Id::Allocate: return allocateHeap(Lifetime::Heap, operands[1], operands[0]);
      case Id::AllocateInHeap: return allocateHeap(Lifetime::Unchecked, operands[1], pointers_.plain(operands[0]));
      case Id::Malloc: return allocateHeap(Lifetime::Heap, operands[0], {});
      case Id::Calloc: {
        const Operand cellCount = out_.compute(Arithmetic::Multiply, operands[0], operands[1]);
        const Operand object = allocateHeap(Lifetime::Heap, cellCount, {});
        out_.fill(object, out_.number(0), toBytes(cellCount));
        return object;
      }
      case Id::Free: out_.free(pointers_.plain(operands[0])); break;
      case Id::Move: {
        const Operand to = pointers_.plain(operands[0], operands[2]);
        const Operand from = pointers_.plain(operands[1], operands[2]);
        out_.copy(to, from, toBytes(operands[2]));
        break;
      }
      case Id::Memset:
        if (e[1].constant != 0) return out_.unsupported("`memset` with anything but the constant 0");
        out_.fill(pointers_.plain(operands[0], operands[2]), out_.number(0), toBytes(operands[2]));
        break;
      default: {
        const Operand pointer = pointers_.plain(operands[0]);
        const auto inspect = [&](model::ObjectProperty property) {
          return out_.convert(model::Conversion::Signed, types::i64, types::integer, out_.inspect(property, pointer));
        };
        const Operand size = inspect(model::ObjectProperty::Size);
        const Operand offset = inspect(model::ObjectProperty::Offset);
        const Operand after =
            out_.compute(Arithmetic::Divide, out_.compute(Arithmetic::Subtract, size, offset), out_.number(cellBytes));
        return out_.select(types::integer, out_.compare(Comparison::Less, offset, out_.number(0)), out_.number(0),
                           after);
      }
    }
    return operands[0];
  }

  // Memory has no types, so these go by the type of their first argument.
  Operand typedBuiltin(const Expression& e) {
    const Type* type = pointee(e[0]);
    if (type == nullptr) return out_.unsupported(fmt::format("`{}` on a pointer to `void`", e.function->name));
    if (const Type* other = e.operands.size() > 1 ? pointee(e[1]) : nullptr;
        other != nullptr && staticCells(*type) && staticCells(*other) && staticCells(*type) != staticCells(*other)) {
      return out_.unsupported(fmt::format("`{}` on objects of different sizes", e.function->name));
    }
    Operand first = expressions_.value(e[0]);
    Operand second = e.operands.size() > 1 ? expressions_.value(e[1]) : Operand();
    out_.at(e.place);
    first = pointers_.plain(first, frame_.cells(*type));
    if (second.exists()) second = pointers_.plain(second, frame_.cells(*type));
    switch (e.function->builtin->id) {
      case Id::Zero: out_.fill(first, out_.number(0), frame_.bytes(*type)); break;
      case Id::Copy: out_.copy(first, second, frame_.bytes(*type)); break;
      case Id::Havoc:
        frame_.forEachCell(*type, [&](Operand cell, const Type& scalar) {
          const Operand arbitrary =
              out_.arbitrary(machineType(scalar), out_.position().line == 0 ? frame_.function().name : "$havoc");
          out_.assumeInRange(arbitrary, scalar, {});
          frame_.put(out_.cellAt(first, cell), arbitrary, scalar);
        });
        break;
      default: {
        const Operand areEqual = out_.copyOf(out_.boolean(true));
        frame_.forEachCell(*type, [&](Operand cell, const Type& scalar) {
          const model::Type machine = machineType(scalar);
          const auto load = [&](Operand object) {
            const Operand loaded = out_.load(machine, out_.cellAt(object, cell));
            return scalar.is(Type::Kind::Pointer) ? pointers_.plain(loaded) : loaded;
          };
          const Operand left = load(first);
          const Operand same = out_.compare(Comparison::Equal, machine, left, load(second));
          out_.move(areEqual, out_.compute(Arithmetic::And, types::boolean, areEqual, same));
        });
        return out_.asInteger(areEqual);
      }
    }
    return out_.number(0);
  }

  void assertion(const Expression& e) {
    const Operand holds = expressions_.truth(e[0]);
    out_.at(e.place);
    model::Message text{fmt::format("`{}` does not hold", escapePercents(e.text))};
    const Target done = out_.newLabel();
    if (e.operands.size() > 2) out_.jumpIf(holds, done);
    if (const std::string* format = e.operands.size() > 1 ? literalText(e[1]) : nullptr) {
      const Expressions arguments = Expressions(e.operands).subspan(2);
      model::Message own = message(readFormat(*format, arguments), arguments);
      own.format.erase(own.format.find_last_not_of('\n') + 1);
      out_.at(e.place);
      const bool isLibrary = out_.position().line == 0;
      text = {isLibrary ? own.format : text.format + ": " + own.format, std::move(own.arguments)};
    }
    out_.at(e.place);
    out_.check(holds, ViolationKind::Assertion, std::move(text));
    out_.place(done);
  }

  model::Message message(const Format& format, Expressions arguments) {
    model::Message result{format.text};
    for (const Expression* argument : arguments)
      result.arguments.push_back({expressions_.plainValue(*argument), machineType(*argument->type)});
    result.arguments.resize(format.arguments);
    return result;
  }

  void requireNoConversion(Operand format) {
    const Target again = out_.newLabel();
    const Target done = out_.newLabel();
    const Operand next = out_.copyOf(format);
    out_.place(again);
    const Operand character = out_.load(types::integer, next);
    out_.jumpIf(out_.compare(Comparison::Equal, character, out_.number(0)), done);
    out_.move(next, out_.cellAt(next, out_.number(1)));
    out_.jumpIf(out_.compare(Comparison::NotEqual, character, out_.number('%')), again);
    out_.unsupported("a format with conversions that is not a string literal");
    out_.place(done);
  }

  Operand print(const Expression& e) {
    const Id id = e.function->builtin->id;
    const bool isDiscarded = expressions_.isDiscarded(e);
    if (id == Id::Fprintf) {
      // runtime/civl/stdio.h numbers the two streams for output 2 and 3.
      const Operand stream = out_.compute(Arithmetic::Or, types::i64, expressions_.plainValue(e[0]), out_.number(1));
      out_.at(e.place);
      out_.check(out_.compare(Comparison::Equal, types::i64, stream, out_.number(3)), ViolationKind::InvalidPointer,
                 {"the stream is not open for output"});
    }
    const Expressions parts = Expressions(e.operands).subspan(id == Id::Fprintf ? 1 : 0);
    model::Message text;
    if (id == Id::Print) {
      for (const Expression* part : parts) {
        const bool isString = pointee(*part) != nullptr && pointee(*part)->isPlainChar();
        text.format += {'%', conversionFor(*part->type, isString ? 's' : 'g')};
        text.arguments.push_back({expressions_.plainValue(*part), machineType(*part->type)});
      }
    } else if (const std::string* literal = literalText(*parts.front())) {
      const Format format = readFormat(*literal, parts.subspan(1));
      text = message(format, parts.subspan(1));
      out_.at(e.place);
      if (!format.fault.empty())
        out_.fail(ViolationKind::ApiMisuse, {escapePercents("in this format, " + format.fault)});
      if (format.storesCount) return out_.unsupported("`%n` in a format");
    } else {
      text = message({.text = "%s", .arguments = 1}, parts);
      out_.at(e.place);
      requireNoConversion(text.arguments.front().operand);
    }
    out_.at(e.place);
    out_.print(std::move(text));
    return isDiscarded || id == Id::Print ? out_.number(0)
                                          : out_.unsupported(fmt::format("the result of `{}`", e.function->name));
  }

  Lowering& parts_;
  Emitter& out_ = parts_.out;
  Frame& frame_ = parts_.frame;
  Steps& steps_ = parts_.steps;
  BoundedPointers& pointers_ = parts_.pointers;
  ExpressionLowering& expressions_ = parts_.expressions;
  Guards& guards_ = parts_.guards;
};

}  // namespace

Operand lowerBuiltin(Lowering& parts, const Expression& call) { return BuiltinLowering(parts).lower(call); }

}  // namespace turnstile::frontend::civl
