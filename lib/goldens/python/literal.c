#include "goldens/python/literal.h"

#include "base/core/utf8.h"
#include "goldens/python/outline.h"

struct literal_style literal_style_of(struct slice token)
{
    const struct slice prefix = slice_take(&token, is_word);
    return (struct literal_style){prefix, token.ptr[0],
                                  slice_starts(token, "'''") || slice_starts(token, "\"\"\""),
                                  string_prefix_has(prefix, "rR")};
}

static bool is_octal(char c)
{
    return c >= '0' && c <= '7';
}

/* `body` starts after the backslash, and is not empty. An unknown escape keeps its backslash. */
static const char *decode_escape(struct slice *body, struct buf *value)
{
    static const char letters[] = "\\'\"abfnrtv", meanings[] = "\\'\"\a\b\f\n\r\t\v";
    const char c = body->ptr[0], *letter = strchr(letters, c);
    uint32_t code = 0;
    if (python_line_end(*body)) {
        *body = slice_from(*body, python_line_end(*body));
        return NULL;
    }
    if (c == 'N')
        return "a string with a \\N{...} escape; write \\u instead";
    if (letter) {
        code = (uint32_t)meanings[letter - letters];
        *body = slice_from(*body, 1);
    } else if (is_octal(c)) {
        for (int i = 0; i < 3 && body->len > 0 && is_octal(body->ptr[0]); i++)
            code = code << 3 | (uint32_t)(slice_advance(body, 1).ptr[0] - '0');
    } else if (strchr("xuU", c)) {
        *body = slice_from(*body, 1);
        if (!utf8_take_hex(body, c == 'x' ? 2 : 4U << (c == 'U'), &code))
            return "a string with a malformed escape";
    } else {
        code = '\\';
    }
    utf8_append(value, code);
    return NULL;
}

const char *literal_decode(struct slice token, struct buf *value)
{
    const struct literal_style style = literal_style_of(token);
    if (string_prefix_has(style.prefix, "fFtT"))
        return "an f-string";
    if (string_prefix_has(style.prefix, "bB"))
        return "a bytes literal";
    const size_t quotes = style.triple ? 3 : 1;
    struct slice body =
        slice_from(slice_upto(token, token.len - quotes), style.prefix.len + quotes);
    const char *problem = NULL;
    VEC_RESERVE(value->arena, *value, value->len + body.len);
    while (body.len > 0 && !problem) {
        buf_add(value, slice_take_printable(&body, "\\"));
        if (slice_eat(&body, "\r\n") || slice_eat(&body, "\r"))
            buf_byte(value, '\n');
        else if (style.raw || !slice_eat(&body, "\\"))
            buf_add(value, slice_advance(&body, body.len > 0));
        else if (body.len > 0)
            problem = decode_escape(&body, value);
    }
    return problem;
}

/* Controls, separators, and the invisible marks that could make source read unlike it runs. */
static bool is_printable(uint32_t code)
{
    static const uint32_t hidden[][2] = {{0, 0x1f},        {0x7f, 0xa0},     {0xad, 0xad},
                                         {0x61c, 0x61c},   {0x1680, 0x1680}, {0x2000, 0x200f},
                                         {0x2028, 0x202f}, {0x205f, 0x206f}, {0x3000, 0x3000},
                                         {0xe000, 0xf8ff}, {0xfeff, 0xfeff}, {0xfffe, 0xffff}};
    for (size_t i = 0; i < COUNT_OF(hidden) && code >= hidden[i][0]; i++)
        if (code <= hidden[i][1])
            return false;
    return true;
}

static void put_escape(struct buf *out, uint32_t code)
{
    if (code == '\n')
        buf_text(out, "\\n");
    else if (code == '\r' || code == '\t')
        buf_text(out, code == '\r' ? "\\r" : "\\t");
    else if (code < 0x100)
        buf_printf(out, "\\x%02x", code);
    else if (code < 0x10000)
        buf_printf(out, "\\u%04x", code);
    else
        buf_printf(out, "\\U%08x", code);
}

static bool needs_escape(uint32_t code, bool ascii_only)
{
    return code != '\n' && code != '\t' && (!is_printable(code) || (ascii_only && code > 0x7f));
}

static bool fits_raw(struct slice value, struct literal_style style, bool ascii_only)
{
    const char quotes[] = {style.quote, style.quote, style.quote, '\0'};
    if (slice_contains(value, style.triple ? quotes : quotes + 2) ||
        slice_ends(value, quotes + 2) || slice_ends(value, "\\"))
        return false;
    uint32_t code = 0;
    for (size_t len = 0; (len = utf8_decode(value, &code)) > 0; value = slice_from(value, len))
        if (needs_escape(code, ascii_only))
            return false;
    return true;
}

/* How many of the quotes that start `rest` need a backslash: three in a row, or the last one. */
static size_t quotes_to_escape(struct slice rest, struct literal_style style)
{
    if (!style.triple || rest.len == 1)
        return 1;
    return rest.len >= 3 && rest.ptr[1] == style.quote && rest.ptr[2] == style.quote ? 3 : 0;
}

bool literal_spell(struct buf *out, struct slice value, struct literal_style style,
                   const char *line_end, bool ascii_only)
{
    const bool has_lines = slice_has_byte(value, '\n');
    style.triple |= has_lines;
    const bool raw = style.raw && fits_raw(value, style, ascii_only);
    const char three[] = {style.quote, style.quote, style.quote};
    const struct slice quotes = {three, style.triple ? 3 : 1};
    buf_add(out, raw == style.raw ? style.prefix : SLICE(""));
    buf_add(out, quotes);
    if (has_lines && !raw)
        buf_printf(out, "\\%s", line_end);

    uint32_t code = 0;
    size_t escaped_quotes = 0;
    for (size_t len = 0; (len = utf8_decode(value, &code)) > 0; value = slice_from(value, len)) {
        if (!raw && value.ptr[0] == style.quote && escaped_quotes == 0)
            escaped_quotes = quotes_to_escape(value, style);
        if (escaped_quotes > 0 || (!raw && code == '\\'))
            buf_byte(out, '\\');
        escaped_quotes -= escaped_quotes > 0;
        if (needs_escape(code, ascii_only))
            put_escape(out, code);
        else
            buf_add(out, code == '\n' ? slice_of(line_end) : slice_upto(value, len));
    }
    buf_add(out, quotes);
    return value.len == 0;
}

void literal_repr(struct buf *out, struct slice value)
{
    const char quote = slice_contains(value, "'") && !slice_contains(value, "\"") ? '"' : '\'';
    buf_byte(out, quote);
    while (value.len > 0) {
        uint32_t code = '?';
        const size_t len = utf8_decode(value, &code);
        const struct slice character = slice_upto(value, len ? len : 1);
        if (code == '\\' || code == (uint32_t)quote)
            buf_byte(out, '\\');
        if (is_printable(code))
            buf_add(out, character);
        else
            put_escape(out, code);
        value = slice_from(value, character.len);
    }
    buf_byte(out, quote);
}
