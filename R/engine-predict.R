# Estimates of class probabilities that may stray from the simplex, brought back to it.
as_shares <- function(scores) {
  kept <- pmax(scores, .Machine$double.xmin)
  kept / rowSums(kept)
}

# The method for parsnip::multi_predict(): for each row, a table of its predictions along the path.
predict_along_path <- function(object, new_data, type = NULL, ...) {
  engine <- engine_models[[class(object$spec)[1]]]
  fit <- object$fit
  check_fit(fit)
  asked <- list(...)
  do.call(check_no_dots, asked[rlang::names2(asked) != engine$path])
  values <- sort(unique(check_numbers(
    asked[[engine$path]] %||% own_place(fit),
    0,
    arg = engine$path
  )))
  types <- if (is_classification(fit)) c("class", "prob") else "numeric"
  type <- check_choice(type %||% types, types, "type")
  place <- stats::setNames(
    list(values),
    sub("iterations", "iteration", engine$arguments[[engine$path]])
  )
  job <- new_job(NULL, "Predicting")
  scores <- on_new_rows(fit, parsnip::prepare_data(object, new_data), function(x) {
    do.call(fit_scores, c(list(fit, x), place, list(job = job)))
  })
  rows <- nrow(scores)
  stacked <- unname(do.call(rbind, column_blocks(scores, length(values))))
  if (type == "prob") {
    stacked <- if (inherits(fit, "interpolearn_boost")) {
      as_shares(stacked)
    } else {
      to_probabilities(fit, stacked)
    }
  }
  predictions <- shape_predictions(stacked, fit, if (type == "class") "response" else "score")
  table <- tibble::as_tibble(c(
    stats::setNames(list(rep(values, each = rows)), engine$path),
    prediction_columns(predictions)
  ))
  tibble::tibble(.pred = vctrs::vec_chop(table, group_rows(rep(seq_len(rows), length(values)))))
}

own_place <- function(fit) {
  fit[["lambda"]] %||% fit[["k"]] %||% fit$settings[["size"]] %||% fit$settings$limit
}
