#include "risk/exact_measures.h"

#include <algorithm>

namespace interpolearn {

void record_noise(const Traces& traces, Index size, Index n, double shift, double* out) {
  const double second = shift > 0 ? shift * traces.second : 0;
  out[kVariance] = out[kSquaredNormFromNoise] = std::max(traces.first - second, 0.0);
  out[kTrainFromNoise] = (shift * second + real(n - size)) / real(n);
}

void record_signal(const InverseMoments& m, bool primal, double signal, Index n, double shift,
                   double* out) {
  const double second = shift * m.square_form;
  if (primal) {
    out[kBias] = shift * second;
    out[kTrainFromSignal] = shift * shift * (m.form - second) / real(n);
    out[kSquaredNormFromSignal] = signal - shift * (2 * m.form - second);
  } else {
    out[kBias] = signal - m.form - second;
    out[kTrainFromSignal] = shift * second / real(n);
    out[kSquaredNormFromSignal] = m.form - second;
  }
  for (const Index measure : {kBias, kTrainFromSignal, kSquaredNormFromSignal}) {
    out[measure] = std::max(out[measure], 0.0);
  }
}

}  // namespace interpolearn
