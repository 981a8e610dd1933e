/* Choosing the items of one rank or one compile. */
#ifndef ITEM_SELECT_H
#define ITEM_SELECT_H
#include "read/item/doc.h"

/* As typed; NULL selects everything. */
struct selection {
    const char *rank;
    const char *compile_id; /* "0/1", or "0" for every compile of a frame */
    uint32_t only;          /* bits of ONLY_CHOICES; 0 for every kind */
};
/* Plurals that end in "s". */
#define ONLY_CHOICES "graphs|guards|kernels"
/* As `only`: also text, and what a comparison of logs passes over by default. */
#define EVERY_KIND UINT32_MAX

static inline bool selection_narrows(const struct selection *selection)
{
    return selection->rank || selection->compile_id || selection->only;
}

bool selection_is_valid(const struct selection *selection, struct error *err);
bool selection_holds(const struct selection *selection, const struct origin *origin);
bool selection_has_kind(const struct selection *selection, const struct item_kind *kind);
/* The facets that stand for the items of a log that are compared only under --only: its output
 * code, unless it holds nothing else. */
uint32_t selection_passes_over(const struct selection *selection, const struct doc *doc);
/* Drops the other items. It fails if none is left of a doc that was narrowed. */
bool doc_select(struct doc *doc, const struct selection *selection, struct error *err);
/* "no item has rank 3 and compile id 0/1". It returns false. */
bool selection_is_empty(const struct selection *selection, struct error *err);
#endif
