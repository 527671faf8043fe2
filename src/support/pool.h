#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace interpolearn {

// Scratch objects that are costly to make, handed from task to task. There are never more of them
// than threads. A result must not depend on which one a task gets.
template <class T>
class Pool {
 public:
  explicit Pool(std::function<T()> make) : make_(std::move(make)) {}

  template <class Use>
  void borrow(const Use& use) {
    std::unique_ptr<T> item = take();
    use(*item);
    const std::lock_guard<std::mutex> lock(mutex_);
    idle_.push_back(std::move(item));
  }

 private:
  std::unique_ptr<T> take() {
    {
      const std::lock_guard<std::mutex> lock(mutex_);
      if (!idle_.empty()) {
        std::unique_ptr<T> item = std::move(idle_.back());
        idle_.pop_back();
        return item;
      }
    }
    return std::make_unique<T>(make_());
  }

  std::function<T()> make_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<T>> idle_;
};

}  // namespace interpolearn
