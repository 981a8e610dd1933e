#include "read/item/split.h"

#include "read/item/gather.h"

void split_begin(struct splitter *splitter, struct doc *doc, uint32_t first_line,
                 enum split_mode mode)
{
    *splitter = (struct splitter){.doc = doc, .mode = mode, .next_line = first_line};
    splitter->process_keys.arena = &splitter->scratch;
    splitter->open_record.message.arena = &splitter->scratch;
    listener_begin(&splitter->listener, doc, &splitter->scratch);
    struct opener *next = splitter->openers;
    for (size_t round = 0; round < MOST_READERS; round++)
        for (const struct item_kind *const *kind = item_kinds; *kind; kind++)
            if ((*kind)->readers[round].modes & mode)
                *next++ = (struct opener){*kind, &(*kind)->readers[round]};
}

/* After a heading, a graph or a message would take lines of any looks, so they must be indented. */
static bool may_turn_bare(const struct draft *draft, struct slice text)
{
    return draft->lines.len == 1 && text.len > 0 &&
           (!draft->extent.confirmed || draft->type->flush_left || is_blank(text.ptr[0]));
}

/* Under a plain logging handler only the first line of a record has a prefix. The program's own
 * output has none either, so a line must fit the item by its looks alone. */
static bool continue_bare_record(struct splitter *splitter, struct line line,
                                 const struct prefix *prefix)
{
    struct draft *draft = open_item_of(splitter->latest_logged);
    if (!draft || !(draft->bare || may_turn_bare(draft, line.text)) || !fits_rank(draft, prefix))
        return false;
    if (gather_offer_bare(splitter, draft, line, prefix))
        return true;
    if (draft->bare)
        gather_interrupt(splitter->latest_logged);
    return false;
}

static void listen_to(struct splitter *splitter, struct line *line, const struct prefix *prefix)
{
    if (splitter->mode != SPLIT_GUARDS)
        return;
    const bool is_event = listener_hear(&splitter->listener, line, prefix);
    if (cost_hear(&splitter->listener, *line, &prefix->origin) || is_event)
        splitter->last_heard_line = line->number;
}

/* A line that only an unconfirmed item took may yet be chatter. */
static void sift(struct splitter *splitter, struct process_state *process, struct line line,
                 const struct prefix *prefix)
{
    const struct draft *draft = open_item_of(process);
    if (draft && draft->extent.confirmed)
        strays_end(&process->strays, draft->lines.at[0].number);
    else if (splitter->mode == SPLIT_ALL && line.text.len > 0)
        strays_sift(splitter, &process->strays, line, prefix);
}

/* A paste may start after the prefix of its first line. That line then belongs to the record of the
 * second, if the second goes on with it. */
static void adopt_first_line(struct splitter *splitter, struct process_state *process,
                             struct line line, const struct prefix *prefix)
{
    struct process_state *first = splitter->processes.at[0];
    struct draft *draft = open_item_of(first);
    if (!draft || first->key.logged || draft->lines.len != 1 ||
        draft->lines.at[0].number + 1 != line.number)
        return;
    struct extent extent = draft->extent;
    if (!draft->type->continues(&extent, line.text,
                                (struct lines){splitter->doc->name, draft->lines.at, 1}))
        return;
    const struct draft before = *draft;
    splitter->drafts.len--;
    first->open = NULL;
    draft = gather_start(splitter, process, prefix, before.type);
    draft->extent = before.extent;
    draft->extent.logged = true;
    draft->lines = before.lines;
    draft->as_text = before.as_text;
}

/* Whether an item took the line. */
static bool split_logged(struct splitter *splitter, struct line line, const struct prefix *prefix)
{
    if (splitter->open_record.payload != PAYLOAD_NONE)
        record_end(splitter);
    const bool is_record = slice_starts(line.text, "{") && record_begin(splitter, line, prefix);
    struct process_state *process = splitter->latest_logged = gather_process(splitter, prefix);
    if (is_record && splitter->mode == SPLIT_GUARDS) {
        close_item(process);
        return false;
    }
    listen_to(splitter, &line, prefix);
    if (splitter->mode == SPLIT_GUARDS && splitter->drafts.len == 1 && !splitter->doc->is_log)
        adopt_first_line(splitter, process, line, prefix);
    const bool taken = gather_continue(splitter, process, line, prefix) || line.text.len == 0 ||
                       gather_resume(splitter, process, line, prefix) ||
                       gather_open(splitter, process, line, prefix, &prefix->origin);
    if (!is_record)
        sift(splitter, process, line, prefix);
    return taken;
}

static bool split_unlogged(struct splitter *splitter, struct line line, const struct prefix *prefix)
{
    listen_to(splitter, &line, prefix);
    if (continue_bare_record(splitter, line, prefix))
        return true;
    struct process_state *process = gather_process(splitter, prefix);
    const bool continued = gather_continue(splitter, process, line, prefix) || line.text.len == 0;
    /* An item that the program prints keeps its lines, though an interrupted one would take them.
     */
    if (!continued && splitter->latest_logged &&
        gather_resume(splitter, splitter->latest_logged, line, prefix))
        return true;
    struct prefix inner = *prefix;
    struct line record = line;
    /* An empty record is no sign of a log, so what stands before it is still text. */
    if (!continued && prefix_find_inside(&record.text, &inner))
        return split_logged(splitter, record, &inner) &&
               (record.text.len > 0 || !keeps_text(splitter));
    const bool taken = continued || gather_open(splitter, process, line, prefix, &prefix->origin);
    sift(splitter, process, line, prefix);
    return taken;
}

/* The body of a graph without wrappers is most of a large input, and needs no peeling. */
static bool is_in_plain_code(const struct splitter *splitter)
{
    const struct draft *draft = open_item_of(splitter->latest);
    return splitter->latest_was_plain && draft && draft->type->is_long_code && !draft->marks &&
           !draft->prefix.origin.logged;
}

static void split_line(struct splitter *splitter, struct line line)
{
    if (is_in_plain_code(splitter) && slice_starts(line.text, " ") &&
        gather_plain(splitter, splitter->latest, line))
        return;
    const bool in_payload = splitter->open_record.payload != PAYLOAD_NONE;
    const size_t whole_len = line.text.len;
    struct prefix prefix = {.origin = {.rank = NONE}};
    if (line.text.len > 0 && !(in_payload && line.text.ptr[0] == '\t'))
        prefix_peel(&line.text, &prefix);
    /* The blank that ends a prefix is not the line's own. */
    if (line.text.len == 0 && whole_len > 0 && line.trailing > 0)
        line = (struct line){{line.text.ptr + 1, 0}, line.number, line.trailing - 1};
    splitter->latest_was_plain = line.text.len == whole_len && !splitter->latest_logged;
    if (in_payload && !prefix.origin.logged && record_take(splitter, line))
        return;
    if (!(prefix.origin.logged ? split_logged : split_unlogged)(splitter, line, &prefix))
        gather_text(splitter, line, &prefix);
}

/* Only a record without prefixes on its later lines has blank lines that are really blank. */
static bool is_idle_blank(const struct splitter *splitter)
{
    const struct draft *draft = open_item_of(splitter->latest_logged);
    return splitter->open_record.payload == PAYLOAD_NONE && !(draft && draft->bare);
}

static bool is_in_string(const struct splitter *splitter)
{
    const struct draft *draft = open_item_of(splitter->latest);
    return draft && draft->extent.in_string;
}

/* A lone CR ends a line in an old Mac's file, and a progress bar in front of a message. Only in the
 * former does it count as a line. A comparison keeps it as text, and so does a trace's payload. */
static void split_at_returns(struct splitter *splitter, struct line line, bool counts)
{
    struct slice text = line.text;
    const bool is_payload =
        splitter->open_record.payload != PAYLOAD_NONE && slice_starts(text, "\t");
    while (splitter->mode == SPLIT_GUARDS && !is_payload) {
        const size_t end = slice_find_byte(text, '\r');
        if (end == NOT_FOUND)
            break;
        const struct slice part = peel_line_end(slice_upto(text, end));
        if (part.len > 0 || !is_idle_blank(splitter))
            split_line(splitter, (struct line){part, splitter->next_line});
        splitter->next_line += counts;
        text = slice_from(text, end + 1);
    }
    if (text.len > 0 || !is_idle_blank(splitter) || (line.trailing > 0 && is_in_string(splitter)))
        split_line(splitter, (struct line){text, splitter->next_line, line.trailing});
}

/* Takes whole lines, few enough to stay in the cache between the searches and the split. */
static struct slice take_block(struct slice *text)
{
    enum { BLOCK = 64 * 1024 };
    struct slice rest = slice_from(*text, BLOCK), line;
    slice_next_line(&rest, &line);
    return slice_advance(text, text->len - rest.len);
}

bool split_feed(struct splitter *splitter, struct slice text, struct error *err)
{
    /* In a comparison, a no-break space that is not padding may be the very difference. */
    const bool only_padding = splitter->mode == SPLIT_ALL && slice_has_byte(text, ' ');
    const bool lacks_newline = !slice_ends(text, "\n");
    struct arena passing = {0};
    struct arena *copies = splitter->mode == SPLIT_ALL ? &splitter->doc->arena : &passing;
    struct slice line = {0};
    while (text.len > 0 && line.len <= MAX_LINE_BYTES) {
        struct slice block = take_block(&text);
        const bool coloured = slice_has_byte(block, '\033');
        const bool has_no_break = slice_has_byte(block, '\xa0');
        while (slice_next_line(&block, &line) && line.len <= MAX_LINE_BYTES) {
            line = coloured ? peel_colour(copies, line) : line;
            if (has_no_break && only_padding &&
                (is_in_string(splitter) || !has_lost_its_spaces(line)))
                line = peel_no_break_padding(copies, line);
            else if (has_no_break)
                line = peel_no_break_spaces(copies, line);
            split_at_returns(splitter, peel_line(line, 0), lacks_newline);
            splitter->next_line++;
            if (!coloured && !has_no_break && is_in_plain_code(splitter) && is_idle_blank(splitter))
                gather_indented(splitter, splitter->latest, &block);
        }
    }
    arena_free(&passing);
    return line.len <= MAX_LINE_BYTES ||
           source_line_too_long(err, place_at(splitter->doc->name, splitter->next_line));
}

void split_end(struct splitter *splitter)
{
    if (splitter->open_record.payload == PAYLOAD_MESSAGE)
        record_end(splitter);
    listener_flush(&splitter->listener);
    recordings_judge(&splitter->listener);
    if (splitter->mode == SPLIT_ALL && splitter->doc->is_log)
        strays_sift_listings(splitter);
    drafts_finish(splitter->drafts.at, splitter->drafts.len, keeps_text(splitter), splitter->doc);
    arena_free(&splitter->scratch);
}
