#include "Lower/IdentifyTorch.h"
#include "Lower/IdentifyFunction.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace launchfix {

static bool isAmong(llvm::StringRef Name, llvm::StringRef Names) {
  return llvm::is_contained(llvm::split(Names, ' '), Name);
}

static bool isTorchNamespace(llvm::StringRef Name) {
  return isAmong(Name, "at c10 torch");
}

static bool isInLibrary(const Decl *D) {
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    D = Function->getDefinition() ? Function->getDefinition()
                                  : Function->getMostRecentDecl();
  const SourceManager &Sources = D->getASTContext().getSourceManager();
  return Sources.isInSystemHeader(Sources.getExpansionLoc(D->getLocation()));
}

bool isTorch(const Decl *D) {
  return D && isTorchNamespace(topNamespaceOf(D)) && isInLibrary(D);
}

bool isStandIn(const NamespaceDecl *Namespace) {
  while (const auto *Outer = dyn_cast<NamespaceDecl>(Namespace->getParent()))
    Namespace = Outer;
  return isTorchNamespace(Namespace->getName()) &&
         isStandard(Namespace->getFirstDecl());
}

static bool isNarrowFloat(const CXXRecordDecl *Class) {
  return isAmong(nameOf(Class), "Half BFloat16") && isTorch(Class);
}

static bool isNumber(QualType T) {
  T = T.getNonReferenceType();
  return isPlain(T) ||
         (!T.isVolatileQualified() && isNarrowFloat(T->getAsCXXRecordDecl()));
}

/// An operator, a constructor or a conversion of Half or BFloat16.
static bool isArithmetic(const FunctionDecl *Callee) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  return !Callee->getIdentifier() &&
         (!Method || isNarrowFloat(Method->getParent())) &&
         isNumber(Callee->getReturnType()) &&
         llvm::all_of(Callee->parameters(), [](const ParmVarDecl *D) {
           return isNumber(D->getType());
         });
}

static bool isOfTensor(const FunctionDecl *Callee, llvm::StringRef Names) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  return Method && isAmong(nameOf(Method->getParent()), "Tensor TensorBase") &&
         isAmong(nameOf(Method), Names);
}

bool checksItsOperands(const FunctionDecl *Callee) {
  return isTorch(Callee) &&
         (nameOf(Callee) == "GET_BLOCKS" ||
          // The data() that is no template gives another tensor.
          (isOfTensor(Callee, "data") && Callee->getPrimaryTemplate()) ||
          isOfTensor(Callee, "size stride nbytes strides data_ptr "
                             "const_data_ptr mutable_data_ptr packed_accessor "
                             "packed_accessor32 packed_accessor64"));
}

static bool isGetter(const FunctionDecl *Callee) {
  llvm::StringRef Name = nameOf(Callee);
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (!Method)
    return isAmong(Name, "getCurrentCUDAStream getDefaultCUDAStream");
  llvm::StringRef Class = nameOf(Method->getParent());
  if (Class == "CUDAStream")
    return Name == "stream" || isa<CXXConversionDecl>(Method);
  if (Class.ends_with("ArrayRef"))
    return Name == "size" || Method->getOverloadedOperator() == OO_Subscript;
  if (Class.contains("PackedTensorAccessor"))
    return isAmong(Name, "size stride");
  return checksItsOperands(Callee) ||
         isOfTensor(Callee, "numel dim ndimension sizes element_size itemsize "
                            "storage_offset scalar_type defined is_cuda "
                            "is_contiguous get_device");
}

/// PyTorch adds these to the global namespace.
static bool isAtomic(const FunctionDecl *Callee) {
  const SourceManager &Sources = Callee->getASTContext().getSourceManager();
  return isAmong(nameOf(Callee), "atomicAdd gpuAtomicAdd gpuAtomicAddNoReturn "
                                 "gpuAtomicMin gpuAtomicMax") &&
         isInLibrary(Callee) &&
         Sources.getFilename(Sources.getExpansionLoc(Callee->getLocation()))
             .ends_with("/ATen/cuda/Atomic.cuh") &&
         isNumber(Callee->getParamDecl(1)->getType());
}

Role identifyTorch(const FunctionDecl *Callee) {
  if (isAtomic(Callee))
    return Role::Atomic;
  if (!isTorch(Callee))
    return Role::Unknown;
  if (isGetter(Callee))
    return Role::Observer;
  if (nameOf(Callee) == "__ldg")
    return Role::Load;
  return isArithmetic(Callee) ||
                 isAmong(nameOf(Callee), "ceil_div round_up GET_BLOCKS")
             ? Role::Pure
             : Role::Unknown;
}

} // namespace launchfix
