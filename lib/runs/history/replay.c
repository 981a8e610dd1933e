#include "runs/history/history.h"

#include "read/item/event.h"

struct replay {
    struct history *history;
    const struct doc *doc;
    size_t next_event;
    struct intern counted; /* the compiles that are in the history, or that an item will add */
    bool lacks_ids;        /* up to 2.3, a recompile message has none */
    size_t next_set, next_report; /* items; those before them were added out of turn */
    struct arena arena;
};

bool report_is_echo(const struct doc *doc, const struct failure_report *report)
{
    return doc->is_log && !report->origin.logged && report->form == REPORT_RECOMPILE &&
           report->function.name.len == 0 && !report->raised;
}

static bool is_first(struct replay *replay, const struct origin *origin, struct slice id)
{
    const size_t known = replay->counted.keys.len;
    return intern_borrow(&replay->counted, arena_printf(&replay->arena, "%u %u %.*s", origin->rank,
                                                        origin->process, SLICE_ARGS(id))) == known;
}

/* Returns whether this is a recompile that was not counted before. */
static bool count_recompile(struct replay *replay, const struct origin *origin)
{
    return is_recompile_id(origin->compile_id) && is_first(replay, origin, origin->compile_id);
}

/* Compiled autograd numbers its captures of the backward: !0, !1. Each is a new function to Dynamo,
 * but to the user all after the first are recompiles of one. */
static void count_capture(struct replay *replay, const struct event *event)
{
    const struct origin *origin = &event->origin;
    const struct slice capture =
        slice_upto(origin->compile_id, slice_find_byte(origin->compile_id, '/'));
    if (!slice_starts(capture, "!") || slice_is(capture, "!0") ||
        !is_first(replay, origin, capture))
        return;
    history_add_bare(replay->history, origin, place_at(replay->doc->name, event->line), true);
}

/* A trace's reasons do not say which function recompiled, but its metrics do. They are taken in
 * step with the items, since a frame's number means another function after a reset. */
static void replay_events(struct replay *replay, uint32_t before_line)
{
    const struct doc *doc = replay->doc;
    for (; replay->next_event < doc->events.len; replay->next_event++) {
        const struct event *event = doc->events.at[replay->next_event];
        if (event->line >= before_line)
            return;
        const bool shows_id = event->kind == EVENT_MENTION || event->kind == EVENT_START;
        if (shows_id && !replay->lacks_ids && count_recompile(replay, &event->origin))
            history_add_bare(replay->history, &event->origin, place_at(doc->name, event->line),
                             false);
        if (shows_id)
            count_capture(replay, event);
        if (event->kind == EVENT_END && event->function.name.len > 0)
            history_name_frame(replay->history, &event->origin, &event->function);
    }
}

/* The error of fail_on_recompile goes on with each precompiled guard set and the result of its
 * check. They are one refused call, and the first result is its reason if the error has none. */
static const struct failure_report *with_its_checks(struct replay *replay, size_t index)
{
    enum { MOST_LINES_BETWEEN = 4 };
    const struct doc *doc = replay->doc;
    const struct failure_report *error = doc->items.at[index].report;
    for (size_t i = index + 1; error->raised && i + 1 < doc->items.len; i += 2) {
        const struct item *set = &doc->items.at[i];
        const struct failure_report *check = set[1].report;
        if (!set->guards || !check || check->form != REPORT_DEBUG_INFO ||
            set->lines.at[0].number > VEC_LAST(set[-1].lines).number + MOST_LINES_BETWEEN)
            break;
        replay->next_report = i + 2;
        if (error->failures.len > 0)
            continue;
        struct failure_report *joined =
            ARENA_NEW(&replay->history->arena, struct failure_report, 1);
        *joined = *check;
        joined->function = error->function;
        joined->raised = true;
        error = joined;
        history_add_set(replay->history, set->guards);
        replay->next_set = i + 1;
    }
    return error;
}

void replay_doc(struct history *history, const struct doc *doc)
{
    struct replay replay = {history, doc, .counted.arena = &replay.arena};
    for (size_t i = 0; i < doc->items.len; i++) {
        const struct item *item = &doc->items.at[i];
        count_recompile(&replay, &item->origin);
        replay.lacks_ids |= item->report && item->origin.logged && item->origin.compile_id.len == 0;
    }
    for (size_t i = 0; i < doc->items.len; i++) {
        const struct item *item = &doc->items.at[i];
        replay_events(&replay, item->lines.at[0].number);
        if (item->guards && i >= replay.next_set)
            history_add_set(history, item->guards);
        if (item->report && i >= replay.next_report && !report_is_echo(doc, item->report))
            history_add_report(history, with_its_checks(&replay, i));
    }
    replay_events(&replay, NONE);
    arena_free(&replay.arena);
}
