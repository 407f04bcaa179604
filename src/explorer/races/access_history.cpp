#include "explorer/races/access_history.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "explorer/tuning.h"

namespace turnstile::explorer {
namespace {

using Holder = HappensBefore::Holder;

constexpr auto placeOf = [](const auto& epoch) { return std::tuple(epoch.thread, epoch.space, epoch.time); };

constexpr uint64_t pairOf(uint32_t high, uint32_t low) { return uint64_t{high} << 32U | low; }

// The last word stays zero. That tells it from a fact about a record, which has the size of a history there.
AccessHistory::Fact factAbout(const HappensBefore::Key& key) {
  using Owner = AccessHistory::Fact::Owner;
  const auto scope = static_cast<model::Scope>(key.detail % HappensBefore::scopeCount);
  const ThreadId first{static_cast<uint32_t>(key.detail / HappensBefore::scopeCount)};
  if (key.holder == Holder::ReleaseSequence && scope < model::Scope::Device)
    return {{raw(key.holder), key.id, raw(scope)}, Owner::Block, first};
  if (key.holder > Holder::BlockSignal) return {{raw(key.holder), key.id, key.detail}};
  const bool isOfBlock = key.holder == Holder::Block || key.holder == Holder::BlockSignal;
  const Owner kind = key.holder < Holder::Block ? Owner::Task : isOfBlock ? Owner::Block : Owner::Thread;
  return {{raw(key.holder), 0, key.detail}, kind, ThreadId{static_cast<uint32_t>(key.id)}};
}

}  // namespace

ObjectHistory& AccessHistory::make(Key key, uint32_t size, Relation space) {
  if (raw(key) >= entries_.size()) entries_.resize(raw(key) + 1);
  Entry& entry = entries_[raw(key)];
  if (spare_.empty()) spare_.push_back(std::make_unique<ObjectHistory>());
  entry = {std::move(spare_.back()), static_cast<uint32_t>(keys_.size())};
  spare_.pop_back();
  keys_.push_back(key);
  entry.history->reset(size, space);
  return *entry.history;
}

void AccessHistory::drop(Key key) {
  if (find(key) == nullptr) return;
  Entry& entry = entries_[raw(key)];
  entries_[raw(keys_.back())].position = entry.position;
  keys_[entry.position] = keys_.back();
  keys_.pop_back();
  if (spare_.size() < tuning::maxSpareHistories && entry.history->size() <= tuning::largestSpareHistory)
    spare_.push_back(std::move(entry.history));
  entry.history.reset();
  dropClocksIfEmpty();
  touch();
}

void AccessHistory::clear() {
  if (isEmpty()) return;
  while (!keys_.empty()) drop(keys_.back());
  order_.assign({}, 1);
  touch();
}

void AccessHistory::normalize(const model::State& state) {
  if (!std::exchange(isNormalFormStale_, false)) return;
  normalForm_.runs.clear();
  normalForm_.records.clear();
  parts_.clear();
  epochs_.clear();
  if (isEmpty()) return;
  std::ranges::sort(keys_);
  const VectorClock horizon = order_.horizon(state);
  for (uint32_t position = 0; position < keys_.size(); ++position) {
    Entry& entry = entries_[raw(keys_[position])];
    entry.position = position;
    const size_t first = normalForm_.records.size();
    entry.history->normalize(horizon, normalForm_);
    if (normalForm_.records.size() == first) continue;
    parts_.push_back({keys_[position], static_cast<uint32_t>(normalForm_.runs.size()),
                      static_cast<uint32_t>(normalForm_.records.size())});
    for (const AccessRecord& record : std::span(normalForm_.records).subspan(first)) {
      epochs_.push_back({{record.thread, record.time}, entry.history->space()});
    }
  }
  for (const auto& [key, clock] : order_.clocks()) {
    if (!HappensBefore::holdsMilestones(key.holder)) continue;
    for (const VectorClock::Span& span : clock.spans()) {
      for (uint32_t thread = span.first; thread < span.end; ++thread) {
        const Epoch milestone{ThreadId{thread}, span.times[raw(Relation::Progress)]};
        if (!horizon.covers(milestone, Relation::Progress)) epochs_.push_back({milestone, Relation::Shared});
      }
    }
  }
  std::ranges::sort(epochs_, {}, placeOf);
  epochs_.erase(std::ranges::unique(epochs_, {}, placeOf).begin(), epochs_.end());
}

bool AccessHistory::remembers(ThreadRange threads, const model::State& state) {
  normalize(state);
  const auto epoch = std::ranges::lower_bound(epochs_, threads.first, {}, &RankedEpoch::thread);
  return epoch != epochs_.end() && threads.contains(epoch->thread);
}

// Visits, for each thread and relation, the last recorded epoch that the clock covers. It skips those that program
// order covers anyway, and the fences and groups of a thread that has ended.
template <typename Visit>
void AccessHistory::forEachLatestCovered(const HappensBefore::Key& key, const VectorClock& clock,
                                         const model::State& state, Visit visit) {
  const Relations inUse = order_.relationsInUse();
  std::optional<ThreadId> self;
  if (key.holder >= Holder::Block && key.holder <= Holder::Group) {
    const model::Thread& owner = *state.findThread(ThreadId{static_cast<uint32_t>(key.id)});
    if (key.holder >= Holder::Released && owner.status == model::Status::Done) return;
    if (key.holder != Holder::Released && (key.holder != Holder::Block || owner.block->range.count == 1))
      self = owner.id;
  }
  for (const VectorClock::Span& span : clock.spans()) {
    auto epoch = std::ranges::lower_bound(epochs_, ThreadId{span.first}, {}, &RankedEpoch::thread);
    for (; epoch != epochs_.end() && raw(epoch->thread) < span.end; ++epoch) {
      const auto next = std::next(epoch);
      const bool hasNext = next != epochs_.end() && next->thread == epoch->thread && next->space == epoch->space;
      Relations left =
          relationsOf(bitOf(epoch->space)) & inUse & (epoch->thread == self ? acrossProxies : allRelations);
      for (; left != 0; left &= left - 1) {
        const auto relation = static_cast<Relation>(std::countr_zero(left));
        const Time known = span.times[raw(relation)];
        if (epoch->time <= known && !(hasNext && next->time <= known)) visit(*epoch, relation);
      }
    }
  }
}

// Epochs that no clock tells apart share a rank.
void AccessHistory::rankEpochs(const model::State& state) {
  for (RankedEpoch& epoch : epochs_) epoch.endsRank = false;
  for (const auto& [key, clock] : order_.clocks()) {
    forEachLatestCovered(key, clock, state, [](RankedEpoch& epoch, Relation /*relation*/) { epoch.endsRank = true; });
  }
  const RankedEpoch* before = nullptr;
  for (RankedEpoch& epoch : epochs_) {
    const bool follows = before != nullptr && before->thread == epoch.thread && before->space == epoch.space;
    epoch.rank = follows ? before->rank + (before->endsRank ? 1 : 0) : 1;
    before = &epoch;
  }
}

void AccessHistory::save(const model::State& state, model::ByteWriter& out) {
  isNormalFormStale_ = true;
  normalize(state);
  holdsMoreThanItSaved_ = !epochs_.empty();
  if (epochs_.empty()) {
    clear();
    changed_ = false;
    return;
  }
  rankEpochs(state);
  saveHistories(out);
  saveClocks(state, out);
}

Time AccessHistory::rankOf(const AccessRecord& record, Relation space) const {
  return std::ranges::lower_bound(epochs_, std::tuple(record.thread, space, record.time), {}, placeOf)->rank;
}

void AccessHistory::list(const model::State& state, std::vector<Fact>& facts) {
  facts.clear();
  isNormalFormStale_ = true;
  normalize(state);
  if (epochs_.empty()) return;
  rankEpochs(state);
  auto run = normalForm_.runs.begin();
  auto record = normalForm_.records.begin();
  for (const Part& part : parts_) {
    const ObjectHistory& history = *find(part.key);
    for (; run != normalForm_.runs.begin() + part.runsEnd; ++run) {
      for (const auto end = record + run->recordCount; record != end; ++record) {
        facts.push_back({.words = {pairOf(raw(part.key), raw(history.space())), pairOf(run->offset, run->size),
                                   pairOf(rankOf(*record, history.space()), record->signature.packed()),
                                   pairOf(raw(record->site), raw(record->point)), history.size()},
                         .subject = record->thread});
      }
    }
  }
  for (const auto& [key, clock] : order_.clocks()) {
    Fact fact = factAbout(key);
    forEachLatestCovered(key, clock, state, [&](const RankedEpoch& epoch, Relation relation) {
      fact.words[3] = pairOf(epoch.rank, raw(relation));
      fact.subject = epoch.thread;
      facts.push_back(fact);
    });
  }
}

void AccessHistory::saveHistories(model::ByteWriter& out) {
  out.put(parts_.size());
  uint32_t run = 0;
  uint32_t next = 0;
  for (const Part& part : parts_) {
    const ObjectHistory& history = *find(part.key);
    out.put(part.key);
    out.put(history.size());
    out.put(history.space());
    out.put(part.runsEnd - run);
    for (; run < part.runsEnd; ++run) {
      out.put(normalForm_.runs[run].offset);
      out.put(normalForm_.runs[run].size);
      out.put(normalForm_.runs[run].recordCount);
    }
    out.put(part.recordsEnd - next);
    for (; next < part.recordsEnd; ++next) {
      const AccessRecord& record = normalForm_.records[next];
      out.put(record.thread);
      out.put(rankOf(record, history.space()));
      out.put(record.signature.packed());
      out.put(record.site);
      out.put(record.point);
    }
  }
}

void AccessHistory::saveClocks(const model::State& state, model::ByteWriter& out) {
  std::vector<VectorClock::Span> spans;
  for (const auto& [key, clock] : order_.clocks()) {
    spans.clear();
    forEachLatestCovered(key, clock, state, [&](const RankedEpoch& epoch, Relation relation) {
      if (spans.empty() || spans.back().first != raw(epoch.thread))
        spans.push_back({raw(epoch.thread), raw(epoch.thread) + 1});
      spans.back().times[raw(relation)] = epoch.rank;
    });
    if (spans.empty()) continue;
    out.put(key.holder);
    out.put(key.id);
    out.put(key.detail);
    for (auto span = spans.begin(); span != spans.end();) {
      VectorClock::Span merged = *span++;
      for (; span != spans.end() && span->first == merged.end && span->times == merged.times; ++span)
        merged.end = span->end;
      out.put(merged.end - merged.first);
      out.put(merged.first);
      for (Relations left = order_.relationsInUse(); left != 0; left &= left - 1)
        out.put(merged.times[std::countr_zero(left)]);
    }
    out.put(0);
  }
}

void AccessHistory::load(model::Bytes bytes) {
  clear();
  changed_ = holdsMoreThanItSaved_ = false;
  if (bytes.empty()) return;
  isNormalFormStale_ = true;
  model::ByteReader in(bytes);
  Time latest = 0;
  for (uint32_t count = in.get(); count > 0; --count) {
    const auto key = in.get<Key>();
    const uint32_t size = in.get();
    ObjectHistory& history = make(key, size, in.get<Relation>());
    normalForm_.runs.resize(in.get());
    for (NormalForm::Run& run : normalForm_.runs) run = {in.get(), in.get(), in.get()};
    normalForm_.records.resize(in.get());
    for (AccessRecord& record : normalForm_.records) {
      record = {{in.get<ThreadId>(), in.get()},
                std::bit_cast<Signature>(in.get()),
                in.get<model::InstructionId>(),
                in.get<model::InstructionId>()};
      latest = std::max(latest, record.time);
    }
    history.assign(normalForm_.runs, normalForm_.records);
  }
  HappensBefore::Clocks clocks;
  while (!in.atEnd()) {
    const HappensBefore::Key key{in.get<Holder>(), in.get<uint64_t>(), in.get<uint64_t>()};
    std::vector<VectorClock::Span> spans;
    for (uint32_t count = in.get(); count != 0; count = in.get()) {
      const uint32_t first = in.get();
      VectorClock::Times& times = spans.emplace_back(VectorClock::Span{first, first + count}).times;
      for (Relations left = order_.relationsInUse(); left != 0; left &= left - 1)
        latest = std::max(latest, times[std::countr_zero(left)] = in.get());
    }
    clocks.emplace_hint(clocks.end(), key, VectorClock(std::move(spans)));
  }
  order_.assign(std::move(clocks), latest + 1);
}

}  // namespace turnstile::explorer
