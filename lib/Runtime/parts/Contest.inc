//===--- The contest: which choice to time next, and which has won --------===//

struct Entrant_ {
  /// Everyone has Heats tries unless far behind; the best few go on to Rounds.
  enum : unsigned { Heats_ = 5, Finalists_ = 4, Rounds_ = 13 };

  Choice_ Is_;
  unsigned Tries_;
  /// In nanoseconds, least first.
  Wide_ Times_[Rounds_];

  Wide_ quartile_(unsigned Which_) const {
    return Times_[(Tries_ - 1) * Which_ / 4];
  }
  Wide_ median_() const { return quartile_(2); }
  Wide_ spread_() const { return quartile_(3) - quartile_(1); }
  /// By more than 1%, and by more than either varies.
  bool clearlyBeats_(const Entrant_ &Other_) const {
    const Wide_ Margin_ =
        greater_(spread_() + Other_.spread_(), median_() / 100);
    return median_() + Margin_ < Other_.median_();
  }
  void record_(Wide_ Time_) {
    if (Tries_ == Rounds_)
      return;
    unsigned At_ = Tries_++;
    for (; At_ > 0 && Times_[At_ - 1] > Time_; --At_)
      Times_[At_] = Times_[At_ - 1];
    Times_[At_] = Time_;
  }
};

struct Contest_ {
  enum : unsigned { MostEntrants_ = 40 };

  bool Settled_;
  /// Times are scaled to a launch of this many items.
  Wide_ Items_;
  /// While unsettled. The first is the default.
  Entrant_ Entrants_[MostEntrants_];
  unsigned Count_;
  /// Once settled.
  Choice_ Winner_;
  Wide_ BestTime_, DefaultTime_;

  bool isOut_(const Entrant_ &Runner_) const {
    if (&Runner_ == Entrants_ || Runner_.Tries_ < 2)
      return false;
    unsigned Ahead_ = 0;
    for (const Entrant_ *Rival_ = Entrants_; Rival_ < Entrants_ + Count_;
         ++Rival_) {
      if (Rival_->Tries_ < 2)
        continue;
      if (Runner_.Times_[0] > Rival_->quartile_(3) + Rival_->quartile_(3) / 8)
        return true;
      Ahead_ += Rival_->median_() < Runner_.median_() ||
                (Rival_->median_() == Runner_.median_() && Rival_ < &Runner_);
    }
    return Runner_.Tries_ >= Entrant_::Heats_ && Ahead_ >= Entrant_::Finalists_;
  }

  /// Entrants take turns, in a new order each round so that they cannot fall
  /// into step with a rhythm in the program. Null when all have finished.
  const Entrant_ *next_() const {
    const Entrant_ *Next_ = nullptr;
    Wide_ Soonest_ = ~0ULL;
    for (unsigned At_ = 0; At_ < Count_; ++At_) {
      const Entrant_ &Runner_ = Entrants_[At_];
      const Wide_ Round_ = Runner_.Tries_;
      const Wide_ Turn_ =
          Round_ << 32 | scramble_(scramble_(At_ + 1) + Round_) >> 32;
      if (Round_ < Entrant_::Rounds_ && Turn_ < Soonest_ && !isOut_(Runner_)) {
        Next_ = &Runner_;
        Soonest_ = Turn_;
      }
    }
    return Next_;
  }

  void settle_() {
    const Entrant_ &Default_ = Entrants_[0], *Best_ = &Default_;
    for (const Entrant_ *Rival_ = Entrants_; Rival_ < Entrants_ + Count_;
         ++Rival_)
      if (Rival_->Tries_ == Entrant_::Rounds_ &&
          Rival_->median_() < Best_->median_() &&
          Rival_->clearlyBeats_(Default_))
        Best_ = Rival_;
    Settled_ = true;
    Winner_ = Best_->Is_;
    BestTime_ = Best_->median_();
    DefaultTime_ = Default_.median_();
  }

  void record_(Choice_ Tried_, Wide_ Time_) {
    for (unsigned At_ = 0; At_ < Count_; ++At_)
      if (!__builtin_memcmp(&Entrants_[At_].Is_, &Tried_, sizeof Tried_))
        Entrants_[At_].record_(Time_);
    if (!next_())
      settle_();
  }

  /// Enters each choice that gives this launch a shape of its own.
  void open_(const Request_ &Launch_, const Fit_ &Gpu_) {
    *this = {};
    Items_ = Launch_.allItems_();
    Layout_ Seen_[MostEntrants_] = {realise_(Launch_, Gpu_, byDefault_())};
    Count_ = 1;
    const auto Enter_ = [&](Choice_ Wish_, const Layout_ &Gives_) {
      for (unsigned Twin_ = 0; Twin_ < Count_; ++Twin_)
        if (!__builtin_memcmp(&Seen_[Twin_], &Gives_, sizeof Gives_))
          return;
      Seen_[Count_] = Gives_;
      Entrants_[Count_++].Is_ = Wish_;
    };
    if (Launch_.HasOld_)
      Enter_(asWritten_(), oldShape_(Launch_));
    const unsigned Threads_[] = {256, 128, 512, 64, 1024, 32, 192, 384, 768};
    const unsigned Across_[] = {32, 1024, 8, 64, 16, 128},
                   Waves_[] = {1, 8, 4096, 2, 4, 32};
    // Each further thing to vary leaves room for fewer values of the others.
    const bool IsRow_ = Launch_.Named_ == 1, Strides_ = Launch_.Strided_;
    const unsigned Blocks_ = IsRow_ ? Strides_ ? 6 : 9 : Strides_ ? 4 : 6;
    const unsigned Tiles_ = IsRow_ ? 1 : Strides_ ? 3 : 6;
    const unsigned Grids_ = !Strides_ ? 1 : IsRow_ ? 6 : 3;
    for (unsigned At_ = 0; At_ < Blocks_ * Tiles_ * Grids_; ++At_) {
      const Choice_ Wish_ = {Threads_[At_ % Blocks_],
                             Across_[At_ / Blocks_ % Tiles_],
                             Waves_[At_ / Blocks_ / Tiles_]};
      Enter_(Wish_, realise_(Launch_, Gpu_, Wish_));
    }
  }
};
