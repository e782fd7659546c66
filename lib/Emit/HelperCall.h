// All that a launch tells the helper, in pieces that are not yet laid out:
//
//   Resizing -> describeCall -> HelperCall -> placeCall -> Edits

#ifndef LAUNCHFIX_EMIT_HELPERCALL_H
#define LAUNCHFIX_EMIT_HELPERCALL_H

#include <string>
#include <vector>

namespace launchfix {

struct HelperCall {
  /// A method of the shape, such as on(stream).
  struct Option {
    std::string Name;
    std::vector<std::string> Arguments;

    bool operator==(const Option &Other) const {
      return Name == Other.Name && Arguments == Other.Arguments;
    }
  };
  /// An argument of the launch that the extents need and that cannot be
  /// repeated. It is computed once, into a variable, ahead of the call.
  struct Hoisted {
    size_t Argument;
    std::string TypeName, Name;

    bool operator==(const Hoisted &Other) const {
      return Argument == Other.Argument && TypeName == Other.TypeName &&
             Name == Other.Name;
    }
  };

  bool IsStrided = false;
  /// Whether the launch keeps the text of its block.
  bool KeepsBlock = false;
  /// Whether some piece has a side effect, so that it may be written only once.
  bool HasSideEffects = false;
  /// The kernel, and then its extents.
  std::vector<std::string> Arguments;
  std::vector<Option> Options;
  std::vector<Hoisted> Variables;

  bool operator==(const HelperCall &Other) const {
    return IsStrided == Other.IsStrided && KeepsBlock == Other.KeepsBlock &&
           HasSideEffects == Other.HasSideEffects &&
           Arguments == Other.Arguments && Options == Other.Options &&
           Variables == Other.Variables;
  }
};

} // namespace launchfix

#endif
