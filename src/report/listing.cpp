#include "report/listing.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "model/state/pointer.h"
#include "report/plain_text.h"

namespace turnstile::report {
namespace {

using model::Instruction;
using model::Operand;
using model::raw;
using model::Type;

template <typename Enum>
std::string_view word(Enum variant) {
  return model::wordsOf<Enum>[raw(variant)];
}

// The words of the enumeration with that name in variants.def, if there is one.
std::span<const std::string_view> wordsOf(std::string_view enumeration) {
  using namespace model;
#define __TS_VARIANTS(Enum) \
  if (enumeration == #Enum) return model::wordsOf<Enum>;
#define __TS_PUBLIC_VARIANTS(Enum) __TS_VARIANTS(Enum)
#define __TS_VARIANT(name, inRuntime, word)
#define __TS_END_VARIANTS
#include "model/ir/variants.def"
  return {};
}

std::string typeName(Type type) {
  if (type.isExact()) return type == model::types::integer ? "integer" : "real";
  return fmt::format("{}{}", type.kind == Type::Kind::Bits ? 'i' : 'f', type.width);
}

std::string variableName(const model::Program& program, model::VariableId id) {
  const model::Variable& variable = program.variables[raw(id)];
  return fmt::format("{} {}", word(variable.space), variable.name.empty() ? "object" : variable.name);
}

class Describer {
 public:
  Describer(const model::Program& program, const Instruction& instruction) : program_(program), at_(instruction) {}

  [[nodiscard]] std::string describe() const {
    std::vector<std::string> results;
    if (at_.result.exists()) results.push_back(show(at_.result));
    for (const Operand result : program_.lists[at_.list].results) results.push_back(show(result));
    std::string text = results.empty() ? action() : fmt::format("{} = {}", fmt::join(results, ", "), action());
    return text.erase(text.find_last_not_of(' ') + 1);
  }

 private:
  [[nodiscard]] std::string show(Operand operand, Type type = model::types::i64) const {
    if (!operand.exists()) return {};
    if (operand.isRegister()) return fmt::format("r{}", operand.index());
    const model::Constant& constant = program_.constants[operand.index()];
    const uint64_t bits = constant.bits;
    if (!constant.digits.empty()) return constant.digits;
    if (type == model::types::f32) return fmt::format("{}", std::bit_cast<float>(static_cast<uint32_t>(bits)));
    if (type == model::types::f64) return fmt::format("{}", std::bit_cast<double>(bits));
    if (type == model::types::pointer) {
      if (const std::string name = pointee(bits); !name.empty()) return name;
    }
    return std::to_string(type == model::types::boolean ? static_cast<int64_t>(bits) : type.signExtend(bits));
  }

  [[nodiscard]] std::string pointee(uint64_t bits) const {
    const uint64_t function = (bits - pointerTo(model::FunctionId{})) / 16;
    if (function < program_.functions.size()) return program_.functions[function].name;
    const uint32_t global = raw(model::namedObjectOf(bits));
    if (!model::isNamedPointer(bits) || global >= program_.globals.size()) return {};
    const std::string& name = program_.variables[raw(program_.globals[global].variable)].name;
    const std::string base = name.empty() ? fmt::format("&global{}", global) : "&" + name;
    return model::offsetPart(bits) == 0 ? base : fmt::format("{}{:+}", base, model::offsetPart(bits));
  }

  [[nodiscard]] std::string typed(Operand operand) const { return show(operand, at_.type); }

  [[nodiscard]] std::string text() const {
    std::string quoted = "\"";
    for (const char c : program_.texts[at_.x]) quoted += c == '\n' ? "\\n" : std::string(1, c);
    return quoted + "\"";
  }

  // a, b and c where present, then the list.
  [[nodiscard]] std::string operands() const {
    std::vector<std::string> shown;
    for (const Operand operand : {at_.a, at_.b, at_.c}) {
      if (operand.exists()) shown.push_back(operand == at_.a ? show(operand) : typed(operand));
    }
    if (const std::string list = listed(); !list.empty()) shown.push_back(list);
    return fmt::format("{}", fmt::join(shown, ", "));
  }

  [[nodiscard]] std::string listed(size_t from = 0, size_t to = SIZE_MAX) const {
    const auto& inputs = program_.lists[at_.list].inputs;
    std::vector<std::string> shown;
    for (size_t i = from; i < std::min(to, inputs.size()); ++i)
      shown.push_back(show(inputs[i].operand, inputs[i].type));
    return fmt::format("{}", fmt::join(shown, ", "));
  }

  [[nodiscard]] std::string address() const {
    if (at_.x == 0) return show(at_.a);
    return fmt::format("{} + {} * {}", show(at_.a), show(at_.b, at_.otherType), at_.x);
  }

  [[nodiscard]] std::string ordering() const {
    const auto unpacked = model::Ordering::unpack(at_.x);
    const std::string_view otherwise = unpacked.onFailure == model::OnFailure::Same ? ""
                                       : unpacked.afterFailure().acquires()         ? " or acquire"
                                                                                    : " or relaxed";
    return fmt::format("{}{} {}",
                       unpacked.isSequential && unpacked.order == model::MemoryOrder::AcquireRelease
                           ? "sequential"
                           : word(unpacked.order),
                       otherwise, word(unpacked.scope));
  }

  // A field in braces in the listings of ops.def.
  [[nodiscard]] std::string field(std::string_view name) const {
    if (const auto words = wordsOf(name); !words.empty()) return std::string(words[at_.variant]);
    const std::map<std::string_view, std::function<std::string()>> fields = {
        {"a", [&] { return show(at_.a); }},
        {"typed a", [&] { return typed(at_.a); }},
        {"typed b", [&] { return typed(at_.b); }},
        {"typed c", [&] { return typed(at_.c); }},
        {"source", [&] { return typeName(at_.otherType) + " " + show(at_.a, at_.otherType); }},
        {"type", [&] { return typeName(at_.type); }},
        {"list", [&] { return listed(); }},
        {"operands", [&] { return operands(); }},
        {"address", [&] { return address(); }},
        {"launch", [&] { return launch(); }},
        {"ordering", [&] { return ordering(); }},
        {"text", [&] { return text(); }},
        {"target", [&] { return std::to_string(at_.x); }},
        {"native", [&] { return program_.natives[at_.x].name; }},
        {"variable", [&] { return variableName(program_, model::VariableId{at_.x}); }},
        {"global", [&] { return variableName(program_, program_.globals[at_.x].variable); }},
        {"if", [&] { return at_.jumpsIf() ? "if" : "unless"; }},
        {"input", [&] { return at_.flags.fresh ? "arbitrary" : "input"; }},
        {"free", [&] { return at_.variant != 0 ? "release" : "free"; }}};
    return fields.at(name)();
  }

  [[nodiscard]] std::string launch() const {
    return fmt::format("({}) grid ({}) block ({})", listed(model::launchShapeOperands), listed(0, 3), listed(3, 6));
  }

  [[nodiscard]] std::string action() const {
    std::string shown;
    std::string_view rest = at_.traits().listing;
    for (size_t open = 0; (open = rest.find('{')) != std::string_view::npos;) {
      const size_t close = rest.find('}');
      shown.append(rest.substr(0, open)).append(field(rest.substr(open + 1, close - open - 1)));
      rest.remove_prefix(close + 1);
    }
    return shown.append(rest);
  }

  const model::Program& program_;
  const Instruction& at_;
};

}  // namespace

std::string describe(const model::Program& program, model::InstructionId id) {
  return plainText(Describer(program, program.at(id)).describe());
}

std::string signatureOf(const model::Function& function) {
  std::vector<std::string> parameters(function.parameterCount);
  for (size_t i = 0; i < parameters.size(); ++i) parameters[i] = fmt::format("r{}", i);
  return plainText(fmt::format("{}({})", function.name, fmt::join(parameters, ", ")));
}

std::string toListing(const model::Program& program) {
  std::string text;
  for (const InputValue& input : program.inputs) text += fmt::format("input {} = {}\n", input.name, input.value);
  for (const model::Global& global : program.globals) {
    text += fmt::format("{}: {} bytes\n", variableName(program, global.variable), global.size);
  }
  for (const model::Function& function : program.functions) {
    const bool isEntry = &function == &program.functions[raw(program.entry)];
    text += fmt::format("\n{} {}\n", isEntry ? "entry" : "function", signatureOf(function));
    std::string lastPlace;
    for (uint32_t index = raw(function.begin); index < raw(function.end); ++index) {
      const model::InstructionId id{index};
      const SourcePosition source = program.sourceOf(id);
      const std::string place = source.line == 0 ? lastPlace : lineOf(source);
      const std::string state = fmt::format("{:6}  {}", index, describe(program, id));
      text += place == lastPlace ? state + "\n" : fmt::format("{:70}  // {}\n", state, place);
      lastPlace = place;
    }
  }
  return plainText(text);
}

}  // namespace turnstile::report
