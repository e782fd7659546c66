// Enough to write JSON without a library.

#ifndef LAUNCHFIX_PROBE_JSON_H
#define LAUNCHFIX_PROBE_JSON_H

#include <cstdint>
#include <string>

namespace launchfix::probe {

/// For the names of kernels and GPUs, which need no escapes.
inline std::string quoted(std::string Text) {
  for (char &Each : Text)
    if (Each == '"' || Each == '\\' || static_cast<unsigned char>(Each) < ' ')
      Each = '?';
  return '"' + Text + '"';
}

/// The elements of an array, or the members of an object.
struct List {
  std::string Text;

  List &add(const std::string &Json) {
    Text += (Text.empty() ? "" : ",") + Json;
    return *this;
  }
  List &add(const char *Key, const std::string &Json) {
    return add(quoted(Key) + ':' + Json);
  }
  List &add(const char *Key, uint64_t Number) {
    return add(Key, std::to_string(Number));
  }
  std::string array() const { return '[' + Text + ']'; }
  std::string object() const { return '{' + Text + '}'; }
};

} // namespace launchfix::probe

#endif
