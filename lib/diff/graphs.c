#include "diff/graphs.h"

#include "base/intern.h"
#include "diff/text.h"

bool diff_graphs(struct diff *diff, const struct item *expected, const struct item *actual,
                 struct error *err)
{
    (void)err;
    const struct lines none = {0};
    diff_lines(diff, expected ? expected->lines : none, actual ? actual->lines : none);
    return true;
}

uint64_t diff_graph_fingerprint(const struct item *item)
{
    return hash_mix(0, item->lines.len);
}
