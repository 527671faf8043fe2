#include "forest/dyadic.h"

namespace interpolearn {

Matrix to_unit_cube(ConstView x, ConstView domain) {
  Matrix unit(x.rows, x.cols);
  for (Index j = 0; j < x.cols; ++j) {
    // Halves first, so that a range near the largest double does not overflow.
    const double lower = domain(0, j) / 2;
    const double width = domain(1, j) / 2 - lower;
    for (Index i = 0; i < x.rows; ++i) {
      const double share = (x(i, j) / 2 - lower) / width;
      unit(i, j) = width > 0 && share > 0 ? std::min(share, 1.0) : 0;
    }
  }
  return unit;
}

void Cell::choose_candidates(const Codes& codes, const Row* rows, Index count,
                             Indices& candidates) {
  enum Standing { kFlat, kVaries, kInherited, kSeparates };
  Standing best = kVaries;
  candidates.clear();
  for (Index j = 0; j < codes.dimension(); ++j) {
    const Code first = codes[rows[0]][j];
    const Code bit = next_bit(cuts(j));
    Code differing = 0;
    for (Index i = 1; i < count && (differing & bit) == 0; ++i)
      differing |= codes[rows[i]][j] ^ first;
    Standing standing = (entries_[j] & kCandidate) != 0 ? kInherited : kVaries;
    if (differing == 0) standing = kFlat;
    if ((differing & bit) != 0) standing = kSeparates;
    if (standing > best) candidates.clear();
    best = std::max(best, standing);
    if (standing == best) candidates.push_back(j);
    entries_[j] &= ~kCandidate;
  }
  for (const Index j : candidates) entries_[j] |= kCandidate;
}

CenteredKernel::CenteredKernel(Index dimension, Index depth)
    : dimension_(dimension), depth_(depth), series_(depth + 1, 1.0), product_(depth + 1) {
  for (Index a = 1; a <= depth; ++a) {
    series_[a] = series_[a - 1] / real(dimension * a);
    factorial_ *= real(a);
  }
}

// The cuts fall on the coordinates as a multinomial, and none may get more than its shared bits:
// the probability is depth! times a coefficient of a product of truncated exponential series.
double CenteredKernel::operator()(const Code* a, const Code* b) {
  Index reach = 0;
  for (Index j = 0; j < dimension_; ++j) reach += shared_bits(a[j], b[j]);
  if (reach < depth_) return 0;
  std::fill(product_.begin(), product_.end(), 0.0);
  product_[0] = 1;
  Index degree = 0;
  for (Index j = 0; j < dimension_; ++j) {
    const Index shared = std::min(Index{shared_bits(a[j], b[j])}, depth_);
    degree = std::min(degree + shared, depth_);
    for (Index t = degree; t > 0 && shared > 0; --t) {
      for (Index s = std::min(shared, t); s > 0; --s) product_[t] += series_[s] * product_[t - s];
    }
  }
  return std::min(product_[depth_] * factorial_, 1.0);
}

}  // namespace interpolearn
