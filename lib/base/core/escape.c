#include "base/core/escape.h"

#include "base/core/utf8.h"

enum { SPELLING_SIZE = 16 };

static bool is_hidden(uint32_t code)
{
    return (code < 0x20 && code != '\t' && code != '\n') || (code >= 0x7f && code < 0xa0) ||
           (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ||
           code == 0xfeff || code == 0xfffe || code == 0xffff;
}

/* The replacements for the characters that mean something to a target. */
static const char *const syntax[0x80][ESCAPE_DOT + 1] = {
    ['"'] = {[ESCAPE_JSON] = "\\\"", [ESCAPE_MARKUP] = "&quot;", [ESCAPE_DOT] = "\\\""},
    ['\\'] = {[ESCAPE_JSON] = "\\\\", [ESCAPE_DOT] = "\\\\"},
    ['&'] = {[ESCAPE_MARKUP] = "&amp;", [ESCAPE_DOT] = "&amp;"},
    ['<'] = {[ESCAPE_MARKUP] = "&lt;"},
    ['>'] = {[ESCAPE_MARKUP] = "&gt;"},
    ['\''] = {[ESCAPE_MARKUP] = "&#39;"},
    ['\t'] = {NULL, "\\t", "\\t", NULL, " "},
    ['\n'] = {"\\n", "\\n", "\\n", NULL, "\\\\n"},
};

/* Consumes one character. Returns its replacement, or NULL if it stands for itself. */
static const char *next_spelling(struct slice *text, enum escape target, char *room)
{
    uint32_t code = (unsigned char)text->ptr[0];
    const size_t len = utf8_decode(*text, &code);
    *text = slice_from(*text, len ? len : 1);
    const char *spelling = len == 1 ? syntax[code][target] : NULL;
    if (spelling || (len > 0 && !is_hidden(code)))
        return spelling;

    const bool quoted = target == ESCAPE_JSON || target == ESCAPE_DOT;
    if (target == ESCAPE_JSON && len > 0)
        snprintf(room, SPELLING_SIZE, "\\u%04x", code);
    else if (code < 0x100)
        snprintf(room, SPELLING_SIZE, "%s\\x%02x", quoted ? "\\" : "", code);
    else
        snprintf(room, SPELLING_SIZE, "%s\\u%04x", quoted ? "\\" : "", code);
    return room;
}

/* Consumes a run that needs no escape and the character after it, which becomes `*spelling`. */
static inline struct slice next_run(struct slice *text, enum escape target, char *room,
                                    const char **spelling)
{
    for (const char *start = text->ptr;;) {
        if (target == ESCAPE_TERMINAL || target == ESCAPE_CELLS)
            slice_take_printable(text, "");
        else
            slice_take_printable(text, "\"\\&<>'");
        const char *end = text->ptr;
        if ((*spelling = text->len > 0 ? next_spelling(text, target, room) : ""))
            return slice_between(start, end);
    }
}

void escape_append(struct buf *out, struct slice text, enum escape target)
{
    char room[SPELLING_SIZE];
    while (text.len > 0) {
        const char *spelling = NULL;
        buf_add(out, next_run(&text, target, room, &spelling));
        buf_text(out, spelling);
    }
}

struct slice escape_copy(struct arena *arena, struct slice text, enum escape target)
{
    struct buf out = {.arena = arena};
    escape_append(&out, text, target);
    return buf_slice(&out);
}

void escape_write(FILE *out, struct slice text, enum escape target)
{
    char room[SPELLING_SIZE];
    while (text.len > 0) {
        const char *spelling = NULL;
        const struct slice run = next_run(&text, target, room, &spelling);
        fwrite(run.ptr, 1, run.len, out);
        if (*spelling)
            fputs(spelling, out);
    }
}
