#include <string>

#include "api/recorder.h"
#include "api/scalar.h"
#include "turnstile/thread.h"

namespace turnstile {

using api::Emitter;
using api::engineType;
using api::Recorder;

int64_t Host::parameter(std::string_view name, Place place) {
  // A kernel may ask too: the answer is a plain C++ number.
  const api::Setting* setting = recorder_->inputs().find(name);
  if (setting == nullptr || !setting->input->byDefault) {
    api::reject(place, "the model declares no input " + std::string(name) + " with a default");
  }
  return setting->range.low;
}

Value Host::input(std::string_view name, int64_t low, int64_t high, Place place) {
  Recorder& r = recorder(place);
  api::Setting* setting = r.inputs().find(name);
  if (setting == nullptr || setting->input->byDefault) {
    api::reject(place, "the model declares no input " + std::string(name) + " without a default");
  }
  if (r.inBranch()) api::reject(place, "an input must be bounded outside every branch and loop");
  setting->narrow({low, high});

  const Value least = convert(Scalar::Integer, {setting->range.low, place});
  if (setting->range.isSingle()) return least;
  const Value most = convert(Scalar::Integer, {setting->range.high, place});
  return r.perform(Scalar::Integer, place, {least, most}, [symbol = setting->input->name](Emitter& e) {
    const auto assumeOrdered = [&](model::Operand left, model::Operand right) {
      e.code.assume(e.code.compare(model::Comparison::LessEqual, model::types::integer, left, right),
                    model::Assumption::ExcludesInputs);
    };
    const model::Operand value = e.code.input(model::types::integer, symbol);
    assumeOrdered(e.in[0], value);
    assumeOrdered(value, e.in[1]);
    return value;
  });
}

void Host::require(bool condition, std::string_view message) {
  if (!condition) throw api::ExcludedCase(std::string(message));
}

Array Host::array(std::string_view name, Scalar type, const Argument& count) {
  const Place place = Recorder::placeOf(count);
  Recorder& r = recorder(place);
  const uint32_t elementBytes = engineType(type).bytes();
  const model::VariableId variable = r.program().variable(api::arrayVariable(name, model::Space::Unified, type));
  const Value bytes = convert(Scalar::Integer, count) * Argument(elementBytes, place);
  const auto allocate = [=](Emitter& e) { return e.code.allocate(variable, model::Lifetime::Unchecked, e.in[0]); };
  return Recorder::arrayAt(r.perform(Scalar::Int64, place, {bytes}, allocate), type);
}

Array Host::arbitraryArray(std::string_view name, Scalar type, const Argument& count) {
  const Place place = Recorder::placeOf(count);
  Recorder& r = recorder(place);
  // The engine knows a symbol by its name, so a second array of that name would silently equal the first.
  if (r.inBranch() || !r.claimSymbol(name)) {
    api::reject(place, "an arbitrary array needs a name of its own, and a place outside every branch and loop");
  }
  const Array result = array(name, type, count);
  forEach(count, [&](const Value& i) {
    const auto element = [type, symbol = std::string(name)](Emitter& e) {
      return e.code.input(engineType(type), symbol, e.in[0]);
    };
    result[{i, place}] = Argument(r.compute(type, place, {i}, element), place);
  });
  return result;
}

Launch Host::launch(std::string_view name, const Argument& blocks, const Argument& threads,
                    const std::function<void(Thread&)>& kernel) {
  const Place place = Recorder::placeOf(blocks);
  Recorder& r = recorder(place);
  auto [address, inputs] = r.recordKernel(name, kernel, place);
  const size_t argumentCount = inputs.size();
  inputs.push_back(convert(Scalar::Integer, blocks));
  inputs.push_back(convert(Scalar::Integer, threads));
  const model::Operand one = r.program().constantBits(1);
  return Launch(r.perform(Scalar::Int64, place, inputs, [function = address, argumentCount, one](Emitter& e) {
    const model::LaunchShape shape{.grid = {e.in[argumentCount], one, one}, .block = {e.in.back(), one, one}};
    e.in.resize(argumentCount);
    return e.code.launch(function, shape, e.in);
  }));
}

void Host::join(const Launch& launch, Place place) {
  recorder(place).perform(place, {launch.task_}, [](Emitter& e) { e.code.join(e.in[0]); });
}

}  // namespace turnstile
