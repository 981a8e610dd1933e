/* What the parsers are given: peeled lines, and where in a log they came from. */
#ifndef INPUT_LINE_H
#define INPUT_LINE_H
#include "base/core/slice.h"

struct line {
    struct slice text; /* without wrappers and trailing blanks; indentation stays */
    uint32_t number;   /* in the file as given, from 1 */
    uint32_t trailing; /* how many blanks were cut from the end of `text`, and still follow it */
};

struct lines {
    const char *file;
    const struct line *at;
    size_t len;
};

struct origin {
    uint32_t rank;           /* or NONE */
    uint32_t process;        /* its id, or 0 */
    struct slice compile_id; /* "0/1", without the attempt; empty outside a compile */
    struct slice artifact;   /* "graph_code", "guards", ...; empty if there is none */
    bool logged;             /* under PyTorch's log prefix, or in a trace */
};

/* A byte of a compile id. */
static inline bool is_id_byte(char c)
{
    return is_digit(c) || c == '/' || c == '!';
}

static inline bool has_digit(struct slice text)
{
    for (size_t i = 0; i < text.len; i++)
        if (is_digit(text.ptr[i]))
            return true;
    return false;
}

/* Whether `word` stands in `text` as a whole word. */
static inline bool has_word(struct slice text, struct slice word)
{
    while (text.len > 0 && word.len > 0) {
        slice_take(&text, is_not_word);
        if (slice_equal(slice_take(&text, is_word), word))
            return true;
    }
    return false;
}

static inline bool starts_with_any(struct slice text, const char *const *starts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (slice_starts(text, starts[i]))
            return true;
    return false;
}

#define STARTS_WITH_ANY(text, starts) starts_with_any(text, starts, COUNT_OF(starts))

/* What a parser remembers while it decides which lines belong to an item. Zeroed at first. */
struct extent {
    bool confirmed;   /* until this is set, the lines may still turn out to be text */
    bool collapsed;   /* the item has lost its indentation */
    bool after_blank; /* the line before was blank */
    bool logged;      /* as in its origin */
    bool in_string;   /* the next line goes on with a raw string, whatever it looks like */
    uint8_t form, state;
    size_t indent;
    long depth;
    struct arena *arena;     /* outlives the extent; set before it is opened */
    struct awaited *awaited; /* the nested graphs that collapsed code has yet to print */
};
#endif
