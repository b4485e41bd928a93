# Writes expected/roc_tests.json: what roc.json lacks. Run it in this folder.
suppressMessages({
  library(pROC)
  library(jsonlite)
})

sets <- read_json("expected/roc.json", simplifyVector = TRUE)$sets
curve_of <- function(name) roc(sets[[name]]$y, sets[[name]]$score, levels = c(0, 1), direction = "<")

logit_interval <- function(name, level) {
  r <- curve_of(name)
  area <- as.numeric(auc(r))
  reach <- qnorm((1 + level) / 2) * sqrt(var(r)) / (area * (1 - area))
  list(set = name, level = level, ci = plogis(qlogis(area) + c(-reach, reach)))
}

unpaired <- function(a, b) {
  r <- lapply(c(a, b), curve_of)
  test <- roc.test(r[[1]], r[[2]], method = "delong", paired = FALSE)
  difference <- unname(-diff(test$estimate))
  reach <- qt(0.975, test$parameter) * sqrt(var(r[[1]]) + var(r[[2]]))
  list(a = a, b = b, difference = difference, t = unname(test$statistic), df = unname(test$parameter),
       p = test$p.value, ci = pmin(1, pmax(-1, difference + c(-reach, reach))))
}

# pROC's best.weights are the cost of a false negative over that of a false positive, and the prevalence.
cheapest <- function(name, cost, prevalence) {
  best <- coords(curve_of(name), "best", best.weights = c(cost, prevalence), transpose = FALSE)
  list(set = name, cost = cost, prevalence = prevalence, sensitivity = best$sensitivity, specificity = best$specificity)
}

required_limit <- function(name, target, method) {
  r <- curve_of(name)
  lower <- function(share, n) {
    x <- round(share * n)
    test <- if (method == "exact") binom.test(x, n) else suppressWarnings(prop.test(x, n, correct = FALSE))
    test$conf.int[1]
  }
  best <- function(required, other, n) {
    allowed <- vapply(required, lower, numeric(1), n = n) >= target
    top <- max(other[allowed])
    c(max(required[allowed & other == top]), top)
  }
  list(set = name, target = target, method = method,
       for_sensitivity = best(r$sensitivities, r$specificities, length(r$cases)),
       for_specificity = rev(best(r$specificities, r$sensitivities, length(r$controls))))
}

write_json(list(
  source = paste0("pROC ", packageVersion("pROC"), ": var, roc.test(paired = FALSE), coords(best.weights); ",
                  "R: binom.test, prop.test. Pairs are sensitivity, specificity."),
  logit_intervals = list(logit_interval("logistic", 0.95), logit_interval("knn5", 0.99),
                         logit_interval("ordinal", 0.8), logit_interval("below_chance", 0.95)),
  unpaired = list(unpaired("logistic", "ordinal"), unpaired("below_chance", "knn5"), unpaired("perfect", "ordinal")),
  cheapest = list(cheapest("logistic", 10, 0.3), cheapest("logistic", 1, 0.01), cheapest("ordinal", 0.5, 0.4)),
  required_limits = list(required_limit("logistic", 0.8, "wilson"), required_limit("logistic", 0.8, "exact"),
                         required_limit("ordinal", 0.7, "wilson"), required_limit("knn5", 0.6, "exact"))
), "expected/roc_tests.json", digits = I(17), auto_unbox = TRUE, pretty = TRUE)
