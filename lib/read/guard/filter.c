#include "read/guard/filter.h"

#include "read/guard/describe.h"

struct slice guard_kind_name(const struct guard *guard)
{
    if (guard->kind.len > 0)
        return guard->kind;
    struct slice rest = guard->code;
    slice_eat(&rest, "not ");
    const struct slice name = slice_take(&rest, is_word);
    return name.len > 0 && slice_starts(rest, "(") ? name : SLICE("expression");
}

bool filter_accepts(const struct guard_filter *filter, const struct guard_set *set, uint32_t index,
                    struct buf *scratch)
{
    if (filter->kind && !pattern_finds(filter->kind, guard_kind_name(&set->at[index])))
        return false;
    if (!filter->source || pattern_finds(filter->source, guard_subject(set, index)))
        return true;
    /* The source may also be typed as the user's program spells it. */
    scratch->len = 0;
    describe_plain(scratch, guard_subject(set, index));
    return pattern_finds(filter->source, buf_slice(scratch));
}
