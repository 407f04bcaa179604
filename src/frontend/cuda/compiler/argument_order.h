// C++ leaves open the order in which the arguments of a call are evaluated. Clang goes from left to right, and GCC,
// which compiles the host's code for nvcc, from right to left. A program that relies on Clang's order would pass here
// and fail where it is built, so the host's calls are given GCC's.
#pragma once

#include <unordered_map>

namespace clang {
class ASTContext;
class Decl;
class Expr;
class Stmt;
}  // namespace clang

namespace turnstile::frontend::compiler {

class ArgumentOrder {
 public:
  void reverseInChildrenOf(clang::Stmt& parent, clang::ASTContext& context);
  void reverseInInitializersOf(clang::Decl& declaration);

 private:
  clang::Expr* replacementOf(clang::Expr* expression, clang::ASTContext& context);

  // A call may have several parents, such as the instances of a template, and is changed only once.
  std::unordered_map<clang::Expr*, clang::Expr*> replacements_;
};

}  // namespace turnstile::frontend::compiler
