#include "frontend/llvm/analysis/value_flow.h"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

#include "frontend/text.h"

namespace turnstile::frontend::ir {
namespace {

using llvm::dyn_cast;
using llvm::isa;

bool isUnused(const llvm::Function& function) {
  return function.use_empty() && function.getName() != "main" &&
         function.getCallingConv() != llvm::CallingConv::PTX_Kernel;
}

// By the patterns of mangled names.
bool calls(const llvm::Value& value, std::initializer_list<const char*> symbols) {
  const auto* call = dyn_cast<llvm::CallInst>(&value);
  return call != nullptr && matches(call->getCalledOperand()->getName(), symbols);
}

// It writes a text where its first argument points.
bool formats(const llvm::Instruction& instruction) {
  return instruction.use_empty() && calls(instruction, {"sprintf", "snprintf", "_ZNSt7__cxx119to_stringE*", "_ZStplIc*",
                                                        "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEC[12]*"});
}

bool readsText(const llvm::Instruction& instruction) {
  return calls(instruction, {"_ZNKSt7__cxx1112basic_string*5c_strEv"});
}

bool hasNoEffect(const llvm::Instruction& instruction) {
  return prints(instruction) || instruction.isLifetimeStartOrEnd() ||
         calls(instruction, {"_ZNSt7__cxx1112basic_string*D[12]Ev"});
}

bool onlyPrintsConstants(const llvm::Instruction* instruction) {
  const auto isConstant = [](const llvm::Value* argument) {
    return isa<llvm::ConstantData>(argument) || constantText(*argument);
  };
  return instruction->isTerminator() ||
         (prints(*instruction) && llvm::all_of(llvm::cast<llvm::CallInst>(instruction)->args(), isConstant));
}

// What runs until the ways of a branch meet again, and the phis there. None if they never do.
std::optional<std::vector<llvm::Instruction*>> decidedBy(llvm::Instruction& branch) {
  const llvm::PostDominatorTree tree(*branch.getFunction());
  llvm::BasicBlock* meeting = tree.getNode(branch.getParent())->getIDom()->getBlock();
  if (meeting == nullptr) return std::nullopt;
  std::vector<llvm::Instruction*> decided;
  llvm::append_range(decided, llvm::make_pointer_range(meeting->phis()));
  llvm::SetVector<llvm::BasicBlock*> blocks(llvm::succ_begin(&branch), llvm::succ_end(&branch));
  for (size_t index = 0; index < blocks.size(); ++index) {
    llvm::BasicBlock* block = blocks[index];
    if (block == meeting) continue;
    blocks.insert(llvm::succ_begin(block), llvm::succ_end(block));
    llvm::append_range(decided, llvm::make_pointer_range(*block));
  }
  return decided;
}

// A function without a body stands for what it writes.
void addWriters(const llvm::Value& address, BackwardSlice& slice) {
  for (const llvm::User* user : address.users()) {
    const auto* store = dyn_cast<llvm::StoreInst>(user);
    const auto* call = dyn_cast<llvm::CallInst>(user);
    if (isa<llvm::GEPOperator, llvm::AddrSpaceCastInst>(user)) {
      addWriters(*user, slice);
    } else if (store != nullptr && store->getValueOperand() != &address) {
      slice.values.insert(store->getValueOperand());
    } else if (call != nullptr && call->getCalledFunction() != nullptr && call->getCalledFunction()->isDeclaration()) {
      if (!call->isLifetimeStartOrEnd()) slice.values.insert(call);
    } else if (!isa<llvm::LoadInst>(user)) {
      slice.hasUnknownWriter = true;
    }
  }
}

}  // namespace

std::optional<Place> fieldAt(const llvm::Value& address) {
  // Clang takes the address of a global structure for that of its first field.
  const auto* global = dyn_cast<llvm::GlobalVariable>(&address);
  if (global != nullptr && global->getValueType()->isStructTy()) return Place{global->getValueType(), 0};
  const auto* element = dyn_cast<llvm::GEPOperator>(&address);
  if (element == nullptr) return std::nullopt;
  std::optional<Place> field;
  for (auto step = llvm::gep_type_begin(element); step != llvm::gep_type_end(element); ++step) {
    if (step.isStruct())
      field = {step.getStructType(), llvm::cast<llvm::ConstantInt>(step.getOperand())->getZExtValue()};
  }
  return field;
}

std::vector<llvm::Value*> argumentsFor(const llvm::Argument& parameter) {
  std::vector<llvm::Value*> arguments;
  for (const llvm::CallInst* call : callsTo(*parameter.getParent())) {
    if (parameter.getArgNo() < call->arg_size()) arguments.push_back(call->getArgOperand(parameter.getArgNo()));
  }
  return arguments;
}

std::vector<llvm::Value*> returnedBy(const llvm::Function& function) {
  std::vector<llvm::Value*> values;
  for (const llvm::BasicBlock& block : function) {
    if (isa<llvm::ReturnInst>(block.back())) llvm::append_range(values, block.back().operands());
  }
  return values;
}

// Any stream but the standard ones may be a string, which the program can read again.
bool prints(const llvm::Value& value) {
  const auto* call = dyn_cast<llvm::CallInst>(&value);
  if (call == nullptr || call->arg_empty()) return false;
  if (isAmong(calleeOf(*call), {"printf", "fprintf", "puts", "fputs", "putchar", "fflush"})) return call->use_empty();
  const llvm::Value& stream = *call->getArgOperand(0);
  return calls(value, {"_ZNSols*", "_ZStls*", "_ZSt4endl*"}) &&
         (prints(stream) || isAmong(stream.getName(), {"_ZSt4cout", "_ZSt4cerr", "_ZSt4clog"}));
}

BackwardSlice::BackwardSlice(llvm::ArrayRef<const llvm::Value*> results,
                             llvm::function_ref<bool(const llvm::Value&)> stopsAt)
    : values(results.begin(), results.end()) {
  const auto add = [&](const auto& more) { values.insert(more.begin(), more.end()); };
  for (size_t next = 0; next < values.size();) {
    const llvm::Value& value = *values[next++];
    if (stopsAt(value)) continue;
    const auto* call = dyn_cast<llvm::CallInst>(&value);
    const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (const auto* parameter = dyn_cast<llvm::Argument>(&value)) {
      add(argumentsFor(*parameter));
    } else if (isa<llvm::AllocaInst, llvm::GlobalVariable>(value)) {
      addWriters(value, *this);
    } else if (callee != nullptr && !callee->isDeclaration()) {
      add(returnedBy(*callee));
    } else if (const auto* user = dyn_cast<llvm::User>(&value)) {
      add(user->operand_values());
    }
  }
}

bool reachesUnknown(llvm::ArrayRef<const llvm::Use*> uses, llvm::function_ref<Values(const llvm::Use&)> resultsOf) {
  llvm::SetVector<const llvm::Use*> reached(uses.begin(), uses.end());
  for (size_t index = 0; index < reached.size(); ++index) {
    const Values results = resultsOf(*reached[index]);
    if (!results) return true;
    for (const llvm::Value* result : *results) {
      for (const llvm::Use& next : result->uses()) reached.insert(&next);
    }
  }
  return false;
}

ValueFlow::ValueFlow(llvm::Module& module, const std::function<bool(const llvm::Function&)>& isUsers, Api api)
    : api_(api) {
  for (const llvm::Function& function : module) {
    if (!function.isDeclaration() && !isUnused(function) && isUsers(function)) functions_.insert(&function);
  }
  std::set<const llvm::Use*> passed;
  for (llvm::Function& function : module) {
    const Values callers = functions_.contains(&function) ? callsOf(function) : std::nullopt;
    for (const llvm::Argument& parameter : function.args()) {
      if (!callers || !addPointer(parameter)) continue;
      for (llvm::Value* call : *callers)
        passed.insert(&llvm::cast<llvm::CallInst>(call)->getArgOperandUse(parameter.getArgNo()));
    }
  }
  std::vector<std::pair<const llvm::Argument*, const llvm::Use*>> unknown;
  for (const llvm::Use* use : passed) {
    const llvm::Argument* parameter =
        llvm::cast<llvm::CallInst>(use->getUser())->getCalledFunction()->getArg(use->getOperandNo());
    const Place own = representativeOf({parameter, 0});
    const std::optional<Place> place = placeOf(**use);
    if (!place) unknown.emplace_back(parameter, use);
    if (place && *place != own) merged_[own] = *place;
  }
  for (const auto& [parameter, use] : unknown) addressUses_.emplace(representativeOf({parameter, 0}), use);
  for (const llvm::Function& function : module) {
    if (!functions_.contains(&function)) continue;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      if (isa<llvm::GetElementPtrInst>(instruction)) continue;
      for (const llvm::Use& operand : instruction.operands()) {
        if (const auto place = placeOf(*operand); place && !passed.contains(&operand))
          addressUses_.emplace(*place, &operand);
      }
    }
  }
}

// Clang keeps each parameter in a variable. Says whether this is a pointer whose variable is only read.
bool ValueFlow::addPointer(const llvm::Argument& parameter) {
  const auto* store = parameter.hasOneUse() ? dyn_cast<llvm::StoreInst>(parameter.user_back()) : nullptr;
  if (store == nullptr || !parameter.getType()->isPointerTy() || !isa<llvm::AllocaInst>(store->getPointerOperand()))
    return false;
  const auto users = store->getPointerOperand()->users();
  if (!llvm::all_of(users, [&](const llvm::User* user) { return user == store || isa<llvm::LoadInst>(user); }))
    return false;
  for (const llvm::User* user : users) pointers_[user] = &parameter;
  return true;
}

bool ValueFlow::isDestination(const llvm::Use& use) const {
  const auto& user = *llvm::cast<llvm::Instruction>(use.getUser());
  if (isa<llvm::StoreInst>(user)) return use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex();
  return use.getOperandNo() == 0 && (formats(user) || calleeOf(user) == api_.query);
}

Place ValueFlow::representativeOf(Place place) const {
  while (merged_.contains(place)) place = merged_.at(place);
  return place;
}

std::optional<Place> ValueFlow::placeOf(const llvm::Value& address) const {
  if (const std::optional<Place> field = fieldAt(address)) return representativeOf(*field);
  if (const auto* element = dyn_cast<llvm::GEPOperator>(&address)) return placeOf(*element->getPointerOperand());
  if (isa<llvm::GlobalVariable, llvm::AllocaInst>(address)) return representativeOf({&address, 0});
  if (pointers_.contains(&address)) return representativeOf({pointers_.at(&address), 0});
  return std::nullopt;
}

Values ValueFlow::callsOf(llvm::Function& function) const {
  if (function.hasAddressTaken() || function.getName() == "main") return std::nullopt;
  std::vector<llvm::Value*> all;
  for (llvm::User* call : function.users()) {
    const llvm::Function& caller = *llvm::cast<llvm::Instruction>(call)->getFunction();
    if (isUnused(caller)) continue;
    if (!isUsers(&caller)) return std::nullopt;
    all.push_back(call);
  }
  return all;
}

Values ValueFlow::storedIn(const llvm::Value& address) const {
  const std::optional<Place> place = placeOf(address);
  // A field or an element may also be written with its whole structure or array.
  const bool isWhole = place == representativeOf({&address, 0});
  if (!place || !loadsOf(place)) return std::nullopt;
  std::vector<llvm::Value*> values;
  if (const auto* global = dyn_cast<llvm::GlobalVariable>(&address); global != nullptr && isWhole) {
    if (!global->hasInitializer()) return std::nullopt;
    values.push_back(global->getOperand(0));
  }
  for (const auto& [key, use] : llvm::make_range(addressUses_.equal_range(*place))) {
    if (!isDestination(*use)) continue;
    // Of a call that writes there, the call itself stands for what it writes.
    values.push_back(isa<llvm::StoreInst>(use->getUser()) ? use->getUser()->getOperand(0) : use->getUser());
  }
  if (!isWhole && llvm::all_of(values, llvm::IsaPred<llvm::Constant>)) return std::nullopt;
  return values;
}

Values ValueFlow::originalsOf(llvm::Value& value) const {
  if (const auto* load = dyn_cast<llvm::LoadInst>(&value)) return storedIn(*load->getPointerOperand());
  if (auto* phi = dyn_cast<llvm::PHINode>(&value)) return std::vector<llvm::Value*>(phi->op_begin(), phi->op_end());
  if (auto* parameter = dyn_cast<llvm::Argument>(&value)) {
    Values values = callsOf(*parameter->getParent());
    if (!values) return std::nullopt;
    for (llvm::Value*& each : *values) each = llvm::cast<llvm::CallInst>(each)->getArgOperand(parameter->getArgNo());
    return values;
  }
  const auto* call = dyn_cast<llvm::CallInst>(&value);
  if (call == nullptr || !isUsers(call->getCalledFunction())) return std::nullopt;
  return returnedBy(*call->getCalledFunction());
}

Values ValueFlow::loadsOf(const std::optional<Place>& place) const {
  std::vector<llvm::Value*> loads;
  std::vector<std::optional<Place>> places{place};
  for (size_t index = 0; index < places.size(); ++index) {
    const std::optional<Place> current = places[index];
    if (!current) return std::nullopt;
    for (const auto& [key, use] : llvm::make_range(addressUses_.equal_range(*current))) {
      auto& user = *llvm::cast<llvm::Instruction>(use->getUser());
      if (isDestination(*use) || hasNoEffect(user)) continue;
      if (formats(user)) {
        if (const auto text = placeOf(*user.getOperand(0)); !llvm::is_contained(places, text)) places.push_back(text);
        continue;
      }
      if (!isa<llvm::LoadInst>(user) && !readsText(user)) return std::nullopt;
      const auto isIdle = [&](const llvm::User* next) {
        return calleeOf(*llvm::cast<llvm::Instruction>(next)) == api_.idle;
      };
      if (llvm::any_of(user.users(), isIdle)) return noValues;
      loads.push_back(&user);
    }
  }
  return loads;
}

Values ValueFlow::resultsOf(const llvm::Use& use) const {
  auto& user = *llvm::cast<llvm::Instruction>(use.getUser());
  if (hasNoEffect(user) || calleeOf(user) == api_.idle) return noValues;
  const bool mayFault = (user.isIntDivRem() || user.isShift()) && use.getOperandNo() == 1;
  if (mayFault || isDestination(use)) return std::nullopt;
  if (formats(user)) return loadsOf(placeOf(*user.getOperand(0)));
  if (isa<llvm::StoreInst>(user)) {
    // A field that the host never reads is there for a kernel.
    const Values loads = loadsOf(placeOf(*user.getOperand(1)));
    return loads == noValues && isa<llvm::GEPOperator>(user.getOperand(1)) ? std::nullopt : loads;
  }
  if (isa<llvm::ReturnInst>(user)) return callsOf(*user.getFunction());
  if (user.isTerminator()) return resultsOfBranch(user);
  if (const auto* call = dyn_cast<llvm::CallInst>(&user)) {
    llvm::Function* callee = call->getCalledFunction();
    if (!isUsers(callee) || use.getOperandNo() >= callee->arg_size()) return std::nullopt;
    return std::vector<llvm::Value*>{callee->getArg(use.getOperandNo())};
  }
  return user.mayWriteToMemory() ? std::nullopt : Values({&user});
}

Values ValueFlow::resultsOfBranch(llvm::Instruction& branch) const {
  const auto decided = decidedBy(branch);
  if (!decided) return std::nullopt;
  std::vector<llvm::Value*> results;
  for (llvm::Instruction* instruction : *decided) {
    if (isa<llvm::PHINode>(instruction)) results.push_back(instruction);
    if (hasNoEffect(*instruction) || !instruction->mayHaveSideEffects()) continue;
    const Values loads = isa<llvm::StoreInst>(instruction) ? resultsOf(instruction->getOperandUse(0)) : std::nullopt;
    if (!loads) return std::nullopt;
    llvm::append_range(results, *loads);
  }
  return results;
}

std::vector<llvm::Instruction*> ValueFlow::riskyPrintingOf(const llvm::Use& use) const {
  std::vector<llvm::Instruction*> affected;
  bool isRisky = false;
  reachesUnknown(&use, [&](const llvm::Use& each) {
    auto& user = *llvm::cast<llvm::Instruction>(each.getUser());
    affected.push_back(&user);
    isRisky |= calls(user, {"sprintf"});
    if (isa<llvm::BranchInst, llvm::SwitchInst>(user)) {
      const auto decided = decidedBy(user).value_or(std::vector<llvm::Instruction*>());
      isRisky |= !llvm::all_of(decided, onlyPrintsConstants);
      llvm::append_range(affected, decided);
    }
    return resultsOf(each);
  });
  if (!isRisky) affected.clear();
  return affected;
}

// A subscript counts only if it is computed from the value. One that a branch chooses, as in the search of a table, is
// left to riskyPrintingOf.
bool ValueFlow::matters(const llvm::Use& use) const {
  const auto untilSubscript = [this](const llvm::Use& each) -> Values {
    if (isa<llvm::GetElementPtrInst>(each.getUser()) && each.getOperandNo() != 0) return std::nullopt;
    return isa<llvm::BranchInst, llvm::SwitchInst>(each.getUser()) ? noValues : resultsOf(each);
  };
  return reachesUnknown(&use, [this](const llvm::Use& each) { return resultsOf(each); }) ||
         reachesUnknown(&use, untilSubscript);
}

}  // namespace turnstile::frontend::ir
