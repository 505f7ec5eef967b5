# The three estimators of a coin under squared loss, with SimDesign on two forked workers.
suppressMessages(library(SimDesign))

study <- function(n) {
  as.data.frame(runSimulation(
    design = createDesign(n = n), replications = 10000, seed = n,
    generate = function(condition, fixed_objects) rbinom(1, condition$n, 0.3),
    analyse = function(condition, dat, fixed_objects) {
      (c(mle = dat, map = dat + 1, bayes = dat + 2) / (condition$n + c(0, 3, 5)) - 0.3)^2
    },
    summarise = function(condition, results, fixed_objects) {
      c(colMeans(results), se = sapply(results, sd) / sqrt(nrow(results)))
    },
    verbose = FALSE, progress = FALSE, save = FALSE, resume = FALSE, store_results = FALSE
  ))
}

halves <- parallel::mclapply(list(c(1, 2, 5, 10, 20), c(50, 100, 200, 500, 1000)), study, mc.cores = 2)
cat("estimator,n,risk,risk_se\n")
for (half in halves) for (name in c("mle", "map", "bayes")) {
  cat(sprintf("%s,%d,%.17g,%.17g\n", name, half$n, half[[name]], half[[paste0("se.", name)]]), sep = "")
}
