#include "Gpu/Target.h"
#include "Gpu/Cards.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace launchfix {
namespace {

std::string without(StringRef Pattern, std::string Text) {
  const Regex Unwanted(Pattern);
  while (Unwanted.match(Text))
    Text = Unwanted.sub("", Text);
  return Text;
}

/// Name less its case, brand and punctuation: "GeForce GTX-1050" is "gtx1050".
std::string modelOf(StringRef Name) {
  return without("nvidia|geforce|tesla|[^a-z0-9]", Name.lower());
}

const Card *cardOfModel(StringRef Model) {
  for (const Card &Known : allCards())
    if (modelOf(Known.Name) == Model)
      return &Known;
  return nullptr;
}

const Card *findCard(StringRef Name) {
  // The driver adds the memory and the socket, as in "A100-SXM4-80GB". They are
  // dropped one by one, since a few of them make another card.
  std::string Text = Name.lower();
  for (StringRef Detail :
       {"[ _-][0-9]+ ?gb", "[ _-](sxm[0-9]?|hbm[0-9]e?|nvl|pcie|generation)"}) {
    if (const Card *Known = cardOfModel(modelOf(Text)))
      return Known;
    Text = without(Detail, Text);
  }
  return cardOfModel(modelOf(Text));
}

/// Words, separated by commas, in indented lines that fit a terminal.
std::string listOf(ArrayRef<std::string> Words) {
  std::string Text;
  size_t Column = 80;
  for (const std::string &Word : Words) {
    if (Column + Word.size() + 2 > 79) {
      Text += "\n ";
      Column = 1;
    }
    Text += " " + Word + (&Word == &Words.back() ? "" : ",");
    Column += Word.size() + 2;
  }
  return Text;
}

std::string knownCapabilities() {
  std::vector<std::string> Names;
  for (const Architecture &Arch : allArchitectures())
    Names.push_back(Arch.version());
  return "\nknown compute capabilities (9.0 is also sm_90):" + listOf(Names);
}

std::string knownCards() {
  std::vector<std::string> Names;
  for (const Card &Known : allCards())
    Names.push_back(Known.Name.str());
  return "\nknown cards:" + listOf(Names);
}

} // namespace

std::string Target::name() const {
  return Card.empty() ? "sm_" + std::to_string(Arch->Number) + Suffix : Card;
}

Expected<Target> parseTarget(StringRef Name) {
  const std::string Lower = Name.trim().lower();
  SmallVector<StringRef> Parts;
  if (Regex("^(sm_?|compute_)?([0-9]{1,2})\\.?([0-9])([af]?)$")
          .match(Lower, &Parts)) {
    if (const Architecture *Arch =
            findArchitecture(std::stoi((Parts[2] + Parts[3]).str())))
      return Target{Arch, "", 0, Parts[4].str()};
    return createStringError("unknown compute capability '" + Name + "'" +
                             knownCapabilities());
  }
  if (const Card *Known = findCard(Name))
    return Target{findArchitecture(Known->Number), Known->Name.str(),
                  Known->Multiprocessors};
  return createStringError("unknown card or compute capability '" + Name + "'" +
                           knownCapabilities() + knownCards());
}

} // namespace launchfix
