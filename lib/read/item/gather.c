#include "read/item/gather.h"

struct process_state *gather_process(struct splitter *splitter, const struct prefix *prefix)
{
    const struct origin *origin = &prefix->origin;
    const struct process_key key = {origin->rank, origin->process, prefix->outer, origin->logged};
    if (splitter->latest && memcmp(&splitter->latest->key, &key, sizeof key) == 0)
        return splitter->latest;
    const uint32_t id = intern_copy(&splitter->process_keys, BYTES_OF(key));
    if (id == splitter->processes.len) {
        VEC_PUSH(&splitter->scratch, splitter->processes,
                 ARENA_NEW(&splitter->scratch, struct process_state, 1));
        VEC_LAST(splitter->processes)->key = key;
        if (origin->rank != NONE)
            VEC_PUSH(&splitter->doc->arena, splitter->doc->ranks, origin->rank);
    }
    return splitter->latest = splitter->processes.at[id];
}

static struct slice keep(struct splitter *splitter, struct slice text)
{
    return splitter->mode == SPLIT_ALL || text.len == 0 ? text
                                                        : arena_copy(&splitter->doc->arena, text);
}

struct draft *gather_start(struct splitter *splitter, struct process_state *process,
                           const struct prefix *prefix, const struct item_kind *type)
{
    struct draft *draft = process->open = ARENA_NEW(&splitter->scratch, struct draft, 1);
    draft->type = type;
    draft->time = prefix_time(prefix);
    draft->prefix = *prefix;
    draft->prefix.stamp = (struct slice){0};
    draft->prefix.site = keep(splitter, prefix->site);
    draft->prefix.origin.artifact = keep(splitter, prefix->origin.artifact);
    draft->prefix.origin.compile_id = keep(splitter, prefix->origin.compile_id);
    VEC_PUSH(&splitter->scratch, splitter->drafts, draft);
    return draft;
}

void gather_take(struct splitter *splitter, struct draft *draft, struct line line,
                 struct slice unmarked)
{
    enum { LONG_ITEM = 12 * 1024 };
    struct doc *doc = splitter->doc;
    draft->extent.after_blank = false;
    splitter->last_taken_line = line.number;
    /* Each doubling is a copy into new pages. Spare room can cost a huge page, so only the first
     * item, mostly the only one, gets it. */
    if (draft->lines.len == LONG_ITEM && splitter->drafts.len == 1)
        VEC_RESERVE(&doc->arena, draft->lines, 16 * (size_t)LONG_ITEM);
    VEC_PUSH(&doc->arena, draft->lines,
             (struct line){keep(splitter, unmarked), line.number,
                           splitter->mode == SPLIT_ALL ? line.trailing : 0});
    if (!draft->extent.confirmed) {
        VEC_PUSH(&doc->arena, draft->as_text,
                 (struct line){keep(splitter, line.text), line.number});
    } else if (draft->prefix.origin.logged) {
        doc->is_log = true;
    }
}

static bool same_artifact(const struct draft *draft, const struct prefix *prefix)
{
    return slice_equal(draft->prefix.origin.artifact, prefix->origin.artifact) &&
           slice_equal(draft->prefix.origin.compile_id, prefix->origin.compile_id);
}

static bool same_record(const struct draft *draft, const struct prefix *prefix)
{
    return same_artifact(draft, prefix) &&
           (!draft->type->one_record || slice_equal(draft->prefix.site, prefix->site));
}

bool gather_offer(struct splitter *splitter, struct draft *draft, struct line line, margin marks)
{
    struct slice text = line.text;
    if (marks && !peel_margin(&text, marks))
        return false;
    if (text.len == 0) {
        if (draft->extent.in_string && line.trailing > 0)
            gather_take(splitter, draft, line, text);
        draft->extent.after_blank = true;
        return true;
    }
    const struct lines taken = {splitter->doc->name, draft->lines.at, draft->lines.len};
    if (!draft->type->continues(&draft->extent, text, taken))
        return false;
    gather_take(splitter, draft, line, text);
    return true;
}

bool gather_plain(struct splitter *splitter, struct process_state *process, struct line line)
{
    const bool taken = gather_offer(splitter, process->open, line, 0);
    if (!taken)
        close_item(process);
    return taken;
}

/* All that it calls is inlined, so that a line stays in registers. */
__attribute__((flatten)) void gather_indented(struct splitter *splitter,
                                              struct process_state *process, struct slice *text)
{
    for (struct slice rest = *text, whole; slice_next_line(&rest, &whole); *text = rest) {
        const struct line line = peel_line(whole, splitter->next_line);
        if (whole.len > 0 && (!slice_starts(line.text, " ") || whole.len > MAX_LINE_BYTES ||
                              !gather_plain(splitter, process, line)))
            return;
        splitter->next_line++;
    }
}

static bool opens_other_kind(struct splitter *splitter, const struct draft *draft,
                             struct slice text)
{
    for (const struct item_kind *const *kind = item_kinds; *kind; kind++) {
        struct extent extent = {.arena = &splitter->scratch};
        if (*kind != draft->type &&
            (*kind)->readers[0].opens(&extent, text, &(struct origin){NONE}))
            return true;
    }
    return false;
}

bool gather_offer_bare(struct splitter *splitter, struct draft *draft, struct line line,
                       const struct prefix *prefix)
{
    /* An item that a log does not compare by default must not take in one that it does. */
    if (draft->type->facet_in_log && line.text.len > 0 &&
        opens_other_kind(splitter, draft, line.text))
        return false;
    const struct extent before = draft->extent;
    draft->extent.logged = false;
    if (gather_offer(splitter, draft, line, prefix->outer ? 0 : draft->prefix.outer))
        return draft->bare = true;
    draft->extent = before;
    return false;
}

bool gather_continue(struct splitter *splitter, struct process_state *process, struct line line,
                     const struct prefix *prefix)
{
    struct draft *draft = open_item_of(process);
    if (!draft)
        return false;
    /* The marks of "### after: graph():" belong to that line alone. */
    if (draft->marks && draft->lines.len == 1 && slice_starts(slice_trim_left(line.text), "%"))
        draft->marks = 0;
    if (!same_record(draft, prefix))
        gather_interrupt(process);
    else if (gather_offer(splitter, draft, line, draft->marks))
        return true;
    close_item(process);
    return false;
}

static void stop_waiting(struct draft **slot)
{
    if (*slot)
        (*slot)->interrupted = false;
    *slot = NULL;
}

void gather_interrupt(struct process_state *process)
{
    struct draft *draft = open_item_of(process);
    if (!draft)
        return;
    struct draft **slot = &process->interrupted[process->interruptions++ % MOST_INTERRUPTED];
    stop_waiting(slot);
    *slot = draft;
    draft->interrupted = true;
    close_item(process);
}

/* Offers a line to an interrupted item. One without a prefix has nothing but its looks. */
static bool offer_again(struct splitter *splitter, struct draft **slot, struct line line,
                        const struct prefix *prefix)
{
    struct draft *draft = *slot;
    if (!prefix->origin.logged)
        return (draft->bare || draft->lines.len == 1) && fits_rank(draft, prefix) &&
               draft->type->awaits && draft->type->awaits(&draft->extent, line.text) &&
               gather_offer_bare(splitter, draft, line, prefix);
    /* Without an artifact, only the place and time of the call tell one record from the next. */
    if (!same_artifact(draft, prefix) ||
        (prefix->origin.artifact.len == 0 &&
         !(slice_equal(draft->prefix.site, prefix->site) && draft->time == prefix_time(prefix))))
        return false;
    /* The item's own thread wrote this line, so the item either goes on here or has ended. */
    if (draft->bare || same_record(draft, prefix))
        stop_waiting(slot);
    return !draft->bare && same_record(draft, prefix) &&
           gather_offer(splitter, draft, line, draft->marks);
}

bool gather_resume(struct splitter *splitter, struct process_state *process, struct line line,
                   const struct prefix *prefix)
{
    const size_t count = process->interruptions;
    for (size_t age = 1; age <= count && age <= MOST_INTERRUPTED; age++) {
        struct draft **slot = &process->interrupted[(count - age) % MOST_INTERRUPTED];
        struct draft *draft = *slot;
        if (!draft || !offer_again(splitter, slot, line, prefix))
            continue;
        stop_waiting(slot);
        /* Nodes in the interruption are none of this item's lines, so they stay an item. */
        strays_end(&process->strays, NONE);
        gather_interrupt(process);
        process->open = draft;
        draft->closed = false;
        return true;
    }
    return false;
}

struct draft *gather_open(struct splitter *splitter, struct process_state *process,
                          struct line line, const struct prefix *prefix,
                          const struct origin *origin)
{
    struct slice unmarked = line.text;
    const struct open_record *record = &splitter->open_record;
    const margin all_marks = peel_any_margin(&unmarked);
    for (const struct opener *opener = splitter->openers; opener->reader; opener++) {
        const struct reader *reader = opener->reader;
        if (record->payload == PAYLOAD_TEXT && record->type->is_exclusive &&
            opener->type != record->item_type)
            continue;
        const bool keeps_hash =
            reader->comment && slice_starts(slice_trim_left(unmarked), reader->comment);
        struct slice text = keeps_hash ? line.text : unmarked;
        const margin marks = keeps_hash ? peel_margin_before_comment(&text) : all_marks;
        /* Logged source code has comments of its own; marks go in front of a log's prefix. */
        if (text.len == 0 || (marks && origin->logged))
            continue;
        struct extent extent = {.arena = &splitter->scratch};
        const size_t label = reader->label_length ? reader->label_length(text) : 0;
        if ((reader->label_length && label == 0) ||
            !reader->opens(&extent, slice_from(text, label), origin))
            continue;
        struct draft *draft = gather_start(splitter, process, prefix, opener->type);
        draft->extent = extent;
        draft->extent.confirmed |= (opener->type->sure_modes & splitter->mode) != 0;
        draft->marks = marks;
        draft->label = (struct line){
            reader->name ? reader->name(text) : slice_trim(slice_upto(text, label)), line.number};
        gather_take(splitter, draft, line, slice_from(text, label));
        return draft;
    }
    return NULL;
}

void gather_text(struct splitter *splitter, struct line line, const struct prefix *prefix)
{
    if (!keeps_text(splitter)) {
        splitter->doc->skipped_lines++;
        return;
    }
    struct process_state *process = gather_process(splitter, prefix);
    struct draft *text =
        process->open ? process->open : gather_start(splitter, process, prefix, NULL);
    VEC_PUSH(&splitter->doc->arena, text->as_text, line);
}
