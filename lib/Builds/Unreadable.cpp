#include "Builds/Unreadable.h"
#include "Project/Scripts.h"
#include "llvm/Support/Path.h"

namespace launchfix {

/// The macro through which `-D` could make an `#include` read any file.
static llvm::StringRef openMacroOf(const Directive &Include,
                                   const SourceMap &Map,
                                   const llvm::StringSet<> &Settled) {
  llvm::SetVector<llvm::StringRef> Names;
  Names.insert(Include.Operand);
  for (const Token &T : Include.Operands)
    if (!Map.macrosNamed(T.Text).empty())
      Names.insert(T.Text);
  for (size_t Next = 0; Next < Names.size(); ++Next) {
    llvm::ArrayRef<const Directive *> Lines = Map.macrosNamed(Names[Next]);
    if (Settled.contains(Names[Next]))
      continue;
    if (Lines.empty() || llvm::any_of(Lines, [](const Directive *Line) {
          return Line->isDefault() && !Line->macro().IsFunctionLike;
        }))
      return Names[Next];
    for (const Directive *Line : Lines)
      for (const Token &T : Line->Operands)
        if (!Map.macrosNamed(T.Text).empty())
          Names.insert(T.Text);
  }
  return "";
}

/// Clang follows a `#pragma weak` only for a name that is not mangled.
static bool weakensSymbolOf(const Slice &Code, const Directive &Line) {
  if (Line.Name != "pragma" || Line.Operand != "weak" ||
      Line.Operands.size() < 2 || !Line.Operands[1].Text.starts_with("_Z"))
    return false;
  return llvm::any_of(Code.words(), [&](llvm::StringRef Word) {
    return Line.Operands[1].Text.contains(std::to_string(Word.size()) +
                                          Word.str());
  });
}

Objection findUnreadable(const Slice &Code, const llvm::StringSet<> &Settled) {
  const SourceMap &Map = Code.Map;
  for (const auto &[Path, File] : Map.Files) {
    if (File->OddSpelling)
      return Refusal{"other builds cannot be found in a file with a digraph or "
                     "a trigraph, "
                     "or with a word that is split across lines",
                     File->OddSpelling};
    for (const Directive &Line : File->Directives) {
      if (weakensSymbolOf(Code, Line))
        return Refusal{"the linker may take another definition of this symbol",
                       Line.Where};
      if (Line.isComputedInclude())
        if (llvm::StringRef Macro = openMacroOf(Line, Map, Settled);
            !Macro.empty())
          return Refusal{("a build could include any file here; -D or -U "
                          "settles " +
                          Macro)
                             .str(),
                         Line.Where};
    }
  }
  for (const PragmaWord &Each : Map.PragmaWords)
    if (Each.Name != "pack" &&
        (Each.Macro.empty() || Code.dependsOn(Each.Macro)))
      return Refusal{("write this '" + Each.Name +
                      "' as a #pragma, so that other builds can be found")
                         .str(),
                     Each.Where};
  return std::nullopt;
}

static bool isGenerated(const FileMap &File, Repository &Project) {
  const llvm::StringRef Name = llvm::sys::path::filename(File.Path);
  return llvm::any_of(TemplateSuffixes,
                      [&](llvm::StringRef Suffix) {
                        return Project.hasFileNamed((Name + Suffix).str());
                      }) ||
         (File.Declarations.empty() && Project.leavesOut(File.Path));
}

Objection findGeneratedMacro(const Slice &Code,
                             const llvm::StringSet<> &Settled,
                             Repository &Project) {
  for (const auto &[Path, File] : Code.Map.Files) {
    if (!isGenerated(*File, Project))
      continue;
    for (const Directive &Line : File->Directives)
      // One that is a default can be overridden, which is allowed for.
      if (Line.isDefine() && !Line.isDefault() &&
          !Line.macro().IsFunctionLike && Code.dependsOn(Line.Operand) &&
          !Settled.contains(Line.Operand))
        return Refusal{
            ("this header looks generated, so another build may define '" +
             Line.Operand + "' differently; -D settles " + Line.Operand)
                .str(),
            Line.Where};
  }
  return std::nullopt;
}

} // namespace launchfix
