// A file system as it would be after some files were written.

#ifndef LAUNCHFIX_SOURCE_OVERLAY_H
#define LAUNCHFIX_SOURCE_OVERLAY_H

#include "Source/FileSystem.h"
#include <map>

namespace launchfix {

/// By absolute path, with links resolved.
using FileTexts = std::map<std::string, std::string>;

/// Neither the files of Texts nor their folders need exist in Base.
llvm::IntrusiveRefCntPtr<FileSystem>
overlay(llvm::IntrusiveRefCntPtr<FileSystem> Base, const FileTexts &Texts);

} // namespace launchfix

#endif
