#include "model/ir/reachability.h"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dominator_tree.hpp>
#include <boost/graph/strong_components.hpp>
#include <set>

#include "model/ir/shared_layout.h"
#include "model/state/pointer.h"

namespace turnstile::model {
namespace {

bool callMayReach(const Program& program, const Instruction& call, const std::vector<bool>& reaches) {
  const auto entryReaches = [&](const Function& function) { return reaches[raw(function.begin)]; };
  if (call.a.isRegister()) return std::ranges::any_of(program.functions, entryReaches);
  const std::optional<FunctionId> callee = functionOf(program.constants[call.a.index()].bits);
  return callee && raw(*callee) < program.functions.size() && entryReaches(program.functions[raw(*callee)]);
}

template <typename CallReaches>
std::vector<bool> spread(const Program& program, const std::function<bool(const Instruction&)>& isSought,
                         CallReaches callReaches) {
  std::vector<bool> reaches(program.code.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = program.code.size(); i-- > 0;) {
      if (reaches[i]) continue;
      const Instruction& instruction = program.code[i];
      reaches[i] = isSought(instruction) || (instruction.fallsThrough() && reaches[i + 1]) ||
                   (instruction.hasTarget() && reaches[instruction.x]) ||
                   (instruction.op == Op::Call && callReaches(program, instruction, reaches));
      changed |= reaches[i];
    }
  }
  return reaches;
}

std::vector<uint32_t> findCycles(const Program& program, uint32_t begin, uint32_t end) {
  boost::adjacency_list<> graph(end - begin);
  for (uint32_t i = begin; i < end; ++i) {
    if (program.code[i].hasTarget()) boost::add_edge(i - begin, program.code[i].x - begin, graph);
    if (program.code[i].fallsThrough()) boost::add_edge(i - begin, i + 1 - begin, graph);
  }
  std::vector<uint32_t> component(end - begin);
  boost::strong_components(graph, component.data());
  return component;
}

// Paths that never return have no say. None stands for the return itself, or for no return at all.
std::optional<uint32_t> postDominator(const Program& program, uint32_t begin, uint32_t end, uint32_t pc) {
  using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS>;
  const uint32_t exit = end - begin;
  std::vector<std::vector<uint32_t>> predecessors(exit + 1);
  for (uint32_t i = begin; i < end; ++i) {
    const Instruction& instruction = program.code[i];
    if (instruction.hasTarget()) predecessors[instruction.x - begin].push_back(i - begin);
    if (instruction.fallsThrough()) predecessors[i + 1 - begin].push_back(i - begin);
    if (instruction.op == Op::Return) predecessors[exit].push_back(i - begin);
  }
  // Boost's algorithm wants no edge from a vertex that it cannot reach.
  Graph reversed(exit + 1);
  std::vector<bool> isReached(exit + 1);
  for (std::vector<uint32_t> work = {exit}; !work.empty();) {
    const uint32_t at = work.back();
    work.pop_back();
    for (const uint32_t before : predecessors[at]) {
      boost::add_edge(at, before, reversed);
      if (!isReached[before]) work.push_back(before);
      isReached[before] = true;
    }
  }
  std::vector<size_t> dominators(exit + 1, exit);
  boost::lengauer_tarjan_dominator_tree(
      reversed, exit, boost::make_iterator_property_map(dominators.begin(), get(boost::vertex_index, reversed)));
  return dominators[pc - begin] >= exit ? std::nullopt
                                        : std::optional(static_cast<uint32_t>(begin + dominators[pc - begin]));
}

bool locatesDynamicShared(const Instruction& instruction) {
  return instruction.op == Op::Locate && instruction.as<Coordinate>() == Coordinate::DynamicShared;
}

// Calls through pointers are not followed.
void forEachInstructionCalledBy(const Program& program, FunctionId kernel,
                                const std::function<void(const Instruction&)>& visit) {
  std::set<FunctionId> reached = {kernel};
  for (std::vector<FunctionId> work = {kernel}; !work.empty();) {
    const Function& function = program.functions[raw(work.back())];
    work.pop_back();
    for (uint32_t pc = raw(function.begin); pc < raw(function.end); ++pc) {
      const Instruction& instruction = program.code[pc];
      visit(instruction);
      if (instruction.op != Op::Call || !instruction.a.isConstant()) continue;
      const std::optional<FunctionId> callee = functionOf(program.constants[instruction.a.index()].bits);
      if (callee && raw(*callee) < program.functions.size() && reached.insert(*callee).second) work.push_back(*callee);
    }
  }
}

}  // namespace

bool hasNoWayOut(const Program& program, uint32_t pc) {
  const auto isExit = [&](const Instruction& each) {
    if (each.op != Op::Exit) return false;
    const Instruction* before = &each == program.code.data() ? &each : &each - 1;
    return before->op != Op::Assert || before->a.isRegister() || program.constants[before->a.index()].bits != 0;
  };
  // The runtime starts kernels through pointers, which would otherwise stand for any function.
  const auto callMayEnd = [](const Program& whole, const Instruction& call, const std::vector<bool>& ends) {
    return !(call.flags.inRuntime && call.a.isRegister()) && callMayReach(whole, call, ends);
  };
  const std::vector<bool> mayEnd = spread(program, isExit, callMayEnd);
  std::vector<bool> isSeen(program.code.size());
  for (std::vector<uint32_t> work = {pc}; !work.empty();) {
    const uint32_t at = work.back();
    work.pop_back();
    if (isSeen[at]) continue;
    isSeen[at] = true;
    const Instruction& instruction = program.code[at];
    if (instruction.op == Op::Return || isExit(instruction)) return false;
    if (instruction.op == Op::Call && callMayEnd(program, instruction, mayEnd)) return false;
    const bool isDecided = instruction.op == Op::Branch && instruction.a.isConstant();
    const bool jumps = isDecided && program.constants[instruction.a.index()].bits == instruction.variant;
    if (instruction.hasTarget() && (jumps || !isDecided)) work.push_back(instruction.x);
    if (instruction.fallsThrough() && !jumps) work.push_back(at + 1);
  }
  return true;
}

bool failsAtOnce(const Program& program, uint32_t pc) {
  const Instruction& first = program.code[pc];
  return first.op == Op::Assert && first.as<ViolationKind>() == ViolationKind::Assertion && first.a.isConstant() &&
         program.constants[first.a.index()].bits == 0;
}

bool hasLastingEffect(const Instruction& instruction) {
  const bool changesHeap = (instruction.op == Op::Allocate && instruction.as<Lifetime>() != Lifetime::Frame) ||
                           (instruction.op == Op::Free && instruction.variant == 0);
  return changesHeap || instruction.op == Op::Exit || instruction.op == Op::Spawn || instruction.op == Op::Reserve;
}

Meeting findMeeting(const Program& program, uint32_t branch, const std::vector<bool>& synchronizes,
                    const std::vector<bool>& hasEffects) {
  const Function& function = program.functions[raw(program.functionAt(InstructionId{branch}))];
  const uint32_t begin = raw(function.begin);
  Meeting meeting{postDominator(program, begin, raw(function.end), branch), true};
  std::vector<bool> isSeen(raw(function.end) - begin);
  for (std::vector<uint32_t> work = {branch}; !work.empty();) {
    const uint32_t pc = work.back();
    work.pop_back();
    if (pc == meeting.pc || isSeen[pc - begin]) continue;
    isSeen[pc - begin] = true;
    const Instruction& instruction = program.code[pc];
    const bool meets = instruction.traits().effect == Effect::Meets ||
                       (instruction.op == Op::Call && callMayReach(program, instruction, synchronizes));
    if (meets || (instruction.op == Op::Return && instruction.list != 0)) meeting.canMerge = false;
    if (hasLastingEffect(instruction) || (instruction.hasTarget() && instruction.x <= branch && pc >= branch) ||
        (instruction.op == Op::Call && callMayReach(program, instruction, hasEffects)))
      meeting.isPlain = false;
    if (instruction.hasTarget()) work.push_back(instruction.x);
    if (instruction.fallsThrough()) work.push_back(pc + 1);
  }
  return meeting;
}

std::vector<bool> mayReach(const Program& program, std::initializer_list<Op> ops) {
  return mayReach(program, [&](const Instruction& each) { return std::ranges::find(ops, each.op) != ops.end(); });
}

std::vector<bool> mayReach(const Program& program, const std::function<bool(const Instruction&)>& isSought) {
  return spread(program, isSought, callMayReach);
}

std::vector<uint32_t> findSharedIndices(const Program& program, FunctionId kernel) {
  std::set<uint32_t> indices;
  forEachInstructionCalledBy(program, kernel, [&](const Instruction& instruction) {
    if (instruction.op == Op::SharedAddress) indices.insert(instruction.x);
    if (locatesDynamicShared(instruction)) indices.insert(static_cast<uint32_t>(program.globals.size()));
    if (instruction.op != Op::Call || instruction.a.isConstant()) return;
    for (uint32_t index = 0; index < program.globals.size(); ++index) {
      if (program.variables[raw(program.globals[index].variable)].space == Space::Shared) indices.insert(index);
    }
  });
  return {indices.begin(), indices.end()};
}

uint32_t findDynamicAlignment(const Program& program, FunctionId kernel) {
  uint32_t alignment = 0;
  forEachInstructionCalledBy(program, kernel, [&](const Instruction& instruction) {
    if (locatesDynamicShared(instruction) && instruction.x != 0)
      alignment = std::max(alignment, program.variables[instruction.x - 1].alignment);
  });
  return alignment;
}

bool usesAsyncProxy(const Program& program) {
  return std::ranges::any_of(program.code, [&](const Instruction& each) {
    return (each.op == Op::Issue && usesAsyncProxy(each.as<AsyncQueue>())) ||
           (each.isCollective() && program.collectives[each.x].accumulators != 0);
  });
}

void markBarrierLoops(Program& program) {
  program.loopEnds.resize(program.code.size());
  // Each gives a test for an instruction that is of some kind, or that may call one.
  const auto leadingTo = [&](bool (*isSought)(const Instruction&)) {
    return [&program, isSought, reaches = mayReach(program, isSought)](const Instruction& each) {
      return isSought(each) || (each.op == Op::Call && callMayReach(program, each, reaches));
    };
  };
  const auto isBarrier = leadingTo([](const Instruction& each) { return each.op == Op::Barrier; });
  const auto isGridBarrier =
      leadingTo([](const Instruction& each) { return each.op == Op::Barrier && each.as<Scope>() != Scope::Block; });
  const auto isOfWarp = leadingTo(
      [](const Instruction& each) { return each.op == Op::Warp && comparesIterations(each.as<WarpOperation>()); });
  const auto isCollective = [&](const Instruction& each) { return isBarrier(each) || isOfWarp(each); };
  for (const Function& function : program.functions) {
    const uint32_t begin = raw(function.begin);
    const uint32_t end = raw(function.end);
    if (std::none_of(&program.code[begin], program.code.data() + end, isCollective)) continue;
    const std::vector<uint32_t> cycle = findCycles(program, begin, end);
    // From the last jump up, so that the end of a loop is known at each of its other jumps.
    for (uint32_t i = end; i-- > begin;) {
      Instruction& jump = program.code[i];
      if (!jump.hasTarget() || jump.traits().flow == Flow::Guards || jump.x > i) continue;
      if (cycle[i - begin] != cycle[jump.x - begin]) continue;
      uint32_t& loopEnd = program.loopEnds[jump.x];
      if (loopEnd == 0 && std::any_of(&program.code[jump.x], &jump, isCollective)) loopEnd = i;
      jump.flags.countsIterations = loopEnd != 0;
      jump.flags.cooperative = loopEnd == i && std::any_of(&program.code[jump.x], &jump, std::cref(isGridBarrier));
      jump.flags.fresh = loopEnd == i && std::none_of(&program.code[jump.x], &jump, std::cref(isBarrier));
    }
  }
}

}  // namespace turnstile::model
