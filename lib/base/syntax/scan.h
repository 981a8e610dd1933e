/* The lexical pieces of Python that PyTorch's printers share. Each function takes what is left of
 * a line, and consumes nothing when it fails. */
#ifndef SYNTAX_SCAN_H
#define SYNTAX_SCAN_H
#include "base/core/intern.h"
#include "base/core/slice.h"

static inline bool is_quote(char c)
{
    return c == '\'' || c == '"';
}

static inline bool is_opening(char c)
{
    return c == '(' || c == '[' || c == '{';
}

static inline bool is_closing(char c)
{
    return c == ')' || c == ']' || c == '}';
}

/* A quoted string, quotes included. */
bool scan_string(struct slice *rest, struct slice *string);
/* How far to move on where scan_string has failed. Trying again at each escaped quote of a string
 * that never closes would take quadratic time. */
static inline size_t scan_stride(struct slice text)
{
    return text.len > 1 && text.ptr[0] == '\\' && is_quote(text.ptr[1]) ? 2 : 1;
}

/* An identifier. */
static inline bool scan_name(struct slice *rest, struct slice *name)
{
    if (rest->len == 0 || !is_word(rest->ptr[0]) || is_digit(rest->ptr[0]))
        return false;
    *name = slice_take_word(rest, false);
    return true;
}

static inline bool is_identifier(struct slice text)
{
    struct slice name;
    return scan_name(&text, &name) && text.len == 0;
}

/* A repr in angle brackets, which may nest: <function f.<locals>.g at 0x7f00> */
bool scan_angled(struct slice *rest, struct slice *repr);
/* The length of the " at 0x7f00" that starts `text` and ends a repr, or 0. */
size_t address_length(struct slice text);
/* Finds the next such address, and moves `text` past its first byte. */
bool address_next(struct slice *text, struct slice *address);
/* A bracket, what it holds, and its closing bracket. `inside` lacks the two. */
bool scan_group(struct slice *rest, struct slice *inside);

/* The offset of the first of the bytes `stops` outside strings and brackets, or of a closing
 * bracket that nothing opened, or the length. */
size_t scan_until(struct slice text, const char *stops);
/* Takes the trimmed text up to the next `separator` outside strings and brackets, and the
 * separator. False when only blanks are left. */
bool scan_next_part(struct slice *rest, char separator, struct slice *part);
/* Whether the `#` at `at`, which is outside every bracket, string and repr, starts a comment. */
bool scan_is_comment(struct slice text, size_t at);
/* One line up to its comment, trimmed on the right. A `#` in a bracket of that line is text. */
struct slice scan_without_comment(struct slice text);
/* Opening minus closing brackets, outside strings and the comment. */
long scan_bracket_balance(struct slice text);
/* The deepest nesting of brackets outside strings. */
size_t scan_bracket_depth(struct slice text);

/* tokens.c: any line of text as tokens, to tell where two lines differ. */

/* The texts borrow from the line, and make up all of it. */
struct tokens {
    VEC(struct slice) texts;
    index_vec ids; /* equal for equal texts; a lone sign needs no entry in the table for that */
};

struct tokens tokens_of(struct intern *table, struct slice line);
#endif
