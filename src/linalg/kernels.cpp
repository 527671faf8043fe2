#include "linalg/kernels.h"

#include <cstdlib>
#include <string_view>

namespace interpolearn {
namespace {

Kernels choose_kernels() {
#ifdef INTERPOLEARN_HAS_AVX2
  const char* request = std::getenv("INTERPOLEARN_SIMD");
  const std::string_view most = request == nullptr ? "" : request;
  if (most != "baseline" && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
    return wide && most != "avx2" ? avx512::widened(avx2::kKernels) : avx2::kKernels;
  }
#endif
  return baseline::kKernels;
}

}  // namespace

const Kernels& kernels() {
  static const Kernels chosen = choose_kernels();
  return chosen;
}

}  // namespace interpolearn
