#include "read/item/doc.h"

#include "base/input/peel.h"
#include "base/input/stream.h"
#include "read/dialect/extent.h"
#include "read/item/kinds.h"
#include "read/item/split.h"

/* Other ranks may write between a recompile message and the warning that repeats it. */
void doc_mark_repeats(struct doc *doc)
{
    struct arena scratch = {0};
    struct intern processes = {.arena = &scratch};
    index_vec latest = {0};
    for (uint32_t i = 0; i < doc->items.len; i++) {
        const struct item *item = &doc->items.at[i];
        if (!item->report)
            continue;
        const uint32_t key[] = {item->origin.rank, item->origin.process};
        const uint32_t id = intern_copy(&processes, BYTES_OF(key));
        if (id == latest.len)
            VEC_PUSH(&scratch, latest, i);
        item->report->repeats =
            failure_report_repeats(item->report, doc->items.at[latest.at[id]].report);
        latest.at[id] = i;
    }
    arena_free(&scratch);
}

/* Nodes without a heading may be the rest of an earlier graph that lacks its return, and name its
 * nodes. */
static void pin_names_of_pieces(struct doc *doc)
{
    bool may_go_on = false;
    for (size_t i = doc->items.len; i-- > 0;) {
        /* The doc owns its programs, and no one else has seen them yet. */
        struct program *program = (struct program *)doc->items.at[i].program;
        if (program && may_go_on && !program->root->returns)
            VEC_EACH (struct node, node, program->root->nodes)
                program_pin_name(&doc->arena, program, node);
        may_go_on |= program && program->lacks_heading;
    }
}

bool doc_parse(struct doc *doc, struct error *err)
{
    VEC_EACH (struct item, item, doc->items) {
        if (item->kind->parse && !item->kind->parse(&doc->arena, item, err))
            return false;
    }
    pin_names_of_pieces(doc);
    doc_mark_repeats(doc);
    return true;
}

bool doc_read(struct doc *doc, const struct source *source, struct error *err)
{
    *doc = (struct doc){.name = source->name};
    struct splitter splitter;
    split_begin(&splitter, doc, source->first_line, SPLIT_ALL);
    const bool split = split_feed(&splitter, source->text, err);
    split_end(&splitter);
    return split && doc_parse(doc, err);
}

bool doc_read_guards(struct doc *doc, const char *path, struct error *err)
{
    *doc = (struct doc){.name = path};
    struct splitter splitter;
    split_begin(&splitter, doc, 1, SPLIT_GUARDS);
    struct stream stream;
    bool read = stream_open(&stream, path, err), lacks_newline = false;
    while (read && !stream.ended) {
        struct slice lines = {0};
        read = stream_next(&stream, splitter.next_line, &lines, err) &&
               skim_feed(&splitter, lines, err);
        lacks_newline = stops_mid_line(lines);
    }
    doc->ends_mid_line = stream.cut_off || (lacks_newline && doc->is_log);
    stream_close(&stream);
    split_end(&splitter);
    return read && doc_parse(doc, err);
}

void doc_free(struct doc *doc)
{
    arena_free(&doc->arena);
    *doc = (struct doc){0};
}

uint32_t doc_cut_off_at(const struct doc *doc)
{
    VEC_EACH (const struct item, item, doc->items) {
        const bool lacks_reasons = item->report && item->report->failures.len == 0 &&
                                   item->report->form != REPORT_DEBUG_INFO && !item->report->raised;
        if ((item->guards && item->guards->cut_off) || (item->unfinished && lacks_reasons))
            return item_line(item);
    }
    return doc->ends_mid_line ? 0 : NONE;
}

bool doc_has_items(const struct doc *doc)
{
    for (size_t i = 0; i < doc->items.len; i++)
        if (!kind_is_text(doc->items.at[i].kind))
            return true;
    return false;
}

bool doc_is_cut_off(const struct doc *doc)
{
    VEC_EACH (const struct item, item, doc->items)
        if ((item->program && item->program->cut_off) ||
            (item->code && item->code->wrapper.program.cut_off))
            return true;
    return false;
}
