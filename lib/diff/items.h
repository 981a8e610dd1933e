/* Pairs the items of two docs and compares each pair. */
#ifndef DIFF_ITEMS_H
#define DIFF_ITEMS_H
#include "diff/diff.h"

bool diff_docs(struct diff *diff, const struct doc *expected, const struct doc *actual,
               struct error *err);
#endif
