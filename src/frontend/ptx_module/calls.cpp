#include "frontend/ptx_module/calls.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "frontend/emit/numbers.h"
#include "model/ir/printf_format.h"
#include "model/machine/interruptions.h"
#include "model/state/pointer.h"

namespace turnstile::frontend::ir::ptx {
namespace {

constexpr int64_t slotBytes = 8;

// Collects the types of the arguments that a format takes.
class ArgumentTypes : public model::FormatArguments {
 public:
  int nextCount() override {
    types.push_back(types::i32);
    return 1;
  }

  std::string next(const model::FormatSpecifier& specifier) override {
    const bool isWide = specifier.integerBits == 64 || specifier.conversion == 's' || specifier.conversion == 'p';
    types.push_back(specifier.takesFraction() ? types::f64 : isWide ? types::i64 : types::i32);
    return "";
  }

  std::vector<Type> types;
};

class CallLowering {
 public:
  CallLowering(Context& context, Linkage& linkage, const Holdings& holdings)
      : context_(context),
        out_(context.out),
        linkage_(linkage),
        holdings_(holdings),
        call_(callOf(context.statement)) {}

  void lower() {
    context_.statement.require(call_.callee != nullptr);
    const Function* callee = linkage_.module().functionOf(*call_.callee);
    if (callee != nullptr && !callee->isDefined && lowerProvided(callee->name)) return;
    std::vector<Operand> arguments;
    for (const auto& [index, argument] : llvm::enumerate(call_.arguments)) {
      const bool isDeclared = callee != nullptr && index < callee->parameters.size();
      arguments.push_back(
          valueOf(argument, isDeclared ? callee->parameters[index].declaration.scalarType() : types::i64).operand);
    }
    std::vector<Operand> targets;
    for (const PtxOperand& result : call_.results) {
      const Operand where = valueOf(result, types::i64).operand;
      (context_.registerOf(result) ? targets : arguments).push_back(where);
    }
    const Operand address = context_.read(*call_.callee, types::pointer).operand;
    if (callee == nullptr) refuseData(address);
    const std::vector<Operand> results = out_.call(address, arguments, static_cast<uint32_t>(targets.size()));
    for (const auto [target, result] : llvm::zip_equal(targets, results)) out_.move(target, result);
  }

 private:
  // An array is passed as a pointer to the caller's, which the caller does not read again.
  Scalar valueOf(const PtxOperand& operand, Type ofLiteral) {
    if (const auto held = context_.registerOf(operand)) return *held;
    return context_.read(operand, operand.is(PtxOperand::Kind::Variable) ? types::pointer : ofLiteral);
  }

  // The harness cannot tell a pointer to a function from any other, and gives it a buffer.
  void refuseData(Operand address) {
    const Scalar object = out_.apply(Arithmetic::ShiftRightUnsigned, {address, types::pointer}, 32);
    const model::Label isNoData = out_.newLabel();
    out_.jumpIf(out_.test(Comparison::LessUnsigned, object, model::namedObjectTag).operand, isNoData);
    out_.unsupported({"a call through a pointer that the host gives"});
    out_.place(isNoData);
  }

  Scalar argument(size_t index, Type type) {
    context_.statement.require(index < call_.arguments.size());
    return context_.read(call_.arguments[index], type);
  }

  void giveBack(Scalar value) {
    if (!call_.results.empty()) context_.write(call_.results[0], value);
  }

  bool lowerProvided(std::string_view name) {
    if (name == "vprintf") {
      lowerPrint();
    } else if (name == "__assertfail") {
      out_.check(out_.word(0), ViolationKind::Assertion, {"`%s` is false", {argument(0, types::pointer)}});
      out_.exit();
    } else if (name == "malloc" || name == "free") {
      const RuntimeFunction function =
          context_.statement.required(linkage_.device().runtimeFunction(std::string(name), Side::Device));
      const std::vector<Operand> results =
          out_.call(out_.program().address(function.id), {argument(0, types::i64).operand},
                    static_cast<uint32_t>(function.results.size()));
      if (!results.empty()) giveBack({results[0], types::pointer});
    } else {
      return false;
    }
    return true;
  }

  // Each argument lies at its own alignment, and the engine wants a slot for each.
  void lowerPrint() {
    const Scalar format = argument(0, types::pointer);
    const auto place = holdings_.constantAddressOf(call_.arguments[0]);
    if (!place || !isCompilersConstant(place->first->name) || place->first->elementBytes != 1 || place->second != 0)
      throw Unmodelled("`printf` with a format that is not a string literal");
    std::string text;
    for (const InitialValue& character : place->first->initialValues) text += static_cast<char>(character.value.value);
    ArgumentTypes arguments;
    try {
      model::formatText(text.substr(0, text.find('\0')), arguments);
    } catch (const model::Unmodelled& unmodelled) {
      throw Unmodelled(unmodelled.what());
    }
    const model::VariableId variable =
        out_.program().variable({.name = "the arguments", .space = model::Space::Private});
    const Operand slots =
        out_.allocate(variable, model::Lifetime::Frame, out_.word(arguments.types.size() * slotBytes));
    uint64_t offset = 0;
    for (const auto& [index, type] : llvm::enumerate(arguments.types)) {
      offset = llvm::alignTo(offset, type.bytes());
      Scalar value{out_.load(type, out_.advance(argument(1, types::pointer).operand, static_cast<int64_t>(offset))),
                   type};
      if (type == types::i32) value = out_.castSigned(value, types::i64);
      out_.store(value.type, out_.advance(slots, static_cast<int64_t>(index) * slotBytes), value.operand);
      offset += type.bytes();
    }
    out_.format(out_.word(1), out_.word(0), out_.word(0), format.operand, slots);
    out_.release(slots);
    giveBack(out_.constant(types::i32, std::ssize(arguments.types)));
  }

  Context& context_;
  Emitter& out_;
  Linkage& linkage_;
  const Holdings& holdings_;
  Call call_;
};

}  // namespace

void lowerCall(Context& context, Linkage& linkage, const Holdings& holdings) {
  CallLowering(context, linkage, holdings).lower();
}

}  // namespace turnstile::frontend::ir::ptx
