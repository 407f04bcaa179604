#include "frontend/cuda/compiler/argument_order.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

namespace turnstile::frontend::compiler {
namespace {

using clang::Expr;
using llvm::dyn_cast;

// None if the language fixes their order, or if the callee needs them as they are written.
llvm::MutableArrayRef<Expr*> unorderedArgumentsOf(Expr& expression) {
  if (auto* construction = dyn_cast<clang::CXXConstructExpr>(&expression)) {
    if (construction->isListInitialization()) return {};
    return {construction->getArgs(), construction->getNumArgs()};
  }
  auto* call = dyn_cast<clang::CallExpr>(&expression);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  if (call == nullptr || llvm::isa<clang::CXXOperatorCallExpr>(call) ||
      (callee != nullptr && callee->getBuiltinID() != 0))
    return {};
  return {call->getArgs(), call->getNumArgs()};
}

// A PseudoObjectExpr evaluates its parts in order, and an OpaqueValueExpr gives the value of an earlier part.
class Sequence {
 public:
  explicit Sequence(clang::ASTContext& context) : context_(&context) {}

  // An object is copied bit by bit, and Clang can keep only one that a call or a constructor has made.
  [[nodiscard]] bool canHold(const Expr& operand) const {
    if (operand.isGLValue() || operand.getType()->isScalarType()) return true;
    return operand.getType().isTriviallyCopyableType(*context_) &&
           llvm::isa<clang::CallExpr, clang::CXXConstructExpr, clang::PseudoObjectExpr>(operand.IgnoreParens());
  }

  Expr* evaluate(Expr* operand) {
    return parts_.emplace_back(new (*context_) clang::OpaqueValueExpr(
        operand->getExprLoc(), operand->getType(), operand->getValueKind(), operand->getObjectKind(), operand));
  }

  void evaluateBackwards(llvm::MutableArrayRef<Expr*> arguments) {
    for (Expr*& argument : llvm::reverse(arguments)) {
      if (canHold(*argument) && !argument->isDefaultArgument()) argument = evaluate(argument);
    }
  }

  Expr* endWith(Expr* call) {
    parts_.push_back(call);
    return clang::PseudoObjectExpr::Create(*context_, call, parts_, parts_.size() - 1);
  }

 private:
  clang::ASTContext* context_;
  llvm::SmallVector<Expr*> parts_;
};

// The callee, its object and the configuration of a launch come before all arguments.
void evaluateCallee(clang::CallExpr& call, Sequence& sequence) {
  if (auto* launch = dyn_cast<clang::CUDAKernelCallExpr>(&call)) {
    sequence.evaluateBackwards(unorderedArgumentsOf(*launch->getConfig()));
  }
  if (auto* member = dyn_cast<clang::MemberExpr>(call.getCallee()->IgnoreParens())) {
    member->setBase(sequence.evaluate(member->getBase()));
  } else if (call.getDirectCallee() == nullptr) {
    call.setCallee(sequence.evaluate(call.getCallee()));
  }
}

Expr* reversed(Expr& expression, clang::ASTContext& context) {
  const llvm::MutableArrayRef<Expr*> arguments = unorderedArgumentsOf(expression);
  const auto varies = [&](const Expr* each) { return !each->isEvaluatable(context); };
  const auto hasEffects = [&](const Expr* each) { return each->HasSideEffects(context); };
  if (arguments.size() < 2 || llvm::none_of(arguments, hasEffects) || llvm::count_if(arguments, varies) < 2)
    return &expression;
  Sequence sequence(context);
  auto* call = dyn_cast<clang::CallExpr>(&expression);
  if (call != nullptr && llvm::isa<clang::BinaryOperator>(call->getCallee()->IgnoreParens())) return &expression;
  if (call != nullptr) evaluateCallee(*call, sequence);
  sequence.evaluateBackwards(arguments);
  return sequence.endWith(&expression);
}

}  // namespace

void ArgumentOrder::reverseInChildrenOf(clang::Stmt& parent, clang::ASTContext& context) {
  // Clang's code generator looks into the initialiser of an array that `new` makes, and into a configuration.
  const auto* allocation = dyn_cast<clang::CXXNewExpr>(&parent);
  const auto* launch = dyn_cast<clang::CUDAKernelCallExpr>(&parent);
  if (llvm::isa<clang::PseudoObjectExpr>(parent) || (allocation != nullptr && allocation->isArray())) return;
  for (clang::Stmt*& child : parent.children()) {
    auto* expression = llvm::dyn_cast_if_present<Expr>(child);
    if (expression != nullptr && (launch == nullptr || launch->getConfig() != expression))
      child = replacementOf(expression, context);
  }
}

void ArgumentOrder::reverseInInitializersOf(clang::Decl& declaration) {
  clang::ASTContext& context = declaration.getASTContext();
  auto* variable = dyn_cast<clang::VarDecl>(&declaration);
  if (variable != nullptr && variable->hasGlobalStorage() && variable->hasInit())
    *variable->getInitAddress() = replacementOf(variable->getInit(), context);
  auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&declaration);
  if (constructor == nullptr) return;
  for (clang::CXXCtorInitializer*& each : constructor->inits()) {
    Expr* value = replacementOf(each->getInit(), context);
    if (value == each->getInit()) continue;
    const clang::SourceLocation at = each->getSourceLocation();
    if (each->isMemberInitializer())
      each = new (context) clang::CXXCtorInitializer(context, each->getMember(), at, at, value, at);
    if (each->isBaseInitializer()) {
      each = new (context)
          clang::CXXCtorInitializer(context, each->getTypeSourceInfo(), each->isBaseVirtual(), at, value, at, {});
    }
  }
}

Expr* ArgumentOrder::replacementOf(Expr* expression, clang::ASTContext& context) {
  if (auto* use = dyn_cast<clang::CXXDefaultInitExpr>(expression)) {
    Expr* value = replacementOf(use->getExpr(), context);
    if (value == use->getExpr()) return use;
    return clang::CXXDefaultInitExpr::Create(context, use->getUsedLocation(), use->getField(), use->getUsedContext(),
                                             value);
  }
  if (!llvm::isa<clang::CallExpr, clang::CXXConstructExpr>(expression) || expression->isInstantiationDependent() ||
      expression->containsErrors() || context.getSourceManager().isInSystemHeader(expression->getExprLoc()))
    return expression;
  Expr*& replacement = replacements_[expression];
  if (replacement == nullptr) replacement = reversed(*expression, context);
  return replacement;
}

}  // namespace turnstile::frontend::compiler
