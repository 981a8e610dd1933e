#include "read/item/gather.h"

#include "read/dialect/extent.h"
#include "read/item/listen.h"

static bool is_named(const struct record_type *type, struct slice name)
{
    if (!type->name)
        return false;
    return type->name[0] == '*' ? slice_ends(name, type->name + 1) : slice_is(name, type->name);
}

static bool find_type(struct open_record *open_record, enum split_mode mode)
{
    for (size_t kind = 0; item_kinds[kind]; kind++) {
        const struct item_kind *row = item_kinds[kind];
        for (size_t i = 0; i < MOST_RECORDS && row->readers[0].modes & mode; i++) {
            if (is_named(&row->records[i], open_record->record.type)) {
                open_record->item_type = row;
                open_record->type = &row->records[i];
                return true;
            }
        }
    }
    return false;
}

/* False if the record is corrupt. */
static bool decode(struct doc *doc, struct open_record *open_record)
{
    struct slice body;
    const bool whole = trace_record_place(&doc->arena, &open_record->record, &body);
    open_record->record.origin.artifact = arena_copy(&doc->arena, open_record->record.type);
    open_record->payload = open_record->type->payload;
    return whole;
}

bool record_begin(struct splitter *splitter, struct line line, const struct prefix *prefix)
{
    struct open_record *open_record = &splitter->open_record;
    if (!trace_record_read(&open_record->record, line.text, prefix))
        return false;
    open_record->marks = prefix->outer;
    open_record->tabbed = false;
    splitter->listener.take_payload = NULL;
    if (find_type(open_record, splitter->mode)) {
        if (!decode(splitter->doc, open_record) && splitter->mode == SPLIT_GUARDS)
            tally_record(&splitter->doc->corrupt, line.number);
    } else if (splitter->mode == SPLIT_ALL) {
        open_record->payload = PAYLOAD_UNKNOWN;
    } else {
        const bool has_message = trace_event_take(&splitter->listener, &open_record->record,
                                                  line.number, &open_record->event);
        open_record->payload = has_message ? PAYLOAD_MESSAGE : PAYLOAD_CHATTER;
    }
    if (open_record->record.has_payload)
        splitter->doc->is_log = true;
    else
        open_record->payload = PAYLOAD_NONE;
    return true;
}

void record_end(struct splitter *splitter)
{
    struct open_record *open_record = &splitter->open_record;
    if (open_record->payload == PAYLOAD_MESSAGE)
        trace_event_take_message(&splitter->listener, buf_slice(&open_record->message),
                                 &open_record->event);
    close_item(splitter->latest_logged);
    if (splitter->latest_logged)
        strays_end(&splitter->latest_logged->strays, NONE);
    open_record->message.len = 0;
    open_record->payload = PAYLOAD_NONE;
}

static bool may_open_graph(struct slice text)
{
    const struct origin origin = {NONE};
    struct extent extent = {0};
    enum dialect dialect = DIALECT_CODE;
    return headless_find(text, &dialect) == 0 || graph_function_opens(&extent, text, &origin) ||
           graph_signature_opens(&extent, text, &origin) ||
           graph_opens(&extent, slice_from(text, graph_label_length(text)), &origin);
}

/* A record of any name holds a graph if its first line of code opens one. */
static void recognise_payload(struct doc *doc, struct open_record *open_record, struct slice text)
{
    text = slice_trim_left(text);
    if (text.len == 0 || (text.ptr[0] == '#' && !graph_starts_signature(text)))
        return;
    open_record->payload = PAYLOAD_CHATTER;
    if (!may_open_graph(text))
        return;
    open_record->item_type = &graph_kind;
    open_record->type = &open_record->item_type->records[0];
    decode(doc, open_record);
}

static void take_text(struct splitter *splitter, struct process_state *process, struct line line,
                      const struct prefix *prefix)
{
    if (gather_continue(splitter, process, line, prefix) || line.text.len == 0)
        return;
    /* Readers pass over a log's trace_source, but a graph's record may have any name. */
    struct origin origin = prefix->origin;
    if (splitter->open_record.item_type == &graph_kind)
        origin.artifact.len = 0;
    struct draft *draft = gather_open(splitter, process, line, prefix, &origin);
    if (draft)
        draft->time = splitter->open_record.record.time;
    else
        splitter->doc->skipped_lines++;
    if (!draft && splitter->open_record.item_type == &graph_kind)
        strays_sift(splitter, &process->strays, line, prefix);
}

static struct draft *start_list(struct splitter *splitter, struct process_state *process,
                                uint32_t number, const struct prefix *prefix)
{
    const struct open_record *open_record = &splitter->open_record;
    close_item(process);
    struct draft *draft = gather_start(splitter, process, prefix, open_record->item_type);
    draft->listed = true;
    draft->time = open_record->record.time;
    if (open_record->type->title) {
        const struct line title = {slice_of(open_record->type->title), number};
        gather_take(splitter, draft, title, title.text);
    }
    return draft;
}

/* The record says what its entries are, so no reader is asked. */
static void take_entry(struct splitter *splitter, struct process_state *process, struct line line,
                       const struct prefix *prefix)
{
    struct draft *draft = open_item_of(process);
    if (!draft || !draft->listed)
        draft = start_list(splitter, process, line.number, prefix);
    line.text = trace_list_entry(&splitter->doc->arena, line.text, splitter->open_record.type->key);
    draft->extent.after_blank = slice_trim_left(line.text).len == 0;
    if (draft->extent.after_blank)
        return;
    draft->extent.confirmed = true;
    gather_take(splitter, draft, line, line.text);
}

static void take_note(struct splitter *splitter, struct line line)
{
    enum { FARTHEST = 256 }; /* other processes may have written in between */
    const struct open_record *open_record = &splitter->open_record;
    const struct origin *origin = &open_record->record.origin;
    splitter->doc->skipped_lines++;
    for (size_t i = splitter->drafts.len; i-- > 0 && splitter->drafts.len - i < FARTHEST;) {
        struct draft *draft = splitter->drafts.at[i];
        if (draft->type == open_record->item_type &&
            draft->prefix.origin.process == origin->process &&
            slice_equal(draft->prefix.origin.compile_id, origin->compile_id)) {
            VEC_PUSH(&splitter->doc->arena, draft->notes, line);
            return;
        }
    }
}

bool record_take(struct splitter *splitter, struct line line)
{
    struct open_record *open_record = &splitter->open_record;
    peel_margin(&line.text, open_record->marks);
    if (slice_eat(&line.text, "\t"))
        open_record->tabbed = true;
    else if (open_record->tabbed && open_record->payload == PAYLOAD_CHATTER && line.text.len > 0)
        return false;
    if (splitter->listener.take_payload)
        splitter->listener.take_payload(&splitter->listener, line.text);
    if (open_record->payload == PAYLOAD_MESSAGE) {
        buf_add(&open_record->message, line.text);
        buf_byte(&open_record->message, '\n');
        return true;
    }
    if (open_record->payload == PAYLOAD_NOTE) {
        take_note(splitter, line);
        return true;
    }
    if (open_record->payload == PAYLOAD_UNKNOWN)
        recognise_payload(splitter->doc, open_record, line.text);
    if (open_record->payload == PAYLOAD_UNKNOWN || open_record->payload == PAYLOAD_CHATTER) {
        splitter->doc->skipped_lines++;
        return true;
    }
    const struct prefix prefix = {.origin = open_record->record.origin};
    struct process_state *process = splitter->latest_logged = gather_process(splitter, &prefix);
    (open_record->payload == PAYLOAD_LIST ? take_entry : take_text)(splitter, process, line,
                                                                    &prefix);
    return true;
}
