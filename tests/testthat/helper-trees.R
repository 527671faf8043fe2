# Best-first CART on all features, by trying every cut. Returns the predictions at `z`.
plain_cart <- function(x, y, z, leaves = Inf, weights = rep(1, nrow(x)), size = 1, depth = Inf) {
  y <- as.matrix(y)
  centre <- function(rows) colSums(weights[rows] * y[rows, , drop = FALSE]) / sum(weights[rows])
  squares <- function(rows) sum(weights[rows] * sweep(y[rows, , drop = FALSE], 2, centre(rows))^2)
  node <- function(rows, queries, level) {
    best <- list(rows = rows, queries = queries, level = level, gain = -Inf)
    for (j in seq_len(ncol(x) * (level < depth))) {
      values <- sort(unique(x[rows, j]))
      for (cut in (values[-1] + values[-length(values)]) / 2) {
        left <- x[rows, j] <= cut
        gain <- squares(rows) - squares(rows[left]) - squares(rows[!left])
        if (min(sum(left), sum(!left)) >= size && gain > best$gain + 1e-9) {
          best[c("gain", "j", "cut")] <- list(gain, j, cut)
        }
      }
    }
    best
  }
  open <- list(node(seq_len(nrow(x)), seq_len(nrow(z)), 0))
  while (length(open) < leaves && max(gains <- vapply(open, `[[`, 1, "gain")) > -Inf) {
    at <- open[[which.max(gains)]]
    side <- function(left) {
      node(
        at$rows[(x[at$rows, at$j] <= at$cut) == left],
        at$queries[(z[at$queries, at$j] <= at$cut) == left],
        at$level + 1
      )
    }
    open <- c(open[-which.max(gains)], list(side(TRUE), side(FALSE)))
  }
  result <- matrix(0, nrow(z), ncol(y))
  for (leaf in open) {
    result[leaf$queries, ] <- rep(centre(leaf$rows), each = length(leaf$queries))
  }
  result
}

# Every leaf that can hold the query, with its probability, by following each path on real boxes.
enumerate_leaves <- function(x, query, split, depth = Inf) {
  d <- ncol(x)
  follow <- function(rows, lower, upper, inherited, level, probability) {
    part <- x[rows, , drop = FALSE]
    cuts <- (lower + upper) / 2
    varying <- which(apply(part, 2, function(v) length(unique(v)) > 1))
    choices <- if (split == "centered") 1:d else varying
    if (split == "adaptive") {
      separating <- which(colSums(t(t(part) <= cuts)) %% max(length(rows), 1) > 0)
      choices <- Find(length, list(separating, intersect(inherited, varying), varying))
    }
    if (level == depth || length(choices) == 0) {
      return(list(list(rows = rows, probability = probability, lower = lower, upper = upper)))
    }
    do.call(
      c,
      lapply(choices, function(j) {
        if (split == "median") {
          values <- sort(unique(part[, j]))
          gaps <- (values[-1] + values[-length(values)]) / 2
          cuts[j] <- gaps[which.min(abs(findInterval(gaps, sort(part[, j])) - length(rows) / 2))]
        }
        left <- query[j] <= cuts[j]
        if (left) {
          upper[j] <- cuts[j]
        } else {
          lower[j] <- cuts[j]
        }
        follow(
          rows[(part[, j] <= cuts[j]) == left],
          lower,
          upper,
          choices,
          level + 1,
          probability / length(choices)
        )
      })
    )
  }
  follow(seq_len(nrow(x)), numeric(d), rep(1, d), 1:d, 0, 1)
}

enumerated_weights <- function(x, query, split, aggregate, depth) {
  weights <- numeric(nrow(x))
  for (leaf in enumerate_leaves(x, query, split, depth)) {
    weights[leaf$rows] <- weights[leaf$rows] +
      leaf$probability / if (aggregate == "kernel") 1 else length(leaf$rows)
  }
  if (aggregate == "all" || sum(weights) == 0) weights else weights / sum(weights)
}

uniform <- function(n, d) matrix(runif(n * d), n, d)
