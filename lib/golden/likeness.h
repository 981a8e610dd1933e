/* Tells when two diffs make the same edit, wherever and however often each makes it. */
#ifndef GOLDEN_LIKENESS_H
#define GOLDEN_LIKENESS_H
#include "diff/diff.h"

/* The distinct changes of `diff`, sorted, without node names. Not empty if it has a change. */
struct slice edit_key(struct arena *arena, const struct diff *diff);
/* The expected side's line at the first change, or the last one before it; 0 if there is none. */
uint32_t edit_line(const struct diff *diff);
#endif
