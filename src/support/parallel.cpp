#include "support/parallel.h"

#include <unistd.h>

#include <atomic>
#include <exception>
#include <thread>

#include "support/rcpp_parallel.h"

namespace interpolearn {
namespace {

// TBB's threads do not survive a fork.
const auto loading_process = getpid();

thread_local bool inside_loop = false;

// Each task pulls items from one counter, because not every back end of
// RcppParallel honours a thread count or passes exceptions on.
class Tasks : public RcppParallel::Worker {
 public:
  Tasks(Index count, const std::function<void(Index)>& body) : count_(count), body_(body) {}

  void operator()(std::size_t /*begin*/, std::size_t /*end*/) override {
    const JobScope scope(job_);
    inside_loop = true;
    try {
      for (Index i = next_++; i < count_; i = next_++) {
        check_cancelled();
        body_(i);
      }
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
      next_ = count_;
    }
    inside_loop = false;
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  Job& job_ = current_job();
  Index count_;
  const std::function<void(Index)>& body_;
  std::atomic<Index> next_{0};
  std::atomic<bool> failed_{false};
  std::exception_ptr failure_;
};

}  // namespace

Index concurrency(Index count) {
  if (count <= 1 || inside_loop || getpid() != loading_process) return 1;
  static const Index cores = std::max(1U, std::thread::hardware_concurrency());
  return std::min({count, cores, Index{current_job().threads}});
}

void parallel_for(Index count, const std::function<void(Index)>& body) {
  const Index threads = concurrency(count);
  if (threads == 1) {
    for (Index i = 0; i < count; ++i) {
      check_cancelled();
      body(i);
    }
    return;
  }
  Tasks tasks(count, body);
  RcppParallel::parallelFor(0, threads, tasks, 1, static_cast<int>(threads));
  tasks.rethrow_failure();
}

}  // namespace interpolearn
