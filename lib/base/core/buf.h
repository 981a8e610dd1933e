/* Text under construction. Start one with `{.arena = arena}`; set `len` to 0 to use it again. */
#ifndef CORE_BUF_H
#define CORE_BUF_H
#include "base/core/arena.h"

struct buf {
    struct arena *arena;
    char *at;
    size_t len, cap;
};

/* `text` must not point into the buffer. */
static inline void buf_add(struct buf *buf, struct slice text)
{
    if (text.len == 0)
        return;
    VEC_RESERVE(buf->arena, *buf, buf->len + text.len);
    memcpy(buf->at + buf->len, text.ptr, text.len);
    buf->len += text.len;
}

static inline void buf_byte(struct buf *buf, char byte)
{
    VEC_PUSH(buf->arena, *buf, byte);
}

static inline void buf_text(struct buf *buf, const char *text)
{
    buf_add(buf, slice_of(text));
}

/* Valid until the buffer next changes. */
static inline struct slice buf_slice(const struct buf *buf)
{
    return (struct slice){buf->at ? buf->at : "", buf->len};
}

__attribute__((format(printf, 2, 3))) void buf_printf(struct buf *buf, const char *format, ...);
/* "1 node", "2 nodes". */
void buf_count(struct buf *buf, size_t count, const char *noun);
/* The same as a C string, for a format. */
const char *counted(struct arena *arena, size_t count, const char *noun);
/* `first`, `separator` and `second`, as one text. */
struct slice arena_join(struct arena *arena, struct slice first, const char *separator,
                        struct slice second);
/* The texts, with `separator` between them. */
void buf_join(struct buf *buf, slice_list texts, const char *separator);
#endif
