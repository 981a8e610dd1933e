#include "item/split.h"

#include "dialect/extent.h"
#include "guard/extent.h"
#include "item/draft.h"

#define IN(mode) (1U << (mode))

static const struct reader {
    enum item_kind kind;
    bool (*opens)(struct extent *, struct slice, const struct origin *);
    bool (*continues)(struct extent *, struct slice, struct lines);
    unsigned modes;
    bool one_record;                      /* so that another call site ends it */
    size_t (*label_length)(struct slice); /* if the item opens only after a label */
} readers[] = {
    {ITEM_FAILURE, failure_opens, failure_continues, IN(SPLIT_ALL) | IN(SPLIT_GUARDS), true},
    {ITEM_GRAPH, graph_opens, graph_continues, IN(SPLIT_ALL), true},
    {ITEM_GUARDS, guards_open, guards_continue, IN(SPLIT_ALL) | IN(SPLIT_GUARDS), false},
    {ITEM_GUARDS, guards_logged_fragment_opens, guards_continue, IN(SPLIT_ALL), false},
    {ITEM_GUARDS, guards_fragment_opens, guards_continue, IN(SPLIT_GUARDS), false},
    {ITEM_FAILURE, failure_fragment_opens, failure_continues, IN(SPLIT_GUARDS), true},
    {ITEM_GRAPH, graph_opens_after_label, graph_continues, IN(SPLIT_ALL), true, graph_label_length},
};

/* The lines of one process. */
struct process {
    struct process_key {
        uint32_t rank, process, outer, logged;
    } key;
    struct draft *open;
};

void split_begin(struct splitter *splitter, struct doc *doc, uint32_t first_line,
                 enum split_mode mode)
{
    *splitter = (struct splitter){
        .doc = doc, .mode = mode, .next_line = first_line, .keeps_text = mode == SPLIT_ALL};
    splitter->writer_keys.arena = &splitter->scratch;
}

static struct process *writer_of(struct splitter *splitter, const struct prefix *prefix)
{
    const struct origin *origin = &prefix->origin;
    const struct process_key key = {origin->rank, origin->process, prefix->outer, origin->logged};
    if (splitter->latest && memcmp(&splitter->latest->key, &key, sizeof key) == 0)
        return splitter->latest;
    const uint32_t id =
        intern_copy(&splitter->writer_keys, (struct slice){(const char *)&key, sizeof key});
    if (id == splitter->writers.len) {
        VEC_PUSH(&splitter->scratch, splitter->writers,
                 ARENA_NEW(&splitter->scratch, struct process, 1));
        VEC_LAST(splitter->writers)->key = key;
        if (origin->rank != NONE)
            VEC_PUSH(&splitter->doc->arena, splitter->doc->ranks, origin->rank);
    }
    return splitter->latest = splitter->writers.at[id];
}

static struct slice keep(struct splitter *splitter, struct slice text)
{
    return splitter->mode == SPLIT_ALL || text.len == 0 ? text
                                                        : arena_copy(&splitter->doc->arena, text);
}

static struct draft *open_item_of(const struct process *writer)
{
    return writer && writer->open && writer->open->reader ? writer->open : NULL;
}

static void close_item(struct process *writer)
{
    if (!open_item_of(writer))
        return;
    writer->open->closed = true;
    writer->open = NULL;
}

static struct draft *start_draft(struct splitter *splitter, struct process *writer,
                                 const struct prefix *prefix)
{
    struct draft *draft = writer->open = ARENA_NEW(&splitter->scratch, struct draft, 1);
    draft->prefix = *prefix;
    draft->prefix.site = keep(splitter, prefix->site);
    draft->prefix.origin.artifact = keep(splitter, prefix->origin.artifact);
    draft->prefix.origin.compile_id = keep(splitter, prefix->origin.compile_id);
    VEC_PUSH(&splitter->scratch, splitter->drafts, draft);
    return draft;
}

static void take_line(struct splitter *splitter, struct draft *draft, struct line line,
                      struct slice unmarked)
{
    struct doc *doc = splitter->doc;
    draft->extent.after_blank = false;
    splitter->last_taken_line = line.number;
    VEC_PUSH(&doc->arena, draft->lines, (struct line){keep(splitter, unmarked), line.number});
    if (!draft->extent.confirmed) {
        VEC_PUSH(&doc->arena, draft->as_text,
                 (struct line){keep(splitter, line.text), line.number});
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

static bool offer_line(struct splitter *splitter, struct draft *draft, struct line line,
                       margin marks)
{
    struct slice text = line.text;
    if (!peel_margin(&text, marks))
        return false;
    if (text.len == 0) {
        draft->extent.after_blank = true;
        return true;
    }
    const struct lines taken = {splitter->doc->name, draft->lines.at, draft->lines.len};
    if (!draft->reader->continues(&draft->extent, text, taken))
        return false;
    take_line(splitter, draft, line, text);
    return true;
}

/* Offers a line to the writer's item, and closes the item if it is refused. */
static bool continue_item(struct splitter *splitter, struct process *writer, struct line line,
                          const struct prefix *prefix)
{
    struct draft *draft = open_item_of(writer);
    if (!draft)
        return false;
    /* The marks of "### after: graph():" belong to that line alone. */
    if (draft->marks && draft->lines.len == 1 && slice_starts(slice_trim_left(line.text), "%"))
        draft->marks = 0;
    if (same_record(draft, prefix) && offer_line(splitter, draft, line, draft->marks))
        return true;
    close_item(writer);
    return false;
}

/* After a heading, a graph or a message would take lines of any looks, so they must be indented. */
static bool may_turn_bare(const struct draft *draft, struct slice text)
{
    return draft->lines.len == 1 && text.len > 0 &&
           (!draft->extent.confirmed || draft->kind == ITEM_GUARDS || is_blank(text.ptr[0]));
}

/* Under a plain logging handler only the first line of a record has a prefix. The program's own
 * output has none either, so a line must fit the item by its looks alone. */
static bool continue_bare_record(struct splitter *splitter, struct line line,
                                 const struct prefix *prefix)
{
    struct draft *draft = open_item_of(splitter->latest_logged);
    if (!draft || !(draft->bare || may_turn_bare(draft, line.text)) ||
        (prefix->origin.rank != NONE && prefix->origin.rank != draft->prefix.origin.rank))
        return false;
    const struct extent before = draft->extent;
    draft->extent.logged = false;
    if (offer_line(splitter, draft, line, prefix->outer ? 0 : draft->prefix.outer))
        return draft->bare = true;
    draft->extent = before;
    if (draft->bare)
        close_item(splitter->latest_logged);
    return false;
}

static struct draft *start_item(struct splitter *splitter, struct process *writer,
                                const struct prefix *prefix, const struct reader *reader,
                                struct extent extent)
{
    struct draft *draft = start_draft(splitter, writer, prefix);
    draft->reader = reader;
    draft->kind = reader->kind;
    draft->extent = extent;
    /* The start of a warning is no failure to compare, but it is worth showing. */
    draft->extent.confirmed |= splitter->mode == SPLIT_GUARDS && draft->kind == ITEM_FAILURE;
    return draft;
}

static bool open_item(struct splitter *splitter, struct process *writer, struct line line,
                      const struct prefix *prefix)
{
    struct slice text = line.text;
    const margin marks = peel_any_margin(&text);
    /* Logged source code has comments of its own; marks go in front of a log's prefix. */
    if (text.len == 0 || (marks && prefix->origin.logged))
        return false;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        const struct reader *reader = &readers[i];
        if (!(reader->modes & IN(splitter->mode)))
            continue;
        struct extent extent = {.arena = &splitter->scratch};
        const size_t label = reader->label_length ? reader->label_length(text) : 0;
        if ((reader->label_length && label == 0) ||
            !reader->opens(&extent, slice_from(text, label), &prefix->origin))
            continue;
        struct draft *draft = start_item(splitter, writer, prefix, reader, extent);
        draft->marks = marks;
        draft->label = (struct line){slice_trim(slice_upto(text, label)), line.number};
        take_line(splitter, draft, line, slice_from(text, label));
        return true;
    }
    return false;
}

static void add_text(struct splitter *splitter, struct line line, const struct prefix *prefix)
{
    if (!splitter->keeps_text) {
        splitter->doc->skipped_lines++;
        return;
    }
    struct process *writer = writer_of(splitter, prefix);
    struct draft *text = writer->open ? writer->open : start_draft(splitter, writer, prefix);
    VEC_PUSH(&splitter->doc->arena, text->as_text, line);
}

/* A record ends the payload of the one before it. */
static void read_trace_record(struct splitter *splitter, struct slice text,
                              const struct prefix *prefix)
{
    struct doc *doc = splitter->doc;
    if (splitter->record.payload != PAYLOAD_NONE)
        close_item(splitter->latest_logged);
    splitter->record.payload = PAYLOAD_NONE;
    if (!slice_starts(text, "{\""))
        return;
    splitter->record = trace_read_record(&doc->arena, text, &prefix->origin);
    splitter->record_marks = prefix->outer;
    if (splitter->record.payload == PAYLOAD_UNKNOWN && splitter->mode == SPLIT_GUARDS)
        splitter->record.payload = PAYLOAD_CHATTER;
    if (splitter->record.payload != PAYLOAD_NONE) {
        doc->is_log = true;
        splitter->keeps_text = false;
    }
    if (splitter->record.function.name.len > 0)
        VEC_PUSH(&doc->arena, doc->functions,
                 (struct traced_function){splitter->record.origin, splitter->record.function});
}

/* A record of any name holds a graph if its first line of code opens one. */
static void recognise_payload(struct splitter *splitter, struct slice text)
{
    struct extent extent = {0};
    text = slice_trim_left(text);
    if (text.len == 0 || text.ptr[0] == '#')
        return;
    if (graph_opens(&extent, slice_from(text, graph_label_length(text)), &splitter->record.origin))
        trace_take_as_text(&splitter->doc->arena, &splitter->record);
    else
        splitter->record.payload = PAYLOAD_CHATTER;
}

static void split_payload(struct splitter *splitter, struct line line)
{
    peel_margin(&line.text, splitter->record_marks);
    slice_eat(&line.text, "\t");
    if (splitter->record.payload == PAYLOAD_UNKNOWN)
        recognise_payload(splitter, line.text);
    if (splitter->record.payload == PAYLOAD_UNKNOWN ||
        splitter->record.payload == PAYLOAD_CHATTER) {
        splitter->doc->skipped_lines++;
        return;
    }
    const struct prefix prefix = {.origin = splitter->record.origin};
    line.text = trace_payload_line(&splitter->doc->arena, splitter->record.payload, line.text);
    struct process *writer = splitter->latest_logged = writer_of(splitter, &prefix);
    if (!continue_item(splitter, writer, line, &prefix) && line.text.len > 0 &&
        !open_item(splitter, writer, line, &prefix))
        splitter->doc->skipped_lines++;
}

/* Whether an item took the line. */
static bool split_logged(struct splitter *splitter, struct line line, const struct prefix *prefix)
{
    read_trace_record(splitter, line.text, prefix);
    struct process *writer = splitter->latest_logged = writer_of(splitter, prefix);
    return continue_item(splitter, writer, line, prefix) || line.text.len == 0 ||
           open_item(splitter, writer, line, prefix);
}

static bool split_unlogged(struct splitter *splitter, struct line line, const struct prefix *prefix)
{
    if (splitter->latest_logged && continue_bare_record(splitter, line, prefix))
        return true;
    struct process *writer = writer_of(splitter, prefix);
    if (continue_item(splitter, writer, line, prefix) || line.text.len == 0)
        return true;
    struct prefix inner = *prefix;
    struct line record = line;
    if (prefix_find_inside(&record.text, &inner))
        return split_logged(splitter, record, &inner);
    return open_item(splitter, writer, line, prefix);
}

/* The body of a graph without wrappers is most of a large input, and needs no peeling. */
static bool continue_plain_graph(struct splitter *splitter, struct line line)
{
    struct draft *draft = open_item_of(splitter->latest);
    if (!splitter->latest_was_plain || !slice_starts(line.text, " ") || !draft ||
        draft->kind != ITEM_GRAPH || draft->marks || draft->prefix.origin.logged)
        return false;
    if (offer_line(splitter, draft, line, 0))
        return true;
    close_item(splitter->latest);
    return false;
}

static void split_line(struct splitter *splitter, struct line line)
{
    if (continue_plain_graph(splitter, line))
        return;
    const bool in_payload = splitter->record.payload != PAYLOAD_NONE;
    const size_t whole_len = line.text.len;
    struct prefix prefix = {.origin = {.rank = NONE}};
    if (line.text.len > 0 && !(in_payload && line.text.ptr[0] == '\t'))
        prefix_peel(&line.text, &prefix);
    splitter->latest_was_plain = line.text.len == whole_len && !splitter->latest_logged;
    if (in_payload && !prefix.origin.logged)
        split_payload(splitter, line);
    else if (!(prefix.origin.logged ? split_logged : split_unlogged)(splitter, line, &prefix))
        add_text(splitter, line, &prefix);
}

/* Only a record without prefixes on its later lines has blank lines that are really blank. */
static bool is_idle_blank(const struct splitter *splitter)
{
    const struct draft *draft = open_item_of(splitter->latest_logged);
    return splitter->record.payload == PAYLOAD_NONE && !(draft && draft->bare);
}

bool split_feed(struct splitter *splitter, struct slice text, struct error *err)
{
    const bool coloured = slice_find_byte(text, '\033') != NOT_FOUND;
    const bool has_no_break = slice_find_byte(text, '\xa0') != NOT_FOUND;
    /* In a comparison, a no-break space that is not padding may be the very difference. */
    const bool only_padding =
        splitter->mode == SPLIT_ALL && has_no_break && slice_find_byte(text, ' ') != NOT_FOUND;
    struct arena passing = {0};
    struct arena *copies = splitter->mode == SPLIT_ALL ? &splitter->doc->arena : &passing;
    struct slice line = {0};
    for (; slice_next_line(&text, &line) && line.len <= MAX_LINE_BYTES; splitter->next_line++) {
        line = coloured ? peel_colour(copies, line) : line;
        if (has_no_break)
            line = (only_padding ? peel_no_break_padding : peel_no_break_spaces)(copies, line);
        line = peel_line_end(line);
        if (line.len > 0 || !is_idle_blank(splitter))
            split_line(splitter, (struct line){line, splitter->next_line});
    }
    arena_free(&passing);
    return line.len <= MAX_LINE_BYTES ||
           source_line_too_long(err, place_at(splitter->doc->name, splitter->next_line));
}

void split_end(struct splitter *splitter)
{
    drafts_finish(splitter->drafts.at, splitter->drafts.len, splitter->keeps_text, splitter->doc);
    arena_free(&splitter->scratch);
}
