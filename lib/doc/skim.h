/* Passes over the chatter of a large log without peeling it. */
#ifndef DOC_SKIM_H
#define DOC_SKIM_H
#include "doc/split.h"

/* As split_feed under SPLIT_GUARDS.  */
bool skim_feed(struct splitter *splitter, struct slice text, struct error *err);
#endif
