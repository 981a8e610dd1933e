#include "base/core/slice.h"

#define EIGHT 1, 1, 1, 1, 1, 1, 1, 1
#define TWENTY_SIX EIGHT, EIGHT, EIGHT, 1, 1
#define SIXTY_FOUR EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT

/* clang-format off */
const bool word_bytes[256] = {
    ['0'] = EIGHT, 1, 1,
    ['A'] = TWENTY_SIX,
    ['_'] = 1,
    ['a'] = TWENTY_SIX,
    [0x80] = SIXTY_FOUR, SIXTY_FOUR,
};
/* clang-format on */

/* memmem is slow to start, and the needle's first byte mostly stands nowhere else. */
size_t slice_find_slice(struct slice s, struct slice needle)
{
    enum { TRIES = 3 };
    if (needle.len == 0)
        return 0;
    struct slice rest = s;
    for (int tried = 0; rest.len >= needle.len; tried++) {
        const char *found = tried < TRIES
                                ? memchr(rest.ptr, needle.ptr[0], rest.len - needle.len + 1)
                                : memmem(rest.ptr, rest.len, needle.ptr, needle.len);
        if (!found)
            break;
        if (needle.len == 1 ||
            (found[1] == needle.ptr[1] && !memcmp(found, needle.ptr, needle.len)))
            return (size_t)(found - s.ptr);
        rest = slice_between(found + 1, slice_end(s));
    }
    return NOT_FOUND;
}

size_t slice_find_last(struct slice s, const char *needle)
{
    const size_t len = strlen(needle);
    for (size_t end = s.len; end >= len && end > 0; end--)
        if (s.ptr[end - len] == needle[0] && memcmp(s.ptr + end - len, needle, len) == 0)
            return end - len;
    return NOT_FOUND;
}

size_t slice_count_byte(struct slice s, char byte)
{
    enum { BLOCK = 16 };
    size_t count = 0, i = 0;
    /* A loop of a fixed length is one that the compiler vectorises. */
    for (; i + BLOCK <= s.len; i += BLOCK) {
        unsigned char in_block = 0;
        for (size_t k = 0; k < BLOCK; k++)
            in_block = (unsigned char)(in_block + (s.ptr[i + k] == byte));
        count += in_block;
    }
    for (; i < s.len; i++)
        count += s.ptr[i] == byte;
    return count;
}

struct common_ends slice_common_ends(struct slice a, struct slice b)
{
    const size_t len = smaller(a.len, b.len);
    struct common_ends same = {0};
    while (same.head < len && a.ptr[same.head] == b.ptr[same.head])
        same.head++;
    while (same.head + same.tail < len &&
           a.ptr[a.len - 1 - same.tail] == b.ptr[b.len - 1 - same.tail])
        same.tail++;
    return same;
}

int slice_compare(struct slice a, struct slice b)
{
    const size_t shared = smaller(a.len, b.len);
    const int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
    return order ? order : ORDER(a.len, b.len);
}

int compare_slices(const void *a, const void *b)
{
    return slice_compare(*(const struct slice *)a, *(const struct slice *)b);
}

int compare_numbers(const void *a, const void *b)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return ORDER(x, y);
}

int compare_sort_entries(const void *a, const void *b)
{
    const struct sort_entry *x = a, *y = b;
    return x->key != y->key ? ORDER(x->key, y->key) : ORDER(x->index, y->index);
}

struct slice path_folder(struct slice path)
{
    const size_t slash = slice_find_last(path, "/");
    return slice_upto(path, slash == NOT_FOUND ? 0 : slash + 1);
}

struct slice path_name(struct slice path)
{
    return slice_from(path, path_folder(path).len);
}

bool slice_cut(struct slice s, const char *separator, struct slice *before, struct slice *after)
{
    const size_t at = slice_find(s, separator);
    if (at == NOT_FOUND)
        return false;
    *before = slice_upto(s, at);
    *after = slice_from(s, at + strlen(separator));
    return true;
}

bool slice_to_u32(struct slice s, uint32_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < s.len; i++) {
        if (!is_digit(s.ptr[i]))
            return false;
        sum = sum * 10 + (uint64_t)(s.ptr[i] - '0');
        if (sum > UINT32_MAX)
            return false;
    }
    if (s.len > 0)
        *value = (uint32_t)sum;
    return s.len > 0;
}

bool slice_among(struct slice word, const char *words)
{
    if (word.len == 0 || word.ptr[0] == '\0')
        return false;
    for (const char *at = words; (at = strchr(at, word.ptr[0])); at++) {
        if (at > words && at[-1] != ' ')
            continue;
        size_t len = 0;
        while (len < word.len && at[len] == word.ptr[len] && at[len] != ' ' && at[len] != '\0')
            len++;
        if (len == word.len && (at[len] == ' ' || at[len] == '\0'))
            return true;
    }
    return false;
}

struct slice slice_trim_endings(struct slice s, const char *bytes)
{
    while (s.len > 0 && s.ptr[s.len - 1] && strchr(bytes, s.ptr[s.len - 1]))
        s.len--;
    return s;
}

bool slice_eat_line_number(struct slice *s, uint32_t *number)
{
    const size_t colon = slice_find_last(*s, ":");
    if (colon == NOT_FOUND || !slice_to_u32(slice_from(*s, colon + 1), number))
        return false;
    s->len = colon;
    return true;
}

bool slice_contains_any(struct slice s, const char *const *needles, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (slice_contains(s, needles[i]))
            return true;
    return false;
}
