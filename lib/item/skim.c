#include "item/skim.h"

/* Every line is looked at up to this far after an item's last one, and from the start. */
enum { NEARBY_LINES = 2000 };
enum { BLOCK = 64, MARK = 4 };

static inline unsigned char is_mark(const char *at, const char mark[MARK], char fold)
{
    return ((at[0] | fold) == mark[0]) & ((at[1] | fold) == mark[1]) & ((at[2] | fold) == mark[2]) &
           ((at[3] | fold) == mark[3]);
}

/* Each heading holds one of these marks, and so does each logged line of a guard set or of a
 * recompile message: guard, GUARD, recompil, hit config, and the start of a trace's record. The
 * loop has no branch, so that the compiler vectorises it; memmem for each was five times slower. */
static bool has_mark(const char *block)
{
    unsigned char found = 0;
    for (size_t i = 0; i < BLOCK; i++)
        found |= is_mark(block + i, "uard", 'a' ^ 'A') | is_mark(block + i, "ecom", 0) |
                 is_mark(block + i, "hit ", 0) | is_mark(block + i, "] {\"", 0);
    return found;
}

/* The whole lines that start `text` and have no mark. */
static struct slice chatter_of(struct slice text)
{
    size_t len = 0;
    while (len + BLOCK + MARK <= text.len && !has_mark(text.ptr + len))
        len += BLOCK;
    const char *newline = memrchr(text.ptr, '\n', len);
    return slice_between(text.ptr, newline ? newline + 1 : text.ptr);
}

bool skim_feed(struct splitter *splitter, struct slice text, struct error *err)
{
    while (text.len > 0) {
        if (splitter->next_line - splitter->last_taken_line > NEARBY_LINES &&
            splitter->record.payload == PAYLOAD_NONE) {
            const struct slice chatter = chatter_of(text);
            splitter->next_line += (uint32_t)slice_count_byte(chatter, '\n');
            text = slice_from(text, chatter.len);
        }
        const size_t newline = slice_find_byte(text, '\n');
        const struct slice line = slice_upto(text, newline == NOT_FOUND ? text.len : newline + 1);
        if (!split_feed(splitter, line, err))
            return false;
        text = slice_from(text, line.len);
    }
    return true;
}
