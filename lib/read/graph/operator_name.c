#include "read/graph/operator_name.h"

static const char *const family_stems[] = {
    [FAMILY_VIEW] = "_unsafe_view alias detach expand permute reshape select slice squeeze t "
                    "transpose unsqueeze view",
    [FAMILY_COPY] = "clone contiguous",
    [FAMILY_CAST] = "_to_copy convert_element_type to type",
    [FAMILY_GETITEM] = "getitem",
    [FAMILY_SIZE] = "size sym_size",
};

struct slice target_short(struct slice target)
{
    slice_eat(&target, "torch.ops.");
    return target;
}

struct slice target_repr_name(struct slice target)
{
    const bool is_repr = slice_eat(&target, "<built-in method ") ||
                         slice_eat(&target, "<built-in function ") ||
                         slice_eat(&target, "<function ");
    return is_repr ? slice_take(&target, is_word) : SLICE("");
}

struct operator_name operator_name_split(struct slice target)
{
    struct operator_name name = {.stem = target_short(target)};
    /* A table prints registered operators without "torch.ops.". */
    if (name.stem.len < target.len || slice_starts(target, "aten.") ||
        slice_starts(target, "prims.")) {
        slice_cut(name.stem, ".", &name.space, &name.stem);
        slice_cut(name.stem, ".", &name.stem, &name.overload);
        return name;
    }
    const size_t dot = slice_starts(target, "<") ? NOT_FOUND : slice_find_last(target, ".");
    if (dot != NOT_FOUND)
        name = (struct operator_name){slice_upto(target, dot), slice_from(target, dot + 1)};
    return name;
}

struct slice operator_base_name(struct slice target)
{
    struct slice stem = operator_name_split(target).stem;
    while (slice_starts(stem, "_"))
        slice_advance(&stem, 1);
    slice_eat(&stem, "native_");
    slice_eat_suffix(&stem, "_");
    return stem;
}

enum operator_family operator_family(struct slice stem)
{
    for (size_t family = FAMILY_VIEW; family < COUNT_OF(family_stems); family++)
        if (slice_among(stem, family_stems[family]))
            return (enum operator_family)family;
    return slice_starts(stem, "_assert") ? FAMILY_ASSERTION : FAMILY_OTHER;
}

bool form_is_higher_order(const struct form *form)
{
    return form->op == OP_FUNCTION && (slice_starts(form->target, "torch.ops.higher_order.") ||
                                       slice_is(form->target, "torch.ops.map_impl") ||
                                       slice_starts(form->target, "torch._higher_order_ops."));
}
