// Runs both kernels on equal inputs, and then asserts that their outputs are equal. Arbitrary data is named after its
// parameter, so buffers of one name start equal, however far each of them grows.
#include "frontend/harness/kernel_comparison.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "frontend/harness/annotations.h"
#include "frontend/harness/kernel_arguments.h"
#include "model/input_error.h"

namespace turnstile::frontend::ir {
namespace {

using model::Label;

constexpr std::array<const char*, 2> optionPrefixes = {"spec", "impl"};
// Two floats that differ by less than this share of their size may differ by rounding alone.
constexpr double roundingShare = 0.01;

struct ComparedKernel {
  ModuleLowering* device = nullptr;
  llvm::Function* kernel = nullptr;
  KernelRequest launch;
  std::function<void(LoneLaunch&, const LaunchSizes&)> run;
};

// Writes the checks of one output. It is made before the kernels run.
class OutputCheck {
 public:
  OutputCheck(Emitter& out, const KernelParameter& parameter, model::GlobalId expected, model::GlobalId actual)
      : out_(&out), parameter_(&parameter) {
    model::ProgramBuilder& builder = out.program();
    const model::GlobalId untouched = builder.global(builder.program().globals[raw(expected)]);
    buffers_ = {builder.address(expected), builder.address(actual), builder.address(untouched)};
    // A variable gets its value from stores, which the definition of its global knows nothing of.
    if (parameter.isVariable)
      out.copy(buffers_[2], buffers_[0], out.word(builder.program().globals[raw(expected)].size), {.privileged = true});
  }

  void emit(const std::string& goal) {
    const Scalar bytes = growAlike();
    const Label compared = out_->newLabel();
    out_->jumpIf(out_->haveSameContents(buffers_[0], buffers_[1]), compared);
    out_->jumpUnless(out_->isNonZero(bytes).operand, compared);
    const Scalar count = out_->apply(Arithmetic::Divide, bytes, static_cast<int64_t>(parameter_->data.bytes));
    out_->forEachIndex(count, [&](Scalar index) {
      for (const DataField& field : parameter_->data.fields) checkField(index, field);
    });
    out_->place(compared);

    const Label done = out_->newLabel();
    out_->jumpIf(out_->haveSameContents(buffers_[0], buffers_[2]), done);
    out_->note(model::Remark::Goal, literally(goal));
    out_->place(done);
  }

 private:
  Scalar growAlike() {
    const Scalar one{out_->inspect(model::ObjectProperty::Size, buffers_[0]), types::i64};
    const Scalar other{out_->inspect(model::ObjectProperty::Size, buffers_[1]), types::i64};
    const Scalar bytes = out_->pick(out_->test(Comparison::Less, one, other), other, one);
    const DataField& field = parameter_->data.fields.front();
    const Scalar count = out_->apply(Arithmetic::Divide, bytes, static_cast<int64_t>(parameter_->data.bytes));
    const Label done = out_->newLabel();
    out_->jumpUnless(out_->isNonZero(count).operand, done);
    for (const Operand buffer : buffers_) load(buffer, out_->apply(Arithmetic::Subtract, count, 1), field);
    out_->place(done);
    return bytes;
  }

  Scalar load(Operand buffer, Scalar index, const DataField& field) {
    const Operand element =
        out_->offset(buffer, index.type, index.operand, static_cast<uint32_t>(parameter_->data.bytes));
    return {out_->load(field.type, out_->advance(element, static_cast<int64_t>(field.offset)), {.privileged = true}),
            field.type};
  }

  // Patterns of data are tried with IEEE floats, ahead of the proof over reals. Small differences are left to the
  // proof.
  void skipIfRounding(Scalar one, Scalar other, Label skip) {
    const Label exact = out_->newLabel();
    out_->jumpUnless(out_->isNonZero({out_->locate(model::Coordinate::DataIsPattern), types::i64}).operand, exact);
    one = out_->castSigned(one, types::f64);
    other = out_->castSigned(other, types::f64);
    const auto square = [&](Scalar value) { return out_->apply(Arithmetic::Multiply, value, value); };
    const Scalar size = out_->apply(Arithmetic::Add, out_->apply(Arithmetic::Add, square(one), square(other)), 1);
    const Scalar share = out_->ofBits(types::f64, encodeFloat(types::f64, roundingShare * roundingShare));
    const Scalar distance = square(out_->apply(Arithmetic::Subtract, one, other));
    out_->jumpUnless(out_->test(Comparison::Less, out_->apply(Arithmetic::Multiply, size, share), distance).operand,
                     skip);
    out_->place(exact);
  }

  // A float may carry an integer's bits, and the sign of a zero shows in a quotient. Only the sign of a NaN is left
  // out, since processors disagree on it.
  void compareEncodings(Scalar one, Scalar other, Scalar& areEqual) {
    const Operand result = out_->newRegister();
    out_->move(result, std::exchange(areEqual.operand, result));
    const Label done = out_->newLabel();
    out_->jumpIf(out_->isNonZero({out_->locate(model::Coordinate::DataIsPattern), types::i64}).operand, done);
    for (const Scalar& value : {one, other})
      out_->jumpUnless(out_->inspect(model::ObjectProperty::Concrete, value.operand), done);
    const auto bitsOf = [&](Scalar value) { return out_->repack({value}, {types::bits(value.type.width)}).front(); };
    const Scalar difference = out_->apply(Arithmetic::Xor, bitsOf(one), bitsOf(other));
    const Scalar counted = out_->pick(out_->test(Comparison::Equal, one, one), difference,
                                      out_->apply(Arithmetic::ShiftLeft, difference, 1));
    out_->move(result, out_->test(Comparison::Equal, counted, 0).operand);
    out_->place(done);
  }

  void checkField(Scalar index, const DataField& field) {
    const Scalar one = load(buffers_[0], index, field);
    const Scalar other = load(buffers_[1], index, field);
    const Label next = out_->newLabel();
    std::string_view conversion = field.kind == DataField::Kind::Signed ? "%lld" : "%llu";
    Scalar areEqual = out_->test(Comparison::Equal, one, other);
    if (isFloat(field.type)) {
      conversion = field.type == types::f32 ? "%.9g" : "%.17g";
      skipIfRounding(one, other, next);
      const auto isNan = [&](Scalar value) { return out_->test(Comparison::NotEqual, value, value); };
      areEqual = out_->apply(Arithmetic::Or, areEqual, out_->apply(Arithmetic::And, isNan(one), isNan(other)));
      compareEncodings(one, other, areEqual);
    }
    const bool hasElements = parameter_->kind != KernelParameter::Kind::Value;
    model::Message message{
        fmt::format("{0}`{1}{6}{2}` is {3} in {4} and {3} in {5}; it was {3} before", outputsDiffer, parameter_->name,
                    field.path, conversion, sideNames[0], sideNames[1], hasElements ? "[%lld]" : ""),
        {one, other, load(buffers_[2], index, field)}};
    if (hasElements) message.arguments.insert(message.arguments.begin(), index);
    out_->check(areEqual.operand, ViolationKind::Assertion, std::move(message));
    out_->place(next);
  }

  Emitter* out_;
  const KernelParameter* parameter_;
  std::array<Operand, 3> buffers_;  // of the two sides, and as they were at first
};

class KernelComparison {
 public:
  explicit KernelComparison(const ComparisonRequest& request) : request_(&request), lowering_(request.sides[0]) {
    lowering_.rules().floatsAreReals = lowering_.rules().comparesOutputs = true;
  }

  // A side's module lives only as long as the call that reads it, so the second is read inside the first.
  model::Program read(size_t side, KernelReader reader) {
    lowering_.setRequest(request_->sides.at(side));
    const KernelUser use = [&](ModuleLowering& device, const std::vector<NamedKernel>& kernels,
                               const KernelRunner& run) {
      const size_t chosen = chooseOne(side, kernels);
      kernels_.at(side) = {&device, kernels[chosen].function,
                           launchOf(request_->sides.at(side).kernel, kernels, {chosen}),
                           [&](LoneLaunch& launch, const LaunchSizes& sizes) { run(chosen, launch, sizes); }};
      return side == 0 ? read(1, reader) : compose();
    };
    return reader(lowering_, use);
  }

 private:
  [[nodiscard]] size_t chooseOne(size_t side, const std::vector<NamedKernel>& kernels) const {
    const SourceRequest& source = request_->sides.at(side);
    const std::vector<size_t> chosen = chooseKernels(source, kernels);
    if (chosen.size() == 1) return chosen.front();
    std::vector<std::string_view> names;
    names.reserve(chosen.size());
    for (const size_t index : chosen) names.push_back(kernels[index].name);
    throw model::InputError(fmt::format("{} has the kernels {}; choose {} with --{}-kernel NAME",
                                        source.files.front().string(), fmt::join(names, ", "), sideNames.at(side),
                                        optionPrefixes.at(side)));
  }

  // A range that both sides are given is one input.
  LaunchSizes sizesOf(size_t side, Emitter& out, std::vector<InputValue>& inputs) const {
    const KernelRequest& own = kernels_.at(side).launch;
    const KernelRequest& other = kernels_.at(1 - side).launch;
    const std::string prefix = fmt::format("{}-", optionPrefixes.at(side));
    if (own.grid.empty() || own.block.empty()) {
      throw model::InputError(
          fmt::format("{0} needs its launch: add --grid BLOCKS and --block THREADS for both "
                      "kernels, or --{1}grid and --{1}block",
                      sideNames.at(side), prefix));
    }
    return emitLaunchSizes(out, own, {own.grid == other.grid ? "" : prefix, own.block == other.block ? "" : prefix},
                           inputs);
  }

  void emitComparison(Emitter& out, const std::array<LaunchSizes, 2>& sizes, KernelArguments& arguments) {
    for (const ComparedKernel& compared : kernels_) arguments.expect(*compared.kernel);
    std::array launches = {LoneLaunch(out, *kernels_[0].device, *kernels_[0].kernel),
                           LoneLaunch(out, *kernels_[1].device, *kernels_[1].kernel)};
    const std::vector<BufferPair> outputs = matchParameters(*request_, launches[0], launches[1]);
    for (size_t side = 0; side < 2; ++side) arguments.pass(launches.at(side), &sizes.at(side), side);
    std::vector<OutputCheck> checks;
    std::vector<std::string_view> names;
    for (const auto& [first, second] : outputs) {
      if (!launches[0].hasBuffer(first)) continue;
      const KernelParameter& parameter = launches[0].parameters()[first];
      if (!paddingOf(parameter.data).empty())
        assume(fmt::format("the padding of `{}` does not matter", parameter.name));
      names.push_back(parameter.name);
      checks.emplace_back(out, parameter, launches[0].bufferOf(first), launches[1].bufferOf(second));
    }
    for (const bool isForPreconditions : {true, false}) {
      for (size_t side = 0; side < 2; ++side) {
        const ComparedKernel& compared = kernels_.at(side);
        llvm::Function* function = isForPreconditions ? preconditionsOf(*compared.kernel) : compared.kernel;
        if (function == nullptr) continue;
        if (isForPreconditions) assume(fmt::format("the arguments meet the `__requires` of {}", sideNames.at(side)));
        out.setPosition(compared.device->positionOf(*compared.kernel));
        launches.at(side).choose(*function);
        compared.run(launches.at(side), sizes.at(side));
      }
    }
    // Kernels that write nothing are equal, but nobody means to ask that.
    for (auto [check, name] : llvm::zip_equal(checks, names))
      check.emit(
          fmt::format("the kernels change {}", request_->outputs.empty() ? "a buffer" : fmt::format("`{}`", name)));
    if (names.empty()) throw model::InputError("every output is null, so there is nothing to compare");
    assume(fmt::format("only these outputs matter: {}", fmt::join(names, ", ")));
  }

  void assume(std::string text) { lowering_.builder().program().assumptions.push_back(std::move(text)); }

  model::Program compose() {
    const model::FunctionId start = lowering_.builder().declare("the comparison", 0);
    Emitter out(lowering_, start);
    std::vector<InputValue> inputs;
    const std::array sizes = {sizesOf(0, out, inputs), sizesOf(1, out, inputs)};
    KernelArguments arguments(request_->sides[0].kernel, inputs);
    try {
      emitComparison(out, sizes, arguments);
    } catch (const Unmodelled& unmodelled) {
      throw model::Unsupported(std::string("not supported: ") + unmodelled.what());
    }
    out.finish();
    std::ranges::move(arguments.finish(), std::back_inserter(inputs));
    return finishHarness(lowering_, start, std::move(inputs));
  }

  const ComparisonRequest* request_;
  ProgramLowering lowering_;
  std::array<ComparedKernel, 2> kernels_;
};

}  // namespace

model::Program compareKernels(const ComparisonRequest& request, KernelReader reader) {
  return KernelComparison(request).read(0, reader);
}

}  // namespace turnstile::frontend::ir
