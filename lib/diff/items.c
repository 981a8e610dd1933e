#include "diff/items.h"

#include "diff/graphs.h"
#include "diff/text.h"

/* One side's items, and how far they have been compared. */
struct cursor {
    const struct doc *doc;
    size_t next;
};

/* Takes the text up to the next other item. */
static struct lines take_text(struct diff *diff, struct cursor *cursor, bool without_indentation)
{
    const struct doc *doc = cursor->doc;
    VEC(struct line) lines = {0};
    for (; cursor->next < doc->items.len && doc->items.at[cursor->next].kind == ITEM_TEXT;
         cursor->next++) {
        const struct lines text = doc->items.at[cursor->next].lines;
        for (size_t i = 0; i < text.len; i++) {
            VEC_PUSH(&diff->arena, lines, text.at[i]);
            if (without_indentation)
                VEC_LAST(lines).text = slice_trim_left(text.at[i].text);
        }
    }
    return (struct lines){doc->name, lines.at, lines.len};
}

static const struct item *take_item(struct cursor *cursor)
{
    return cursor->next < cursor->doc->items.len ? &cursor->doc->items.at[cursor->next++] : NULL;
}

bool diff_docs(struct diff *diff, const struct doc *expected, const struct doc *actual,
               struct error *err)
{
    struct cursor old = {expected, 0}, new = {actual, 0};
    const bool collapsed = expected->collapsed || actual->collapsed;
    diff->skipped_lines += expected->skipped_lines + actual->skipped_lines;
    for (;;) {
        const struct lines old_text = take_text(diff, &old, collapsed);
        const struct lines new_text = take_text(diff, &new, collapsed);
        if (old_text.len > 0 || new_text.len > 0)
            diff_lines(diff, old_text, new_text);
        const struct item *old_item = take_item(&old), *new_item = take_item(&new);
        if (!old_item && !new_item)
            return true;
        if (!diff_graphs(diff, old_item, new_item, err))
            return false;
    }
}
