#include "support/parallel.h"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "support/rcpp_parallel.h"

namespace interpolearn {
namespace {

// TBB's threads do not survive a fork.
const auto loading_process = getpid();

thread_local bool inside_loop = false;

// Threads pull items from one counter. Not every back end of RcppParallel passes exceptions on, so
// the first is kept.
class Loop {
 public:
  Loop(Index count, const std::function<void(Index)>& body) : count_(count), body_(body) {}

  void take_items() {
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
  Index count_;
  const std::function<void(Index)>& body_;
  std::atomic<Index> next_{0};
  std::atomic<bool> failed_{false};
  std::exception_ptr failure_;
};

class Team;
thread_local Team* own_team = nullptr;

// The first task to start does the work, and the others help with its loops. It never waits for
// one that has not started, since a back end may run the tasks one after another.
class Team : public RcppParallel::Worker {
 public:
  explicit Team(const std::function<void()>& work) : work_(work) {}

  void operator()(std::size_t /*begin*/, std::size_t /*end*/) override {
    const JobScope scope(job_);
    has_leader_.exchange(true) ? help() : lead();
  }

  void share(Loop& loop) {
    loop_ = &loop;
    ++round_;
    announce();
    loop.take_items();
    loop_ = nullptr;
    await([&] { return helping_ == 0; });
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void lead() {
    own_team = this;
    try {
      work_();
    } catch (...) {
      failure_ = std::current_exception();
    }
    own_team = nullptr;
    finished_ = true;
    announce();
  }

  void help() {
    for (Index seen = 0; !finished_;) {
      await([&] { return round_ != seen || finished_; });
      seen = round_;
      ++helping_;
      if (Loop* loop = loop_) loop->take_items();
      if (--helping_ == 0) announce();
    }
  }

  // The next loop usually comes sooner than a sleeping thread could wake.
  template <class Ready>
  void await(const Ready& ready) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point bedtime = Clock::now() + std::chrono::microseconds(300);
    while (!ready()) {
      if (Clock::now() > bedtime) {
        std::unique_lock<std::mutex> lock(mutex_);
        return changed_.wait(lock, ready);
      }
      std::this_thread::yield();
    }
  }

  void announce() {
    const std::lock_guard<std::mutex> lock(mutex_);
    changed_.notify_all();
  }

  Job& job_ = current_job();
  const std::function<void()>& work_;
  std::exception_ptr failure_;
  std::atomic<bool> has_leader_{false};
  std::atomic<bool> finished_{false};
  std::atomic<Loop*> loop_{nullptr};
  std::atomic<Index> round_{0};
  std::atomic<Index> helping_{0};
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace

Index concurrency(Index count) {
  if (count <= 1 || inside_loop) return 1;
  if (own_team == nullptr && getpid() != loading_process) return 1;
  static const Index cores = std::max(1U, std::thread::hardware_concurrency());
  return std::min({count, cores, Index{current_job().threads}});
}

void with_team(const std::function<void()>& work) {
  const Index threads = concurrency(current_job().threads);
  if (threads == 1 || own_team != nullptr) return work();
  Team team(work);
  RcppParallel::parallelFor(0, threads, team, 1, static_cast<int>(threads));
  team.rethrow_failure();
}

bool has_team() { return own_team != nullptr; }

void parallel_for(Index count, const std::function<void(Index)>& body) {
  if (concurrency(count) == 1) {
    for (Index i = 0; i < count; ++i) {
      check_cancelled();
      body(i);
    }
    return;
  }
  Loop loop(count, body);
  with_team([&] { own_team->share(loop); });
  loop.rethrow_failure();
}

}  // namespace interpolearn
