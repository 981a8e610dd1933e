#include "graph/dynamo.h"

bool dynamo_is_source_name(struct slice name)
{
    return name.len > 3 && strchr("LlGg", name.ptr[0]) && name.ptr[1] == '_' &&
           slice_ends(name, "_");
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
    return slice_from(name, first);
}
