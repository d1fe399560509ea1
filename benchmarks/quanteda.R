# quanteda as a peer of speed.py.
#
#   Rscript quanteda.R tokens STORE FOLDER    tokenises the texts, and saves the tokens in STORE
#   Rscript quanteda.R JOB STORE WORD         prints "ready" once they are in memory, then the
#                                             seconds that the job took
suppressMessages(library(quanteda))
arguments <- commandArgs(trailingOnly = TRUE)
job <- arguments[1]
store <- arguments[2]

if (job == "tokens") {
  paths <- list.files(arguments[3], "\\.(txt|md)$", recursive = TRUE, full.names = TRUE)
  read <- function(path) paste(readLines(path, warn = FALSE, encoding = "UTF-8"), collapse = "\n")
  texts <- vapply(paths, read, "", USE.NAMES = FALSE)
  toks <- tokens_tolower(tokens(texts, remove_punct = TRUE, remove_symbols = TRUE))
  saveRDS(list(toks = toks, totals = featfreq(dfm(toks))), store, compress = FALSE)
  quit()
}

word <- arguments[3]
saved <- readRDS(store)
toks <- saved$toks
totals <- saved$totals # an index has these ready too
jobs <- list(
  collocates = function() {
    near <- featfreq(dfm(tokens_keep(toks, word, valuetype = "fixed", window = 5)))
    near <- near[near >= 5 & names(near) != word]
    head(sort(14 + log2(2 * near / (totals[word] + totals[names(near)])), decreasing = TRUE), 20)
  },
  suffix = function() nrow(index(toks, "*ness")),
  slots = function() nrow(index(toks, phrase("the *er the *er"))),
  ngrams = function() topfeatures(dfm(tokens_ngrams(toks, 4)), 20),
  fcm = function() {
    frequent <- tokens_keep(toks, names(totals)[totals >= 5], valuetype = "fixed", padding = TRUE)
    fcm(frequent, context = "window", window = 5)
  }
)
cat("ready\n")
flush(stdout())
cat(system.time(jobs[[job]]())[["elapsed"]], "\n")
