/* Says of each edit between two programs whether it is harmless: whether it keeps its results,
 * given that its paired operands are the same. This is for reports. Whether the programs are
 * equivalent is for prove_equivalent alone to say. */
#ifndef PROVE_MARKS_H
#define PROVE_MARKS_H
#include "compare/prove/prove.h"

/* Where more distinct calls than this have changed, only --equivalent looks for harmless ones. */
enum { MOST_MARKED_CALLS = 5000 };
/* A graph with fewer elements is walked whole, in a few milliseconds. A larger one is walked only
 * around its edits. */
enum { SMALL_GRAPH = 1000 };

/* Sets one mark for each change: each step that is no STEP_SAME, in the order of the claim's pairs.
 * It tries every waiver, whichever the user gave. `proved` says that the claim is known to hold. */
void marks_find(const struct claim *claim, bool proved, struct proof_mark *marks);
/* The mark of an edit that is made of two. */
struct proof_mark mark_join(struct proof_mark a, struct proof_mark b);

static inline bool mark_is_harmless(struct proof_mark mark, unsigned waivers)
{
    return mark.word != NOT_PROVED && (mark.waivers & ~waivers) == 0;
}

/* "order", "dead" and so on; NULL for NOT_PROVED. */
const char *harmless_name(enum harmless word);
/* "order, dead" for a set with the bit `1 << word` for each. */
void harmless_list(unsigned kinds, struct buf *out);
#endif
