#include "explorer/generator.h"

#include <algorithm>
#include <random>
#include <vector>

namespace turnstile::sketch {
namespace {

// Where a statement stands.
struct Context {
  bool inKernel = false;
  bool inCluster = false;
  bool inSection = false;
  bool inSpin = false;  // so nothing may count up
  bool inRepeat = false;
  bool isUniform = true;  // all threads of the task come here
  bool isLeaf = false;    // it starts no task, so nothing is left unjoined if it exits
  int depth = 0;
};

// Each program gets a few features at high rates. All of them at low rates would seldom meet.
enum Feature : uint8_t {
  Plain,
  Atomics,
  Counting,
  Fences,
  Passing,
  Locks,
  Barriers,
  Warps,
  Phases,
  Sections,
  Guards,
  Yields,
  Spins,
  Repeats,
  Branches,
  Inputs,
  Choices,
  Assumptions,
  Frees,
  Joins,
  Polls,
  Exits,
  Streams,
  FeatureCount,
};

class Generator {
 public:
  explicit Generator(uint64_t seed) : random_(seed) {}

  std::string program() {
    wantsSymmetry_ = oneIn(3);
    // Accesses make scheduling points, which can hide that something else should have made one.
    if (wantsSymmetry_) features_ = {oneIn(3) ? Locks : Atomics};
    if (!oneIn(4)) features_.push_back(oneIn(3) ? Atomics : Plain);
    if (oneIn(4)) features_.push_back(Sections);
    for (uint32_t count = 2 + below(3); count > 0; --count)
      features_.push_back(static_cast<Feature>(below(FeatureCount)));
    racesOff_ = oneIn(2);
    heapInFrame_ = has(Frees) && oneIn(3);
    cellCount_ = 1 + below(3);
    say({"rule", pick({"fuel=1", "fuel=2", "fuel=4", "fuel=6", "fuel=6", "fuel=6"})});
    if (racesOff_) say("rule races-off");
    if (heapInFrame_) say("rule heap-in-frame");
    if (oneIn(3)) say("rule may-loop");
    if (oneIn(4)) say("rule blocking-releases");
    if (oneIn(4)) say("rule early-exit");
    if (!oneIn(3)) say("rule joins-all");
    if (wantsSymmetry_) say("rule anonymous");
    if (has(Phases) && oneIn(3)) say("rule parties=3");
    threadsLeft_ = 2 + below(3);
    if (oneIn(4)) statement({});
    while (threadsLeft_ > 0) {
      has(Streams) && threadsLeft_ > 1 && labels_ > 0 && !oneIn(4) ? enqueue() : task();
      if (oneIn(wantsSymmetry_ ? 8 : 4)) statement({});
    }
    // Waiting for only some of the symmetric threads tells them apart.
    for (uint32_t joins = wantsSymmetry_ ? below(3) : 0; joins > 0; --joins) say({"join", label()});
    statements({}, below(3));
    return text_;
  }

  // Rounds of a hand-over at the counting barrier. Most are fixed to their phases, and the others nearly.
  std::string pipeline() {
    const bool hasTwoProducers = oneIn(3);
    const bool usesAtomics = oneIn(4);
    say({"rule joins-all", hasTwoProducers ? "parties=2" : "parties=1", usesAtomics || oneIn(3) ? "races-off" : ""});
    say("launch 0 blocks=1 threads=3 {");
    const auto access = [&](const std::string& verb) { return (usesAtomics ? "atomic-" : "") + verb; };
    for (uint32_t round = 0, rounds = 2 + below(2); round < rounds; ++round) {
      for (uint32_t producer = 0; producer < (hasTwoProducers ? 2U : 1U); ++producer) {
        say({"if-rank", oneIn(8) ? pick({"0", "1", "2"}) : std::to_string(producer), "{"});
        if (producer == 0) say({access("store"), "a", pick({"1", "2"})});
        if (!oneIn(16)) say("arrive");
        if (oneIn(16)) say("arrive");
        say("}");
      }
      for (uint32_t waiter = 0; waiter < 3; ++waiter) {
        if (oneIn(waiter == 2 ? 16 : 2)) continue;
        say({"if-rank", std::to_string(waiter), "{ wait parity", std::to_string((round + (oneIn(12) ? 1 : 0)) % 2)});
        if (!oneIn(4)) say({access("load"), "a; keep; see"});
        say("}");
      }
      if (!oneIn(5)) say(pick({"barrier", "barrier", "sync-warp", "barrier nowhere"}));
    }
    say("}");
    return text_;
  }

 private:
  uint32_t below(size_t count) { return static_cast<uint32_t>(random_() % count); }
  bool oneIn(uint32_t count) { return below(count) == 0; }
  std::string pick(std::initializer_list<const char*> words) { return words.begin()[below(words.size())]; }
  [[nodiscard]] bool has(Feature feature) const { return std::ranges::count(features_, feature) != 0; }

  // The elements of a braced list are evaluated in order, unlike the operands of +.
  void say(std::initializer_list<std::string> words) {
    for (const std::string& word : words) text_ += word.empty() ? "" : word + " ";
    text_.back() = '\n';
  }
  void say(const std::string& line) { text_ += line + "\n"; }

  // Symmetric threads seldom ask who they are. Those that do test that the reduction holds back.
  bool mayTell(Context context) { return context.inKernel && (!wantsSymmetry_ || oneIn(4)); }
  std::string branch(Context context) { return mayTell(context) ? pick({"if", "if-rank", "if-block"}) : "if"; }
  std::string bit() { return pick({"0", "1"}); }
  std::string value() { return pick({"1", "1", "2", "0", "next"}); }
  std::string label() { return std::to_string(below(std::max(labels_, 1U))); }
  std::string scope(Context context) {
    if (context.inCluster && oneIn(2)) return "cluster";
    return context.inKernel ? pick({"", "", "device", "device", "block"}) : "";
  }
  std::string order() { return has(Fences) || has(Passing) ? pick({"", "", "acquire", "release", "both"}) : ""; }
  std::string spaces() { return oneIn(4) ? pick({"shared", "global", "nowhere"}) : ""; }

  // With the race check on, atomics mostly keep to cells of their own. Otherwise nearly every program would race.
  std::string cell(Context context, bool isAtomic) {
    if (has(Frees) && oneIn(4)) return "h";
    const std::string own = mayTell(context) && oneIn(3) ? " own" : "";
    if (mayTell(context) && oneIn(4)) return (isAtomic != oneIn(8) ? "t" : "s") + own;
    const bool keepsApart = !racesOff_ && !oneIn(10);
    const std::string_view names = keepsApart ? (isAtomic ? "cdc" : "aba") : "acb";
    return names[below(cellCount_)] + own;
  }

  void observe(Context context) {
    if (oneIn(2)) say("see");
    if (!context.inSpin && oneIn(2)) say("keep");
    if (oneIn(16)) say({"assert", pick({"1", "2"})});
  }

  // As a stream does it: a task waits for earlier work, and then for a kernel of its own.
  void enqueue() {
    const std::string earlier = label();
    --threadsLeft_;
    say({"spawn", std::to_string(labels_++), "{"});
    if (!oneIn(4)) say({"join", earlier});
    const std::string kernel = std::to_string(labels_);
    task(true);
    if (!oneIn(8)) say({"join", kernel});
    say("}");
  }

  void task(bool isKernel = false) {
    const bool repeats = has(Repeats) && oneIn(3);
    const std::string name = std::to_string(labels_++);
    const bool inKernel = isKernel || (has(Barriers) || has(Warps) ? !oneIn(4) : oneIn(wantsSymmetry_ ? 2 : 3));
    Context context{.inKernel = inKernel, .isLeaf = true};
    if (repeats) say("repeat {");
    if (context.inKernel) {
      const uint32_t threads = 1 + below(std::min(threadsLeft_, 3U));
      const uint32_t mostBlocks = std::min(threadsLeft_ / threads, wantsSymmetry_ ? 3U : 2U);
      uint32_t blocks = wantsSymmetry_ && !oneIn(4) ? mostBlocks : 1 + below(mostBlocks);
      context.inCluster = threadsLeft_ / threads >= 2 && oneIn(4);
      if (context.inCluster) blocks = threadsLeft_ / threads / 2 * 2;
      threadsLeft_ -= blocks * threads;
      say({"launch", name, "blocks=" + std::to_string(blocks), "threads=" + std::to_string(threads),
           context.inCluster ? "clustered=2" : "", "{"});
    } else {
      --threadsLeft_;
      say({"spawn", name, "{"});
      context.isLeaf = repeats || threadsLeft_ == 0 || !oneIn(4);
    }
    if (!context.isLeaf) {
      statements(context, below(2));
      task();
    }
    statements(context, 1 + below(context.inKernel ? 3 : 2 + below(2)));
    if (oneIn(3)) say("see");
    say("}");
    for (; wantsSymmetry_ && !inKernel && context.isLeaf && !repeats && threadsLeft_ > 0 && !oneIn(6); --threadsLeft_)
      say({"again", std::to_string(labels_++)});
    if (!repeats) return;
    statements({.inRepeat = true, .depth = 1}, below(2));
    say({"join", name});
    say("}");
  }

  void statements(Context context, uint32_t count) {
    for (; count > 0; --count) statement(context);
  }

  void block(std::initializer_list<std::string> opening, Context context, uint32_t least = 1) {
    say(opening);
    ++context.depth;
    statements(context, least + below(2));
    say("}");
  }

  void plainAccess(Context context) {
    if (oneIn(16)) return say({"clear", context.inKernel ? pick({"a", "c", "s"}) : pick({"a", "c"})});
    if (oneIn(2)) return say({"store", cell(context, false), value()});
    say({"load", cell(context, false)});
    observe(context);
  }

  void atomicAccess(Context context) {
    const std::string verb =
        pick({"atomic-load", "atomic-load", "atomic-store", "exchange", "swap", context.inSpin ? "max" : "add"});
    say({verb, cell(context, true), verb == "atomic-load" ? "" : value(), scope(context), order(),
         oneIn(6) ? "unused" : ""});
    observe(context);
  }

  void maybeFence(Context context, const char* order) {
    if (!oneIn(4)) say({"fence", oneIn(3) ? order : "both", scope(context), spaces()});
  }

  // One half of handing data over. Random statements would seldom get it right.
  void passData(Context context) {
    const std::string flag = cell(context, true);
    const bool usesFence = oneIn(2);
    const bool picksThread = mayTell(context) && !oneIn(4);
    if (picksThread) say({pick({"if-rank", "if-block"}), bit(), "{"});
    if (oneIn(2)) {
      plainAccess(context);
      if (usesFence) maybeFence(context, "release");
      say({pick({"atomic-store", "exchange", "max"}), flag, "1", scope(context), usesFence ? "" : "release"});
    } else {
      say({"atomic-load", flag, scope(context), usesFence ? "" : "acquire"});
      say("if 1 {");
      if (usesFence) maybeFence(context, "acquire");
      plainAccess(context);
      say("}");
    }
    if (picksThread) say("}");
  }

  void criticalSection(Context context) {
    const std::string lock = pick({"c", "c", "c", "d"});
    const bool usesFence = oneIn(2);
    say("until 0 {");
    say({pick({"swap", "exchange"}), lock, "1", scope(context), usesFence ? "" : "acquire"});
    say("}");
    if (usesFence) maybeFence(context, "acquire");
    plainAccess(context);
    if (usesFence) maybeFence(context, "release");
    if (!oneIn(10)) say({"atomic-store", lock, "0", scope(context), usesFence ? "" : "release"});
  }

  void statement(Context context) {
    for (int attempt = 0; attempt < 8; ++attempt) {
      if (tryStatement(features_[below(features_.size())], context)) return;
    }
    say("see");
  }

  bool tryStatement(Feature feature, Context context) {
    const bool mayNest = context.depth < 2;
    const bool mayMeet = context.inKernel && !context.inSpin && (context.isUniform || oneIn(4));
    Context inner = context;
    inner.isUniform = false;
    switch (feature) {
      case Plain: plainAccess(context); return true;
      case Atomics: atomicAccess(context); return true;
      case Counting:
        say({context.inSpin ? "max" : pick({"add", "add", "max"}), cell(context, true), value(), scope(context),
             "unused"});
        return true;
      case Fences: say({"fence", pick({"acquire", "release", "both"}), scope(context), spaces()}); return true;
      case Passing: passData(context); return true;
      case Locks:
        if (context.depth == 0) criticalSection(context);
        return context.depth == 0;
      case Barriers:
        if (mayMeet && oneIn(8)) say({branch(context), bit(), "{ barrier }"});
        if (mayMeet && !oneIn(8))
          say({"barrier", context.inCluster && !oneIn(3) ? "cluster" : oneIn(5) ? "device" : "", spaces()});
        return mayMeet;
      case Warps:
        if (mayMeet && !context.inSection) say("sync-warp");
        return mayMeet && !context.inSection;
      case Phases:
        if (!oneIn(8)) say("arrive");
        if (oneIn(4)) plainAccess(context);
        if (!oneIn(4)) say("wait");
        return true;
      case Sections:
        inner.inSection = true;
        if (mayNest) block({"atomic {"}, inner);
        return mayNest;
      case Guards:
        inner.inSection = true;
        if (mayNest) block({"when", cell(context, !racesOff_), bit(), racesOff_ ? "" : "relaxed", "{"}, inner, 0);
        return mayNest;
      case Yields:
        inner.inSection = true;
        if (context.inSection) say("yield");
        if (!context.inSection && mayNest) block({"atomic {"}, inner, 2);
        return context.inSection || mayNest;
      case Spins:
        inner.inSpin = true;
        if (mayNest) block({"until", pick({"0", "1", "1", "2"}), "{"}, inner);
        return mayNest;
      case Repeats:
        if (!mayNest || context.inRepeat) return false;
        context.inRepeat = true;
        block({"repeat {"}, context);
        return true;
      case Branches:
        if (mayNest) block({branch(context), bit(), "{"}, inner);
        return mayNest;
      case Inputs:
        if (mayNest) block({"if-input", bit(), "{"}, context);
        return mayNest;
      case Choices:
        say("choose");
        observe(context);
        return true;
      case Assumptions: say({"assume", pick({"1", "1", "2", "0"})}); return true;
      case Frees:
        if (!heapInFrame_) say("free");
        return !heapInFrame_;
      case Joins: say({"join", label()}); return true;
      case Polls:
        say({"poll", label()});
        observe(context);
        return true;
      case Exits:
        if (context.isLeaf) say({branch(context), bit(), "{ exit }"});
        return context.isLeaf;
      default: return false;
    }
  }

  std::mt19937_64 random_;
  std::string text_;
  std::vector<Feature> features_;
  bool wantsSymmetry_ = false;
  bool racesOff_ = false;
  bool heapInFrame_ = false;
  uint32_t cellCount_ = 1;
  uint32_t threadsLeft_ = 0;
  uint32_t labels_ = 0;
};

}  // namespace

std::string generate(uint64_t seed) { return seed % 8 == 7 ? Generator(seed).pipeline() : Generator(seed).program(); }

}  // namespace turnstile::sketch
