#include "base/utf8.h"

size_t utf8_decode(struct slice text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text.len == 0)
        return 0;
    const unsigned char lead = (unsigned char)text.ptr[0];
    if (lead < 0x80) {
        *code = lead;
        return 1;
    }
    const size_t len = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc2 || lead > 0xf4 || text.len < len)
        return 0;
    uint32_t value = lead & (0x7fU >> len);
    for (size_t i = 1; i < len; i++) {
        if ((text.ptr[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (text.ptr[i] & 0x3f);
    }
    if (value < least[len] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *code = value;
    return len;
}

void utf8_append(struct buf *out, uint32_t code)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    const unsigned extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buf_byte(out, (char)(leads[extra] | code >> (6 * extra)));
    for (unsigned i = extra; i-- > 0;)
        buf_byte(out, (char)(0x80 | (code >> (6 * i) & 0x3f)));
}

unsigned utf8_code_width(uint32_t code)
{
    /* Combining marks, then the East Asian wide blocks and emoji. */
    static const struct {
        uint32_t first, last;
        unsigned width;
    } ranges[] = {
        {0x300, 0x36f, 0},     {0x1ab0, 0x1aff, 0},   {0x1dc0, 0x1dff, 0},   {0x200b, 0x200f, 0},
        {0x20d0, 0x20ff, 0},   {0xfe00, 0xfe0f, 0},   {0xfe20, 0xfe2f, 0},   {0x1100, 0x115f, 2},
        {0x2e80, 0x303e, 2},   {0x3041, 0xa4cf, 2},   {0xac00, 0xd7a3, 2},   {0xf900, 0xfaff, 2},
        {0xfe30, 0xfe6f, 2},   {0xff00, 0xff60, 2},   {0xffe0, 0xffe6, 2},   {0x1f300, 0x1f64f, 2},
        {0x1f680, 0x1f6ff, 2}, {0x1f900, 0x1faff, 2}, {0x20000, 0x3fffd, 2},
    };
    for (size_t i = 0; code >= 0x300 && i < COUNT_OF(ranges); i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return ranges[i].width;
    return 1;
}

/* Advances over as many characters as fit, and returns their width. */
static size_t advance(struct slice *text, size_t columns)
{
    size_t used = 0;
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
