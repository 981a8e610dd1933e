/* Annotations: f32[s0, 4][4, 1]cuda:0, Sym(s0), TwoTensor(f32[2]), or a Python type. */
#include "read/dialect/parsers.h"

/* b8, i64, bf16, f8e4m3fn: unlike list or int, a dtype has a digit after one or two letters. */
static bool take_dtype(struct slice *text, struct slice *dtype)
{
    struct slice rest = *text;
    const size_t letters = slice_take(&rest, is_lower).len;
    if (letters == 0 || letters > 2 || slice_take(&rest, is_digit).len == 0)
        return false;
    *dtype = slice_take(text, is_word);
    return true;
}

static bool take_list(struct slice *text, struct slice *list)
{
    const char *start = text->ptr;
    struct slice inside;
    if (!slice_starts(*text, "[") || !scan_group(text, &inside))
        return false;
    *list = (struct slice){start, inside.len + 2};
    return true;
}

static bool is_device_byte(char c)
{
    return is_word(c) || c == ':';
}

/* tensor = dtype list [ list ] [ device ] */
static bool parse_tensor(struct slice text, struct annotation *annotation)
{
    struct annotation tensor = *annotation;
    if (!take_dtype(&text, &tensor.dtype) || !take_list(&text, &tensor.shape))
        return false;
    take_list(&text, &tensor.stride);
    tensor.device = slice_take(&text, is_device_byte);
    if (text.len == 0)
        *annotation = tensor;
    return text.len == 0;
}

/* subclass = name "(" tensor [ "," anything ] ")" */
static bool parse_subclass(struct arena *arena, struct slice text, struct annotation *annotation)
{
    struct slice name, inside, tensor;
    if (!value_split_call(text, &name, &inside) || !scan_next_part(&inside, ',', &tensor) ||
        !parse_tensor(tensor, annotation))
        return false;
    annotation->wrapper = arena_printf(arena, "%.*s%.*s", SLICE_ARGS(name), SLICE_ARGS(inside));
    return true;
}

/* Code prints typing.Optional[torch.Tensor] as typing_Union[torch.Tensor,NoneType]. */
static struct slice spell_type(struct arena *arena, struct slice text)
{
    struct buf out = {.arena = arena};
    uint64_t optional = 0; /* a bit for each open bracket */
    if (slice_count_byte(text, '|') == 1 && slice_eat_suffix(&text, " | None"))
        text = arena_printf(arena, "typing.Optional[%.*s]", SLICE_ARGS(text));
    for (struct slice string; text.len > 0; text = slice_from(text, 1)) {
        while (scan_string(&text, &string))
            buf_add(&out, string);
        if (text.len == 0)
            break;
        if (scan_stride(text) > 1)
            buf_add(&out, slice_advance(&text, 1));
        if (slice_starts(text, "..."))
            text = slice_from(text, 2);
        const bool opens_optional =
            slice_starts(text, "typing.Optional[") || slice_starts(text, "typing_Optional[");
        if (opens_optional) {
            buf_text(&out, "typing_Union");
            text = slice_from(text, strlen("typing.Optional"));
        }
        const char c = text.ptr[0];
        buf_text(&out, c == ']' && optional & 1 ? ",NoneType" : "");
        optional = c == '[' ? optional << 1 | opens_optional : c == ']' ? optional >> 1 : optional;
        if (!is_blank(c))
            buf_byte(&out, (char)(c == '.' ? '_' : c));
    }
    return buf_slice(&out);
}

struct annotation annotation_parse(struct arena *arena, struct slice text)
{
    const bool quoted = value_string_inside(text, &text);
    struct annotation annotation = {.text = text, .hides_type = true};
    if (parse_tensor(text, &annotation) || parse_subclass(arena, text, &annotation))
        return annotation;
    /* A damaged tensor, or a quote that never closes, must not pass for a Python type, which the
     * other side may not print. */
    struct slice rest = text, dtype;
    if ((take_dtype(&rest, &dtype) && slice_starts(rest, "[")) || slice_starts(text, "Sym(") ||
        (!quoted && slice_starts(text, "\"")) || (quoted && slice_contains(text, "(")))
        annotation.shape = text;
    else
        annotation = (struct annotation){.text = text, .type = spell_type(arena, text)};
    return annotation;
}

uint32_t annotation_facets(const struct annotation *annotation)
{
    return (annotation->shape.len ? FACET_BIT(FACET_SHAPES) | FACET_BIT(FACET_DTYPES) : 0) |
           (annotation->stride.len ? FACET_BIT(FACET_STRIDES) : 0) |
           (annotation->device.len ? FACET_BIT(FACET_DEVICES) : 0) |
           (annotation->type.len ? FACET_BIT(FACET_PYTHON_TYPES) : 0);
}
