#pragma once

#include <functional>

#include "neighbors/collector.h"
#include "support/matrix.h"

namespace interpolearn {

// Exact search among distinct `places`: calls visit(query, neighbours) for each query, in parallel.
// It takes a k-d tree if a trial shows that the tree passes over most
// points, and otherwise screens or measures every pair. All give the same neighbours.
void search(ConstView places, ConstView queries, Wanted wanted,
            const std::function<void(Index, const Neighbours&)>& visit);

// Ascending rows of x that include the `count` nearest to each query, and their ties. For a few
// queries, one such pass costs far less than preparing all the rows for a search.
Indices rows_near(ConstView x, ConstView queries, Index count);

}  // namespace interpolearn
