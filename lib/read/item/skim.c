#include "read/item/split.h"

/* Nothing is skipped this near the start, an item's last line, or a message's. */
enum { NEARBY_LINES = 2000, NEARBY_MESSAGE_LINES = 200 };

/* The whole lines that start `text` and have no mark, but for the last: a heading may have none. */
static struct slice chatter_of(struct slice text)
{
    size_t newline = slice_find_last(slice_upto(text, unmarked_length(text)), "\n");
    if (newline != NOT_FOUND)
        newline = slice_find_last(slice_upto(text, newline), "\n");
    return slice_upto(text, newline == NOT_FOUND ? 0 : newline + 1);
}

/* Until a log has shown a guard or a recompile, the compile id of a graph may be all that shows
 * one. The window keeps a log of many graphs from being searched again for each. */
static struct slice before_next_graph(struct slice text)
{
    enum { WINDOW = 16 * 1024 };
    text = slice_upto(text, WINDOW);
    return slice_upto(text, slice_find(text, "TRACED GRAPH"));
}

/* Removes whole blocks of a payload, and counts their lines. The loop over a block has no branch,
 * so the compiler vectorises it; a search for each newline is three times slower. */
static uint32_t skip_tabbed_blocks(struct slice *text)
{
    enum { BLOCK = 128 };
    uint32_t lines = 0;
    for (; text->len > BLOCK; slice_advance(text, BLOCK)) {
        const char *block = text->ptr;
        unsigned char newlines = 0, ends = 0;
        for (size_t i = 0; i < BLOCK; i++) {
            newlines = (unsigned char)(newlines + (block[i] == '\n'));
            ends |= (block[i] == '\n') & (block[i + 1] != '\t');
        }
        if (ends)
            break;
        lines += newlines;
    }
    return lines;
}

/* Removes the lines of a payload that holds no item and no event. They are most of a trace. */
static void skip_payload(struct splitter *splitter, struct slice *text)
{
    struct listener *listener = &splitter->listener;
    bool has_skipped = false;
    for (struct slice line; slice_starts(*text, "\t"); splitter->next_line++) {
        if (!listener->take_payload && !has_skipped) {
            splitter->next_line += skip_tabbed_blocks(text);
            has_skipped = true;
        }
        slice_next_line(text, &line);
        splitter->open_record.tabbed = true;
        if (listener->take_payload)
            listener->take_payload(listener, slice_from(line, 1));
    }
}

static bool is_far_from_all(const struct splitter *splitter)
{
    return splitter->next_line - splitter->last_taken_line > NEARBY_LINES &&
           splitter->next_line - splitter->last_heard_line > NEARBY_MESSAGE_LINES &&
           splitter->open_record.payload == PAYLOAD_NONE;
}

bool skim_feed(struct splitter *splitter, struct slice text, struct error *err)
{
    while (text.len > 0) {
        if (splitter->open_record.payload == PAYLOAD_CHATTER) {
            skip_payload(splitter, &text);
        } else if (is_far_from_all(splitter)) {
            listener_flush(&splitter->listener);
            const struct slice chatter =
                chatter_of(splitter->drafts.len > 0 ? text : before_next_graph(text));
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
