#include "Frontend/Preamble.h"
#include "Frontend/Precompile.h"
#include "Source/Paths.h"

using namespace llvm;

namespace launchfix {
namespace {

class Planner {
public:
  Planner(FileSystem &FS, const ParseJob &Job, const Toolchain &Tools,
          Cache &Store)
      : FS(FS), Job(Job), Tools(Tools), Store(Store) {
    Shared.Standard = Job.Flags.Standard;
    Shared.UnsignedChar = Job.Flags.UnsignedChar;
  }

  Preamble plan() {
    std::optional<Precompiled> Prelude = layer({}, nullptr);
    // The prelude's own cuda.h is always the toolkit's; see makeDisk.
    const bool HasDriver = Prelude && Prelude->Includes.erase("cuda.h");
    if (!Prelude || isShadowed(*Prelude, Job.Flags.IncludeFolders) ||
        isShadowed(*Prelude, Job.Flags.SystemFolders))
      return {};
    if (HasDriver)
      Prelude->Includes.insert("cuda.h");
    Shared.SystemFolders = Job.Flags.SystemFolders;
    std::optional<Precompiled> Top = libraries(*Prelude);
    return {Prelude->Path, Top ? Top->Path : "",
            (Top ? Top : Prelude)->PackedInputs + packInputs(Seen),
            Top ? Top->Reads : StringSet<>()};
  }

private:
  /// Built with only those -D and -U flags that its headers take notice of, so
  /// that files with different flags can share it.
  std::optional<Precompiled> layer(ArrayRef<std::string> Headers,
                                   const Precompiled *Below) {
    while (true) {
      std::optional<Precompiled> Layer =
          precompile(FS, Headers, Below, Shared, Tools, Store);
      if (!Layer || !addNoticedMacros(*Layer))
        return Layer;
    }
  }

  bool addNoticedMacros(const Precompiled &Layer) {
    size_t Before = Shared.Macros.size();
    Shared.Macros.clear();
    for (const MacroFlag &Macro : Job.Flags.Macros) {
      if (Layer.Reads.contains(Macro.name()) ||
          Layer.Writes.contains(Macro.name()))
        Noticed.insert(Macro.name());
      if (Noticed.contains(Macro.name()))
        Shared.Macros.push_back(Macro);
    }
    return Shared.Macros.size() != Before;
  }

  std::optional<Precompiled> libraries(const Precompiled &Prelude) {
    ArrayRef<std::string> Wanted = Job.Ahead.Headers;
    while (true) {
      std::vector<std::string> Headers;
      for (const std::string &Header : Wanted)
        if (!Prelude.Includes.contains(Header))
          Headers.push_back(Header);
      if (Headers.empty())
        return std::nullopt;
      std::optional<Precompiled> Layer = layer(Headers, &Prelude);
      if (!Layer || isShadowed(*Layer, Job.Flags.IncludeFolders))
        return std::nullopt;
      size_t Harmless = headersBeforeClash(*Layer);
      if (Harmless >= Wanted.size())
        return Layer;
      Wanted = Wanted.take_front(Harmless);
    }
  }

  /// `#define NDEBUG` must come before the library that tests it, and
  /// `#ifdef CUBLAS_API_H_` before the one that defines it.
  size_t headersBeforeClash(const Precompiled &Layer) const {
    for (const Libraries::Mention &Macro : Job.Ahead.Mentions)
      if (Layer.Writes.contains(Macro.Name) ||
          (Macro.Defines && Layer.Reads.contains(Macro.Name)))
        return Macro.HeadersBefore;
    return Job.Ahead.Headers.size();
  }

  /// Whether one of Folders has its own version of a header in Layer.
  bool isShadowed(const Precompiled &Layer, ArrayRef<std::string> Folders) {
    for (const std::string &Folder : Folders)
      for (StringRef Name : Layer.Includes.keys())
        if (exists(joinPath(Folder, Name.split('/').first)) &&
            exists(joinPath(Folder, Name)))
          return true;
    return false;
  }

  bool exists(const std::string &Path) {
    auto [State, IsNew] = Seen.try_emplace(Path);
    if (IsNew)
      State->second = describeStatus(FS, Path);
    return !State->second.empty();
  }

  FileSystem &FS;
  const ParseJob &Job;
  const Toolchain &Tools;
  Cache &Store;
  CompileFlags Shared;
  StringSet<> Noticed;
  Inputs Seen;
};

} // namespace

Preamble preparePreamble(FileSystem &FS, const ParseJob &Job,
                         const Toolchain &Tools, Cache &Store) {
  return Planner(FS, Job, Tools, Store).plan();
}

} // namespace launchfix
