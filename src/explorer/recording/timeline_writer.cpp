#include "explorer/recording/timeline_writer.h"

#include <fmt/core.h>

#include <algorithm>

#include "explorer/tuning.h"

namespace turnstile::explorer {
namespace {

using model::Timeline;
using Entry = Recording::Entry;
using Notation = model::SourceScalar::Notation;

// Drops each edge that a path of others implies. Edges lead to earlier operations.
void reduceTransitively(std::vector<Timeline::Operation>& operations) {
  std::vector<std::vector<bool>> follows(operations.size(), std::vector<bool>(operations.size()));
  for (size_t i = 0; i < operations.size(); ++i) {
    std::vector<uint32_t>& after = operations[i].after;
    std::ranges::sort(after, std::greater());
    std::vector<uint32_t> kept;
    for (const uint32_t earlier : after) {
      if (earlier >= i || follows[i][earlier]) continue;
      kept.push_back(earlier);
      follows[i][earlier] = true;
      for (size_t j = 0; j < earlier; ++j) follows[i][j] = follows[i][j] || follows[earlier][j];
    }
    after = std::move(kept);
  }
}

bool initializes(model::Arrival kind) {
  return kind == model::Arrival::Initialize || kind == model::Arrival::InitializeObject;
}

std::string actionOf(const Recording::Arrival& arrival, const std::string& barrier) {
  using enum model::Arrival;
  const model::Director::Phase& counts = arrival.counts;
  if (initializes(arrival.kind)) return fmt::format("sets up {} for {} arrivals", barrier, counts.expected);
  const char* verb = arrival.kind == ExpectBytes     ? "announces bytes to"
                     : arrival.kind == CompleteBytes ? "delivers bytes to"
                     : arrival.kind == IncludeCopies ? "ties its copies to"
                                                     : "arrives at";
  if (counts.ends) return fmt::format("{} {}, which ends its phase", verb, barrier);
  const bool hasBytes = counts.expectedBytes != 0 || counts.receivedBytes != 0;
  return fmt::format("{} {}, which has {} of {} arrivals{}", verb, barrier, counts.arrived, counts.expected,
                     hasBytes ? fmt::format(" and {} of {} bytes", counts.receivedBytes, counts.expectedBytes) : "");
}

class TimelineWriter {
 public:
  TimelineWriter(const Recording& recording, const Workspace& workspace, const ValuePrinter& values,
                 const StreamLog& streams, const AssertionLog& assertions)
      : recording_(recording),
        workspace_(workspace),
        values_(values),
        streams_(streams),
        assertions_(assertions),
        views_(recording.buffers.size()) {
    for (const Entry& entry : recording.entries) entries_.push_back(&entry);
    if (const auto& racer = recording.racerAside)
      entries_.insert(entries_.begin() + indexOf(racer->first) - 1, &racer->second);
  }

  Timeline write(bool hasViolation) {
    timeline_.places = recording_.places;
    timeline_.stepsLeftOut = recording_.leftOut;
    timeline_.leavesOutBlocks = recording_.leavesOutBlocks;
    chooseLayouts();
    for (const Entry* entry : entries_) writeStep(*entry);
    for (const auto& [buffer, index] : buffers_) views_[buffer].buffer = &timeline_.buffers[index];
    recording_.memory.write(views_, values_, [this](uint64_t number) { return indexOf(number); }, hasViolation);
    writeOperations();
    writeAssertions();
    return std::move(timeline_);
  }

 private:
  [[nodiscard]] uint32_t indexOf(uint64_t number) const {
    return static_cast<uint32_t>(
        std::max(number, recording_.first) - recording_.first +
        (recording_.racerAside && std::max(number, recording_.first) >= recording_.racerAside->first ? 1 : 0));
  }

  // A buffer is divided as it is declared, or else as its most telling access has it.
  void chooseLayouts() {
    for (const Entry* entry : entries_) {
      const auto* access = std::get_if<ObservedAccess>(&entry->subject);
      if (access == nullptr) continue;
      Layout& chosen = views_[entry->step.buffer].layout;
      if (chosen.source == Layout::Source::None)
        chosen = values_.declaredLayoutOf(recording_.buffers[entry->step.buffer].object);
      if (chosen.source == Layout::Source::Declaration) continue;
      if (Layout layout = values_.layoutOf(*access); layout.source > chosen.source) chosen = std::move(layout);
    }
    for (MemoryLog::View& view : views_) {
      // One pointer in a buffer without a type says nothing of the rest.
      if (view.layout.source == Layout::Source::Instruction &&
          view.layout.scalars.front().notation == Notation::Pointer)
        view.layout.scalars.front().notation = Notation::Signed;
      if (view.layout.scalars.empty())
        view.layout = {.period = 1, .scalars = {{.bytes = 1, .notation = Notation::Unsigned}}};
    }
  }

  std::string valueOf(const ObservedAccess& access, MemoryLog::View& view) const {
    const Layout own = values_.layoutOf(access);
    const std::vector<model::SourceScalar> cells =
        view.layout.scalarsIn(access.offset, std::min(access.size, ObservedAccess::maxBytesKept));
    const std::vector<model::SourceScalar> read =
        own.scalarsIn(access.offset, std::min(access.size, ObservedAccess::maxBytesKept));
    const bool isOneCell = cells.size() == 1 && read.size() == 1 && cells.front().bytes == read.front().bytes;
    // The parts of one buffer may be used as different types. An integer instruction says nothing about that.
    const bool isTelling = own.source > Layout::Source::Instruction ||
                           (isOneCell && read.front().notation != Notation::Signed) ||
                           (access.type && access.type->isExact());
    if (isOneCell && isTelling) view.notations[access.offset] = read.front().notation;
    const bool prefersCells = own.scalars.empty() || (isOneCell && !isTelling);
    if (prefersCells && view.layout.source == Layout::Source::None) return {};
    return values_.valueOf(access, prefersCells ? view.layout : own);
  }

  uint32_t groupOf(uint32_t recorded) {
    const auto [entry, isNew] = groups_.try_emplace(recorded, groups_.size());
    if (!isNew) return entry->second;
    const Recording::Group& group = recording_.groups[recorded];
    Timeline::Group& written = timeline_.groups.emplace_back(group.name);
    for (const Work& member : group.members) written.members.push_back(streams_.nameOf(member));
    if (group.work.task != nullptr) {
      written.kernel = streams_.nameOf(group.work);
      written.extents = group.work.task->shape.block;
    }
    return entry->second;
  }

  uint32_t bufferOf(uint32_t recorded) {
    const auto [entry, isNew] = buffers_.try_emplace(recorded, buffers_.size());
    if (!isNew) return entry->second;
    const auto& [object, sharedBy] = recording_.buffers[recorded];
    const model::Variable& variable = values_.variableOf(object);
    const Layout& layout = views_[recorded].layout;
    Timeline::Buffer buffer{variable.name, object.size, variable.elementBytes, variable.innerExtents, layout.period};
    if (buffer.name.empty())
      buffer.name = model::Describer(workspace_.program, workspace_.names).object(object.standIn());
    if (buffer.elementBytes == 0 && object.size > layout.period) buffer.elementBytes = layout.period;
    for (const model::SourceScalar& scalar : layout.scalars)
      buffer.fields.push_back({scalar.path, scalar.offset, scalar.bytes});
    if (sharedBy) buffer.sharedBy = groupOf(*sharedBy);
    timeline_.buffers.push_back(std::move(buffer));
    return entry->second;
  }

  [[nodiscard]] std::string nameOf(const BarrierPhase& phase) const {
    const ObjectLabel& object = recording_.buffers[phase.buffer].object;
    return values_.nameOf(object, values_.declaredLayoutOf(object), static_cast<int32_t>(phase.offset),
                          sizeof(uint64_t));
  }

  void writeBarrierState(const BarrierPhase& phase, const Recording::Arrival& arrival) {
    const auto [entry, isNew] = barriers_.try_emplace({phase.buffer, phase.offset}, barriers_.size());
    const std::optional<uint32_t> owner = recording_.buffers[phase.buffer].sharedBy;
    if (isNew) timeline_.barriers.push_back({nameOf(phase), owner ? std::optional(groupOf(*owner)) : std::nullopt});
    const model::Director::Phase& counts = arrival.counts;
    Timeline::Barrier::State state{.step = static_cast<uint32_t>(timeline_.steps.size()), .expected = counts.expected};
    if (counts.ends) {
      state.phase = phase.phase + 1;
    } else if (!initializes(arrival.kind)) {
      state = {state.step, phase.phase, counts.arrived, counts.expected, counts.receivedBytes, counts.expectedBytes};
    }
    timeline_.barriers[entry->second].states.push_back(state);
  }

  void writeTransfer(const Entry& entry, model::AsyncQueue queue) {
    std::string condition = signalsBarrier(queue) ? "a wait at its barrier" : "a wait for its group";
    if (entry.phase) condition = fmt::format("a wait for phase {} of {}", entry.phase->phase, nameOf(*entry.phase));
    const auto [known, isNew] = conditions_.try_emplace(condition, conditions_.size());
    if (isNew) timeline_.conditions.push_back(std::move(condition));
    timeline_.transfers.push_back({static_cast<uint32_t>(timeline_.steps.size()),
                                   entry.releasedAt ? std::optional(indexOf(*entry.releasedAt)) : std::nullopt,
                                   known->second});
  }

  void writeStep(const Entry& entry) {
    Timeline::Step step = entry.step;
    step.group = groupOf(step.group);
    if (entry.releasedAt && step.action == Timeline::Action::Wait) step.releasedAt = indexOf(*entry.releasedAt);
    if (const auto* access = std::get_if<ObservedAccess>(&entry.subject)) {
      const bool fails = step.action == Timeline::Action::Fail;
      step.text = !fails ? valueOf(*access, views_[step.buffer]) : access->reads() ? "read" : "write";
      step.buffer = bufferOf(step.buffer);
      if (access->queue != model::AsyncQueue::None && !fails) writeTransfer(entry, access->queue);
      if (std::ranges::count(recording_.racingAccesses, access->number) != 0)
        timeline_.racingSteps.push_back(static_cast<uint32_t>(timeline_.steps.size()));
    } else if (const auto* test = std::get_if<ObservedTest>(&entry.subject)) {
      step.text = assertions_.actionOf(*test) + " in an assertion";
    } else if (const auto* call = std::get_if<Recording::Call>(&entry.subject)) {
      step.text = streams_.callOf(call->operation);
    } else if (const auto* awaited = std::get_if<Work>(&entry.subject)) {
      step.text = "waits for " + streams_.nameOf(*awaited);
    } else if (const auto* arrival = std::get_if<Recording::Arrival>(&entry.subject)) {
      step.text = actionOf(*arrival, entry.phase ? nameOf(*entry.phase) : "a barrier");
      if (entry.phase) writeBarrierState(*entry.phase, *arrival);
    } else if (entry.phase && step.action == Timeline::Action::Wait) {
      step.text = fmt::format("waits for phase {} of {}", entry.phase->phase, nameOf(*entry.phase));
    } else if (entry.phase) {
      step.text =
          fmt::format("gets past its wait at {}, which is in phase {}", nameOf(*entry.phase), entry.phase->phase);
    }
    timeline_.steps.push_back(std::move(step));
  }

  void addOperation(uint64_t number) {
    const StreamLog::Operation* operation = streams_.find(number);
    if (operation == nullptr || !operations_.try_emplace(number, timeline_.operations.size()).second) return;
    const auto [lane, isNew] = lanes_.try_emplace(operation->lane, lanes_.size());
    if (isNew) timeline_.lanes.push_back(streams_.lanes()[operation->lane]);
    Timeline::Operation written{operation->kind, lane->second, streams_.textOf(*operation),
                                static_cast<uint32_t>(timeline_.places.size())};
    timeline_.places.push_back({workspace_.program.sourceOf(operation->site)});
    for (const uint64_t earlier : operation->after) {
      if (const auto known = operations_.find(earlier); known != operations_.end())
        written.after.push_back(known->second);
    }
    timeline_.operations.push_back(std::move(written));
  }

  [[nodiscard]] uint64_t operationOf(const Entry& entry) const {
    const auto* access = std::get_if<ObservedAccess>(&entry.subject);
    const StreamLog::Operation* latest =
        entry.operationsBefore == 0 ? nullptr : streams_.find(entry.operationsBefore - 1);
    const bool isHostCopy = access != nullptr && !entry.work.task->creator && latest != nullptr &&
                            latest->lane == StreamLog::hostLane && latest->site == access->site;
    return isHostCopy ? entry.operationsBefore - 1 : entry.work.operation.value_or(UINT64_MAX);
  }

  void writeOperations() {
    if (streams_.end() == 0) return;
    lanes_[StreamLog::hostLane] = 0;
    timeline_.lanes.push_back(streams_.lanes()[StreamLog::hostLane]);
    std::set<uint64_t> numbers;
    for (uint64_t i = std::min(streams_.end(), tuning::maxTimelineOperations); i > 0; --i)
      numbers.insert(streams_.end() - i);
    std::optional<uint32_t> hostRacer;
    for (const uint32_t step : timeline_.racingSteps) {
      const Work& work = entries_[step]->work;
      if (work.operation) numbers.insert(*work.operation);
      if (!work.task->creator) hostRacer = step;
    }
    const auto split = hostRacer ? numbers.lower_bound(entries_[*hostRacer]->operationsBefore) : numbers.end();
    std::for_each(numbers.begin(), split, [this](uint64_t number) { addOperation(number); });
    std::vector<uint32_t> racing;
    if (hostRacer) {
      const auto& access = std::get<ObservedAccess>(entries_[*hostRacer]->subject);
      const char* verb = access.kind == model::AccessKind::Free ? "frees " : access.reads() ? "reads " : "writes ";
      racing.push_back(static_cast<uint32_t>(timeline_.operations.size()));
      timeline_.operations.push_back({StreamLog::Kind::Access,
                                      0,
                                      verb + values_.targetOf(access),
                                      timeline_.steps[*hostRacer].place,
                                      {},
                                      hostRacer,
                                      {{*hostRacer, *hostRacer}}});
    }
    std::for_each(split, numbers.end(), [this](uint64_t number) { addOperation(number); });
    reduceTransitively(timeline_.operations);

    for (uint32_t index = 0; index < entries_.size(); ++index) {
      const auto* call = std::get_if<Recording::Call>(&entries_[index]->subject);
      const auto found = operations_.find(call != nullptr ? call->operation : operationOf(*entries_[index]));
      if (found == operations_.end()) continue;
      Timeline::Operation& operation = timeline_.operations[found->second];
      if (call != nullptr) operation.issuedAt = index;
      if (call != nullptr && operation.kind == StreamLog::Kind::Work) continue;
      if (operation.steps.empty() || operation.steps.back()[1] + 1 != index) operation.steps.push_back({index, index});
      operation.steps.back()[1] = index;
      if (index != hostRacer && std::ranges::count(timeline_.racingSteps, index) != 0) racing.push_back(found->second);
    }
    if (racing.size() == 2 && racing[0] != racing[1])
      timeline_.unordered = {std::min(racing[0], racing[1]), std::max(racing[0], racing[1])};
  }

  void writeAssertions() {
    const model::Program& program = workspace_.program;
    std::map<size_t, uint32_t> lastSteps;
    for (uint32_t index = 0; index < entries_.size() && recording_.leftOut == 0; ++index) {
      if (const auto* test = std::get_if<ObservedTest>(&entries_[index]->subject)) lastSteps[test->assertion] = index;
    }
    for (size_t i = 0; i < assertions_.assertions().size() && workspace_.settings.isChecked(ViolationKind::Assertion);
         ++i) {
      const auto& [site, isReached, last] = assertions_.assertions()[i];
      if (program.suppressionAt(ViolationKind::Assertion, program.sourceOf(site)) != nullptr) continue;
      timeline_.assertions.push_back({program.sourceOf(site), isReached, last ? assertions_.actionOf(*last) : ""});
      if (lastSteps.contains(i) && !recording_.leavesOutBlocks) timeline_.assertions.back().step = lastSteps[i];
    }
    for (const ViolationKind kind : allViolationKinds()) {
      if (workspace_.settings.isChecked(kind)) timeline_.checks.push_back(kind);
    }
  }

  const Recording& recording_;
  const Workspace& workspace_;
  const ValuePrinter& values_;
  const StreamLog& streams_;
  const AssertionLog& assertions_;
  std::vector<const Entry*> entries_;
  std::vector<MemoryLog::View> views_;
  // These give the indices in the timeline.
  std::map<uint32_t, uint32_t> groups_;
  std::map<uint32_t, uint32_t> buffers_;
  std::map<uint32_t, uint32_t> lanes_;
  std::map<uint64_t, uint32_t> operations_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> barriers_;
  std::map<std::string, uint32_t> conditions_;
  Timeline timeline_;
};

}  // namespace

Timeline timelineOf(const Recording& recording, const Workspace& workspace, const ValuePrinter& values,
                    const StreamLog& streams, const AssertionLog& assertions, bool hasViolation) {
  return TimelineWriter(recording, workspace, values, streams, assertions).write(hasViolation);
}

}  // namespace turnstile::explorer
