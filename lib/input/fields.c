#include "input/fields.h"

#include <jansson.h>
#include <stdlib.h>

/* These return the length of the value that starts `text`, or 0 if it does not end. */
static size_t string_length(struct slice text)
{
    for (size_t i = 1; i < text.len; i++) {
        if (text.ptr[i] == '"')
            return i + 1;
        i += text.ptr[i] == '\\';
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

static struct slice take_value(struct slice *rest)
{
    *rest = slice_trim_left(*rest);
    if (slice_starts(*rest, "\""))
        return slice_advance(rest, string_length(*rest));
    if (slice_starts(*rest, "{") || slice_starts(*rest, "["))
        return slice_advance(rest, nested_length(*rest));
    return slice_take(rest, is_scalar_byte);
}

/* `rest` starts with the bracket or the comma in front of the member. */
static bool next_member(struct slice *rest, struct slice *key, struct slice *value)
{
    if (!slice_eat(rest, "{") && !slice_eat(rest, ","))
        return false;
    *key = take_value(rest);
    if (!slice_eat(key, "\"") || !slice_eat_suffix(key, "\"") || !slice_eat(rest, ":"))
        return false;
    *value = take_value(rest);
    return value->len > 0;
}

bool fields_pick(struct slice object, const char *const *keys, size_t count, struct slice *values)
{
    memset(values, 0, count * sizeof *values);
    for (struct slice key, value; next_member(&object, &key, &value);) {
        for (size_t i = 0; i < count && key.len > 0 && !slice_is(value, "null"); i++)
            if (keys[i][0] == key.ptr[0] && slice_is(key, keys[i]))
                values[i] = value;
        if (slice_is(object, "}"))
            return true;
    }
    return false;
}

struct slice field_of(struct slice object, const char *key)
{
    for (struct slice name, value; next_member(&object, &name, &value);)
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
    if (slice_find_byte(text, '\\') == NOT_FOUND)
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
