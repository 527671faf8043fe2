#pragma once

#include "risk/sweep.h"
#include "support/matrix.h"
#include "support/random.h"

namespace interpolearn {

struct Dataset {
  ConstView x;
  ConstView y;
  bool classes;  // y holds indicators
};

// Losses are means over rows of the squared error, summed over the outputs.
enum DataMeasure : Index { kTestLoss, kTrainLoss, kNorm, kErrorRate, kDataMeasures };

// Ridge on n random rows and p random columns of the data, tested on the other rows.
Matrix data_curve(const Sweep& sweep, const Dataset& data, bool intercept, Key key,
                  const Indices& replicates);

}  // namespace interpolearn
