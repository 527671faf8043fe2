#include <algorithm>
#include <new>
#include <string>

#include "glue.h"
#include "linalg/kernels.h"
#include "support/error.h"
#include "support/job.h"
#include "support/memory.h"
#include "support/parallel.h"

namespace interpolearn {

void run_job(const Rcpp::List& job, double operations, const std::function<void()>& work) {
  constexpr double kTiny = 2e5, kBrief = 2e7;
  Job limits;
  // Waking another thread would cost more than tiny work does.
  limits.threads = operations > 0 && operations < kTiny ? 1 : Rcpp::as<int>(job["threads"]);
  limits.memory_limit = Rcpp::as<double>(job["memory"]);
  const auto call = [&](const char* name) { return Rcpp::as<Rcpp::Function>(job[name]); };
  try {
    if (operations < kBrief) {
      const JobScope scope(limits);
      return work();
    }
    supervise(
        limits, [&] { with_team(work); },
        [&] {
          // Unlike Rcpp's own check, this lets the error of a time limit through as it is.
          Rcpp::unwindProtect([] {
            R_CheckUserInterrupt();
            return R_NilValue;
          });
          call("report")(real(limits.steps_done));
        });
  } catch (const Error& error) {
    call("fail")(error.kind(), error.what());
  } catch (const std::bad_alloc&) {
    call("fail")("memory", "The machine ran out of memory. Use fewer rows, columns or threads.");
  }
}

Key to_key(const Rcpp::NumericVector& halves) {
  std::uint64_t key = 0;
  for (const double half : halves) {
    key = key << 32 | (half >= 0 && half < 0x1p32 ? static_cast<std::uint64_t>(half) : 0);
  }
  return Key(key);
}

Rcpp::NumericMatrix blank_matrix(Index rows, Index cols) {
  Rcpp::NumericMatrix result = Rcpp::no_init(static_cast<int>(rows), static_cast<int>(cols));
  prefer_huge_pages(result.begin(), sizeof(double) * rows * cols);
  return result;
}

Rcpp::NumericMatrix to_r(ConstView matrix) {
  Rcpp::NumericMatrix result = blank_matrix(matrix.rows, matrix.cols);
  for (Index j = 0; j < matrix.cols; ++j) {
    std::copy_n(matrix.col(j), matrix.rows, result.begin() + j * matrix.rows);
  }
  return result;
}

Rcpp::List to_r(const SparseMatrix& matrix) {
  return Rcpp::List::create(Rcpp::Named("i") = matrix.rows, Rcpp::Named("j") = matrix.cols,
                            Rcpp::Named("x") = matrix.values,
                            Rcpp::Named("fallback") = matrix.fallback);
}

}  // namespace interpolearn

using namespace interpolearn;

// [[Rcpp::export(rng = false)]]
std::string cpp_instruction_set() { return kernels().name; }

// [[Rcpp::export(rng = false)]]
void cpp_require_doubles(double count, const std::string& alternative, const Rcpp::List& job) {
  run_job(job, 0, [&] { require_doubles(count, alternative); });
}
