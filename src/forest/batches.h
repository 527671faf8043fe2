#pragma once

#include <array>

#include "support/matrix.h"

namespace interpolearn {

// Calls write(i, read(i)) for i from 0 to count, doing several reads before their writes.
// A load may have to wait until the addresses of all earlier stores are known. When those
// addresses come from loads, as in a partition, alternating the two is twice as slow.
template <Index Batch, class Read, class Write>
[[gnu::always_inline]] inline void read_then_write(Index count, const Read& read,
                                                   const Write& write) {
  Index i = 0;
  for (; i + Batch <= count; i += Batch) {
    std::array<decltype(read(0)), Batch> items;
#pragma GCC unroll 8
    for (Index k = 0; k < Batch; ++k) items[k] = read(i + k);
#pragma GCC unroll 8
    for (Index k = 0; k < Batch; ++k) write(i + k, items[k]);
  }
  for (; i < count; ++i) write(i, read(i));
}

}  // namespace interpolearn
