#include "risk/draws.h"

#include "support/parallel.h"

namespace interpolearn {

Matrix draw_entries(Key key, Index rows, Index cols, Entries entries) {
  Matrix x(rows, cols);
  parallel_each(cols, 4 * rows, [&](Index j) {
    Stream stream(key.child(j));
    if (entries == Entries::kGaussian) {
      stream.fill_normal(x.col(j), rows);
    } else {
      stream.fill_signs(x.col(j), rows);
    }
  });
  return x;
}

}  // namespace interpolearn
