// All that a launch tells the helper, in pieces that are not yet laid out:
//
//   Resizing -> describeCall -> HelperCall -> placeCall -> Edits

#ifndef LAUNCHFIX_EMIT_HELPERCALL_H
#define LAUNCHFIX_EMIT_HELPERCALL_H

#include <array>
#include <optional>
#include <set>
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
  /// An argument of the launch that the extents need, and that cannot or
  /// should not be repeated. It is computed once, into a variable, ahead of the
  /// call.
  struct Hoisted {
    size_t Argument;
    std::string TypeName, Name;

    bool operator==(const Hoisted &Other) const {
      return Argument == Other.Argument && TypeName == Other.TypeName &&
             Name == Other.Name;
    }
  };

  /// A plainer text for one of the arguments, here or in an option. It is left
  /// out unless it holds in every instance, so no fix depends on it.
  struct Rewording {
    std::string Old, New;
    /// The variable that New names, if that has to be declared.
    std::optional<Hoisted> Needs;

    bool operator==(const Rewording &Other) const {
      return Old == Other.Old && New == Other.New && Needs == Other.Needs;
    }
  };

  enum Form { Each, Strided, Regroup };

  Form Is = Each;
  /// Whether the launch keeps the text of its block.
  bool KeepsBlock = false;
  /// Whether some piece has a side effect, so that it may be written only once.
  bool HasSideEffects = false;
  /// The kernel, and then its extents.
  std::vector<std::string> Arguments;
  std::vector<Option> Options;
  std::vector<Hoisted> Variables;
  /// What the launch passes, after its own arguments, to an edited kernel.
  std::vector<std::string> Bounds;
  std::vector<Rewording> Rewordings;
  /// The kernel's parameters on which all this depends.
  std::set<size_t> Inputs;

  std::string function() const {
    return std::array{"launchfix::each", "launchfix::strided",
                      "launchfix::regroup"}[Is];
  }
  /// Whether the two say the same, however they might be reworded.
  bool operator==(const HelperCall &Other) const {
    return Is == Other.Is && KeepsBlock == Other.KeepsBlock &&
           HasSideEffects == Other.HasSideEffects &&
           Arguments == Other.Arguments && Options == Other.Options &&
           Variables == Other.Variables && Bounds == Other.Bounds;
  }
};

} // namespace launchfix

#endif
