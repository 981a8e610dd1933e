/* What each cause is called, why it makes Dynamo compile again, and what to do about it. */
#ifndef RUN_ADVICE_H
#define RUN_ADVICE_H
#include "base/buf.h"
#include "run/reason.h"

/* In the three texts, $s, $o, $n and $d stand for the parts of a reading. */
struct advice {
    const char *name; /* in JSON; never changes */
    const char *headline, *cause, *remedy;
};

const struct advice *advice_for(enum cause cause);
/* Appends one of its texts with the parts filled in. */
void advice_fill(struct buf *out, const char *text, const struct reading *reading);
#endif
