# What R's glm makes of formulas with text predictors, for the host tool. Run it in this folder.
set.seed(20)
n <- 240
rows <- data.frame(
  age = round(rnorm(n, 55, 12)), dose = round(runif(n, 0.5, 4), 2), bmi = round(rnorm(n, 27, 4), 1),
  site = sample(c("east", "north", "west"), n, TRUE), sex = sample(c("f", "m"), n, TRUE), stage = sample(c(1, 2, 10), n, TRUE))
rows$ill <- rbinom(n, 1, plogis(0.05 * (rows$age - 55) + 0.4 * (rows$dose - 2) + 0.8 * (rows$site == "west")))
rows$bmi[c(7, 90, 200)] <- NA

formulas <- c(
  "ill ~ .", "ill ~ . - bmi - stage", "ill ~ age * site", "ill ~ site * sex", "ill ~ dose:site", "ill ~ sex + sex:dose",
  "ill ~ (age + dose + bmi)^2", "ill ~ age * dose * sex - age:dose:sex", "ill ~ age * dose * sex", "ill ~ age:dose",
  "ill ~ factor(stage) + age", "ill ~ 1")
fit <- function(formula) {
  # R drops the rows that miss a value in a column which `-` took out again; the tool keeps them.
  model <- glm(reformulate(c("1", attr(terms(as.formula(formula), data = rows), "term.labels")), "ill"),
               binomial(), rows, epsilon = 1e-14)
  list(formula = formula, rows = nobs(model), terms = I(names(coef(model))), coef = I(unname(coef(model))))
}
jsonlite::write_json(list(
  source = paste0(R.version.string, ": glm(formula, binomial(), epsilon = 1e-14) on simulated rows"),
  csv = capture.output(write.csv(rows)), fits = lapply(formulas, fit)
), "expected/formulas.json", digits = NA, auto_unbox = TRUE, pretty = TRUE)
