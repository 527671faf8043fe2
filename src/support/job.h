#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>

#include "support/matrix.h"

namespace interpolearn {

// What one call into the core may use, and how far it has come.
struct Job {
  int threads = 1;
  double memory_limit = 0;  // bytes
  std::atomic<bool> cancelled{false};
  std::atomic<Index> steps_done{0};

  // Between the workers and the supervising thread.
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::pair<const std::function<void()>*, std::promise<void>>> requests;
};

// Makes `job` the current one on this thread while the scope lasts.
class JobScope {
 public:
  explicit JobScope(Job& job);
  ~JobScope();
  JobScope(const JobScope&) = delete;
  JobScope& operator=(const JobScope&) = delete;

 private:
  Job* previous_;
};

Job& current_job();

// Throws Cancelled if the caller has gone. Long serial loops must call it.
void check_cancelled();

// Runs `work` on another thread while this one calls `watch` many times a second.
// If `watch` throws, the work is cancelled and awaited before the exception goes on.
// So the host is only ever called from its own thread, with no work on the stack.
void supervise(Job& job, const std::function<void()>& work, const std::function<void()>& watch);

// Has the supervising thread run `task`, and waits for it. The job must be supervised.
void on_host(const std::function<void()>& task);

}  // namespace interpolearn
