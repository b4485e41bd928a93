# Firth's inference, sandwich errors and recalibration. Run from this folder: Rscript generate_fit.R
suppressMessages({ library(logistf); library(sandwich) })
tool <- function(p) paste(p, packageVersion(p))
train <- subset(transform(read.csv("data/wdbc.csv"), y = as.integer(diagnosis == "M")), split == "train")

# glm's covariance uses the weights of the last-but-one iteration, so restart at the optimum.
tight <- function(f, d, w = rep(1, nrow(d))) {
  fit <- function(start) suppressWarnings(do.call(glm, list(
    f, binomial(), d, weights = w, start = start, epsilon = 1e-14, maxit = 100)))
  fit(coef(fit(NULL)))
}

firth <- function(x, y, w = rep(1, length(y))) {
  x <- unname(as.matrix(x))
  m <- logistf(y ~ x, weights = w,
               control = logistf.control(maxit = 10000, lconv = 1e-13, gconv = 1e-12, xconv = 1e-12),
               plcontrol = logistpl.control(maxit = 10000, lconv = 1e-12, xconv = 1e-12))
  # logistf takes its p values as 1 - pchisq, which loses the digits of a small one.
  held <- function(j) logistf(y ~ x, weights = w, pl = FALSE, control = m$control,
                              modcontrol = logistf.mod.control(terms.fit = seq_along(coef(m))[-j]))
  fall <- sapply(seq_along(coef(m)), function(j) m$loglik[["full"]] - held(j)$loglik[["full"]])
  p <- pchisq(2 * fall, 1, lower.tail = FALSE)
  stopifnot(abs(p - m$prob) < 1e-12)
  list(x = x, y = y, weights = w, coef = unname(coef(m)), p = p,
       profile_ci = unname(cbind(m$ci.lower, m$ci.upper)))
}
first <- head(train, 80)

robust <- function(w) {
  m <- tight(y ~ radius_mean + texture_mean, train, w)
  V <- unname(vcovHC(m, type = "HC0"))
  b <- unname(coef(m)); se <- sqrt(diag(V))
  list(weights = w, coef = b, se = se, cov = V, z = b / se, p = 2 * pnorm(-abs(b / se)),
       wald_ci = b + outer(se, qnorm(c(0.025, 0.975))))
}

# A model that is too sure of itself. Its logits are exact in float.
train$logit <- round(64 * (1.5 * train$radius_mean - 20)) / 64

values <- list(
  source = paste0("R ", getRversion(), ", ", tool("logistf"), ", ", tool("sandwich"), " vcovHC(type='HC0')"),
  firth = list(
    complete = firth(1:8, rep(0:1, each = 4)),
    quasi_complete = firth(c(1:4, 4:7), rep(0:1, each = 4)),
    zero_cell_by_frequency = firth(c(0, 0, 1), c(0, 1, 1), c(7, 3, 6)),
    wisconsin_80 = firth(first[c("radius_mean", "texture_mean")], first$y)),
  sandwich = list(
    balanced = robust(nrow(train) / (2 * ave(train$y, train$y, FUN = length))),
    uneven = robust(0.25 + seq_len(nrow(train)) %% 7)),
  three_way = list(coef = unname(coef(tight(y ~ radius_mean * texture_mean * symmetry_mean, train)))),
  no_margins = list(coef = unname(coef(tight(y ~ radius_mean:texture_mean + texture_mean, train)))),
  recalibration = list(
    intercept = unname(coef(tight(y ~ offset(logit), train))),
    line = unname(coef(tight(y ~ logit, train)))))
writeLines(jsonlite::toJSON(values, digits = I(17), auto_unbox = TRUE), "expected/fit.json")
