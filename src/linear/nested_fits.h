#pragma once

#include <functional>

#include "linear/design.h"
#include "support/matrix.h"

// Fits to growing parts of one design, for about the cost of the largest. One QR serves every
// size up to the square; beyond it, a triangular factor absorbs the new columns or rows.
// A size too close to singular for that is skipped, and left to the general solver.
namespace interpolearn {

// Receives the place of a size in `sizes`, and the coefficients of the leading columns of Z.
using FitSink = std::function<void(Index, ConstView)>;

// Ridge on the first sizes[i] columns of Z. `sizes` is ascending, and y is in contrasts.
void fit_nested_columns(const Design& design, ConstView y, const Indices& sizes, double shift,
                        const FitSink& sink);

// Minimum-norm least squares on the first sizes[i] rows of Z.
void fit_nested_rows(const Design& design, ConstView y, const Indices& sizes, const FitSink& sink);

}  // namespace interpolearn
