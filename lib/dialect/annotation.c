#include "dialect/annotation.h"

#include "syntax/scan.h"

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
static bool parse_tensor(struct slice text, struct note *note)
{
    struct note tensor = *note;
    if (!take_dtype(&text, &tensor.dtype) || !take_list(&text, &tensor.shape))
        return false;
    take_list(&text, &tensor.stride);
    tensor.device = slice_take(&text, is_device_byte);
    if (text.len == 0)
        *note = tensor;
    return text.len == 0;
}

/* subclass = name "(" tensor [ "," anything ] ")" */
static bool parse_subclass(struct arena *arena, struct slice text, struct note *note)
{
    struct slice name, inside, tensor;
    if (!value_split_call(text, &name, &inside) || !scan_next_part(&inside, ',', &tensor) ||
        !parse_tensor(tensor, note))
        return false;
    note->wrapper = arena_printf(arena, "%.*s%.*s", SLICE_ARGS(name), SLICE_ARGS(inside));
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

struct note note_parse(struct arena *arena, struct slice text)
{
    const bool quoted = value_string_inside(text, &text);
    struct note note = {.text = text, .hides_type = true};
    if (parse_tensor(text, &note) || parse_subclass(arena, text, &note))
        return note;
    /* A quote that never closes is no Python type, which might go uncompared. */
    /* A damaged tensor must not pass for a Python type, which the other side may not print. */
    struct slice rest = text, dtype;
    if ((take_dtype(&rest, &dtype) && slice_starts(rest, "[")) || slice_starts(text, "Sym(") ||
        (!quoted && slice_starts(text, "\"")) || (quoted && slice_contains(text, "(")))
        note.shape = text;
    else
        note = (struct note){.text = text, .type = spell_type(arena, text)};
    return note;
}

uint32_t note_facets(const struct note *note)
{
    return (note->shape.len ? FACET_BIT(FACET_SHAPES) | FACET_BIT(FACET_DTYPES) : 0) |
           (note->stride.len ? FACET_BIT(FACET_STRIDES) : 0) |
           (note->device.len ? FACET_BIT(FACET_DEVICES) : 0) |
           (note->type.len ? FACET_BIT(FACET_PYTHON_TYPES) : 0);
}
