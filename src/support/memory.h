#pragma once

#include <memory>
#include <string>

namespace interpolearn {

// Refuses work that would hold more than the job's limit. Call it before the work starts.
// `alternative` is a sentence that tells the user what to do instead.
void require_memory(double bytes, const std::string& alternative);

inline void require_doubles(double count, const std::string& alternative) {
  require_memory(count * sizeof(double), alternative);
}

// Faulting a large block in small pages can take as long as the arithmetic on it.
void prefer_huge_pages(void* memory, std::size_t bytes);

// Aligned and uninitialised. A block that alone passes the limit is refused.
double* allocate_doubles(double count);
void release_doubles(double* memory);

// For large arrays that are read at random, and written before they are read.
template <class T>
class Buffer {
 public:
  explicit Buffer(std::size_t count = 0)
      : memory_(
            count > 0 ? allocate_doubles(static_cast<double>(count * sizeof(T) + 7) / 8) : nullptr,
            release_doubles) {}
  T& operator[](std::size_t i) const {
    return static_cast<T*>(static_cast<void*>(memory_.get()))[i];
  }

 private:
  std::unique_ptr<double, void (*)(double*)> memory_;
};

}  // namespace interpolearn
