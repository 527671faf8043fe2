#include "support/job.h"

#include <chrono>
#include <thread>
#include <utility>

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
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kInterval(25);
  bool finished = false;
  std::exception_ptr failure;
  std::thread worker([&] {
    const JobScope scope(job);
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    const std::lock_guard<std::mutex> lock(job.mutex);
    finished = true;
    job.changed.notify_one();
  });
  std::unique_lock<std::mutex> lock(job.mutex);
  try {
    for (Clock::time_point due = Clock::now() + kInterval; !finished;) {
      job.changed.wait_until(lock, due, [&] { return finished || !job.requests.empty(); });
      auto requests = std::exchange(job.requests, {});
      lock.unlock();
      for (auto& [task, done] : requests) {
        (*task)();
        done.set_value();
      }
      if (Clock::now() >= due) {
        watch();
        due = Clock::now() + kInterval;
      }
      lock.lock();
    }
  } catch (...) {
    // Dropping the promises releases the workers that wait on them.
    lock.lock();
    job.cancelled = true;
    job.requests.clear();
    lock.unlock();
    worker.join();
    throw;
  }
  lock.unlock();
  worker.join();
  if (failure) std::rethrow_exception(failure);
}

void on_host(const std::function<void()>& task) {
  Job& job = current_job();
  std::unique_lock<std::mutex> lock(job.mutex);
  check_cancelled();
  std::future<void> done =
      job.requests.emplace_back(&task, std::promise<void>()).second.get_future();
  job.changed.notify_one();
  lock.unlock();
  done.get();
}

}  // namespace interpolearn
