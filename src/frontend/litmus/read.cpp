// Each device runs one kernel, whose threads branch to their columns. An access or a fence is spelt out as PTX and
// lowered by its front end, so it means here what it means in a kernel.
#include "frontend/litmus/read.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/litmus/parser.h"
#include "frontend/ptx/inline_ptx.h"
#include "model/input_error.h"
#include "system/text_file.h"

namespace turnstile::frontend::ir::litmus {
namespace {

using types::i64;

constexpr size_t mostDevices = 2;

struct Relation {
  Comparison comparison{};
  bool swaps = false;
};

const std::map<std::string_view, Relation> relations = {
    {"=", {Comparison::Equal}},
    {"==", {Comparison::Equal}},
    {"beq", {Comparison::Equal}},
    {"!=", {Comparison::NotEqual}},
    {"bne", {Comparison::NotEqual}},
    {"<", {Comparison::Less}},
    {"blt", {Comparison::Less}},
    {"<=", {Comparison::LessEqual}},
    {"ble", {Comparison::LessEqual}},
    {">", {Comparison::Less, true}},
    {"bgt", {Comparison::Less, true}},
    {">=", {Comparison::LessEqual, true}},
    {"bge", {Comparison::LessEqual, true}},
};

const std::map<std::string_view, Arithmetic> computations = {{"add", Arithmetic::Add},
                                                             {"sub", Arithmetic::Subtract},
                                                             {"mul", Arithmetic::Multiply},
                                                             {"div", Arithmetic::Divide}};

Scalar relate(Emitter& out, std::string_view name, Scalar left, Scalar right) {
  const auto [comparison, swaps] = relations.at(name);
  return swaps ? out.test(comparison, right, left) : out.test(comparison, left, right);
}

void collectTerms(const Condition& condition, std::map<std::string, Term>& terms) {
  for (const Term& term : condition.terms) {
    if (!term.name.number()) terms.emplace(term.text(), term);
  }
  for (const Condition& part : condition.parts) collectTerms(part, terms);
}

// What the threads of a test share.
class Memory {
 public:
  Memory(ProgramLowering& lowering, const Test& test) : lowering_(lowering), test_(test) {}

  [[nodiscard]] int64_t initialValueOf(const std::string& name) const {
    const auto found = test_.initialValues.find(name);
    return found == test_.initialValues.end() ? 0 : found->second;
  }

  Scalar addressOf(const std::string& name) {
    const auto [entry, isNew] = addresses_.try_emplace(name);
    if (isNew) {
      entry->second = lowering_.data({.name = name, .space = model::Space::Unified},
                                     recordOf({static_cast<uint64_t>(initialValueOf(name))}), false);
    }
    return {lowering_.builder().constantBits(entry->second), types::pointer};
  }

 private:
  ProgramLowering& lowering_;
  const Test& test_;
  std::map<std::string, uint64_t> addresses_;
};

class ThreadLowering {
 public:
  ThreadLowering(Emitter& out, Memory& memory, const Test& test, size_t index)
      : out_(out),
        memory_(memory),
        test_(test),
        index_(index),
        path_(out.lowering().request().files.front().string()) {}

  // The registers among the terms are left in memory, for the host.
  void lower(const std::map<std::string, Term>& terms) {
    for (const Instruction& instruction : thread().instructions) declare(instruction);
    for (const Instruction& instruction : thread().instructions) {
      out_.setPosition({out_.program().file(path_), instruction.opcode.line, instruction.opcode.column});
      instruction.isLabel ? out_.place(labels_.at(instruction.opcode.text)) : lower(instruction);
    }
    for (const auto& [name, term] : terms) {
      if (term.thread == index_ && registers_.contains(term.name.text))
        out_.store(i64, memory_.addressOf(name).operand, registers_.at(term.name.text).operand);
    }
    out_.ret();
  }

 private:
  [[nodiscard]] const Thread& thread() const { return test_.threads[index_]; }

  void declare(const Instruction& instruction) {
    if (instruction.isLabel && !labels_.emplace(instruction.opcode.text, out_.newLabel()).second)
      refuse(path_, instruction.opcode, "the thread has this label already");
    for (const Token& operand : instruction.operands) {
      if (!operand.isRegister() || registers_.contains(operand.text)) continue;
      const Scalar fresh = registers_[operand.text] = {out_.newRegister(), i64};
      out_.move(fresh.operand, out_.constant(i64, memory_.initialValueOf(Term{operand, index_}.text())).operand);
    }
  }

  Scalar valueOf(const Token& token) {
    if (const std::optional<int64_t> number = token.number()) return out_.constant(i64, *number);
    return registerOf(token);
  }

  Scalar registerOf(const Token& token) {
    if (!token.isRegister()) refuse(path_, token, "expected a register, such as `r0`");
    return registers_.at(token.text);
  }

  model::Label labelOf(const Token& token) {
    if (!labels_.contains(token.text)) refuse(path_, token, "the thread has no such label");
    return labels_.at(token.text);
  }

  const std::vector<Token>& operandsOf(const Instruction& instruction, size_t count) const {
    if (instruction.operands.size() != count)
      refuse(path_, instruction.opcode, fmt::format("`{}` takes {} operands", instruction.opcode.text, count));
    return instruction.operands;
  }

  void lower(const Instruction& instruction) {
    const std::string& opcode = instruction.opcode.text;
    const std::string family = opcode.substr(0, opcode.find('.'));
    if (opcode == "goto") {
      out_.jump(labelOf(operandsOf(instruction, 1)[0]));
    } else if (relations.contains(opcode)) {
      const std::vector<Token>& operands = operandsOf(instruction, 3);
      out_.jumpIf(relate(out_, opcode, valueOf(operands[0]), valueOf(operands[1])).operand, labelOf(operands[2]));
    } else if (computations.contains(opcode)) {
      const std::vector<Token>& operands = operandsOf(instruction, 3);
      out_.move(registerOf(operands[0]).operand,
                out_.apply(computations.at(opcode), valueOf(operands[1]), valueOf(operands[2])).operand);
    } else if (opcode == "ld") {
      const std::vector<Token>& operands = operandsOf(instruction, 2);
      out_.move(registerOf(operands[0]).operand, valueOf(operands[1]).operand);
    } else if (family == "ld" || family == "st" || family == "atom" || family == "red") {
      lowerAccess(instruction, family);
    } else if ((opcode == "bar.cta.sync" || opcode == "bar.cta.arrive") && instruction.operands.size() == 1) {
      lowerBarrier(instruction);
    } else if ((family == "fence" || family == "membar") && !opcode.starts_with("fence.proxy")) {
      operandsOf(instruction, 0);
      emit(opcode + ";", {});
    } else {
      throw model::Unsupported(fmt::format("{}:{}: not supported: `{}` with {} operands", path_,
                                           instruction.opcode.line, opcode, instruction.operands.size()));
    }
  }

  // Without the check for races, a weak access becomes the weakest atomic, so that it too may read an older store.
  void lowerAccess(const Instruction& instruction, const std::string& family) {
    std::string opcode = instruction.opcode.text;
    const std::map<ViolationKind, bool>& checks = out_.lowering().request().options.checks;
    const auto races = checks.find(ViolationKind::DataRace);
    if (opcode.starts_with(family + ".weak") && races != checks.end() && !races->second)
      opcode = family + ".relaxed.cta";
    const size_t location = family == "ld" || family == "atom" ? 1 : 0;
    const size_t values = family == "ld" ? 0 : opcode.ends_with(".cas") ? 2 : 1;
    const std::vector<Token>& tokens = operandsOf(instruction, location + 1 + values);
    if (tokens[location].number() || tokens[location].isRegister())
      refuse(path_, tokens[location], "expected a location");
    Scalars operands;
    std::vector<std::string> words;
    for (size_t index = 0; index < tokens.size(); ++index) {
      operands.push_back(index < location    ? registerOf(tokens[index])
                         : index == location ? memory_.addressOf(tokens[index].text)
                                             : valueOf(tokens[index]));
      words.push_back(index == location ? fmt::format("[${}]", index) : fmt::format("${}", index));
    }
    if (opcode.ends_with(".sub")) {
      opcode.replace(opcode.rfind('.'), std::string::npos, ".add");
      operands.back() = out_.apply(Arithmetic::Subtract, out_.constant(i64, 0), operands.back());
    }
    emit(fmt::format("{}.{} {};", opcode, opcode.ends_with(".add") ? "s64" : "b64", fmt::join(words, ", ")), operands);
  }

  // The threads of the block that name a barrier meet at it.
  void lowerBarrier(const Instruction& instruction) {
    const std::string& name = instruction.operands[0].text;
    const auto isSame = [&](const Instruction& other) {
      return other.opcode.text.starts_with("bar.") && !other.operands.empty() && other.operands[0].text == name;
    };
    const auto parties = std::ranges::count_if(test_.threads, [&](const Thread& other) {
      return other.block == thread().block && other.device == thread().device &&
             std::ranges::any_of(other.instructions, isSame);
    });
    const Scalar counter =
        memory_.addressOf(fmt::format("barrier {} of cta {}, gpu {}", name, thread().block, thread().device));
    const Operand token = out_.arrive(counter.operand, out_.word(parties));
    if (instruction.opcode.text.ends_with("sync")) out_.awaitPhase(counter.operand, token);
  }

  void emit(const std::string& text, const Scalars& operands) {
    out_.attempt(
        [&] { ptx::emitAssembly(out_, text, operands, [](const std::string& /*symbol*/) { return std::nullopt; }); });
  }

  Emitter& out_;
  Memory& memory_;
  const Test& test_;
  size_t index_;
  std::string path_;
  std::map<std::string, Scalar> registers_;
  std::map<std::string, model::Label> labels_;
};

class TestLowering {
 public:
  TestLowering(const SourceRequest& request, const Test& test)
      : lowering_(request), test_(test), memory_(lowering_, test) {
    if (test.outcome) collectTerms(*test.outcome, terms_);
  }

  model::Program lower() {
    std::map<int64_t, Blocks> devices;
    for (size_t index = 0; index < test_.threads.size(); ++index)
      devices[test_.threads[index].device][test_.threads[index].block].push_back(index);
    if (devices.size() > mostDevices) throw model::Unsupported("not supported: a litmus test on more than two GPUs");
    const model::FunctionId main = lowering_.builder().declare("main", 0);
    Emitter out(lowering_, main);
    out.setPosition(positionOfOutcome());
    std::vector<Operand> launches;
    launches.reserve(devices.size());
    for (const auto& [device, blocks] : devices) launches.push_back(launch(out, device, blocks, launches.size()));
    for (const Operand task : launches) out.join(task);
    if (test_.outcome) checkOutcome(out, *test_.outcome);
    out.finish();
    return lowering_.finish(main);
  }

 private:
  using Blocks = std::map<int64_t, std::vector<size_t>>;  // the threads of each

  model::Position positionOfOutcome() {
    const Token& at = test_.quantifier;
    return {lowering_.builder().file(lowering_.request().files.front().string()), std::max(at.line, 1U), at.column};
  }

  Operand launch(Emitter& host, int64_t name, const Blocks& blocks, size_t device) {
    const model::FunctionId kernel = lowering_.builder().declare(fmt::format("gpu {}", name), 0);
    Emitter out(lowering_, kernel);
    size_t widest = 0;
    for (int64_t block = 0; const auto& [number, threads] : blocks) {
      widest = std::max(widest, threads.size());
      for (int64_t rank = 0; const size_t thread : threads) {
        out.setPosition(positionOfOutcome());
        const model::Label other = out.newLabel();
        for (const auto& [which, value] :
             {std::pair(model::Coordinate::BlockX, block), {model::Coordinate::Rank, rank++}})
          out.jumpUnless(out.test(Comparison::Equal, {out.coordinate(which), types::i32}, value).operand, other);
        ThreadLowering(out, memory_, test_, thread).lower(terms_);
        out.place(other);
      }
      ++block;
    }
    out.finish();
    const Operand one = host.word(1);
    return host.launch(host.program().address(kernel),
                       {.grid = {host.word(blocks.size()), one, one},
                        .block = {host.word(widest), one, one},
                        .cooperative = true,
                        .device = host.word(device),
                        .reachesPeer = one},
                       {});
  }

  Scalar evaluate(Emitter& out, const Condition& condition, const std::map<std::string, Scalar>& values) {
    const auto valueOf = [&](const Term& term) {
      const std::optional<int64_t> number = term.name.number();
      return number ? out.constant(i64, *number) : values.at(term.text());
    };
    if (condition.parts.empty())
      return relate(out, condition.operation, valueOf(condition.terms[0]), valueOf(condition.terms[1]));
    Scalar all = evaluate(out, condition.parts.front(), values);
    for (const Condition& part : std::span(condition.parts).subspan(1))
      all =
          out.apply(condition.operation == "/\\" ? Arithmetic::And : Arithmetic::Or, all, evaluate(out, part, values));
    return condition.operation == "~" ? out.invert(all) : all;
  }

  void checkOutcome(Emitter& out, const Condition& outcome) {
    std::map<std::string, Scalar> values;
    std::string format = "the test's outcome can happen";
    Scalars shown;
    for (const auto& [name, term] : terms_) {
      format += fmt::format("{} {} = %d", shown.empty() ? ", with" : ",", name);
      shown.push_back(values[name] = {out.load(i64, memory_.addressOf(name).operand), i64});
    }
    out.check(out.invert(evaluate(out, outcome, values)).operand, ViolationKind::Assertion, {format, shown});
  }

  ProgramLowering lowering_;
  const Test& test_;
  Memory memory_;
  std::map<std::string, Term> terms_;
};

}  // namespace

bool isTest(const std::filesystem::path& file) { return system::extensionOf(file) == ".litmus"; }

model::Program read(const SourceRequest& request) {
  if (request.files.size() > 1) throw model::InputError("a litmus test is one file");
  if (request.kernel.isGiven()) throw model::InputError("a litmus test says itself which threads it has");
  const std::string path = request.files.front().string();
  if (request.survey) request.survey->files.insert(path);
  const Test test = parse(path, withoutByteOrderMark(request.textOf(path)));
  return TestLowering(request, test).lower();
}

}  // namespace turnstile::frontend::ir::litmus
