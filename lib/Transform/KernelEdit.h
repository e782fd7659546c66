// A change to a kernel that, under the launch as it stands, changes nothing.
//
// Each step swaps an expression for one of the same value under that launch,
// and notes what it relies on. The result is then proved like any other kernel.
// So no step has to reason about the new shape.

#ifndef LAUNCHFIX_TRANSFORM_KERNELEDIT_H
#define LAUNCHFIX_TRANSFORM_KERNELEDIT_H

#include "Legality/Mapping.h"
#include "Source/Edit.h"

namespace launchfix {

/// A parameter that receives the old launch's number of threads.
struct AddedParameter {
  std::string Name, TypeName;
  Type Ty;
  unsigned Dimension;
};

/// A variable of the kernel's outermost scope that holds a global index.
struct IndexVariable {
  unsigned Variable;
  /// Its statement in the body.
  size_t Statement;
};

class KernelEdit {
public:
  KernelEdit(const Instance &Original, SourceFiles &Sources)
      : Original(Original), Sources(&Sources), Edited(*Original.Kernel) {}

  /// The launch, with the kernel as edited so far. Valid until the next call.
  Instance apply();
  /// Whether the two write the same, and add the same parameters.
  bool hasTextOf(const KernelEdit &Other) const;
  bool isEmpty() const {
    return Replacements.empty() && Parameters.empty() && Wrapped.empty();
  }
  /// The edits within the kernel's body.
  std::vector<Edit> text() const;
  llvm::ArrayRef<AddedParameter> parameters() const { return Parameters; }
  /// Whether it makes stride loops that only the helper should size.
  bool isLoop() const { return !Wrapped.empty() || DealsAnew; }
  /// Whether no launch of the kernel can keep its shape.
  bool needsNewShape() const { return isLoop() || ExchangesAxes; }
  /// Whether the edit changes nothing under another launch of the kernel too.
  bool preserves(const Instance &Other) const;
  /// This edit, for a launch that it preserves.
  KernelEdit under(const Instance &Other) const {
    KernelEdit Same = *this;
    Same.Original = Other;
    return Same;
  }

  // The rest is for the steps of Steps/Steps.h.

  void replace(const Span &Where, const Node &With, std::string Text);
  /// With the declared index, cast to As if that is given.
  void replaceWithIndex(const Span &Where, unsigned Dimension,
                        std::optional<Type> As);
  std::string fresh(llvm::ArrayRef<std::string> Candidates);
  unsigned declareIndex(unsigned Dimension);
  Node bound(unsigned Dimension, const Variable *Like = nullptr);
  std::optional<IndexVariable> findIndex(Sym Value, const Mapping &Shape) const;
  Edit insertAfter(unsigned Offset, llvm::ArrayRef<std::string> Lines) const;
  std::string indentation() const;
  std::string indexDeclaration(unsigned Dimension) const;
  /// Parenthesises a sum or product unless the text around Where allows it.
  std::string fit(const Span &Where, const std::string &Text, bool IsSum) const;

  Instance Original;
  SourceFiles *Sources;
  Function Edited;
  /// The last result of apply.
  std::shared_ptr<std::pair<const Function, Trace>> Traced;

  std::vector<std::pair<Sym, Sym>> Equalities;
  /// The dimensions in which every launch has one block, or one thread a block.
  std::set<unsigned> Reindexed;
  bool HasInlineIndex = false;
  /// Whether a thread gets other items than it had, even under the old launch.
  bool DealsAnew = false;
  bool ExchangesAxes = false;
  bool PacksWarps = false;
  bool SplitsIndex = false;
  std::vector<Edit> Replacements;
  std::vector<AddedParameter> Parameters;
  /// By dimension, the variables added at the top of the body.
  std::map<unsigned, unsigned> Indexes;
  /// Declarations of names for parts of an index. The tree has the parts in
  /// place.
  std::vector<std::string> Parts;
  /// The offset after which a guard goes, or 0 for the top, and its test.
  std::vector<std::pair<unsigned, std::string>> Guards;
  /// If there are any, these stand for all the edits above.
  std::vector<Edit> Wrapped;

private:
  std::vector<std::string> NewNames;
};

/// `blockIdx.x * blockDim.x + threadIdx.x`, computed in a type as wide as Ty.
std::string positionText(unsigned Dimension, Type Ty);
/// `blockDim.x * gridDim.x`, likewise.
std::string totalText(unsigned Dimension, Type Ty);
Node positionNode(unsigned Dimension);
Node totalNode(unsigned Dimension);

} // namespace launchfix

#endif
