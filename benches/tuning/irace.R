# irace for the Python scripts here, which run the trials: each batch goes out as CSV, and its costs come back on one line.
# Arguments: the parameters in irace's notation, the number of cases, the budget, the seed and, optionally, a table of
# settings to start from.
arguments <- commandArgs(trailingOnly = TRUE)
answers <- file("stdin", "r")

send <- function(table, last_word) {
  write.csv(table, stdout(), row.names = FALSE)
  cat(last_word, "\n", sep = "")
  flush(stdout())
}

run_batch <- function(experiments, ...) {
  row <- function(one) data.frame(case = one$instance, seed = one$seed, as.list(one$configuration))
  send(do.call(rbind, lapply(experiments, row)), "run")
  lapply(scan(answers, nlines = 1, quiet = TRUE), function(cost) list(cost = cost))
}

parameters <- irace::readParameters(text = arguments[1])
elites <- irace::irace(list(
  parameters = parameters,
  initConfigurations = if (length(arguments) > 4) irace::readConfigurationsFile(text = arguments[5], parameters = parameters),
  instances = seq_len(as.integer(arguments[2])) - 1,
  maxExperiments = as.integer(arguments[3]),
  seed = as.integer(arguments[4]),
  targetRunnerParallel = run_batch,
  testType = "t-test", # the objective is a mean
  logFile = "",
  quiet = TRUE
))
send(irace::removeConfigurationsMetaData(elites[1, ]), "won")
