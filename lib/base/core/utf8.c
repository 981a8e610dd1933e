#include "base/core/utf8.h"

#include <unistr.h>
#include <uniwidth.h>

enum { FIRST_COMBINING_MARK = 0x300 };

size_t utf8_decode(struct slice text, uint32_t *code)
{
    if (text.len == 0)
        return 0;
    ucs4_t value = (unsigned char)text.ptr[0];
    const int len = value < 0x80 ? 1 : u8_mbtoucr(&value, (const uint8_t *)text.ptr, text.len);
    if (len < 0)
        return 0;
    *code = value;
    return (size_t)len;
}

/* Not u8_uctomb, which refuses the surrogates that a Python string may hold. */
void utf8_append(struct buf *out, uint32_t code)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    const unsigned extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buf_byte(out, (char)(leads[extra] | code >> (6 * extra)));
    for (unsigned i = extra; i-- > 0;)
        buf_byte(out, (char)(0x80 | (code >> (6 * i) & 0x3f)));
}

bool utf8_take_hex(struct slice *text, size_t digits, uint32_t *code)
{
    *code = 0;
    for (size_t i = 0; i < digits; i++) {
        if (i >= text->len || !is_hex(text->ptr[i]))
            return false;
        const char c = text->ptr[i];
        *code = *code << 4 | (uint32_t)(is_digit(c) ? c - '0' : (c | 0x20) - 'a' + 10);
    }
    *text = slice_from(*text, digits);
    return *code <= 0x10ffff;
}

unsigned utf8_code_width(uint32_t code)
{
    const int width = code < FIRST_COMBINING_MARK ? 1 : uc_width(code, "UTF-8");
    return width < 0 ? 1 : (unsigned)width;
}

/* Advances over as many characters as fit, and returns their width. */
static size_t advance(struct slice *text, size_t columns)
{
    struct slice ascii = slice_upto(*text, columns);
    size_t used = slice_advance(text, slice_take(&ascii, is_ascii).len).len;
    while (text->len > 0) {
        uint32_t code = '?';
        const size_t len = utf8_decode(*text, &code);
        const unsigned width = utf8_code_width(code);
        if (width > columns - used)
            break;
        used += width;
        *text = slice_from(*text, len ? len : 1);
    }
    return used;
}

size_t utf8_width(struct slice text)
{
    return advance(&text, SIZE_MAX);
}

struct slice utf8_fit(struct slice text, size_t columns)
{
    struct slice rest = text;
    advance(&rest, columns);
    return slice_upto(text, text.len - rest.len);
}
