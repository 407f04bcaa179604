#include "explorer/races/clock.h"

namespace turnstile::explorer {
namespace {

using Span = VectorClock::Span;

// Gives the times of a clock at increasing threads.
class Cursor {
 public:
  explicit Cursor(std::span<const Span> spans) : rest_(spans) {}

  // Lowers `end` to where the times next change.
  VectorClock::Times at(uint32_t thread, uint32_t& end) {
    while (!rest_.empty() && rest_.front().end <= thread) rest_ = rest_.subspan(1);
    if (rest_.empty()) return {};
    const bool isInside = rest_.front().first <= thread;
    end = std::min(end, isInside ? rest_.front().end : rest_.front().first);
    return isInside ? rest_.front().times : VectorClock::Times{};
  }

 private:
  std::span<const Span> rest_;
};

// Comparing the arrays would call memcmp.
[[gnu::always_inline]] inline void append(std::vector<Span>& spans, const Span& span) {
  const bool isAdjacent = !spans.empty() && spans.back().end == span.first;
  Time any = 0;
  Time differing = 0;
  for (size_t relation = 0; relation < relationCount; ++relation) {
    any |= span.times[relation];
    differing |= isAdjacent ? span.times[relation] ^ spans.back().times[relation] : 1;
  }
  if (differing == 0) {
    spans.back().end = span.end;
  } else if (any != 0) {
    spans.push_back(span);
  }
}

// A result that equals an operand is that operand, so that threads keep sharing their clocks.
template <typename Pick>
[[gnu::flatten]] VectorClock combine(const VectorClock& one, const VectorClock& other, Pick pick) {
  std::vector<Span> spans;
  spans.reserve(one.spans().size() + other.spans().size());
  Cursor left(one.spans());
  Cursor right(other.spans());
  for (uint32_t first = 0, end = 0; first != UINT32_MAX; first = end) {
    end = UINT32_MAX;
    const VectorClock::Times a = left.at(first, end);
    const VectorClock::Times b = right.at(first, end);
    Span span{first, end};
    for (size_t relation = 0; relation < relationCount; ++relation)
      span.times[relation] = pick(a[relation], b[relation]);
    append(spans, span);
  }
  for (const VectorClock* operand : {&one, &other}) {
    if (std::ranges::equal(spans, operand->spans())) return *operand;
  }
  return VectorClock(std::move(spans));
}

template <typename Change>
VectorClock transform(const VectorClock& clock, Change change) {
  std::vector<Span> spans;
  spans.reserve(clock.spans().size());
  for (Span span : clock.spans()) {
    change(span.times);
    append(spans, span);
  }
  return VectorClock(std::move(spans));
}

}  // namespace

VectorClock::VectorClock(std::vector<Span> sortedSpans) {
  if (!sortedSpans.empty()) spans_ = std::make_shared<const std::vector<Span>>(std::move(sortedSpans));
}

VectorClock::VectorClock(ThreadRange threads, Time time, Relations relations)
    : VectorClock(std::vector<Span>(threads.count == 0 ? 0 : 1,
                                    {raw(threads.first), raw(threads.end()), timesOf(time, relations)})) {}

VectorClock::Times VectorClock::timesOf(Time time, Relations relations) {
  Times times{};
  for (size_t relation = 0; relation < relationCount; ++relation)
    times[relation] = (relations >> relation & 1U) != 0 ? time : 0;
  return times;
}

VectorClock VectorClock::join(const VectorClock& other) const {
  if (other.isEmpty() || spans_ == other.spans_) return *this;
  if (isEmpty()) return other;
  return combine(*this, other, [](Time a, Time b) { return std::max(a, b); });
}

VectorClock VectorClock::meet(const VectorClock& other) const {
  if (isEmpty() || spans_ == other.spans_) return *this;
  return combine(*this, other, [](Time a, Time b) { return std::min(a, b); });
}

VectorClock VectorClock::without(ThreadRange threads) const {
  if (isEmpty() || threads.count == 0) return *this;
  return combine(*this, VectorClock(threads, 1, allRelations),
                 [](Time time, Time dropped) { return dropped != 0 ? 0 : time; });
}

VectorClock VectorClock::only(Relations relations) const {
  if (relations == allRelations) return *this;
  return transform(*this, [kept = timesOf(endOfTime, relations)](Times& times) {
    for (size_t relation = 0; relation < relationCount; ++relation) times[relation] &= kept[relation];
  });
}

VectorClock VectorClock::raised(Relations later) const {
  return transform(*this, [later](Times& times) {
    for (size_t relation = 0; relation < relationCount; ++relation) {
      const Relation space = relation == raw(Relation::GlobalAcrossProxies) ? Relation::Global : Relation::Shared;
      if ((later >> relation & 1U) != 0) times[relation] = std::max(times[relation], times[raw(space)]);
    }
  });
}

VectorClock VectorClock::lowered() const {
  return transform(*this, [](Times& times) {
    for (const auto& [space, across] : {std::pair(Relation::Shared, Relation::SharedAcrossProxies),
                                        std::pair(Relation::Global, Relation::GlobalAcrossProxies)})
      times[raw(space)] = std::min(times[raw(space)], times[raw(across)]);
  });
}

std::optional<ThreadId> VectorClock::firstBehind(const VectorClock& other, Relation relation) const {
  Cursor own(spans());
  for (const Span& span : other.spans()) {
    for (uint32_t first = span.first, end = 0; first != span.end; first = end) {
      end = span.end;
      if (own.at(first, end)[raw(relation)] < span.times[raw(relation)]) return ThreadId{first};
    }
  }
  return std::nullopt;
}

}  // namespace turnstile::explorer
