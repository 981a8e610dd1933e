#include "read/guard/tensor.h"

#include "base/syntax/scan.h"

static bool take_argument(struct slice *rest, const char *before, const char *after,
                          struct slice *value)
{
    return scan_next_part(rest, ',', value) && slice_eat(value, before) &&
           slice_eat_suffix(value, after);
}

bool tensor_guard_parse(struct slice code, struct tensor_guard *tensor)
{
    const bool parsed = slice_eat(&code, "check_tensor(") && slice_eat_suffix(&code, ")") &&
                        take_argument(&code, "", "", &tensor->source) &&
                        take_argument(&code, "", "", &tensor->class_name) &&
                        take_argument(&code, "DispatchKeySet(", ")", &tensor->keys) &&
                        take_argument(&code, "torch.", "", &tensor->dtype) &&
                        take_argument(&code, "device=", "", &tensor->device) &&
                        take_argument(&code, "requires_grad=", "", &tensor->requires_grad) &&
                        take_argument(&code, "size=[", "]", &tensor->size) &&
                        take_argument(&code, "stride=[", "]", &tensor->stride);
    if (parsed)
        tensor->rank = slice_count_byte(tensor->size, ',') + (tensor->size.len > 0);
    return parsed;
}

bool tensor_guard_source(struct slice code, struct slice *source)
{
    return slice_eat(&code, "check_tensor(") && scan_next_part(&code, ',', source);
}

struct slice tensor_dimension(struct slice list, struct slice index)
{
    uint32_t left = 0;
    struct slice element;
    if (slice_to_u32(index, &left))
        while (scan_next_part(&list, ',', &element))
            if (left-- == 0)
                return element;
    return (struct slice){0};
}

bool mentions_shape(struct slice code)
{
    return slice_contains(code, ".size()[") || slice_contains(code, ".stride()[") ||
           slice_contains(code, ".storage_offset()");
}
