# Losses as the core takes them, and the targets that they measure.

loss_names <- c("squared", "huber", "logistic", "exponential")

check_loss <- function(loss, delta, choices = loss_names) {
  name <- check_choice(loss, choices)
  list(
    name = name,
    code = match(name, loss_names) - 1L,
    delta = check_number(delta, 0, above = TRUE)
  )
}

is_margin_loss <- function(loss) loss$name %in% c("logistic", "exponential")

# The data with classes as the outcome. Two numbers, such as 0 and 1, are two classes.
as_classes <- function(data) {
  if (!is_classification(data)) {
    values <- sort(unique(c(data$y)))
    if (ncol(data$y) > 1 || length(values) != 2) {
      abort("data", "The outcome {.val {data$outcome$name}} must be a factor, or have two values.")
    }
    classes <- factor(match(data$y, values), labels = make.unique(as.character(values)))
    data[c("y", "outcome")] <- encode_classes(classes, data$outcome$name)
  }
  if (sum(colSums(data$y) > 0) < 2) {
    abort(
      "data",
      "The outcome {.val {data$outcome$name}} has one class only, so there is no boundary."
    )
  }
  data
}

# The classes that have a classifier of their own: the second of two, or each against the rest.
positive_classes <- function(fit) {
  seen <- which(colSums(fit$y) > 0)
  if (length(seen) == 2) seen[2] else seen
}

signed_targets <- function(fit) 2 * fit$y[, positive_classes(fit), drop = FALSE] - 1

# From a column for each classifier to one for each level. A level never seen scores -1.
spread_over_classes <- function(scores, fit) {
  seen <- which(colSums(fit$y) > 0)
  spread <- matrix(-1, nrow(scores), ncol(fit$y))
  spread[, seen] <- if (length(seen) == 2) cbind(-scores, scores) else scores
  spread
}

is_logistic <- function(fit) identical(fit$settings$loss$name, "logistic")

#' @export
to_probabilities.interpolearn_signed <- function(fit, scores) {
  if (is_logistic(fit)) class_shares(fit, scores) else NextMethod()
}

# From margins to what a risk compares with the classes: probabilities if the loss gives them, and
# otherwise the indicators of the predicted class.
class_shares <- function(fit, scores) {
  if (!is_logistic(fit)) {
    return(indicators(as.integer(scores_to_classes(scores, fit)), ncol(scores)))
  }
  logs <- scores
  logs[] <- stats::plogis(scores, log.p = TRUE)
  logs[, colSums(fit$y) == 0] <- -Inf
  odds <- exp(logs - logs[cbind(seq_len(nrow(logs)), max.col(logs, "first"))])
  odds / rowSums(odds)
}

# Scores of these fits are margins, which are not meant to equal the indicators.
#' @export
residuals.interpolearn_signed <- function(object, ...) {
  predicted <- indicators(as.integer(predict(object, NULL, ...)), ncol(object$y))
  shape_outputs(object$y - predicted, object)
}

# Named coefficients from `slopes` about a `centre`, where the scores are `levels`.
centred_coefficients <- function(
  fit,
  slopes,
  levels,
  terms = design_names(fit$layout),
  centre = fit$centre
) {
  check_intact(length(centre) == nrow(slopes))
  outputs <- output_names(fit)
  if (inherits(fit, "interpolearn_signed")) {
    outputs <- outputs[positive_classes(fit)]
  }
  named_coefficients(fit, slopes, levels - colSums(slopes * centre), terms, outputs)
}

training_centre <- function(x, intercept, job) {
  if (intercept) cpp_column_means(x, job) else numeric(ncol(x))
}

# Coefficients in the order of coef(), as slopes and the scores at the centre.
check_start <- function(start, centre, intercept, outputs) {
  size <- length(centre) + intercept
  if (!length(start) %in% c(1, size, size * outputs)) {
    abort(
      "argument",
      c(
        "{.arg start} must have {size} number{?s}, not {length(start)}.",
        i = if (intercept) "The intercept comes first."
      )
    )
  }
  start <- matrix(check_numbers(c(start), arg = "start"), size, outputs)
  slopes <- start[intercept + seq_along(centre), , drop = FALSE]
  list(
    slopes = slopes,
    levels = if (intercept) start[1, ] + colSums(slopes * centre) else numeric(outputs)
  )
}
