#include "explorer/counterexample/trace_recorder.h"
#include "explorer/tuning.h"

namespace turnstile::explorer {
namespace {

using model::Trace;

bool continues(const Trace::Stretch& stretch, const Trace::Stretch& before) {
  const auto shape = [](const Trace::Stretch& each) {
    return std::tie(each.block, each.times, each.through.line, each.through.column, each.through.file, each.task);
  };
  return !before.choice && stretch.first == before.last + 1 && shape(stretch) == shape(before);
}

}  // namespace

TraceRecorder::TraceRecorder(const Workspace& workspace)
    : workspace_(&workspace),
      describer_(workspace.program, workspace.names),
      labels_(workspace.program, workspace.names) {}

Trace::Stretch TraceRecorder::stretchOf(const model::Thread& thread) const {
  return {labels_.nameOf(*thread.block->task->name), thread.block->index, thread.rank, thread.rank};
}

TraceRecorder::Place TraceRecorder::placeOf(model::InstructionId site) const {
  const model::Position& position = workspace_->program.positions[raw(site)];
  return position.line == 0 ? Place() : Place(position.file, position.line, position.column);
}

void TraceRecorder::addRunTo(std::vector<Stretch>& schedule) const {
  if (!run_.last) return;
  Stretch stretch = run_.start;
  stretch.through = workspace_->program.sourceOf(*run_.last);
  stretch.times = run_.counts.at(placeOf(*run_.last));
  if (!schedule.empty() && continues(stretch, schedule.back())) {
    ++schedule.back().last;
  } else {
    schedule.push_back(std::move(stretch));
  }
}

void TraceRecorder::endRun() {
  isTooLong_ |= schedule_.size() >= tuning::maxTraceStretches;
  if (!isTooLong_) addRunTo(schedule_);
  run_ = {};
  runningTask_ = nullptr;
}

bool TraceRecorder::begins(const model::Thread& thread, bool isPoint) {
  if (isPoint) return false;
  if (runningTask_ == nullptr || run_.thread != thread.id) {
    endRun();
    run_ = {thread.id, stretchOf(thread)};
    runningTask_ = thread.block->task->name;
  }
  run_.beforeLast = std::exchange(run_.last, describer_.siteOf(thread));
  ++run_.counts[placeOf(*run_.last)];
  return true;
}

void TraceRecorder::retracted() {
  if (!run_.last) return;
  --run_.counts[placeOf(*run_.last)];
  run_.last = run_.beforeLast;
}

void TraceRecorder::chosen(const model::Thread& thread, uint32_t outcome) {
  endRun();
  if (isTooLong_) return;
  Stretch& stretch = schedule_.emplace_back(stretchOf(thread));
  stretch.through = workspace_->program.sourceOf(describer_.siteOf(thread));
  stretch.choice = outcome;
}

void TraceRecorder::staleStoreChosen(const model::Thread& thread, uint32_t age) {
  chosen(thread, age);
  if (!isTooLong_) schedule_.back().isStale = true;
}

std::optional<std::string> TraceRecorder::valueOf(const std::string& input, bool /*mayBeFraction*/) {
  if (std::string name = labels_.nameOfInput(input); name != input) freshNames_.emplace(std::move(name), input);
  return std::nullopt;
}

void TraceRecorder::taskStarted(const model::Thread& creator, const model::Task& task) {
  if (task.name == runningTask_) endRun();
  labels_.add(creator, task);
}

std::optional<Trace> TraceRecorder::trace(const std::vector<prover::Assignment>& values) const {
  if (isTooLong_) return std::nullopt;
  Trace trace{.parameters = workspace_->program.inputs, .schedule = schedule_};
  addRunTo(trace.schedule);
  std::map<std::string, std::string> known;
  for (const auto& [name, value] : values) known[name] = value;
  if (const model::Settings& settings = workspace_->settings; settings.data == model::Data::Sampled) {
    if (settings.sample.given.empty()) trace.sample = settings.sample;
    known.insert(settings.sample.given.begin(), settings.sample.given.end());
  }
  for (const auto& [name, input] : freshNames_) {
    if (const auto value = known.find(input); value != known.end()) trace.values[name] = value->second;
  }
  for (const auto& [name, input] : freshNames_) known.erase(input);
  known.erase("");
  if (workspace_->settings.fuses) known.emplace(model::fusingInput, "1");
  trace.values.merge(known);
  return trace;
}

}  // namespace turnstile::explorer
