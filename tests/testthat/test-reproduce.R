for (id in reproduce()$id) {
  test_that(paste("the checks of", id, "hold"), {
    needs <- reproduce()$needs[reproduce()$id == id]
    if (!is.na(needs)) {
      skip_if_not_installed(needs)
    }
    set.seed(1)
    result <- reproduce(id)
    expect_equal(result$checks$quantity[!result$checks$holds], character())
    expect_gt(nrow(result$checks), 0)
    expect_draws(result$plot)
  })
}

test_that("every script is listed, and its settings can be changed", {
  scripts <- dir(system.file("theorems", package = "interpolearn"), "[.]R$")
  expect_setequal(paste0(reproduce()$id, ".R"), scripts)
  withr::local_pdf(NULL)
  result <- reproduce("min-norm", n = 5)
  expect_equal(result$settings$n, 5)
  expect_output(print(result), "4 of 4 checks hold")
  expect_refusal(reproduce("min-norm", m = 5), "argument", '"m"')
  expect_refusal(reproduce("min_norm"), "argument", "min-norm")
})

test_that("a check can fail", {
  holds <- function(relation) theory_check("x", 1, c(0, 1.1, 2, NA), 0.5, relation)$holds
  expect_equal(holds("equals"), c(FALSE, TRUE, FALSE, FALSE))
  expect_equal(holds("differs from"), c(TRUE, FALSE, TRUE, FALSE))
  expect_equal(holds("is at most"), c(TRUE, TRUE, FALSE, FALSE))
  expect_equal(holds("is at least"), c(FALSE, TRUE, TRUE, FALSE))
})
