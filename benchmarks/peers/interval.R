# The interval score of Student's interval, with SimDesign on two forked workers.
suppressMessages(library(SimDesign))

study <- function(n) {
  as.data.frame(runSimulation(
    design = createDesign(n = n), replications = 20000, seed = n,
    generate = function(condition, fixed_objects) rnorm(condition$n, 1, 2),
    analyse = function(condition, dat, fixed_objects) {
      reach <- qt(0.975, condition$n - 1) * sd(dat) / sqrt(condition$n)
      c(score = 2 * reach + 40 * max(abs(mean(dat) - 1) - reach, 0))
    },
    summarise = function(condition, results, fixed_objects) {
      scores <- unlist(results)
      c(risk = mean(scores), se = sd(scores) / sqrt(length(scores)))
    },
    verbose = FALSE, progress = FALSE, save = FALSE, resume = FALSE, store_results = FALSE
  ))
}

cat("estimator,n,risk,risk_se\n")
for (half in parallel::mclapply(list(c(5, 100), c(20, 50)), study, mc.cores = 2)) {
  cat(sprintf("student,%d,%.17g,%.17g\n", half$n, half$risk, half$se), sep = "")
}
