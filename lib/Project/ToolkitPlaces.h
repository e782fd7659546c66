// Where CUDA toolkits get installed.

#ifndef LAUNCHFIX_PROJECT_TOOLKITPLACES_H
#define LAUNCHFIX_PROJECT_TOOLKITPLACES_H

#include <string>
#include <vector>

namespace launchfix {

/// Folders that may hold a toolkit, the likeliest first.
std::vector<std::string> toolkitPlaces();

/// The paths that match a shell pattern, highest version first.
std::vector<std::string> newestFirst(const std::string &Pattern);

} // namespace launchfix

#endif
