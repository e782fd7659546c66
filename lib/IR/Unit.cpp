#include "IR/Unit.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"

namespace launchfix {
namespace {

// Each type lists its members once, for reading and for writing. A structured
// binding stops compiling when a member is added and not listed.
#define MEMBERS(T, ...)                                                        \
  template <class Archive> void members(Archive &Each, T &Value) {             \
    auto &[__VA_ARGS__] = Value;                                               \
    Each.all(__VA_ARGS__);                                                     \
  }
MEMBERS(Span, A, B, C)
MEMBERS(Refusal, A, B)
MEMBERS(Type, A, B, C)
MEMBERS(Node, A, B, C, D, E, F, G)
MEMBERS(Field, A, B, C)
MEMBERS(Variable, A, B, C, D, E, F, G, H, I, J, K)
MEMBERS(Declaration, A, B)
MEMBERS(Function, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R)
MEMBERS(Argument, A, B, C, D, E, F, G, H)
MEMBERS(LaunchStatement, A, B, C, D, E, F, G, H)
MEMBERS(LaunchSite, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, U,
        V, W)
MEMBERS(PlainDeclaration::Declarator, A, B, C, D)
MEMBERS(PlainDeclaration, A, B, C, D)
MEMBERS(SourceDigest, A, B, C)
MEMBERS(KernelAddress, A, B)
MEMBERS(OuterMacro, A, B, C)
MEMBERS(Inclusion, A, B)
MEMBERS(FixedSetting, A, B)
MEMBERS(Preprocessing, A, B, C, D, E)
MEMBERS(Unit, A, B, C, D, E, F, G, H, I, J, K)
#undef MEMBERS

class Writer {
public:
  explicit Writer(std::string &Bytes) : Out(Bytes) {}
  template <class... Ts> void all(Ts &...Values) { (one(Values), ...); }

private:
  template <class T> void one(T &Value) {
    if constexpr (std::is_class_v<T>)
      members(*this, Value);
    else
      number(int64_t(Value));
  }
  template <class T> void one(std::vector<T> &Values) {
    number(Values.size());
    for (T &Value : Values)
      one(Value);
  }
  template <class T> void one(std::optional<T> &Value) {
    number(Value.has_value());
    if (Value)
      one(*Value);
  }
  void one(std::string &Text) { text(Text); }
  void one(llvm::StringRef &Text) { text(Text); }

  void number(int64_t Value) { llvm::encodeSLEB128(Value, Out); }
  // A text is written out once, and is an index from then on.
  void text(llvm::StringRef Text) {
    auto [It, IsNew] = Texts.try_emplace(Text, Texts.size());
    number(It->second);
    if (IsNew) {
      number(Text.size());
      Out << Text;
    }
  }

  llvm::raw_string_ostream Out;
  llvm::StringMap<size_t> Texts;
};

class Reader {
public:
  explicit Reader(llvm::StringRef Bytes)
      : In(Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8) {}
  template <class... Ts> void all(Ts &...Values) { (one(Values), ...); }
  bool succeeded() { return !llvm::errorToBool(At.takeError()) && In.eof(At); }

private:
  template <class T> void one(T &Value) {
    if constexpr (std::is_class_v<T>)
      members(*this, Value);
    else
      Value = T(number());
  }
  template <class T> void one(std::vector<T> &Values) {
    for (int64_t Left = number(); Left > 0 && At; --Left)
      one(Values.emplace_back());
  }
  template <class T> void one(std::optional<T> &Value) {
    if (number())
      one(Value.emplace());
  }
  void one(std::string &Text) { Text = text().str(); }
  void one(llvm::StringRef &Text) { Text = text(); }

  int64_t number() { return In.getSLEB128(At); }
  llvm::StringRef text() {
    size_t Index = number();
    if (Index < Texts.size())
      return Texts[Index];
    uint64_t Length = number();
    return Texts.emplace_back(intern(In.getBytes(At, Length)));
  }

  llvm::DataExtractor In;
  llvm::DataExtractor::Cursor At{0};
  std::vector<llvm::StringRef> Texts;
};

} // namespace

std::string LaunchSite::sideEffect() const {
  std::vector<const Argument *> Pieces{&Grid, &Block, &Shared, &Stream};
  llvm::append_range(Pieces, llvm::make_pointer_range(Arguments));
  for (const Argument *Each : Pieces)
    if (Each->HasSideEffects)
      return "'" + Each->Effect + "'";
  return "a part of the launch";
}

std::string serialize(const Unit &Facts) {
  std::string Bytes;
  Writer(Bytes).all(const_cast<Unit &>(Facts));
  return Bytes;
}

std::optional<Unit> deserialize(llvm::StringRef Bytes) {
  Unit Facts;
  Reader In(Bytes);
  In.all(Facts);
  if (!In.succeeded())
    return std::nullopt;
  return Facts;
}

} // namespace launchfix
