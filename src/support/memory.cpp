#include "support/memory.h"

#include <array>
#include <cstdint>
#include <cstdio>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "support/error.h"
#include "support/job.h"

namespace interpolearn {
namespace {

constexpr std::align_val_t kAlignment{64};

std::string format_bytes(double bytes) {
  constexpr std::array<const char*, 6> kUnits = {"B", "kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1000;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.3g %s", bytes, kUnits[unit]);
  return text.data();
}

}  // namespace

void require_memory(double bytes, const std::string& alternative) {
  const double limit = current_job().memory_limit;
  if (bytes <= limit) return;
  throw Error("memory", "This needs about " + format_bytes(bytes) +
                            " of memory, and the limit is " + format_bytes(limit) + ". " +
                            alternative + " Or raise `options(interpolearn.max_memory = )`.");
}

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{1} << 21;
  const std::size_t to_boundary = -reinterpret_cast<std::uintptr_t>(memory) % kHugePage;
  if (bytes >= 2 * kHugePage)
    madvise(static_cast<char*>(memory) + to_boundary, bytes - to_boundary, MADV_HUGEPAGE);
#endif
}

double* allocate_doubles(double count) {
  if (count * sizeof(double) > current_job().memory_limit) {
    require_doubles(count, "Use fewer rows or columns.");
  }
  const std::size_t bytes = static_cast<std::size_t>(count) * sizeof(double);
  void* memory = operator new(bytes, kAlignment);
  prefer_huge_pages(memory, bytes);
  return static_cast<double*>(memory);
}

void release_doubles(double* memory) { operator delete(memory, kAlignment); }

}  // namespace interpolearn
