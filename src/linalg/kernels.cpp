#include "linalg/kernels.h"

#include <cstdlib>
#include <string_view>

namespace interpolearn {
namespace {

const Kernels& choose_kernels() {
#ifdef INTERPOLEARN_HAS_AVX2
  const char* request = std::getenv("INTERPOLEARN_SIMD");
  const bool forced_baseline = request != nullptr && std::string_view(request) == "baseline";
  if (!forced_baseline && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return avx2::kKernels;
  }
#endif
  return baseline::kKernels;
}

}  // namespace

const Kernels& kernels() {
  static const Kernels& chosen = choose_kernels();
  return chosen;
}

}  // namespace interpolearn
