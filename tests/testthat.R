library(testthat)
library(interpolearn)

test_check("interpolearn")
