# Shared by the vignettes, which build with knitr and markdown alone: no pandoc, no network.
library(interpolearn)
library(ggplot2)
set.seed(1)
options(cli.progress_show_after = Inf, width = 96)
# The default templates load scripts from the network. Newer releases of markdown take theirs from
# the page's header instead.
options(
  markdown.html.template = normalizePath("template.html"),
  litedown.html.options = list(js_math = FALSE, js_highlight = FALSE),
  litedown.jsd_resolve = FALSE
)
knitr::opts_chunk$set(
  fig.width = 8,
  fig.height = 5,
  dpi = 96,
  collapse = TRUE,
  comment = "#>",
  fig.cap = ""
)

knitr::knit_hooks$set(fold = function(before) {
  if (before) {
    "<details>\n<summary>The code of this experiment</summary>\n\n"
  } else {
    "\n\n</details>\n"
  }
})

theorem <- function(id) {
  readLines(system.file("theorems", paste0(id, ".R"), package = "interpolearn"))
}

verdict <- function(checks) {
  number <- function(values) formatC(values, digits = 4, format = "g", width = 1)
  knitr::kable(
    data.frame(
      Quantity = checks$quantity,
      Observed = number(checks$observed),
      Claim = checks$relation,
      Theory = number(checks$theory),
      Tolerance = number(checks$tolerance),
      Verdict = ifelse(checks$holds, "holds", "**fails**")
    ),
    format = "pipe"
  )
}

# R ships KaTeX for its help pages. A copy inside the page turns the formulas into MathML.
embed_katex <- function() {
  katex <- xfun::base64_encode(file.path(R.home("doc"), "html", "katex", "katex.js"))
  knitr::asis_output(sprintf('<div id="katex" hidden>%s</div>\n', katex))
}
