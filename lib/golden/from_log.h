/* Goldens from the log of a failed test run, each with the actual text that the run saw. */
#ifndef GOLDEN_FROM_LOG_H
#define GOLDEN_FROM_LOG_H
#include "golden/batch.h"

/* A golden that cannot be found under `root` or rebuilt is added as unknown, with the reason. */
bool batch_add_log(struct batch *batch, const char *log, const char *root, struct error *err);
#endif
