#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "linalg/kernels.h"
#include "support/matrix.h"

namespace interpolearn {

struct Neighbour {
  double square;  // of the distance
  int site;

  bool operator<(const Neighbour& other) const {
    return square != other.square ? square < other.square : site < other.site;
  }
};

using Neighbours = std::vector<Neighbour>;

// Squared distances within this factor of each other are tied. It covers the order in which the
// coordinates are added, and no more.
inline double tie_factor(Index dimension) { return 1 + 2 * real(dimension) * kEpsilon; }

// What a search looks for: the nearest `count` sites with all that tie with the last, in order;
// or if `count` is 0, all those within a squared radius, in no order.
struct Wanted {
  Index count;
  double square = std::numeric_limits<double>::infinity();
};

// How far beyond the k-th squared distance another still counts.
struct Leeway {
  double factor;
  double term = 0;
};

// Gathers the neighbours of one query.
class Collector {
 public:
  Collector(Wanted wanted, Leeway leeway) : wanted_(wanted), leeway_(leeway) { restart(); }

  void restart() {
    found_.clear();
    nearest_.assign(wanted_.count, std::numeric_limits<double>::infinity());
    bound_ = wanted_.square;
    prune_at_ = 4 * wanted_.count + 256;
  }

  // Nothing farther than this can still count.
  double bound() const { return bound_; }

  Index size() const { return length(found_); }

  void offer(Neighbour neighbour) {
    if (neighbour.square <= bound_) accept(neighbour);
  }

  void offer(const double* squares, const int* sites, Index count) {
    for (Index i = kernels().first_at_most(squares, count, bound_); i < count;) {
      accept({squares[i], sites[i]});
      ++i;
      if (i < count && !(squares[i] <= bound_))
        i += kernels().first_at_most(squares + i, count - i, bound_);
    }
  }

  const Neighbours& finish() {
    if (wanted_.count == 0) return found_;
    prune();
    std::sort(found_.begin(), found_.end());
    return found_;
  }

 private:
  void accept(Neighbour neighbour) {
    found_.push_back(neighbour);
    if (wanted_.count == 0 || !(neighbour.square < nearest_.front())) return;
    replace_farthest(neighbour.square);
    bound_ = nearest_.front() * leeway_.factor + leeway_.term;
    if (length(found_) >= prune_at_) prune();
  }

  void replace_farthest(double square) {
    if (wanted_.count > 32) {
      std::pop_heap(nearest_.begin(), nearest_.end());
      nearest_.back() = square;
      return std::push_heap(nearest_.begin(), nearest_.end());
    }
    // A few are kept in falling order instead, with no branch to mispredict.
    for (Index j = 0; j + 1 < wanted_.count; ++j)
      nearest_[j] = std::max(nearest_[j + 1], std::min(nearest_[j], square));
    nearest_.back() = std::min(nearest_.back(), square);
  }

  void prune() {
    const auto beyond = [&](const Neighbour& n) { return n.square > bound_; };
    found_.erase(std::remove_if(found_.begin(), found_.end(), beyond), found_.end());
    prune_at_ = std::max(prune_at_, 2 * length(found_));
  }

  Wanted wanted_;
  Leeway leeway_;
  double bound_ = 0;
  Index prune_at_ = 0;
  Vector nearest_;  // a heap of the least squares so far
  Neighbours found_;
};

}  // namespace interpolearn
