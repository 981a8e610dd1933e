/* Which guards a view shows. */
#ifndef GUARD_FILTER_H
#define GUARD_FILTER_H
#include "base/core/buf.h"
#include "base/core/pattern.h"
#include "read/guard/set.h"

struct guard_filter {
    struct pattern *kind, *source; /* borrowed; NULL for any */
    bool internal;                 /* PyTorch's own guards too */
    bool failing;                  /* only the paths to failed guards */
    bool expand;                   /* every copy of a repeated layer */
};

/* Whether a leaf has the kind and the source. `scratch` is overwritten. */
bool filter_accepts(const struct guard_filter *filter, const struct guard_set *set, uint32_t index,
                    struct buf *scratch);
/* A leaf's kind. A flat list prints none, so there it is the function that the guard calls. */
struct slice guard_kind_name(const struct guard *guard);
#endif
