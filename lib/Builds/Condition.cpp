#include "Builds/Condition.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace launchfix {

std::optional<int64_t> readInteger(llvm::StringRef Literal) {
  int64_t Value = 0;
  if (!llvm::to_integer(Literal.rtrim("uUlL"), Value))
    return std::nullopt;
  return Value;
}

namespace {

/// 0 for what is no binary operator.
int precedenceOf(llvm::StringRef Operator) {
  return llvm::StringSwitch<int>(Operator)
      .Cases({"*", "/", "%"}, 10)
      .Cases({"+", "-"}, 9)
      .Cases({"<<", ">>"}, 8)
      .Cases({"<", ">", "<=", ">="}, 7)
      .Cases({"==", "!="}, 6)
      .Case("&", 5)
      .Case("^", 4)
      .Case("|", 3)
      .Case("&&", 2)
      .Case("||", 1)
      .Default(0);
}

int64_t apply(llvm::StringRef Operator, int64_t A, int64_t B) {
  uint64_t X = A, Y = B;
  return llvm::StringSwitch<int64_t>(Operator)
      .Case("*", X * Y)
      .Case("/", B > 0 ? A / B : 0)
      .Case("%", B > 0 ? A % B : 0)
      .Case("+", X + Y)
      .Case("-", X - Y)
      .Case("<<", X << (Y % 64))
      .Case(">>", A >> (Y % 64))
      .Case("<", A < B)
      .Case(">", A > B)
      .Case("<=", A <= B)
      .Case(">=", A >= B)
      .Case("==", A == B)
      .Case("!=", A != B)
      .Case("&", A & B)
      .Case("^", A ^ B)
      .Case("|", A | B)
      .Case("&&", A && B)
      .Default(A || B);
}

struct Parser {
  llvm::ArrayRef<llvm::StringRef> Rest;
  bool Failed = false;

  bool accept(llvm::StringRef Text) {
    bool IsNext = !Rest.empty() && Rest.front() == Text;
    Rest = Rest.drop_front(IsNext);
    return IsNext;
  }

  int64_t operand() {
    if (accept("!"))
      return !operand();
    if (accept("-"))
      return -uint64_t(operand());
    if (accept("~"))
      return ~operand();
    if (accept("(")) {
      int64_t Value = choice();
      Failed |= !accept(")");
      return Value;
    }
    std::optional<int64_t> Value =
        Rest.empty() ? std::nullopt : readInteger(Rest.consume_front());
    Failed |= !Value;
    return Value.value_or(0);
  }

  int64_t binary(int Above) {
    int64_t Value = operand();
    while (!Rest.empty() && precedenceOf(Rest.front()) > Above) {
      llvm::StringRef Operator = Rest.consume_front();
      Value = apply(Operator, Value, binary(precedenceOf(Operator)));
    }
    return Value;
  }

  int64_t choice() {
    int64_t Test = binary(0);
    if (!accept("?"))
      return Test;
    int64_t Then = choice();
    Failed |= !accept(":");
    int64_t Else = choice();
    return Test ? Then : Else;
  }
};

} // namespace

std::optional<int64_t>
evaluateCondition(llvm::ArrayRef<llvm::StringRef> Tokens) {
  // This bounds the parser's recursion.
  if (Tokens.size() > 1000)
    return std::nullopt;
  Parser Reader{Tokens};
  int64_t Value = Reader.choice();
  if (Reader.Failed || !Reader.Rest.empty())
    return std::nullopt;
  return Value;
}

} // namespace launchfix
