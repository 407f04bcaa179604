#include "frontend/ptx_module/block_order.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

#include "frontend/text.h"

namespace turnstile::frontend::ir::ptx {
namespace {

constexpr uint32_t none = UINT32_MAX;

bool endsBlock(const Statement& statement) { return isAmong(statement.opcode, {"bra", "brx", "ret", "exit", "trap"}); }

bool mayMeetOthers(const Statement& statement) {
  return isAmong(statement.opcode, {"bar", "barrier", "call"}) ? !statement.has("warp") : statement.has("aligned");
}

// Until the end, blocks are numbered as they stand in the text.
class Orderer {
 public:
  explicit Orderer(const Body& body) : body_(body) {}

  BlockOrder order() {
    findBlocks();
    search();
    findLoops();
    const std::vector<uint32_t> layout = layOut();
    std::vector<uint32_t> placeOf(nodes_.size(), none);
    for (uint32_t place = 0; place < layout.size(); ++place) placeOf[layout[place]] = place;

    BlockOrder result;
    uint32_t lastMeeting = none;
    for (const uint32_t id : layout) {
      Block& block = result.blocks.emplace_back(nodes_[id].block);
      if (block.next) block.next = placeOf[*block.next];
      const auto first = body_.statements.begin();
      if (std::any_of(first + static_cast<ptrdiff_t>(block.begin), first + static_cast<ptrdiff_t>(block.end),
                      mayMeetOthers))
        lastMeeting = placeOf[id];
      for (const uint32_t header : nodes_[id].successors) {
        const bool closesOwnLoop = header == id || (header == nodes_[id].loop && nodes_[id].members.empty());
        if (closesOwnLoop && (lastMeeting == none || lastMeeting < placeOf[header]))
          result.blocks[placeOf[header]].endOfInnerLoop = placeOf[id];
      }
    }
    for (const Label& label : body_.labels) {
      const uint32_t place = placeOf[blockAt_[label.statement]];
      result.blockOfLabel.push_back(place == none ? std::nullopt : std::optional(place));
    }
    return result;
  }

 private:
  struct Node {
    Block block;
    std::vector<uint32_t> successors;
    std::vector<uint32_t> predecessors;
    uint32_t entered = none;  // its number in the depth-first search, and that of its last descendant
    uint32_t left = 0;
    uint32_t loop = none;           // the header of the innermost loop around it, other than its own
    std::vector<uint32_t> members;  // of the loop that it heads, where a header stands for its loop
  };

  void findBlocks() {
    const size_t count = body_.statements.size();
    std::vector<bool> starts(count + 1);
    starts[0] = starts[count] = true;
    for (size_t i = 0; i < count; ++i) {
      if (endsBlock(body_.statements[i])) starts[i + 1] = true;
      for (const uint32_t label : targetsOf(body_, body_.statements[i])) starts[body_.labels[label].statement] = true;
    }
    for (size_t i = 0; i <= count; ++i) {
      if (starts[i]) nodes_.push_back({{.begin = i}});
      nodes_.back().block.end = std::min(i + 1, count);
      blockAt_.push_back(static_cast<uint32_t>(nodes_.size() - 1));
    }
    for (uint32_t id = 0; id + 1 < nodes_.size(); ++id) {
      Node& node = nodes_[id];
      const Statement& last = body_.statements[node.block.end - 1];
      for (const uint32_t label : targetsOf(body_, last))
        node.successors.push_back(blockAt_[body_.labels[label].statement]);
      if (last.guard || !endsBlock(last)) node.successors.push_back(node.block.next.emplace(id + 1));
      // Searching the later ones first keeps the order of the text where that is possible.
      std::ranges::sort(node.successors, std::greater());
    }
  }

  void search() {
    std::vector<std::pair<uint32_t, size_t>> stack;
    const auto enter = [&](uint32_t id) {
      nodes_[id].entered = static_cast<uint32_t>(preorder_.size());
      preorder_.push_back(id);
      stack.emplace_back(id, 0);
    };
    for (enter(0); !stack.empty();) {
      auto& [id, taken] = stack.back();
      if (taken == nodes_[id].successors.size()) {
        nodes_[id].left = static_cast<uint32_t>(preorder_.size() - 1);
        postorder_.push_back(id);
        stack.pop_back();
        continue;
      }
      const uint32_t successor = nodes_[id].successors[taken++];
      nodes_[successor].predecessors.push_back(id);
      if (nodes_[successor].entered == none) enter(successor);
    }
  }

  // From the innermost outwards. An entry into the middle of a loop is ignored.
  void findLoops() {
    boost::disjoint_sets_with_storage<> sets(nodes_.size());
    std::vector<uint32_t> headerOfSet(nodes_.size());
    for (uint32_t id = 0; id < nodes_.size(); ++id) headerOfSet[id] = id;
    for (const uint32_t header : llvm::reverse(preorder_)) {
      for (std::vector<uint32_t> work = nodes_[header].predecessors; !work.empty();) {
        const uint32_t id = headerOfSet[sets.find_set(work.back())];
        work.pop_back();
        if (nodes_[id].entered <= nodes_[header].entered || nodes_[id].entered > nodes_[header].left) continue;
        nodes_[id].loop = header;
        sets.union_set(id, header);
        headerOfSet[sets.find_set(header)] = header;
        llvm::append_range(work, nodes_[id].predecessors);
      }
    }
  }

  // The members of each loop come in reverse postorder.
  std::vector<uint32_t> layOut() {
    std::vector<uint32_t> stack;
    for (const uint32_t id : postorder_)
      (nodes_[id].loop == none ? stack : nodes_[nodes_[id].loop].members).push_back(id);
    std::vector<uint32_t> layout;
    while (!stack.empty()) {
      layout.push_back(stack.back());
      stack.pop_back();
      llvm::append_range(stack, nodes_[layout.back()].members);
    }
    return layout;
  }

  const Body& body_;
  std::vector<Node> nodes_;
  std::vector<uint32_t> blockAt_;  // by statement
  std::vector<uint32_t> preorder_;
  std::vector<uint32_t> postorder_;
};

}  // namespace

std::vector<uint32_t> targetsOf(const Body& body, const Statement& statement) {
  std::vector<uint32_t> targets;
  for (const PtxOperand& operand : statement.operands) {
    if (!operand.is(PtxOperand::Kind::Label)) continue;
    if (statement.opcode == "bra") targets.push_back(operand.id);
    if (statement.opcode != "brx") continue;
    for (const PtxOperand& target : body.labels[operand.id].targets) {
      if (target.is(PtxOperand::Kind::Label)) targets.push_back(target.id);
    }
  }
  return targets;
}

BlockOrder orderBlocks(const Body& body) { return Orderer(body).order(); }

}  // namespace turnstile::frontend::ir::ptx
