// Each instruction set's unit defines INTERPOLEARN_ISA and its companions, then includes this.
#pragma once

#include "linalg/kernels.h"
#include "linalg/kernels_factors.h"
#include "linalg/kernels_math.h"
#include "linalg/kernels_pairs.h"
#include "linalg/kernels_partition.h"
#include "linalg/kernels_products.h"
#include "linalg/kernels_vector.h"

namespace interpolearn::INTERPOLEARN_ISA {

const Kernels kKernels = {
    INTERPOLEARN_ISA_NAME,
    multiply,
    multiply_lower,
    multiply_single,
    round_to_single,
    solve,
    cholesky,
    dot,
    axpy,
    affine,
    scale_each,
    add_columns,
    add_dots,
    add_symmetric,
    chain_squares,
    rotate,
    map,
    pair_panels,
    gaussian_moments,
    hermite_series,
    partition,
    point_distances,
    first_at_most,
    inverse_powers,
    screen,
    add_squared_gaps,
};

}  // namespace interpolearn::INTERPOLEARN_ISA
