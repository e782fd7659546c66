// All that is kept of one translation unit once its AST is gone: plain data,
// which can be cached, and joined with that of other files.

#ifndef LAUNCHFIX_IR_UNIT_H
#define LAUNCHFIX_IR_UNIT_H

#include "IR/Flows.h"
#include "IR/Tree.h"
#include "Source/Refusal.h"

namespace launchfix {

/// A number or a pointer inside a struct.
struct Field {
  /// Such as ".a.n" or ".size()"; empty if no public name leads to it.
  std::string Path;
  uint64_t Offset = 0;
  Type Ty;
  /// Of a pointer: the size of what it points to.
  uint64_t ElementSize = 0;
};

struct Variable {
  /// Empty for a temporary, and for an anonymous union or a structured binding.
  std::string Name;
  Type Ty;
  /// Whether an initializer of another type would change it or be refused, as
  /// with `auto` and with braces.
  bool NeedsExactType = false;
  Span Where;
  bool IsRestrict = false;
  bool IsConst = false;
  /// Whether it is assigned to, or its address or a reference to it is taken.
  bool IsWritten = true;
  /// Whether it is sure to keep its first value, as a class is not.
  bool IsFixed = false;
  /// Of a pointer: the size of what it points to.
  uint64_t ElementSize = 0;
  /// Of a kernel's parameter.
  std::vector<Field> Fields;
  /// Whether something other than its own function's use of its name could
  /// change it: a pointer, a reference or a closure.
  bool Escapes = true;

  bool isTemporary() const { return !Where; }
};

/// One declaration of a kernel, for the sake of adding a parameter.
struct Declaration {
  Span Name;
  /// Where another parameter goes, or the `void` that it replaces; nowhere, if
  /// none can be added.
  Span NextParameter;

  Span parameters() const { return {Name.File, Name.End, NextParameter.End}; }
};

struct Function {
  /// The mangled name, or a key that means something only within the unit.
  std::string Key;
  std::string Name;
  Span Where;
  bool IsKernel = false;
  /// Whether other units can call it.
  bool IsExternal = false;
  bool IsTemplate = false;
  bool HasBody = false;
  bool HasDestructors = false;
  /// From __launch_bounds__; 0 where there is none.
  int64_t MaxThreads = 0;
  std::vector<Declaration> Declarations;

  /// The parameters come first, and before them `this`.
  std::vector<Variable> Variables;
  unsigned ParameterCount = 0;
  Node Body;
  /// Some of the function is missing from Body; or it is host code that
  /// differs in another build.
  Objection Gap;
  /// Whether that is because of an error.
  bool IsBroken = false;
  /// Of a kernel, by position: the names of those that it uses as numbers.
  std::vector<std::string> TemplateParameters;
  /// An attribute of a kernel's that may tie it to the shape of its launch.
  Objection Tie;
  /// Whether a prototype in another unit could name it.
  bool IsVisible = false;
  /// From reqd_work_group_size; empty where there is none.
  std::vector<int64_t> RequiredBlock;
};

/// An expression of a launch, as text that could be repeated.
struct Argument {
  /// Nowhere, if it has no text of its own.
  Span Where;
  /// Before any implicit conversion.
  Type Ty;
  bool HasSideEffects = false;
  /// Whether it can be an operand without parentheses.
  bool IsPrimary = false;
  /// The arguments of a `dim3(...)` that is written in place.
  std::vector<Argument> Components;
  /// The text of the call or assignment that has the side effect.
  std::string Effect;
  /// Whether something would be lost if it did not run at all.
  bool MustRun = false;
  /// Whether it has to stay in the launch's own statement.
  bool IsPinned = false;
  /// Whether it may throw, or else set errno, though it has no side effect.
  bool MayThrow = false, MaySetErrno = false;
  /// Whether it has to wait for what the values between the chevrons check.
  bool FollowsChevrons = false;
  /// Whether it makes an object, which a reference to it could outlive.
  bool MakesObject = false;
};

/// Where a declaration can go, ahead of a launch.
struct LaunchStatement {
  enum Kind {
    /// The launch is in an expression, or a macro supplies its semicolon.
    Nowhere,
    /// Just before it, in its block.
    InBlock,
    /// In new braces, which follow the `if (...)`, `else`, loop or `case`.
    AfterHead,
    /// In a block of its own, as a jump or a directive is in the way.
    InOwnBlock
  };
  Kind Room = Nowhere;
  /// The launch with its semicolon.
  Span Where;
  /// What new braces would hold.
  Span Braced;
  /// For AfterHead, from its first word to the place for the opening brace.
  Span Head;
  /// The text that would see the declaration.
  Span Scope;
  /// The outermost function around the launch.
  Span Function;
  /// The members that a new variable would hide.
  std::vector<std::string> Members;
  bool IsInMacroArgument = false;
};

/// What an OpenCL launch has beside the rest of its site.
struct Enqueue {
  /// Who chooses its local size.
  enum Sizer : uint8_t { Caller, Helper, PaddingHelper };
  Sizer SizedBy = Caller;
  Provenance Kernel;
  /// For the C++ bindings: the text of the queue, and whether that is a
  /// pointer. It is empty, and at the function's name, for `this`.
  Span Queue;
  bool IsQueuePointer = false;
};

/// One launch in one instantiation or macro expansion.
struct LaunchSite {
  Span Where;
  /// From `<<<` to `>>>`, as spelled, or the name of the function that
  /// enqueues. Its beginning identifies the launch.
  Span Chevrons;
  std::string KernelName;
  /// Why it was not analysed. If this is set, nothing below is, but that a
  /// sketch has a guess for its Callee, and blank Arguments.
  std::string Problem;

  /// A Function::Key; empty for a launch through a pointer.
  std::string Callee;
  /// An expression for that very function.
  std::string Handle;
  Argument Grid, Block, Shared, Stream;
  std::vector<Argument> Arguments;
  /// Where another argument goes; nowhere, if none can be added.
  Span NextArgument;
  /// The macros and constants that can be named at the launch, with `::` before
  /// one that something else may hide.
  std::vector<std::string> VisibleConstants;
  /// Those that are written after the kernel's name; blank for a type.
  std::vector<Argument> TemplateArguments;
  bool IsInMacro = false;
  /// Whether it is in a template that this unit never instantiates.
  bool IsUnused = false;
  /// The macro, template or wrapper through which it has instances, if any.
  std::string SharedThrough;
  /// Why its text must stay as it is.
  Objection Frozen;
  LaunchStatement Statement;
  /// The user's macros in lower case that some build has defined by here.
  std::vector<std::string> LowerCaseMacros;
  /// The parts of the grid that may be the number of items.
  std::vector<Argument> Counts;
  /// If the function around it is handed the kernel or a pack of arguments:
  /// how often the unit names that function, which is SharedThrough.
  std::optional<unsigned> WrapperUses;
  std::optional<Enqueue> OpenCl;

  /// Whether enough of it is known for some findings, though not for a fix.
  bool isSketch() const { return !Problem.empty() && !Callee.empty(); }
  /// The first value that may have a side effect; else null.
  const Argument *findSideEffect() const;
  /// For a message: the call or assignment in it.
  std::string sideEffect() const;
};

/// A declaration whose names a fix may leave without a use.
struct PlainDeclaration {
  enum Kind { Local, Global, Parameter };
  struct Declarator {
    /// Empty, if it may have a use that the text of Scope does not show.
    std::string Name;
    /// From the name to the end of its initializer.
    Span Where;
    /// Whole statements that only assign to it.
    std::vector<Span> Assignments;
    /// Whether deleting it loses nothing, such as a side effect.
    bool IsRemovable = true;
    /// To assign to a reference is to use it.
    bool IsReference = false;
    /// Where a compiler sees it read, unless a conditional leaves that out.
    std::vector<Span> Reads;
  };
  /// With its semicolon. At file scope, also a static function or a #define.
  Span Where;
  /// The text in which the names are visible.
  Span Scope;
  Kind Is = Local;
  std::vector<Declarator> Declarators;
};

/// A use of a kernel other than in a launch.
struct KernelAddress {
  std::string Name;
  Span Where;
};

struct SourceDigest {
  std::string Path;
  uint64_t Hash = 0;
  /// The branches that the preprocessor skipped.
  std::vector<Span> Skipped;
};

/// A macro as the user's files find it: from a flag, the compiler or a library.
struct OuterMacro {
  std::string Name;
  /// Nothing, if it is not defined.
  std::optional<std::string> Value;
  /// Whether a header that nvcc would read too defines it.
  bool IsFromLibrary = false;
};

/// An `#include` that was carried out.
struct Inclusion {
  /// Nowhere, for `-include`.
  Span Where;
  /// Empty unless it is a file of the user's.
  llvm::StringRef Path;
};

/// A macro whose value the compiler builds into the code, as it does with a
/// template argument, so that no Op::Setting shows it.
struct FixedSetting {
  std::string Macro;
  Span Where;

  bool operator<(const FixedSetting &Other) const {
    return std::tie(Macro, Where) < std::tie(Other.Macro, Other.Where);
  }
};

/// What is needed to find a unit's other builds.
struct Preprocessing {
  /// The macros that conditionals test, and those of the flags.
  std::vector<OuterMacro> Tested;
  std::vector<Inclusion> Inclusions;
  /// The user's macros whose values are lowered as an Op::Setting.
  std::vector<std::string> Settings;
  /// Text that a build could read otherwise, in a way that no parse shows.
  std::vector<Refusal> Unsure;
  std::vector<FixedSetting> Fixed;
  /// How often __COUNTER__ was expanded.
  unsigned Counted = 0;
};

/// The two halves of what a global object starts with. Each names an argument
/// of a constructor.
struct Constructions {
  struct GivenArgument {
    std::string Object, Constructor;
    unsigned Index = 0;
    int64_t Value = 0;
  };
  struct StoredArgument {
    std::string Constructor;
    unsigned Index = 0;
    int64_t Offset = 0;
  };
  std::vector<GivenArgument> Given;
  std::vector<StoredArgument> Stored;
};

/// What a compiler makes only because the unit uses it.
struct OnDemand {
  enum Kind : uint8_t {
    /// A template's variable that runs code when the program starts or ends.
    Startup,
    /// An object with code of its own that a lambda copies.
    Copy,
    /// The definition of a template or of something inline.
    Definition,
  };
  Kind Is = Startup;
  std::string Name;
  /// Its definition or capture, and its first declaration.
  Span Where, Declared;
};

/// A macro, a template or a wrapper that code with an error may use.
struct LostUse {
  std::string Name;
  /// Its text; nowhere for a macro.
  Span Text;
  Refusal Error;
};

struct Unit {
  std::string MainFile;
  /// The user's files that it reads.
  std::vector<SourceDigest> Files;
  std::vector<Function> Functions;
  /// The keys of the functions that hold a launch or call one that does.
  std::vector<std::string> Launchers;
  std::vector<LaunchSite> Sites;
  std::vector<PlainDeclaration> Declarations;
  std::vector<KernelAddress> Addresses;
  /// Every error of the parse.
  std::vector<Refusal> Errors;
  std::vector<Refusal> Warnings;
  /// The names of the user's macros.
  std::vector<std::string> Macros;
  /// The user's globals and types, and the words in macros, in order.
  std::vector<std::string> OuterNames;
  std::vector<OnDemand> Demanded;
  Preprocessing Preprocessed;
  /// Empty in a CUDA file that does not use OpenCL.
  Flows Handles;
  Constructions Constructed;
  std::vector<LostUse> Lost;
};

std::string serialize(const Unit &Facts);
/// Nothing, if Bytes did not come from serialize.
std::optional<Unit> deserialize(llvm::StringRef Bytes);

} // namespace launchfix

#endif
