#include "base/input/fields.h"

#include <jansson.h>
#include <stdlib.h>

/* The offset of a quote that may end a string, or of the last bytes of `text`. PyTorch puts whole
 * configurations into strings, so where the processor can, it passes \" sixteen bytes at once. */
static size_t skip_to_quote(struct slice text, size_t at)
{
#ifdef __SSE2__
    typedef signed char bytes __attribute__((vector_size(16)));
    for (bytes here, before, earlier; at >= 2 && at + sizeof here <= text.len; at += sizeof here) {
        memcpy(&here, text.ptr + at, sizeof here);
        memcpy(&before, text.ptr + at - 1, sizeof here);
        memcpy(&earlier, text.ptr + at - 2, sizeof here);
        const bytes ends = (here == '"') & ((before != '\\') | (earlier == '\\'));
        const unsigned found = (unsigned)_mm_movemask_epi8((__m128i)ends);
        if (found)
            return at + (size_t)__builtin_ctz(found);
    }
#else
    (void)text;
#endif
    return at;
}

/* These return the length of the value that starts `text`, or 0 if it does not end. */
static inline size_t string_length(struct slice text)
{
    for (size_t i = 1; (i = skip_to_quote(text, i)) < text.len; i++) {
        if (text.ptr[i] != '"')
            continue;
        size_t backslashes = 0;
        while (text.ptr[i - 1 - backslashes] == '\\')
            backslashes++;
        if (backslashes % 2 == 0)
            return i + 1;
    }
    return 0;
}

static size_t nested_length(struct slice text)
{
    size_t depth = 0;
    for (size_t i = 0; i < text.len; i++) {
        const char c = text.ptr[i];
        if (c == '"') {
            const size_t len = string_length(slice_from(text, i));
            if (len == 0)
                return 0;
            i += len - 1;
        } else if (c == '{' || c == '[') {
            depth++;
        } else if ((c == '}' || c == ']') && --depth == 0) {
            return i + 1;
        }
    }
    return 0;
}

static bool is_scalar_byte(char c)
{
    return is_word_or_dot(c) || c == '-' || c == '+';
}

static inline struct slice take_value(struct slice *rest)
{
    *rest = slice_trim_left(*rest);
    if (slice_starts(*rest, "\""))
        return slice_advance(rest, string_length(*rest));
    if (slice_starts(*rest, "{") || slice_starts(*rest, "["))
        return slice_advance(rest, nested_length(*rest));
    struct slice after = *rest;
    slice_take_word(&after, true);
    slice_take(&after, is_scalar_byte);
    return slice_advance(rest, rest->len - after.len);
}

bool field_next_member(struct slice *rest, struct slice *key, struct slice *value)
{
    if (!slice_eat(rest, "{") && !slice_eat(rest, ","))
        return false;
    *rest = slice_trim_left(*rest);
    *key = slice_advance(rest, slice_starts(*rest, "\"") ? string_length(*rest) : 0);
    if (key->len == 0 || !slice_eat(rest, ":"))
        return false;
    *key = (struct slice){key->ptr + 1, key->len - 2};
    *value = take_value(rest);
    return value->len > 0;
}

bool fields_pick(struct slice object, const char *const *keys, size_t count, struct slice *values)
{
    memset(values, 0, count * sizeof *values);
    for (struct slice key, value; field_next_member(&object, &key, &value);) {
        for (size_t i = 0; key.len > 0 && value.ptr[0] != 'n' && i < count; i++)
            if (keys[i][0] == key.ptr[0] && slice_is(key, keys[i]))
                values[i] = value;
        if (slice_is(object, "}"))
            return true;
    }
    return false;
}

struct slice field_of(struct slice object, const char *key)
{
    for (struct slice name, value; field_next_member(&object, &name, &value);)
        if (slice_is(name, key))
            return value;
    return (struct slice){0};
}

bool field_next_element(struct slice *rest, struct slice *element)
{
    if (!slice_eat(rest, "[") && !slice_eat(rest, ","))
        return false;
    *element = take_value(rest);
    return element->len > 0;
}

struct slice field_text(struct arena *arena, struct slice value)
{
    struct slice text = value;
    if (!slice_eat(&text, "\"") || !slice_eat_suffix(&text, "\""))
        return (struct slice){0};
    if (!slice_has_byte(text, '\\'))
        return text;
    json_t *string = json_loadb(value.ptr, value.len, JSON_DECODE_ANY, NULL);
    if (json_is_string(string))
        text = arena_copy(arena, slice_of(json_string_value(string)));
    json_decref(string);
    return text;
}

uint32_t field_index(struct slice value)
{
    uint32_t number = 0;
    return slice_to_u32(value, &number) ? number : NONE;
}

double field_amount(struct slice value)
{
    char digits[32] = {0};
    if (value.len == 0 || value.len >= sizeof digits || !is_digit(value.ptr[0]))
        return -1;
    memcpy(digits, value.ptr, value.len);
    const double amount = strtod(digits, NULL);
    return amount < 1e15 ? amount : -1;
}
