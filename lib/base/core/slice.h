/* Borrowed byte ranges. A slice never owns its bytes and is not NUL-terminated. */
#ifndef CORE_SLICE_H
#define CORE_SLICE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

struct slice {
    const char *ptr;
    size_t len;
};

/* "No index", for the 32-bit indexes used in place of pointers. */
#define NONE UINT32_MAX
#define NOT_FOUND SIZE_MAX
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
/* -1, 0 or 1, as a comparison function returns. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))
/* An object without padding, as a key. */
#define BYTES_OF(object) ((struct slice){(const char *)&(object), sizeof(object)})
#define SLICE(literal) ((struct slice){"" literal, sizeof(literal) - 1})
/* The two arguments of printf's "%.*s". */
#define SLICE_ARGS(s) (int)(s).len, (s).len ? (s).ptr : ""

static inline size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline bool is_power_of_two(int64_t number)
{
    return number > 0 && (number & (number - 1)) == 0;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_not_digit(char c)
{
    return !is_digit(c);
}

static inline bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static inline bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static inline bool is_letter(char c)
{
    return is_lower(c) || is_upper(c);
}

static inline bool is_hex(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

static inline bool is_ascii(char c)
{
    return (unsigned char)c < 0x80;
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_not_blank(char c)
{
    return !is_blank(c);
}

extern const bool word_bytes[256];

/* A byte of a Python identifier or number. Every byte outside ASCII counts. */
static inline bool is_word(char c)
{
    return word_bytes[(unsigned char)c];
}

static inline bool is_not_word(char c)
{
    return !is_word(c);
}

static inline bool is_word_or_dot(char c)
{
    return is_word(c) || c == '.';
}

static inline struct slice slice_of(const char *text)
{
    return (struct slice){text, strlen(text)};
}

static inline struct slice slice_between(const char *start, const char *end)
{
    return (struct slice){start, (size_t)(end - start)};
}

static inline const char *slice_end(struct slice s)
{
    return s.len ? s.ptr + s.len : s.ptr;
}

/* The bytes from `offset` on, and the first `len` bytes. Both clamp. */
static inline struct slice slice_from(struct slice s, size_t offset)
{
    return offset < s.len ? (struct slice){s.ptr + offset, s.len - offset}
                          : (struct slice){slice_end(s), 0};
}

static inline struct slice slice_upto(struct slice s, size_t len)
{
    return (struct slice){s.ptr, len < s.len ? len : s.len};
}

/* Removes and returns the first `len` bytes, which must be there. */
static inline struct slice slice_advance(struct slice *s, size_t len)
{
    const struct slice taken = {s->ptr, len};
    if (len > 0)
        *s = (struct slice){s->ptr + len, s->len - len};
    return taken;
}

/* Most slices are names, for which two overlapping loads beat a call. */
static inline bool slice_equal(struct slice a, struct slice b)
{
    const size_t len = a.len;
    if (len != b.len || len == 0)
        return len == b.len;
    if (__builtin_constant_p(b.len) || len < 4 || len > 16)
        return memcmp(a.ptr, b.ptr, len) == 0;
    if (len < 8)
        return memcmp(a.ptr, b.ptr, 4) == 0 && memcmp(a.ptr + len - 4, b.ptr + len - 4, 4) == 0;
    return memcmp(a.ptr, b.ptr, 8) == 0 && memcmp(a.ptr + len - 8, b.ptr + len - 8, 8) == 0;
}

static inline bool slice_is(struct slice s, const char *text)
{
    return slice_equal(s, slice_of(text));
}

static inline bool slice_starts(struct slice s, const char *prefix)
{
    const size_t len = strlen(prefix);
    return s.len >= len && (len == 0 || memcmp(s.ptr, prefix, len) == 0);
}

static inline bool slice_starts_slice(struct slice s, struct slice prefix)
{
    return slice_equal(slice_upto(s, prefix.len), prefix);
}

static inline bool slice_ends(struct slice s, const char *suffix)
{
    const size_t len = strlen(suffix);
    return s.len >= len && slice_is(slice_from(s, s.len - len), suffix);
}

/* Removes `prefix` or `suffix` if it is there, and says whether it was. */
static inline bool slice_eat(struct slice *s, const char *prefix)
{
    if (!slice_starts(*s, prefix))
        return false;
    slice_advance(s, strlen(prefix));
    return true;
}

static inline bool slice_eat_suffix(struct slice *s, const char *suffix)
{
    if (!slice_ends(*s, suffix))
        return false;
    s->len -= strlen(suffix);
    return true;
}

static inline bool slice_eat_slice(struct slice *s, struct slice prefix)
{
    if (!slice_starts_slice(*s, prefix))
        return false;
    slice_advance(s, prefix.len);
    return true;
}

/* Removes and returns the longest prefix whose bytes all pass `test`. */
static inline struct slice slice_take(struct slice *s, bool (*test)(char))
{
    size_t len = 0;
    while (len < s->len && test(s->ptr[len]))
        len++;
    return slice_advance(s, len);
}

/* Whether it is not empty, and all its bytes pass `test`. */
static inline bool slice_all(struct slice s, bool (*test)(char))
{
    return slice_take(&s, test).len > 0 && s.len == 0;
}

/* slice_take at the end. */
static inline struct slice slice_take_last(struct slice *s, bool (*test)(char))
{
    const struct slice whole = *s;
    while (s->len > 0 && test(s->ptr[s->len - 1]))
        s->len--;
    return slice_from(whole, s->len);
}

/* slice_take with is_word, for hot loops. A name's length is hard to predict, so where the
 * processor can, it tests sixteen bytes at once. With `dotted`, dots count as well. */
static inline struct slice slice_take_word(struct slice *s, bool dotted)
{
    size_t len = 0;
#ifdef __SSE2__
    typedef unsigned char bytes __attribute__((vector_size(16)));
    for (bytes c; len + sizeof c <= s->len; len += sizeof c) {
        memcpy(&c, s->ptr + len, sizeof c);
        /* Only the top bits count, and a byte outside ASCII has its own. */
        const bytes word = c | (bytes)(((c | 0x20) - 'a' <= 'z' - 'a') | (c - '0' <= 9) |
                                       (c == '_') | (c == (unsigned char)(dotted ? '.' : '_')));
        const unsigned others = ~(unsigned)_mm_movemask_epi8((__m128i)word) & 0xffff;
        if (others)
            return slice_advance(s, len + (size_t)__builtin_ctz(others));
    }
#endif
    while (len < s->len && (is_word(s->ptr[len]) || (dotted && s->ptr[len] == '.')))
        len++;
    return slice_advance(s, len);
}

/* Removes and returns the printable ASCII that starts `s`, up to any byte of the literal `stops`.
 * It is for long runs, and also tests sixteen bytes at once. */
static inline struct slice slice_take_printable(struct slice *s, const char *stops)
{
    size_t len = 0;
#ifdef __SSE2__
    typedef signed char bytes __attribute__((vector_size(16)));
    for (; len < s->len; len += sizeof(bytes)) {
        bytes c = {0}; /* so a NUL ends the last run */
        if (len + sizeof c <= s->len)
            memcpy(&c, s->ptr + len, sizeof c);
        else
            memcpy(&c, s->ptr + len, s->len - len);
        bytes ends = (c < ' ') | (c == 0x7f);
#pragma GCC unroll 8
        for (size_t i = 0; i < strlen(stops); i++)
            ends |= c == (signed char)stops[i];
        const unsigned found = (unsigned)_mm_movemask_epi8((__m128i)ends);
        if (found)
            return slice_advance(s, len + (size_t)__builtin_ctz(found));
    }
#endif
    while (len < s->len && s->ptr[len] >= ' ' && s->ptr[len] <= '~' && !strchr(stops, s->ptr[len]))
        len++;
    return slice_advance(s, len);
}

static inline struct slice slice_trim_left(struct slice s)
{
    slice_take(&s, is_blank);
    return s;
}

static inline struct slice slice_trim_right(struct slice s)
{
    while (s.len > 0 && is_blank(s.ptr[s.len - 1]))
        s.len--;
    return s;
}

static inline struct slice slice_trim(struct slice s)
{
    return slice_trim_right(slice_trim_left(s));
}

static inline size_t slice_indent(struct slice s)
{
    size_t levels = 0;
    while (slice_eat(&s, "    "))
        levels++;
    return 4 * levels + slice_take(&s, is_blank).len;
}

/* Offsets, or NOT_FOUND. */
static inline size_t slice_find_byte(struct slice s, char byte)
{
    const char *found = s.len ? memchr(s.ptr, byte, s.len) : NULL;
    return found ? (size_t)(found - s.ptr) : NOT_FOUND;
}

static inline bool slice_has_byte(struct slice s, char byte)
{
    return slice_find_byte(s, byte) != NOT_FOUND;
}

size_t slice_find_slice(struct slice s, struct slice needle);
size_t slice_find_last(struct slice s, const char *needle);

static inline size_t slice_find(struct slice s, const char *needle)
{
    const size_t len = strlen(needle);
    return s.len < len ? NOT_FOUND
           : len == 1  ? slice_find_byte(s, needle[0])
                       : slice_find_slice(s, (struct slice){needle, len});
}

static inline bool slice_contains(struct slice s, const char *needle)
{
    return slice_find(s, needle) != NOT_FOUND;
}

bool slice_contains_any(struct slice s, const char *const *needles, size_t count);
#define CONTAINS_ANY(s, needles) slice_contains_any(s, needles, COUNT_OF(needles))
size_t slice_count_byte(struct slice s, char byte);
/* How many bytes two slices begin with alike, and how many of the rest they end with. */
struct common_ends {
    size_t head, tail;
};
struct common_ends slice_common_ends(struct slice a, struct slice b);
/* Byte order. */
int slice_compare(struct slice a, struct slice b);
/* The orders of slices and of uint32_t, for sort_array. */
int compare_slices(const void *a, const void *b);
int compare_numbers(const void *a, const void *b);

/* Something that is sorted by a number. Those with one key stay in the order of their indexes. */
struct sort_entry {
    uint64_t key;
    uint32_t index;
};

int compare_sort_entries(const void *a, const void *b);
/* The two parts of a path. The folder keeps its last slash, and is empty if there is none. */
struct slice path_folder(struct slice path);
struct slice path_name(struct slice path);
/* Splits at the first `separator`. On false the outputs are untouched. */
bool slice_cut(struct slice s, const char *separator, struct slice *before, struct slice *after);
/* Removes the next line and its '\n' from `rest`; `line` lacks the '\n'. False at the end. */
static inline bool slice_next_line(struct slice *rest, struct slice *line)
{
    if (rest->len == 0)
        return false;
    const size_t end = slice_find_byte(*rest, '\n');
    *line = slice_advance(rest, end == NOT_FOUND ? rest->len : end);
    slice_advance(rest, end != NOT_FOUND);
    return true;
}

/* Reads a whole slice of decimal digits. False if it is anything else or does not fit. */
bool slice_to_u32(struct slice s, uint32_t *value);
/* Removes the ":4" of "a.py:4". On false nothing changes. */
bool slice_eat_line_number(struct slice *s, uint32_t *number);
/* Without those of `bytes` that end it. */
struct slice slice_trim_endings(struct slice s, const char *bytes);
/* Whether `word` is one of the space-separated `words`. */
bool slice_among(struct slice word, const char *words);
#endif
