#include "graph/dynamo.h"

/* L['x'] gives L_x_, and L['x'].weight gives L_x_weight. */
bool dynamo_is_source_name(struct slice name)
{
    return name.len > 3 && strchr("LlGg", name.ptr[0]) && name.ptr[1] == '_' &&
           slice_find_byte(slice_from(name, 3), '_') != NOT_FOUND;
}

struct slice dynamo_node_name(struct arena *arena, struct slice name)
{
    struct buf lower = {.arena = arena};
    for (size_t i = 0; i < name.len; i++) {
        const char c = name.ptr[i];
        buf_text(&lower, is_upper(c) && i > 0 && is_lower(name.ptr[i - 1]) ? "_" : "");
        buf_byte(&lower, (char)(is_upper(c) ? c - 'A' + 'a' : c));
    }
    return buf_slice(&lower);
}

struct slice dynamo_attribute_path(struct slice name)
{
    static const char *const marks[] = {"_modules_", "_parameters_", "_buffers_"};
    size_t first = NOT_FOUND;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const size_t at = slice_find(name, marks[i]);
        first = at < first ? at : first;
    }
    /* FX numbers a name that is taken: l_self_parameters_w_ becomes l_self_parameters_w__1. */
    struct slice unnumbered = name;
    while (unnumbered.len > 0 && is_digit(unnumbered.ptr[unnumbered.len - 1]))
        unnumbered.len--;
    if (unnumbered.len < name.len && slice_ends(unnumbered, "__"))
        name.len = unnumbered.len - 1;
    return slice_from(name, first);
}
