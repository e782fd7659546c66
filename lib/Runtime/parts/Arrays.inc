//===--- The arrays: whether a kernel writes what it reads by another name ===//

/// One array of a chain such as writes(a, n).reads(b, m). Each link refers to
/// the one before, so the chain lasts only until the end of its statement.
class Arrays_ {
  const Arrays_ *Before_;
  Wide_ Begin_, Bytes_;
  bool IsWritten_;

  bool meets_(const Arrays_ &Other_) const {
    return (IsWritten_ || Other_.IsWritten_) &&
           (Begin_ < Other_.Begin_ ? Other_.Begin_ - Begin_ < Bytes_
                                   : Begin_ - Other_.Begin_ < Other_.Bytes_);
  }

public:
  template <class Element_>
  Arrays_(const Arrays_ *Chain_, Element_ *First_, Integer_ Count_,
          bool Writes_)
      : Before_(Chain_), Begin_(reinterpret_cast<Size_>(First_)),
        Bytes_(Count_.Negative_
                   ? 0
                   : lesser_(Count_.Bits_, ~0ULL / sizeof(Element_)) *
                         sizeof(Element_)),
        IsWritten_(Writes_) {}

  template <class Element_>
  Arrays_ writes(Element_ *First_, Integer_ Count_) const {
    return {this, First_, Count_, true};
  }
  template <class Element_>
  Arrays_ reads(Element_ *First_, Integer_ Count_) const {
    return {this, First_, Count_, false};
  }
  /// Whether no array that is written overlaps another.
  bool apart() const {
    for (const Arrays_ *Other_ = Before_; Other_; Other_ = Other_->Before_)
      if (meets_(*Other_))
        return false;
    return !Before_ || Before_->apart();
  }
};
