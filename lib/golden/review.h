/* Asks about each edit of the goldens that could be accepted, as `git add -p` asks about hunks. */
#ifndef GOLDEN_REVIEW_H
#define GOLDEN_REVIEW_H
#include "golden/reports.h"

/* Reads one answer a line, and chooses goldens for batch_accept. It writes no file. The end of
 * `answers` quits. With `only_equal` it offers just the goldens whose program is the same. */
void batch_review(struct batch *batch, bool only_equal, FILE *answers, FILE *out,
                  const struct report_options *options);
#endif
