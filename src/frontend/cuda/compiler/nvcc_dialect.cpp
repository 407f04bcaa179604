#include "frontend/cuda/compiler/nvcc_dialect.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/ParsedAttrInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringExtras.h>

#include <array>

#include "frontend/text.h"

namespace turnstile::frontend::compiler {
namespace {

using clang::CUDADeviceAttr;
using clang::CUDAGlobalAttr;
using clang::CUDAHostAttr;
using clang::FunctionDecl;
using llvm::dyn_cast;

// nvcc runs no constructor or destructor of a __shared__ variable. Clang initialises no variable that is an alias, in
// an instance of a template either, so it passes for one until all is parsed.
void leaveUninitialised(clang::VarDecl& variable) {
  const clang::Type* element = variable.getType()->getBaseElementTypeUnsafe();
  if (variable.hasAttr<clang::CUDASharedAttr>() && !variable.hasExternalStorage() &&
      (element->isDependentType() || element->isRecordType()))
    variable.addAttr(clang::AliasAttr::CreateImplicit(variable.getASTContext(), ""));
}

template <typename... Attribute>
bool hasAny(const FunctionDecl& function) {
  return (function.hasAttr<Attribute>() || ...);
}

template <typename Attribute>
void add(FunctionDecl& function) {
  if (!function.hasAttr<Attribute>()) function.addAttr(Attribute::Create(function.getASTContext()));
}

void addSidesOf(const FunctionDecl& from, FunctionDecl& to) {
  if (from.hasAttr<CUDADeviceAttr>()) add<CUDADeviceAttr>(to);
  if (from.hasAttr<CUDAHostAttr>()) add<CUDAHostAttr>(to);
}

// For Clang, declarations for different sides are overloads. For nvcc they are one function, which has the sides of
// all.
void unifySides(clang::Sema& sema, FunctionDecl& function) {
  const clang::SourceManager& sources = sema.getSourceManager();
  if (function.isInvalidDecl() || function.hasAttr<CUDAGlobalAttr>() ||
      sources.isInSystemHeader(function.getLocation()))
    return;
  const bool isUnmarked = !hasAny<CUDADeviceAttr, CUDAHostAttr>(function);
  const bool mayBeSpecialisation =
      function.getNumTemplateParameterLists() > 0 && function.getDescribedFunctionTemplate() == nullptr;
  std::vector<FunctionDecl*> templates;
  bool hasNamesakeInLibrary = false;
  for (clang::NamedDecl* found : function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName())) {
    FunctionDecl* earlier = found->getAsFunction();
    if (earlier == nullptr || earlier->isFromASTFile() || sources.isInSystemHeader(earlier->getLocation())) {
      hasNamesakeInLibrary = true;
    } else if (mayBeSpecialisation && earlier->getDescribedFunctionTemplate() != nullptr) {
      templates.push_back(earlier);
    } else if (!earlier->isDefined() && !earlier->hasAttr<CUDAGlobalAttr>() &&
               !sema.IsOverload(&function, earlier, false, false)) {
      if (!isUnmarked && !hasAny<CUDADeviceAttr, CUDAHostAttr>(*earlier)) add<CUDAHostAttr>(*earlier);
      addSidesOf(*earlier, function);
      addSidesOf(function, *earlier);
      return;
    }
  }
  const auto sidesOf = [](const FunctionDecl* each) {
    return std::pair(each->hasAttr<CUDADeviceAttr>(), each->hasAttr<CUDAHostAttr>());
  };
  if (!templates.empty() && llvm::all_equal(llvm::map_range(templates, sidesOf))) {
    if (isUnmarked || sidesOf(templates.front()) == std::pair(true, true)) addSidesOf(*templates.front(), function);
  } else if (function.isConstexpr() && function.hasAttr<CUDADeviceAttr>() && !hasNamesakeInLibrary) {
    add<CUDAHostAttr>(function);  // as with --expt-relaxed-constexpr
  }
}

// A pragma gives this attribute to every function and variable, so that it sees each before Clang checks it.
class DeclarationHook : public clang::ParsedAttrInfo {
 public:
  static constexpr const char* pragma =
      "#pragma clang attribute __ts_nvcc.push(__attribute__((__ts_nvcc)), apply_to = any(function, variable))\n";

  DeclarationHook() {
    static constexpr std::array spellings{Spelling{clang::ParsedAttr::AS_GNU, "__ts_nvcc"}};
    Spellings = spellings;
    IsSupportedByPragmaAttribute = 1;
  }

  AttrHandling handleDeclAttribute(clang::Sema& sema, clang::Decl* declaration,
                                   const clang::ParsedAttr& /*attribute*/) const override {
    if (auto* variable = dyn_cast<clang::VarDecl>(declaration)) leaveUninitialised(*variable);
    auto* function = dyn_cast<FunctionDecl>(declaration);
    if (function != nullptr && sema.getPreprocessor().isMacroDefined("__NVCC__")) unifySides(sema, *function);
    return AttributeApplied;
  }
};

const clang::ParsedAttrInfoRegistry::Add<DeclarationHook> registration("__ts_nvcc", "");

// Unrolling changes nothing that is checked, and nvcc only warns of a pragma that is out of place.
class UnrollRemover : public clang::PPCallbacks {
 public:
  explicit UnrollRemover(clang::Preprocessor& preprocessor) : preprocessor_(&preprocessor) {}

  // The parser has added its handlers by now.
  void PragmaDirective(clang::SourceLocation /*location*/, clang::PragmaIntroducerKind /*kind*/) override {
    if (std::exchange(isDone_, true)) return;
    for (const char* name : {"unroll", "nounroll"}) {
      auto* ignoring = new clang::EmptyPragmaHandler(name);
      preprocessor_->RemovePragmaHandler(ignoring);  // which goes by the name
      preprocessor_->AddPragmaHandler(ignoring);
    }
  }

  // nvcc reads its preprocessor's output again, so a macro may stand for a directive.
  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    const llvm::ArrayRef<clang::Token> tokens = directive->getMacroInfo()->tokens();
    if (tokens.size() < 3 || tokens[0].isNot(clang::tok::hash) || preprocessor_->getSpelling(tokens[1]) != "pragma" ||
        !matches(preprocessor_->getSpelling(tokens[2]), {"?(no)unroll", "nv_*", "diag_*", "hd_warning_disable"}))
      return;
    preprocessor_->appendDefMacroDirective(name.getIdentifierInfo(),
                                           preprocessor_->AllocateMacroInfo(name.getLocation()));
  }

 private:
  clang::Preprocessor* preprocessor_;
  bool isDone_ = false;
};

// nvcc has no annotations of GPUVerify, and the libraries use such names for themselves.
class AnnotationHider : public clang::PPCallbacks {
 public:
  explicit AnnotationHider(clang::Preprocessor& preprocessor) : preprocessor_(&preprocessor) {}

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    if (preprocessor_->getSourceManager().getFilename(name.getLocation()).ends_with("/turnstile/annotations.h"))
      macros_.emplace_back(name.getIdentifierInfo(), const_cast<clang::MacroInfo*>(directive->getMacroInfo()));
  }

  void FileChanged(clang::SourceLocation location, FileChangeReason /*reason*/, clang::SrcMgr::CharacteristicKind kind,
                   clang::FileID /*previous*/) override {
    const bool isInLibrary = clang::SrcMgr::isSystem(kind);
    if (std::exchange(isInLibrary_, isInLibrary) == isInLibrary) return;
    for (const auto& [name, macro] : macros_) {
      const clang::MacroInfo* current = preprocessor_->getMacroInfo(name);
      if (!isInLibrary && current == nullptr) preprocessor_->appendDefMacroDirective(name, macro, location);
      if (isInLibrary && current == macro)
        preprocessor_->appendMacroDirective(
            name, new (preprocessor_->getPreprocessorAllocator()) clang::UndefMacroDirective(location));
    }
  }

 private:
  clang::Preprocessor* preprocessor_;
  std::vector<std::pair<clang::IdentifierInfo*, clang::MacroInfo*>> macros_;
  bool isInLibrary_ = false;
};

// A percent sign before a name is no operand. One letter and a number or a bracket are an operand with a modifier.
std::string withRegistersEscaped(std::string text) {
  for (size_t at = text.find('%'); at != std::string::npos && at + 2 < text.size(); at = text.find('%', at + 2)) {
    const bool isName = llvm::isAlpha(text[at + 1]) || text[at + 1] == '_';
    if (isName && !llvm::isDigit(text[at + 2]) && text[at + 2] != '[') text.insert(at, "%");
  }
  return text;
}

class Finisher : public clang::DynamicRecursiveASTVisitor {
 public:
  Finisher(clang::Sema& sema, ArgumentOrder* order) : sema_(&sema), order_(order) { ShouldVisitImplicitCode = true; }

  bool TraverseTypeLoc(clang::TypeLoc /*type*/, bool /*withQualifier*/) override { return true; }

  bool TraverseDecl(clang::Decl* declaration) override {
    if (declaration == nullptr || declaration->isTemplated()) return true;
    clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
    if (order_ != nullptr) order_->reverseInInitializersOf(*declaration);
    return true;
  }

  bool VisitVarDecl(clang::VarDecl* variable) override {
    if (!variable->hasAttr<clang::CUDASharedAttr>() || !variable->hasAttr<clang::AliasAttr>()) return true;
    variable->dropAttr<clang::AliasAttr>();
    variable->addAttr(clang::NoDestroyAttr::CreateImplicit(sema_->getASTContext()));
    sema_->RequireCompleteType(variable->getLocation(), variable->getType(),
                               clang::diag::err_typecheck_decl_incomplete_type);
    return true;
  }

  // The traversal is then done with the statement, and never meets what this adds.
  bool dataTraverseStmtPost(clang::Stmt* statement) override {
    if (order_ != nullptr) order_->reverseInChildrenOf(*statement, sema_->getASTContext());
    return true;
  }

  // Without operands, a percent sign needs no escape.
  bool VisitGCCAsmStmt(clang::GCCAsmStmt* assembly) override {
    if (!assembly->isSimple()) return true;
    const std::string text = llvm::join(llvm::split(assembly->getAsmString(), "%%"), "%");
    clang::ASTContext& context = sema_->getASTContext();
    assembly->setAsmStringExpr(clang::StringLiteral::Create(
        context, text, clang::StringLiteralKind::Ordinary, false,
        context.getStringLiteralArrayType(context.CharTy, text.size()), assembly->getAsmLoc()));
    return true;
  }

 private:
  clang::Sema* sema_;
  ArgumentOrder* order_;  // null unless GCC would compile the code
};

}  // namespace

NvccDialect::NvccDialect(clang::CompilerInstance& compiler)
    : compiler_(&compiler), preprocessor_(&compiler.getPreprocessor()) {
  preprocessor_->setPredefines(DeclarationHook::pragma + preprocessor_->getPredefines());
  preprocessor_->addPPCallbacks(std::make_unique<UnrollRemover>(*preprocessor_));
  preprocessor_->addPPCallbacks(std::make_unique<AnnotationHider>(*preprocessor_));
  compiler.getLangOpts().IsHeaderFile = true;  // so that `#pragma once` holds in a header that is checked
  // Pragmas name the warnings of GCC.
  compiler.getDiagnostics().setSeverityForGroup(clang::diag::Flavor::WarningOrError, "unknown-warning-option",
                                                clang::diag::Severity::Ignored);
  for (const char* group : {"parentheses", "return-mismatch", "missing-template-arg-list-after-template-kw"})
    compiler.getDiagnostics().setDiagnosticGroupWarningAsError(group, false);
}

void NvccDialect::adjust(clang::Token& token) {
  if (token.is(clang::tok::eof)) {
    compiler_->getSema().PragmaAttributeStack.clear();  // no pragma ends that of DeclarationHook
  } else if (token.is(clang::tok::kw_asm)) {
    place_ = Place::BeforeAssembly;
  } else if (place_ == Place::BeforeAssembly) {
    if (token.is(clang::tok::l_paren)) place_ = Place::InAssembly;
  } else if (place_ == Place::InAssembly && token.is(clang::tok::string_literal)) {
    const std::string text = preprocessor_->getSpelling(token);
    const std::string escaped = withRegistersEscaped(text);
    if (escaped == text) return;
    token.clearFlag(clang::Token::NeedsCleaning);
    preprocessor_->CreateString(escaped, token, token.getLocation(), token.getLocation());
  } else {
    place_ = Place::Elsewhere;
  }
}

void NvccDialect::finish(clang::Decl& declaration) {
  if (declaration.isFromASTFile()) return;
  const bool isForGcc = !compiler_->getLangOpts().CUDAIsDevice && preprocessor_->isMacroDefined("__NVCC__");
  Finisher(compiler_->getSema(), isForGcc ? &argumentOrder_ : nullptr).TraverseDecl(&declaration);
}

}  // namespace turnstile::frontend::compiler
