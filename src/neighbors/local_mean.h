#pragma once

#include <functional>

#include "neighbors/sites.h"
#include "support/matrix.h"
#include "support/sparse_rows.h"

// Estimators that average the outcomes near a query, at each of several sizes.
namespace interpolearn {

// Receives the weight of each row at some sites, in the prediction of one query at one step.
// Either `sites` lists them, or it is null and they are consecutive from `first`.
struct SiteWeights {
  Index query;
  Index step;
  const int* sites;
  Index first;
  const double* weights;
  Index count;

  Index site(Index k) const { return sites != nullptr ? sites[k] : first + k; }
};

using WeightSink = std::function<void(const SiteWeights&)>;

// Gives the sink all the weights of all the queries. Those of one query come from one thread.
// If `own` is given, one row at the site own[query] is left out; its weight may still be reported.
struct LocalRule {
  Index steps;
  std::function<void(const Sites&, ConstView queries, const int* own, const WeightSink&)> weigh;
  Index nearest = 0;  // if positive, only this many rows and their ties have any weight
};

// A column for each output, for each step in turn. `fallback` stands in where nothing has weight.
Matrix local_means(const LocalRule& rule, ConstView x, ConstView y, ConstView queries,
                   const Vector& fallback);

// The same for the given training rows, each without itself; NaN where nothing else has weight.
Matrix left_out_means(const LocalRule& rule, const Sites& sites, ConstView y, const Indices& rows);

// For a rule of one step.
SparseMatrix local_weights(const LocalRule& rule, const Sites& sites, ConstView queries);

}  // namespace interpolearn
