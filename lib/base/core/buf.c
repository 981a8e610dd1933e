#include "base/core/buf.h"

#include <stdarg.h>
#include <stdio.h>

void buf_printf(struct buf *buf, const char *format, ...)
{
    char start[256]; /* most texts fit, and are formatted just once */
    va_list args;
    va_start(args, format);
    const int len = vsnprintf(start, sizeof start, format, args);
    va_end(args);
    if (len < 0)
        out_of_memory();
    VEC_RESERVE(buf->arena, *buf, buf->len + (size_t)len + 1);
    va_start(args, format);
    if ((size_t)len < sizeof start)
        memcpy(buf->at + buf->len, start, (size_t)len + 1);
    else
        vsnprintf(buf->at + buf->len, (size_t)len + 1, format, args);
    va_end(args);
    buf->len += (size_t)len;
}

void buf_count(struct buf *buf, size_t count, const char *noun)
{
    buf_printf(buf, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *counted(struct arena *arena, size_t count, const char *noun)
{
    struct buf text = {.arena = arena};
    buf_count(&text, count, noun);
    return buf_slice(&text).ptr;
}

struct slice arena_join(struct arena *arena, struct slice first, const char *separator,
                        struct slice second)
{
    struct buf text = {.arena = arena};
    text.cap = first.len + strlen(separator) + second.len;
    text.at = ARENA_NEW(arena, char, text.cap);
    buf_add(&text, first);
    buf_text(&text, separator);
    buf_add(&text, second);
    return buf_slice(&text);
}

void buf_join(struct buf *buf, slice_list texts, const char *separator)
{
    for (size_t i = 0; i < texts.len; i++) {
        buf_text(buf, i > 0 ? separator : "");
        buf_add(buf, texts.at[i]);
    }
}
