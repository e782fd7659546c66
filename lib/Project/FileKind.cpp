#include "Project/FileKind.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

namespace launchfix {

static constexpr std::pair<FileKind, llvm::StringLiteral> Extensions[] = {
    {FileKind::Source, "cu hip c cc cpp cxx c++"},
    {FileKind::Header, "cuh h hh hpp hxx inc inl tpp ipp txx icc cuinl def"},
    // Prose, and records of code.
    {FileKind::Inert, "md markdown rst txt adoc org tex bib htm html pdf ps "
                      "eps log diff patch orig rej bak json sarif tuning"},
    // What compilers make of sources.
    {FileKind::Inert,
     "i ii gpu s ptx sass cubin fatbin o obj a so dll lib exe d pyc"},
    {FileKind::Inert,
     "csv tsv dat bin npy npz mtx png jpg jpeg gif bmp ppm pgm svg gz zip tar"},
};

FileKind kindOf(llvm::StringRef File) {
  static const llvm::StringMap<FileKind> Kinds = [] {
    llvm::StringMap<FileKind> Map;
    for (auto [Kind, Names] : Extensions)
      for (llvm::StringRef Name : llvm::split(Names, ' '))
        Map[Name] = Kind;
    return Map;
  }();
  llvm::StringRef Name = llvm::sys::path::filename(File);
  // nvcc --keep leaves such files as a.cudafe1.cpp.
  if (Name.contains(".cudafe1.") || Name.ends_with(".fatbin.c") ||
      Name.ends_with(".reg.c") || Name.ends_with("~") || Name == "README")
    return FileKind::Inert;
  auto It = Kinds.find(Name.rsplit('.').second.lower());
  return It == Kinds.end() ? FileKind::Other : It->second;
}

bool isCudaSource(llvm::StringRef File) {
  return llvm::any_of(
      std::array{".cu", ".cu.cc", ".cu.cpp", ".hip"},
      [&](llvm::StringRef End) { return File.ends_with_insensitive(End); });
}

} // namespace launchfix
