#include "base/core/escape.h"

#include "base/core/utf8.h"

enum { SPELLING_SIZE = 16 };

static bool is_hidden(uint32_t code)
{
    return (code < 0x20 && code != '\t' && code != '\n') || (code >= 0x7f && code < 0xa0) ||
           (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ||
           code == 0xfeff || code == 0xfffe || code == 0xffff;
}

/* The replacement for a character that means something to the target, or NULL. */
static const char *syntax_spelling(uint32_t code, enum escape target)
{
    static const struct {
        char code;
        const char *by_target[ESCAPE_DOT + 1];
    } table[] = {
        {'"', {[ESCAPE_JSON] = "\\\"", [ESCAPE_MARKUP] = "&quot;", [ESCAPE_DOT] = "\\\""}},
        {'\\', {[ESCAPE_JSON] = "\\\\", [ESCAPE_DOT] = "\\\\"}},
        {'&', {[ESCAPE_MARKUP] = "&amp;", [ESCAPE_DOT] = "&amp;"}},
        {'<', {[ESCAPE_MARKUP] = "&lt;"}},
        {'>', {[ESCAPE_MARKUP] = "&gt;"}},
        {'\'', {[ESCAPE_MARKUP] = "&#39;"}},
        {'\t', {NULL, "\\t", "\\t", NULL, " "}},
        {'\n', {"\\n", "\\n", "\\n", NULL, "\\\\n"}},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if ((uint32_t)table[i].code == code)
            return table[i].by_target[target];
    return NULL;
}

/* Consumes one character. Returns its replacement, or NULL if it stands for itself. */
static const char *next_spelling(struct slice *text, enum escape target, char *room)
{
    uint32_t code = (unsigned char)text->ptr[0];
    const size_t len = utf8_decode(*text, &code);
    *text = slice_from(*text, len ? len : 1);
    const char *spelling = len == 1 ? syntax_spelling(code, target) : NULL;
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

/* In any target. This spares most text the table. */
static bool needs_no_escape(char c)
{
    static const bool special[0x80] = {
        ['"'] = 1, ['\\'] = 1, ['&'] = 1, ['<'] = 1, ['>'] = 1, ['\''] = 1, [0x7f] = 1};
    return (unsigned char)(c - ' ') < 0x80 - ' ' && !special[(unsigned char)c];
}

/* Consumes a run that needs no escape and the character after it, which becomes `*spelling`. */
static struct slice next_run(struct slice *text, enum escape target, char *room,
                             const char **spelling)
{
    const char *start = text->ptr;
    for (slice_take(text, needs_no_escape); text->len > 0; slice_take(text, needs_no_escape)) {
        const char *at = text->ptr;
        if ((*spelling = next_spelling(text, target, room)))
            return slice_between(start, at);
    }
    *spelling = "";
    return slice_between(start, text->ptr);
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
