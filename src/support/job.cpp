#include "support/job.h"

#include <chrono>
#include <future>

#include "support/error.h"

namespace interpolearn {
namespace {

thread_local Job* current = nullptr;

}  // namespace

JobScope::JobScope(Job& job) : previous_(current) { current = &job; }

JobScope::~JobScope() { current = previous_; }

Job& current_job() { return *current; }

void check_cancelled() {
  if (current->cancelled.load(std::memory_order_relaxed)) throw Cancelled();
}

void supervise(Job& job, const std::function<void()>& work, const std::function<void()>& watch) {
  std::future<void> outcome = std::async(std::launch::async, [&] {
    const JobScope scope(job);
    work();
  });
  try {
    while (outcome.wait_for(std::chrono::milliseconds(25)) != std::future_status::ready) watch();
  } catch (...) {
    job.cancelled = true;
    outcome.wait();
    throw;
  }
  outcome.get();
}

}  // namespace interpolearn
