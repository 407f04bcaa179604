#include "explorer/races/clock.h"

#include <bit>

namespace turnstile::explorer {
namespace {

using Span = VectorClock::Span;

using Times = VectorClock::Times;

constexpr Times noTimes{};

// Comparing the arrays would call memcmp.
[[gnu::always_inline]] inline bool areEqual(const Times& one, const Times& other) {
  using Words = std::array<uint64_t, relationCount / 2>;
  const auto a = std::bit_cast<Words>(one);
  const auto b = std::bit_cast<Words>(other);
  return ((a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2])) == 0;
}

// Gives the times of a clock at increasing threads.
class Cursor {
 public:
  explicit Cursor(std::span<const Span> spans) : rest_(spans) {}

  // Lowers `end` to where the times next change.
  const Times& at(uint32_t thread, uint32_t& end) {
    while (!rest_.empty() && rest_.front().end <= thread) rest_ = rest_.subspan(1);
    if (rest_.empty()) return noTimes;
    const bool isInside = rest_.front().first <= thread;
    end = std::min(end, isInside ? rest_.front().end : rest_.front().first);
    return isInside ? rest_.front().times : noTimes;
  }

  // Skips the spans that lie wholly between `first` and `end`, and gives them.
  std::span<const Span> takeUpTo(uint32_t first, uint32_t end) {
    if (rest_.size() < 2 || rest_.front().first < first || rest_[1].end > end) return {};
    const std::span taken(rest_.begin(), std::ranges::upper_bound(rest_, end, {}, &Span::end));
    rest_ = rest_.subspan(taken.size());
    return taken;
  }
  // Where the next span begins, if the thread last asked about is in none.
  [[nodiscard]] uint32_t nextStart() const { return rest_.empty() ? UINT32_MAX : rest_.front().first; }

 private:
  std::span<const Span> rest_;
};

[[gnu::always_inline]] inline void append(std::vector<Span>& spans, uint32_t first, uint32_t end, const Times& times) {
  if (areEqual(times, noTimes)) return;
  if (!spans.empty() && spans.back().end == first && areEqual(times, spans.back().times)) {
    spans.back().end = end;
  } else {
    spans.push_back({first, end, times});
  }
}

// `pick` gives the times where both clocks have some, and where one has none, either the other's or none. A result that
// equals an operand is that operand, so that threads keep sharing their clocks.
template <bool KeepsLeft, bool KeepsRight, typename Pick>
[[gnu::flatten]] VectorClock combine(const VectorClock& one, const VectorClock& other, Pick pick) {
  std::vector<Span> spans;
  spans.reserve(one.spans().size() + other.spans().size() + 1);
  Cursor left(one.spans());
  Cursor right(other.spans());
  bool isOne = true;
  bool isOther = true;
  for (uint32_t first = 0, end = 0; first != UINT32_MAX; first = end) {
    // A long clock mostly meets a short one, so its spans are copied many at a time.
    const auto keep = [&](Cursor& cursor, const Times& times, const Cursor& gap) {
      const std::span<const Span> run = cursor.takeUpTo(first, gap.nextStart());
      append(spans, first, end, times);
      if (run.empty()) return;
      spans.insert(spans.end(), run.begin() + 1, run.end());
      end = run.back().end;
    };
    end = UINT32_MAX;
    const Times& a = left.at(first, end);
    const Times& b = right.at(first, end);
    if (&b == &noTimes) {
      if (&a == &noTimes) continue;
      (KeepsLeft ? isOther : isOne) = false;
      if (KeepsLeft) keep(left, a, right);
    } else if (&a == &noTimes) {
      (KeepsRight ? isOne : isOther) = false;
      if (KeepsRight) keep(right, b, left);
    } else {
      Times times;
      for (size_t relation = 0; relation < relationCount; ++relation) times[relation] = pick(a[relation], b[relation]);
      isOne &= areEqual(times, a);
      isOther &= areEqual(times, b);
      append(spans, first, end, times);
    }
  }
  return isOne ? one : isOther ? other : VectorClock(std::move(spans));
}

template <typename Change>
VectorClock transform(const VectorClock& clock, Change change) {
  std::vector<Span> spans;
  spans.reserve(clock.spans().size());
  for (Span span : clock.spans()) {
    change(span.times);
    append(spans, span.first, span.end, span.times);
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
  return combine<true, true>(*this, other, [](Time a, Time b) { return std::max(a, b); });
}

VectorClock VectorClock::meet(const VectorClock& other) const {
  if (isEmpty() || spans_ == other.spans_) return *this;
  return combine<false, false>(*this, other, [](Time a, Time b) { return std::min(a, b); });
}

VectorClock VectorClock::without(ThreadRange threads) const {
  const auto next = std::ranges::upper_bound(spans(), raw(threads.first), {}, &Span::end);
  if (threads.count == 0 || next == spans().end() || next->first >= raw(threads.end())) return *this;
  return combine<true, false>(*this, VectorClock(threads, 1), [](Time, Time) { return Time{}; });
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
