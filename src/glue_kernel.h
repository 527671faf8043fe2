#pragma once

#include "glue.h"
#include "kernel/activation.h"
#include "kernel/kernel.h"
#include "kernel/network_kernel.h"
#include "linear/linear_model.h"

// Kernels and activations from their descriptions in R, which must outlive them.
namespace interpolearn {

// Work that may call a function of the user's must be supervised, whatever its size.
double operations_with(const Rcpp::List& description, double operations);

HostMap to_host_map(SEXP function);
Activation to_activation(const Rcpp::List& activation);
Architecture to_architecture(const Rcpp::List& network);
Kernel to_kernel(const Rcpp::List& kernel);

Rcpp::List to_r(const LinearModel& model);

}  // namespace interpolearn
