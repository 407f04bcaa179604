#include "frontend/ptx_module/uses.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <numeric>
#include <optional>

#include "frontend/text.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using Kind = PtxOperand::Kind;
using Sort = Element::Sort;
using AsAddress = Use::AsAddress;

enum Operation : uint8_t { OnFloats = 1, OnHalves = 2, OnIntegers = 4, NotOfPointers = 8 };

// The smaller element wins, since a count of such elements must not make a buffer larger than it is.
Element join(Element one, Element other) {
  const auto rank = [](Element each) {
    return std::tuple(each.sort == Sort::Pointer, each.bytes != 0, -int64_t{each.bytes}, each.sort);
  };
  return rank(one) < rank(other) ? other : one;
}

uint8_t operationOn(const Statement& statement, size_t operand) {
  const std::vector<std::string_view> names = statement.typeNames();
  if (names.empty() || statement.opcode.ends_with("mma")) return 0;
  const std::string_view name = operand == 0 ? names.front() : names.back();
  if (name == "f32" || name == "f64") return OnFloats;
  if (name.starts_with("f16") || name.starts_with("bf16")) return OnHalves;
  const bool computes = isAmong(statement.opcode, {"add", "sub", "mul", "mad", "div", "rem", "min", "max", "setp",
                                                   "abs", "neg", "cvt", "atom", "red"});
  return computes && !name.starts_with('b') ? OnIntegers : 0;
}

}  // namespace

class Uses::Builder {
 public:
  Builder(Uses& uses, const Module& module, const Reach& reach, const std::map<const Function*, Holdings>& holdings)
      : result_(uses), module_(module) {
    sources_[storedAnywhere_].push_back({storedElsewhere_, false});
    for (const Function* function : reach.functions) {
      result_.firstNodes_[function] = static_cast<Node>(sources_.size());
      for (size_t id = 0; id < function->body.registers.size(); ++id) addNode();
    }
    for (const Function* function : reach.functions) addFunction(*function, holdings.at(function));
    const Body outside;
    for (const Variable* variable : reach.variables) {
      for (const InitialValue& initial : variable->initialValues) {
        if (const Variable* target = module.variableOf(outside, initial.value))
          useOf(nodeOf(*target)).mayBeWritten = true;
      }
    }
    mergeCopies();
    spread();
    for (const Access& access : accesses_) {
      Element element = result_.elementAt(access.value, access.bytes);
      if (element.sort == Sort::Pointer && !access.isLoad) element.sort = Sort::Integer;
      Use& use = useOf(access.base);
      use.pointee = join(use.pointee, element);
      use.pointeeHasNumbers |= element.sort != Sort::Pointer && access.isLoad;
      if (element.sort != Sort::Pointer) continue;
      use.pointeeHasUnplacedPointers |= !access.place;
      if (access.place) result_.pointerOffsets_[access.place->first].insert(access.place->second);
    }
    spread();
  }

 private:
  struct Source {
    Node node;
    bool isSure;
  };
  struct Access {
    Node base;
    Node value;
    uint32_t bytes;
    bool isLoad;
    std::optional<ConstantAddress> place;
  };

  Node addNode() {
    sources_.emplace_back();
    result_.uses_.emplace_back();
    result_.operations_.push_back(0);
    return static_cast<Node>(sources_.size() - 1);
  }

  Use& useOf(Node node) { return result_.uses_[node]; }

  Node nodeOf(const Variable& variable) {
    const auto known = result_.variables_.find(&variable);
    return known != result_.variables_.end() ? known->second : result_.variables_[&variable] = addNode();
  }

  // Anything but a register or a variable gets a node of its own.
  Node nodeOf(const Function& function, const PtxOperand& operand) {
    if (operand.is(Kind::Register)) return result_.firstNodes_.at(&function) + operand.id;
    const Variable* variable = module_.variableOf(function.body, operand);
    return variable != nullptr ? nodeOf(*variable) : addNode();
  }

  Node nodeOf(const PtxOperand& operand) { return nodeOf(*function_, operand); }

  void addCopy(Node to, Node from) {
    sources_[to].push_back({from, true});
    copies_.emplace_back(to, from);
  }

  void addFunction(const Function& function, const Holdings& holdings) {
    function_ = &function;
    holdings_ = &holdings;
    for (const Statement& statement : function.body.statements) {
      const std::vector<size_t> bases = holdings.basesOf(statement);
      for (const auto& [index, operand] : llvm::enumerate(statement.operands)) {
        if (index != 0 && operand.is(Kind::Register) && !llvm::is_contained(bases, index) && needsNumbers(statement))
          result_.operations_[nodeOf(operand)] |= NotOfPointers;
      }
    }
    for (const Statement& statement : function.body.statements) addStatement(statement);
  }

  // Pointers are compared with each other and with null, subtracted, and cut up to test their alignment.
  [[nodiscard]] bool needsNumbers(const Statement& statement) const {
    if (statement.opcode == "cvt") return statement.has("f32") || statement.has("f64");
    if (statement.opcode != "setp") return isAmong(statement.opcode, {"add", "mul", "mad", "shl", "div"});
    return llvm::any_of(statement.operands,
                        [&](const PtxOperand& each) { return holdings_->of(each).kind == Holding::Kind::Number; });
  }

  void addStatement(const Statement& statement) {
    if (statement.opcode == "call" && addCall(statement)) return;
    const std::vector<size_t> bases = holdings_->basesOf(statement);
    const bool copies = isAmong(statement.opcode, {"mov", "selp", "shfl"});
    for (const auto& [index, operand] : llvm::enumerate(statement.operands)) {
      if (operand.is(Kind::Address)) {
        addAccess(statement, index);
        continue;
      }
      const bool isBase = llvm::is_contained(bases, index);
      if (isBase) addDerivation(statement, operand, bases.size() == 1 || copies);
      for (const PtxOperand& element : elementsOf(operand)) {
        if (!element.is(Kind::Register) && !element.is(Kind::Variable) && !element.is(Kind::Symbol)) continue;
        const Node node = nodeOf(element);
        result_.operations_[node] |= operationOn(statement, index);
        useOf(node).mayBeWritten |= index != 0 && !isBase && statement.opcode != "setp";
      }
    }
    if (copies && statement.operands.size() > 1) addCopies(statement);
  }

  void addDerivation(const Statement& statement, const PtxOperand& base, bool isOnlyBase) {
    const PtxOperand& target = statement.operands[0];
    const bool isNumber = holdings_->of(target).isNumber();
    const Node source = nodeOf(base);
    if (isNumber) {
      useOf(source).mayBeWritten = true;
    } else {
      // Code that was written by hand may use one register for a number and later for an address.
      const bool isReused =
          !holdings_->isDefinedOnce(target.id) && (result_.operations_[nodeOf(target)] & NotOfPointers) != 0;
      sources_[nodeOf(target)].push_back({source, isOnlyBase && !isReused});
    }
    if (statement.opcode == "cvta") useOf(source).asAddress = AsAddress::Sure;
  }

  void addCopies(const Statement& statement) {
    const PtxOperand& target = elementsOf(statement.operands[0])[0];
    const PtxOperand& source = statement.operands[1];
    if (statement.operands[0].is(Kind::Vector) || source.is(Kind::Vector)) {
      const Node whole = nodeOf(source.is(Kind::Vector) ? target : source);
      if (statement.type() == model::types::i32) result_.operations_[whole] |= OnHalves;
      return;
    }
    for (size_t i = 1; i < std::min<size_t>(statement.operands.size(), statement.opcode == "selp" ? 3 : 2); ++i)
      copies_.emplace_back(nodeOf(target), nodeOf(statement.operands[i]));
  }

  void addAccess(const Statement& statement, size_t index) {
    const bool isLoad = statement.opcode == "ld" || statement.opcode == "ldu";
    if (auto slot = holdings_->slotLoadedBy(statement)) {
      for (const PtxOperand& target : elementsOf(statement.operands[0])) {
        const auto [entry, isNew] = result_.members_[function_].try_emplace(*slot);
        if (isNew) entry->second.node = addNode();
        entry->second.bytes = std::max(entry->second.bytes, statement.type()->bytes());
        addCopy(nodeOf(target), entry->second.node);
        slot->second += statement.type()->bytes();
      }
      return;
    }
    const Node base = nodeOf(statement.operands[index].elements[0]);
    useOf(base).asAddress = AsAddress::Sure;
    useOf(base).mayBeWritten |= !isLoad;
    const size_t valueIndex = isLoad || statement.opcode == "atom" ? 0 : 1;
    if (!isAmong(statement.opcode, {"ld", "ldu", "st", "atom", "red"}) || valueIndex >= statement.operands.size())
      return;
    const uint32_t bytes = statement.type() ? statement.type()->bytes() : statement.has("b128") ? 8 : 2;
    auto place = holdings_->constantAddressOf(statement.operands[index]);
    for (const PtxOperand& element : elementsOf(statement.operands[valueIndex])) {
      const Node value = nodeOf(element);
      accesses_.push_back({base, value, bytes, valueIndex == 0, place});
      if (bytes == 8 && statement.space() != StateSpace::Global && statement.space() != StateSpace::Constant)
        addFlowThroughMemory(value, isLoad, place);
      if (place) place->second += bytes;
    }
  }

  // What a kernel stores for itself comes out of a load from the same place, and may come out of any other.
  void addFlowThroughMemory(Node value, bool isLoad, const std::optional<ConstantAddress>& place) {
    if (!place) return sources_[isLoad ? value : storedElsewhere_].push_back({isLoad ? storedAnywhere_ : value, false});
    const auto [entry, isNew] = places_.try_emplace(*place);
    if (isNew) {
      entry->second = addNode();
      sources_[entry->second].push_back({storedElsewhere_, false});
      sources_[storedAnywhere_].push_back({entry->second, false});
    }
    isLoad ? addCopy(value, entry->second) : addCopy(entry->second, value);
  }

  // False if the callee is not known, and then its arguments are as good as stored.
  bool addCall(const Statement& statement) {
    const Call call = callOf(statement);
    const Function* callee = call.callee != nullptr ? module_.functionOf(*call.callee) : nullptr;
    if (callee == nullptr || !callee->isDefined) {
      if (callee == nullptr && call.callee != nullptr) useOf(nodeOf(*call.callee)).asAddress = AsAddress::Sure;
      for (const PtxOperand& argument : call.arguments) {
        const Node node = nodeOf(argument);
        if (callee == nullptr) sources_[addAnyAddress()].push_back({node, false});
      }
      return false;
    }
    for (const auto& [argument, parameter] : llvm::zip(call.arguments, callee->parameters))
      addCopy(nodeOf(*callee, parameter.operand), nodeOf(argument));
    for (const auto& [target, result] : llvm::zip(call.results, callee->results))
      addCopy(nodeOf(target), nodeOf(*callee, result.operand));
    return true;
  }

  Node addAnyAddress() {
    const Node node = addNode();
    useOf(node).asAddress = AsAddress::Maybe;
    return node;
  }

  void mergeCopies() {
    std::vector<uint8_t>& operations = result_.operations_;
    boost::disjoint_sets_with_storage<> sets(operations.size());
    for (const auto& [one, other] : copies_) sets.union_set(one, other);
    for (Node node = 0; node < operations.size(); ++node) operations[sets.find_set(node)] |= operations[node];
    for (Node node = 0; node < operations.size(); ++node) operations[node] = operations[sets.find_set(node)];
  }

  // Each node changes only a few times.
  void spread() {
    std::vector<Node> work(sources_.size());
    std::iota(work.begin(), work.end(), 0);
    while (!work.empty()) {
      const Node node = work.back();
      work.pop_back();
      const Use use = useOf(node);
      for (const auto& [source, isSure] : sources_[node]) {
        Use joined = useOf(source);
        joined.asAddress =
            std::max(joined.asAddress, isSure ? use.asAddress : std::min(use.asAddress, AsAddress::Maybe));
        joined.mayBeWritten |= use.mayBeWritten;
        joined.pointeeHasNumbers |= use.pointeeHasNumbers;
        if (isSure) {
          joined.pointee = join(joined.pointee, use.pointee);
          joined.pointeeHasUnplacedPointers |= use.pointeeHasUnplacedPointers;
        }
        if (std::exchange(useOf(source), joined) != joined) work.push_back(source);
      }
    }
  }

  Uses& result_;
  const Module& module_;
  std::vector<std::vector<Source>> sources_;
  std::map<ConstantAddress, Node> places_;
  Node storedElsewhere_ = addNode();  // than at those
  Node storedAnywhere_ = addNode();
  std::vector<std::pair<Node, Node>> copies_;
  std::vector<Access> accesses_;
  const Function* function_ = nullptr;
  const Holdings* holdings_ = nullptr;
};

Uses::Uses(const Module& module, const Reach& reach, const std::map<const Function*, Holdings>& holdings) {
  const Builder builder(*this, module, reach, holdings);
}

Use Uses::of(const Variable& variable) const {
  const auto found = variables_.find(&variable);
  return found == variables_.end() ? Use() : uses_[found->second];
}

std::optional<std::set<uint64_t>> Uses::pointerOffsetsOf(const Variable& variable) const {
  if (of(variable).pointeeHasUnplacedPointers) return std::nullopt;
  const auto found = pointerOffsets_.find(&variable);
  return found == pointerOffsets_.end() ? std::set<uint64_t>() : found->second;
}

Element Uses::elementAt(Node node, uint32_t bytes) const {
  const uint8_t operations = operations_[node];
  if (bytes == 8 && uses_[node].asAddress == AsAddress::Sure) return {bytes, Sort::Pointer};
  if ((operations & OnHalves) != 0 && bytes >= 2) return {2, Sort::Fraction};
  if ((operations & OnIntegers) != 0 || bytes == 1) return {bytes, Sort::Integer};
  return {bytes, (operations & OnFloats) != 0 && bytes >= 4 ? Sort::Fraction : Sort::Unknown};
}

Element Uses::valueOf(const Function& function, uint32_t id) const {
  return elementAt(firstNodes_.at(&function) + id, function.body.registers[id].type.bytes());
}

std::map<Slot, SlotUse> Uses::slotsOf(const Function& kernel) const {
  std::map<Slot, SlotUse> slots;
  const auto add = [&](Slot slot, Node node, uint32_t bytes) {
    const Element value = elementAt(node, bytes);
    slots[slot] = {value.bytes == bytes ? value : Element{bytes}, uses_[node],
                   (operations_[node] & NotOfPointers) != 0};
  };
  for (const auto& [index, parameter] : llvm::enumerate(kernel.parameters)) {
    if (parameter.operand.is(Kind::Register))
      add({index, 0}, firstNodes_.at(&kernel) + parameter.operand.id, parameter.declaration.elementBytes);
  }
  if (const auto members = members_.find(&kernel); members != members_.end()) {
    for (const auto& [slot, member] : members->second) add(slot, member.node, member.bytes);
  }
  return slots;
}

}  // namespace turnstile::frontend::ir::ptx
