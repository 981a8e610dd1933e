#include "read/item/draft.h"

/* The marks of the first item, if every line of text has them too. */
static margin common_margin(struct draft *const *drafts, size_t count)
{
    margin marks = 0;
    for (size_t i = count; i-- > 0;)
        if (drafts[i]->extent.confirmed && !drafts[i]->stray)
            marks = drafts[i]->marks;
    for (size_t i = 0; marks && i < count; i++) {
        const struct draft *draft = drafts[i];
        for (size_t j = 0; !draft->extent.confirmed && j < draft->as_text.len; j++) {
            struct slice text = draft->as_text.at[j].text;
            if (!is_markdown_fence(text) && !peel_margin(&text, marks))
                return 0;
        }
    }
    return marks;
}

/* Drops fences and the common marks from text, and returns its least indentation. */
static size_t tidy_text(line_vec *lines, margin marks)
{
    size_t kept = 0, least = SIZE_MAX;
    for (size_t i = 0; i < lines->len; i++) {
        struct line line = lines->at[i];
        peel_margin(&line.text, marks);
        struct slice bare = line.text;
        peel_any_margin(&bare);
        if (line.text.len == 0 || is_markdown_fence(bare))
            continue;
        lines->at[kept++] = line;
        least = smaller(least, slice_indent(line.text));
    }
    lines->len = kept;
    return least;
}

static void add_label(struct doc *doc, const struct draft *draft)
{
    struct line *label = ARENA_NEW(&doc->arena, struct line, 1);
    *label = draft->label;
    VEC_PUSH(&doc->arena, doc->items,
             (struct item){&text_kind, draft->prefix.origin, {doc->name, label, 1}});
}

struct item draft_item(const struct draft *draft, const char *file)
{
    const bool is_text = !draft->extent.confirmed;
    const line_vec *lines = is_text ? &draft->as_text : &draft->lines;
    return (struct item){.kind = is_text ? &text_kind : draft->type,
                         .origin = draft->prefix.origin,
                         .lines = {file, lines->at, lines->len},
                         .notes = {file, draft->notes.at, draft->notes.len},
                         .unfinished = !draft->closed && !draft->extent.after_blank,
                         .listed = draft->listed,
                         .time = draft->time};
}

/* The lines of an escaped string count once. */
static size_t lines_in_file(const struct draft *draft, size_t most)
{
    size_t count = 1;
    for (size_t i = 1; i < draft->lines.len; i++)
        count += draft->lines.at[i].number != draft->lines.at[i - 1].number;
    return smaller(count, most);
}

static bool is_same_text(const struct draft *a, const struct draft *b)
{
    const struct origin *x = &a->prefix.origin, *y = &b->prefix.origin;
    return !a->extent.confirmed && !b->extent.confirmed && x->rank == y->rank &&
           x->process == y->process && !x->logged && !y->logged;
}

/* A line that might have opened an item, such as any def, does not divide the text around it. */
static void join_text(struct arena *arena, struct draft *const *drafts, size_t count)
{
    struct draft *first = NULL;
    for (size_t i = 0; i < count; i++) {
        line_vec *lines = &drafts[i]->as_text;
        if (drafts[i]->stray)
            continue;
        if (!first || !is_same_text(first, drafts[i])) {
            first = drafts[i];
            continue;
        }
        for (size_t j = 0; j < lines->len; j++)
            VEC_PUSH(arena, first->as_text, lines->at[j]);
        lines->len = 0;
    }
}

void drafts_finish(struct draft *const *drafts, size_t count, bool keeps_text, struct doc *doc)
{
    join_text(&doc->arena, drafts, keeps_text ? count : 0);
    const margin marks = common_margin(drafts, count);
    size_t indent = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        struct draft *draft = drafts[i];
        if (!draft->extent.confirmed)
            indent = smaller(indent, tidy_text(&draft->as_text, marks));
        doc->collapsed |= draft->extent.collapsed && !draft->stray;
    }
    for (size_t i = 0; i < count; i++) {
        const struct draft *draft = drafts[i];
        const bool is_text = !draft->extent.confirmed;
        const line_vec *lines = is_text ? &draft->as_text : &draft->lines;
        for (size_t j = 0; is_text && j < lines->len; j++)
            lines->at[j].text = slice_from(lines->at[j].text, indent);
        if (!is_text && keeps_text && draft->label.text.len > 0)
            add_label(doc, draft);
        if (is_text && !keeps_text)
            doc->skipped_lines += lines->len;
        else if (lines->len > 0 && !(draft->stray && keeps_text))
            VEC_PUSH(&doc->arena, doc->items, draft_item(draft, doc->name));
    }
    for (size_t i = 0; i < count && !keeps_text; i++)
        doc->skipped_lines -= drafts[i]->stray ? lines_in_file(drafts[i], doc->skipped_lines) : 0;
}
