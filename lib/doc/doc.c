#include "doc/doc.h"

#include "doc/split.h"
#include "graph/graph.h"

bool doc_read(struct doc *doc, const struct source *source, struct error *err)
{
    *doc = (struct doc){.name = source->name};
    struct splitter splitter;
    split_begin(&splitter, doc, source->first_line);
    const bool split = split_feed(&splitter, source->text, err);
    split_end(&splitter);
    for (size_t i = 0; split && i < doc->items.len; i++) {
        struct item *item = &doc->items.at[i];
        if (item->kind == ITEM_GRAPH &&
            !program_parse(&doc->arena, item->lines, &item->program, err))
            return false;
    }
    return split;
}

void doc_free(struct doc *doc)
{
    arena_free(&doc->arena);
    *doc = (struct doc){0};
}

bool doc_has_items(const struct doc *doc)
{
    for (size_t i = 0; i < doc->items.len; i++)
        if (doc->items.at[i].kind != ITEM_TEXT)
            return true;
    return false;
}

bool doc_is_cut_off(const struct doc *doc)
{
    for (size_t i = 0; i < doc->items.len; i++)
        if (doc->items.at[i].program && doc->items.at[i].program->cut_off)
            return true;
    return false;
}

const char *item_kind_name(enum item_kind kind)
{
    static const char *const names[] = {"graph", "guards", "failure", "text"};
    _Static_assert(COUNT_OF(names) == ITEM_KINDS, "one name per kind");
    return names[kind];
}
