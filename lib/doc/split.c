#include "doc/split.h"

#include "graph/extent.h"
#include "input/prefix.h"

static const struct reader {
    enum item_kind kind;
    bool (*opens)(struct extent *, struct slice, const struct origin *);
    bool (*continues)(struct extent *, struct slice, struct lines);
    bool one_record; /* so that another call site ends it */
} readers[] = {
    {ITEM_GRAPH, graph_opens, graph_continues, true},
};

typedef VEC(struct line) line_vec;

/* An item whose lines are still arriving. */
struct draft {
    const struct reader *reader; /* NULL for text */
    struct prefix prefix;
    margin marks;
    struct extent extent;
    line_vec lines;
    line_vec as_text; /* the same lines with their marks, until the item is confirmed */
};

/* The lines of one process. */
struct stream {
    struct stream_key {
        uint32_t rank, process, outer, logged;
    } key;
    struct draft *open;
};

void split_begin(struct splitter *splitter, struct doc *doc, uint32_t first_line)
{
    *splitter = (struct splitter){.doc = doc, .next_line = first_line, .keeps_text = true};
    splitter->stream_keys.arena = &splitter->scratch;
}

static struct stream *stream_of(struct splitter *splitter, const struct prefix *prefix)
{
    const struct origin *origin = &prefix->origin;
    const struct stream_key key = {origin->rank, origin->process, prefix->outer, origin->logged};
    if (splitter->latest && memcmp(&splitter->latest->key, &key, sizeof key) == 0)
        return splitter->latest;
    const uint32_t id =
        intern_copy(&splitter->stream_keys, (struct slice){(const char *)&key, sizeof key});
    if (id == splitter->streams.len) {
        VEC_PUSH(&splitter->scratch, splitter->streams,
                 ARENA_NEW(&splitter->scratch, struct stream, 1));
        VEC_LAST(splitter->streams)->key = key;
    }
    return splitter->latest = splitter->streams.at[id];
}

static struct draft *start_draft(struct splitter *splitter, struct stream *stream,
                                 const struct prefix *prefix)
{
    stream->open = ARENA_NEW(&splitter->scratch, struct draft, 1);
    stream->open->prefix = *prefix;
    VEC_PUSH(&splitter->scratch, splitter->drafts, stream->open);
    return stream->open;
}

static void take_line(struct splitter *splitter, struct draft *draft, struct line line,
                      struct slice unmarked)
{
    struct doc *doc = splitter->doc;
    VEC_PUSH(&doc->arena, draft->lines, (struct line){unmarked, line.number});
    if (!draft->extent.confirmed) {
        VEC_PUSH(&doc->arena, draft->as_text, line);
    } else if (draft->prefix.origin.logged) {
        doc->is_log = true;
        splitter->keeps_text = false;
    }
}

static bool same_record(const struct draft *draft, const struct prefix *prefix)
{
    const struct prefix *first = &draft->prefix;
    return slice_equal(first->origin.artifact, prefix->origin.artifact) &&
           slice_equal(first->origin.compile_id, prefix->origin.compile_id) &&
           (!draft->reader->one_record || slice_equal(first->site, prefix->site));
}

static bool continue_item(struct splitter *splitter, struct draft *draft, struct line line,
                          const struct prefix *prefix)
{
    struct slice text = line.text;
    if (!same_record(draft, prefix) || !peel_margin(&text, draft->marks))
        return false;
    if (text.len == 0)
        return true;
    const struct lines taken = {splitter->doc->name, draft->lines.at, draft->lines.len};
    if (!draft->reader->continues(&draft->extent, text, taken))
        return false;
    take_line(splitter, draft, line, text);
    return true;
}

static bool open_item(struct splitter *splitter, struct stream *stream, struct line line,
                      const struct prefix *prefix)
{
    struct slice text = line.text;
    const margin marks = peel_any_margin(&text);
    /* Logged source code has comments of its own; marks go in front of a log's prefix. */
    if (text.len == 0 || (marks && prefix->origin.logged))
        return false;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        struct extent extent = {0};
        if (!readers[i].opens(&extent, text, &prefix->origin))
            continue;
        struct draft *draft = start_draft(splitter, stream, prefix);
        draft->reader = &readers[i];
        draft->marks = marks;
        draft->extent = extent;
        take_line(splitter, draft, line, text);
        return true;
    }
    return false;
}

static void split_line(struct splitter *splitter, struct line line)
{
    struct prefix prefix;
    prefix_peel(&line.text, &prefix);
    if (line.text.len == 0)
        return;
    struct stream *stream = stream_of(splitter, &prefix);
    if (stream->open && stream->open->reader) {
        if (continue_item(splitter, stream->open, line, &prefix))
            return;
        stream->open = NULL;
    }
    if (open_item(splitter, stream, line, &prefix))
        return;
    if (!splitter->keeps_text) {
        splitter->doc->skipped_lines++;
        return;
    }
    struct draft *text = stream->open ? stream->open : start_draft(splitter, stream, &prefix);
    VEC_PUSH(&splitter->doc->arena, text->as_text, line);
}

bool split_feed(struct splitter *splitter, struct slice text, struct error *err)
{
    const bool coloured = slice_find_byte(text, '\033') != NOT_FOUND;
    for (struct slice line; slice_next_line(&text, &line); splitter->next_line++) {
        if (line.len > MAX_LINE_BYTES)
            return source_line_too_long(err, place_at(splitter->doc->name, splitter->next_line));
        if (coloured)
            line = peel_colour(&splitter->doc->arena, line);
        line = peel_line_end(line);
        if (line.len > 0)
            split_line(splitter, (struct line){line, splitter->next_line});
    }
    return true;
}

/* The marks of the first item, if every line of text has them too. */
static margin common_margin(const struct splitter *splitter)
{
    margin marks = 0;
    for (size_t i = splitter->drafts.len; i-- > 0;)
        if (splitter->drafts.at[i]->extent.confirmed)
            marks = splitter->drafts.at[i]->marks;
    for (size_t i = 0; marks && i < splitter->drafts.len; i++) {
        const struct draft *draft = splitter->drafts.at[i];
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
        if (slice_indent(line.text) < least)
            least = slice_indent(line.text);
    }
    lines->len = kept;
    return least;
}

void split_end(struct splitter *splitter)
{
    struct doc *doc = splitter->doc;
    const margin marks = common_margin(splitter);
    size_t indent = SIZE_MAX;
    for (size_t i = 0; i < splitter->drafts.len; i++) {
        struct draft *draft = splitter->drafts.at[i];
        const size_t own = draft->extent.confirmed ? SIZE_MAX : tidy_text(&draft->as_text, marks);
        indent = own < indent ? own : indent;
        doc->collapsed |= draft->extent.collapsed;
    }
    for (size_t i = 0; i < splitter->drafts.len; i++) {
        const struct draft *draft = splitter->drafts.at[i];
        const bool is_text = !draft->extent.confirmed;
        const line_vec *lines = is_text ? &draft->as_text : &draft->lines;
        for (size_t j = 0; is_text && j < lines->len; j++)
            lines->at[j].text = slice_from(lines->at[j].text, indent);
        if (is_text && !splitter->keeps_text)
            doc->skipped_lines += lines->len;
        else if (lines->len > 0)
            VEC_PUSH(&doc->arena, doc->items,
                     (struct item){.kind = is_text ? ITEM_TEXT : draft->reader->kind,
                                   .origin = draft->prefix.origin,
                                   .lines = {doc->name, lines->at, lines->len}});
    }
    arena_free(&splitter->scratch);
}
