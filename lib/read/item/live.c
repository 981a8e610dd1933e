#include "read/item/live.h"

#include "read/item/draft.h"

void live_begin(struct live_doc *live, const char *name)
{
    *live = (struct live_doc){.doc.name = name};
    split_begin(&live->splitter, &live->doc, 1, SPLIT_GUARDS);
}

/* Why a part is read: its end has come, it may have stopped growing, or the input has ended. */
enum occasion { OCCASION_CLOSED, OCCASION_PAUSE, OCCASION_END };

static bool is_due(struct growing *part, size_t size, enum occasion occasion)
{
    const bool is_still = part->size_seen == size;
    part->size_seen = size;
    if (size == part->size_read || (occasion == OCCASION_PAUSE && !is_still))
        return false;
    part->size_read = size;
    return true;
}

static bool may_grow(const struct draft *draft)
{
    return !draft->closed || draft->interrupted;
}

static bool read_draft(struct live_doc *live, uint32_t index, enum occasion occasion,
                       struct error *err)
{
    const struct draft *draft = live->splitter.drafts.at[index];
    struct growing *part = &live->drafts.at[index];
    /* Once it is closed, a report is known to have no reasons. */
    if (occasion != OCCASION_PAUSE && !part->read.item)
        part->size_read = 0;
    if (!draft->extent.confirmed || !is_due(part, draft->lines.len, occasion))
        return true;
    struct arena *arena = &live->doc.arena;
    struct item *item = ARENA_NEW(arena, struct item, 1);
    *item = draft_item(draft, live->doc.name);
    item->unfinished &= occasion == OCCASION_END;
    if (may_grow(draft))
        item->lines.at = memcpy(ARENA_NEW(arena, struct line, draft->lines.len), draft->lines.at,
                                draft->lines.len * sizeof *draft->lines.at);
    if (!draft->type->parse(arena, item, err))
        return false;
    if (occasion == OCCASION_PAUSE && item->report && item->report->failures.len == 0)
        return true;
    part->read = (struct arrival){item_line(item), item};
    VEC_PUSH(arena, live->arrivals, part->read);
    return true;
}

static bool read_drafts(struct live_doc *live, enum occasion occasion, struct error *err)
{
    while (live->drafts.len < live->splitter.drafts.len) {
        VEC_PUSH(&live->doc.arena, live->open, (uint32_t)live->drafts.len);
        VEC_PUSH(&live->doc.arena, live->drafts, (struct growing){0});
    }
    size_t kept = 0;
    for (size_t i = 0; i < live->open.len; i++) {
        const uint32_t index = live->open.at[i];
        const struct draft *draft = live->splitter.drafts.at[index];
        const bool closed = draft->closed;
        if ((closed || occasion != OCCASION_CLOSED) &&
            !read_draft(live, index, closed ? OCCASION_CLOSED : occasion, err))
            return false;
        if (may_grow(draft))
            live->open.at[kept++] = index;
    }
    live->open.len = kept;
    return true;
}

static void read_message(struct live_doc *live, struct growing *part, enum message_form form,
                         struct slice text, struct event event, enum occasion occasion)
{
    if (part->line != event.line)
        *part = (struct growing){.line = event.line};
    if (!is_due(part, text.len, occasion))
        return;
    struct arena scratch = {0};
    if (message_read(&scratch, form, text, &event) &&
        (part != &live->payload || event.kind == EVENT_BREAK)) {
        part->read =
            (struct arrival){event.line, .event = listener_keep(&live->splitter.listener, &event)};
        VEC_PUSH(&live->doc.arena, live->arrivals, part->read);
    }
    arena_free(&scratch);
}

/* A message that has ended is among the events of the doc. */
static void read_messages(struct live_doc *live, enum occasion occasion)
{
    const struct listener *listener = &live->splitter.listener;
    const struct open_record *open_record = &live->splitter.open_record;
    for (size_t i = 0; i < listener->writers.len; i++) {
        const struct message *message = &listener->writers.at[i]->message;
        if (i == live->messages.len)
            VEC_PUSH(&live->doc.arena, live->messages, (struct growing){0});
        if (message->form == MESSAGE_NONE || message->event.line != live->messages.at[i].line)
            live->messages.at[i] = (struct growing){0};
        if (message->form != MESSAGE_NONE && occasion != OCCASION_CLOSED)
            read_message(live, &live->messages.at[i], message->form, buf_slice(&message->text),
                         message->event, occasion);
    }
    if (open_record->payload != PAYLOAD_MESSAGE || open_record->event.line != live->payload.line)
        live->payload = (struct growing){0};
    if (open_record->payload == PAYLOAD_MESSAGE && occasion != OCCASION_CLOSED)
        read_message(live, &live->payload, MESSAGE_NONE, buf_slice(&open_record->message),
                     open_record->event, occasion);
}

static int compare_arrivals(const void *left, const void *right)
{
    const struct arrival *a = left, *b = right;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (a->item != NULL) - (b->item != NULL);
}

/* Has the next pause read every open item, as if it had stopped growing. */
static void settle_drafts(struct live_doc *live)
{
    for (size_t i = 0; i < live->open.len; i++)
        live->drafts.at[live->open.at[i]].size_seen =
            live->splitter.drafts.at[live->open.at[i]]->lines.len;
}

static bool collect(struct live_doc *live, enum occasion occasion, struct error *err)
{
    bool repeats_limit = false;
    for (; live->events_taken < live->doc.events.len; live->events_taken++) {
        const struct event *event = live->doc.events.at[live->events_taken];
        VEC_PUSH(&live->doc.arena, live->arrivals, (struct arrival){event->line, .event = event});
        repeats_limit |= event->at_limit;
    }
    read_messages(live, occasion);
    bool read = read_drafts(live, occasion, err);
    /* The warning that such an error repeats is still open, and must not arrive after it. */
    if (read && repeats_limit && occasion != OCCASION_END) {
        settle_drafts(live);
        read = read_drafts(live, OCCASION_PAUSE, err);
    }
    VEC_SORT(live->arrivals, compare_arrivals);
    return read;
}

bool live_feed(struct live_doc *live, struct slice lines, struct error *err)
{
    return skim_feed(&live->splitter, lines, err) && collect(live, OCCASION_CLOSED, err);
}

bool live_pause(struct live_doc *live, struct error *err)
{
    return collect(live, OCCASION_PAUSE, err);
}

bool live_end(struct live_doc *live, struct error *err)
{
    const bool read = collect(live, OCCASION_END, err);
    split_end(&live->splitter);
    live->ended = true;
    return read && doc_parse(&live->doc, err);
}

struct doc live_snapshot(const struct live_doc *live)
{
    const struct doc *doc = &live->doc;
    struct doc copy = {doc->name,
                       .is_log = doc->is_log,
                       .ends_mid_line = doc->ends_mid_line,
                       .is_trace = doc->is_trace,
                       .release = doc->release,
                       .traces_cuda_graphs = doc->traces_cuda_graphs,
                       .is_worker = doc->is_worker,
                       .corrupt = doc->corrupt,
                       .unknown = doc->unknown};
    for (size_t i = 0; i < doc->items.len; i++)
        VEC_PUSH(&copy.arena, copy.items, doc->items.at[i]);
    for (size_t i = 0; i < doc->events.len; i++)
        VEC_PUSH(&copy.arena, copy.events, doc->events.at[i]);
    for (size_t i = 0; i < doc->costs.len; i++)
        VEC_PUSH(&copy.arena, copy.costs, doc->costs.at[i]);
    if (live->ended)
        return copy;
    for (size_t i = 0; i < live->drafts.len; i++)
        if (live->drafts.at[i].read.item)
            VEC_PUSH(&copy.arena, copy.items, *live->drafts.at[i].read.item);
    for (size_t i = 0; i < live->messages.len; i++)
        if (live->messages.at[i].read.event)
            VEC_PUSH(&copy.arena, copy.events, live->messages.at[i].read.event);
    if (live->payload.read.event)
        VEC_PUSH(&copy.arena, copy.events, live->payload.read.event);
    doc_mark_repeats(&copy);
    return copy;
}

void live_free(struct live_doc *live)
{
    if (!live->ended)
        split_end(&live->splitter);
    doc_free(&live->doc);
}
