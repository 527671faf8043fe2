#pragma once

#include <string>

namespace interpolearn {

// Refuses work that would hold more than the job's limit. Call it before the work starts.
// `alternative` is a sentence that tells the user what to do instead.
void require_memory(double bytes, const std::string& alternative);

inline void require_doubles(double count, const std::string& alternative) {
  require_memory(count * sizeof(double), alternative);
}

// Aligned and uninitialised. A block that alone passes the limit is refused.
double* allocate_doubles(double count);
void release_doubles(double* memory);

}  // namespace interpolearn
