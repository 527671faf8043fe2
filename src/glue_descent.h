#pragma once

#include "descent/descend.h"
#include "glue.h"

// The settings of a descent from R, and its path back.
namespace interpolearn {

Loss to_loss(const Rcpp::List& loss);
Rule to_rule(const Rcpp::List& settings);
Schedule to_schedule(const Rcpp::List& settings, const Rcpp::NumericVector& kept);
Rcpp::List to_r(const Path& path);

}  // namespace interpolearn
