#include "runs/follow/news.h"

#include "base/core/utf8.h"
#include "base/render/clip.h"
#include "runs/explain/why.h"

enum { DEFAULT_LIMIT = 8, NEAR_LIMIT = 2, WRITER_ITEMS = 2, LABEL_WIDTH = 12 };
enum { REASON_HEAD = 200, REASON_TAIL = 40 };

void news_add(struct news_list *news_list, struct news news)
{
    news.text = arena_copy(&news_list->arena, news.text);
    news.brief = arena_copy(&news_list->arena, news.brief);
    VEC_PUSH(&news_list->arena, news_list->all, news);
}

void news_put(struct sheet *sheet, const struct news *news, bool wraps)
{
    static const struct {
        const char *label;
        enum style style;
    } looks[NEWS_KINDS] = {
        [NEWS_RECOMPILE] = {"recompile", STYLE_WARN}, [NEWS_BREAK] = {"graph break", STYLE_WARN},
        [NEWS_FAILURE] = {"failure", STYLE_BAD},      [NEWS_COMPILED] = {"compiled", STYLE_GOOD},
        [NEWS_UPDATE] = {"update", STYLE_DIM},        [NEWS_NOTE] = {"note", STYLE_INFO},
    };
    sheet_line(sheet);
    sheet_put(sheet, news->is_urgent ? STYLE_BAD : looks[news->kind].style,
              slice_of(looks[news->kind].label));
    sheet_pad(sheet, LABEL_WIDTH);
    sheet_hang(sheet);
    (wraps ? sheet_flow : sheet_put)(sheet, STYLE_PLAIN, news->text);
}

void news_put_row(struct sheet *sheet, const struct news *news)
{
    struct news shown = *news;
    if (LABEL_WIDTH + utf8_width(news->text) > sheet->width && news->brief.len > 0)
        shown.text = news->brief;
    news_put(sheet, &shown, false);
}

void reporter_begin(struct reporter *reporter, struct news_list *news_list, const struct doc *doc,
                    const struct selection *selection)
{
    *reporter = (struct reporter){news_list, doc, selection};
    reporter->recent_keys.arena = reporter->told_as.keys.arena = &reporter->arena;
    compiles_begin(&reporter->compiles, &reporter->arena);
}

/* One thing to say. It is known by its kind and `identity`, so that it is said once. */
struct story {
    enum news_kind kind;
    uint32_t identity[2];
    uint32_t line; /* of its message, which can read differently once it has grown; or 0 */
    struct origin origin;
    struct function function;
    uint32_t ordinal; /* among the compiles of its frame, from 1; or 0 */
    struct slice text;
    struct slice gist; /* of the text, if that names a place */
};

static struct recent *recent_of(struct reporter *reporter, uint32_t rank, uint32_t process,
                                struct slice frame)
{
    char key[96];
    snprintf(key, sizeof key, "%u %u %.*s", rank, process, SLICE_ARGS(frame));
    const uint32_t id = intern_copy(&reporter->recent_keys, slice_of(key));
    if (id == reporter->recents.len)
        VEC_PUSH(&reporter->arena, reporter->recents,
                 ARENA_NEW(&reporter->arena, struct recent, 1));
    return reporter->recents.at[id];
}

static struct recent *frame_of(struct reporter *reporter, const struct origin *origin)
{
    return recent_of(reporter, origin->rank, origin->process, compile_frame(origin->compile_id));
}

static void add_origin(struct buf *out, const struct origin *origin)
{
    if (origin->rank != NONE)
        buf_printf(out, "rank %u ", origin->rank);
    if (origin->compile_id.len > 0)
        buf_printf(out, "[%.*s] ", SLICE_ARGS(origin->compile_id));
}

/* "rank 1 [0/2] step: n changed" */
static struct slice brief_of(struct reporter *reporter, struct arena *arena,
                             const struct story *story)
{
    enum { NAME_COLUMNS = 12 };
    const struct function *function = story->origin.compile_id.len > 0
                                          ? &frame_of(reporter, &story->origin)->function
                                          : &story->function;
    const struct slice name = function_resumed(function->name);
    const struct slice text = story->gist.len > 0 ? story->gist : story->text;
    struct buf brief = {.arena = arena};
    add_origin(&brief, &story->origin);
    if (name.len > 0 && utf8_width(name) <= NAME_COLUMNS)
        buf_printf(&brief, "%.*s: ", SLICE_ARGS(name));
    buf_add(&brief, clip_bytes(text, REASON_HEAD));
    return buf_slice(&brief);
}

/* "rank 1 [0/2] step (a.py:4), compile 3 of 8". Returns whether that is near the limit. */
static bool add_subject(struct buf *out, struct reporter *reporter, const struct story *story)
{
    const struct origin *origin = &story->origin;
    struct function function = story->function;
    if (origin->compile_id.len > 0) {
        struct function *known = &frame_of(reporter, origin)->function;
        function = *known = function.name.len > 0 ? function : *known;
    }
    add_origin(out, origin);
    if (function.name.len > 0)
        buf_text(out, compile_title(out->arena, &(struct frame_compile){.function = function}));
    const uint32_t number = compile_number(origin->compile_id);
    const uint32_t ordinal = number != NONE ? number + 1 : story->ordinal;
    const uint32_t limit = reporter->limit > 0 ? reporter->limit : DEFAULT_LIMIT;
    buf_text(out, ordinal > 0 && function.name.len > 0 ? ", " : "");
    if (ordinal > limit)
        buf_printf(out, "compile %u, past the %slimit of %u", ordinal,
                   reporter->limit > 0 ? "" : "default ", limit);
    else if (ordinal > 0)
        buf_printf(out, "compile %u of %u", ordinal, limit);
    out->len -= slice_ends(buf_slice(out), " ");
    return ordinal > 1 && ordinal + NEAR_LIMIT > limit;
}

/* Its index in `told`, which is past the end for a new story. */
static uint32_t story_index(struct reporter *reporter, const struct story *story)
{
    const uint32_t own[] = {story->kind, story->identity[0], story->identity[1]},
                   line[] = {story->kind, NONE, story->line};
    const struct slice message = story->line > 0 ? BYTES_OF(line) : BYTES_OF(own);
    const uint32_t by_own =
        *map_slot(&reporter->told_as, BYTES_OF(own), (uint32_t)reporter->told.len);
    const uint32_t index = *map_slot(&reporter->told_as, message, by_own);
    return *map_slot(&reporter->told_as, BYTES_OF(own), index) = index;
}

static void tell(struct reporter *reporter, struct arena *scratch, const struct story *story)
{
    if (!selection_holds(reporter->selection, &story->origin))
        return;
    const uint32_t id = story_index(reporter, story);
    const uint64_t hash = hash_bytes(story->text);
    const bool is_new = id == reporter->told.len;
    if (is_new)
        VEC_PUSH(&reporter->arena, reporter->told, hash);
    else if (reporter->told.at[id] == hash)
        return;
    reporter->told.at[id] = hash;
    struct buf text = {.arena = scratch};
    const bool is_near = add_subject(&text, reporter, story);
    buf_text(&text, text.len > 0 && story->text.len > 0 ? ": " : "");
    buf_add(&text, clip_middle(scratch, story->text, REASON_HEAD, REASON_TAIL));
    news_add(reporter->news_list,
             (struct news){is_new ? story->kind : NEWS_UPDATE, buf_slice(&text),
                           is_near && is_new && story->kind == NEWS_RECOMPILE,
                           brief_of(reporter, scratch, story)});
}

/* Dynamo may report a break once for each attempt at a compile. */
static void tell_break(struct reporter *reporter, struct arena *scratch, struct story story,
                       uint32_t compile, const struct event *event)
{
    const struct user_line *at = &event->trouble.at;
    if (at->line == 0 && event->trouble.reason.len == 0)
        return;
    const struct graph_break *known =
        break_at(&reporter->compiles, scratch,
                 at->line > 0 ? *at : (struct user_line){event->trouble.reason});
    const struct trouble *trouble = known && event->is_notice ? &known->trouble : &event->trouble;
    story.gist = trouble->reason;
    story.kind = NEWS_BREAK;
    story.identity[0] = compile == NONE ? event->line : compile;
    story.identity[1] =
        compile == NONE || !known ? NONE : (uint32_t)(known - reporter->compiles.breaks.at);
    story.text = after_place(scratch, *trouble_place(trouble), ": ", trouble->reason);
    tell(reporter, scratch, &story);
}

static void tell_result(struct reporter *reporter, struct arena *scratch, struct story story,
                        const struct frame_compile *compile)
{
    story.kind = compile_failed(compile) ? NEWS_FAILURE : NEWS_COMPILED;
    story.text = compile_failed(compile) ? slice_of(result_words[compile->result].news)
                                         : seconds_text(scratch, compile->timing.seconds);
    if (compile->result > RESULT_SKIPPED) {
        const struct slice error = after_place(scratch, *trouble_place(&compile->trouble), ": ",
                                               compile_error(scratch, compile));
        story.text = arena_join(scratch, story.text, ": ", error);
        story.gist = trouble_gist(&compile->trouble);
    }
    tell(reporter, scratch, &story);
}

static void hear_event(struct reporter *reporter, struct arena *scratch, const struct event *event)
{
    struct compiles *compiles = &reporter->compiles;
    const size_t breaks = compiles->breaks.len;
    const uint32_t index = compiles_add_event(compiles, reporter->doc->name, event);
    const struct frame_compile *compile = compile_at(compiles, index);
    const struct story story = {.identity = {compile ? compile->line : event->line},
                                .line = event->line,
                                .origin = compile ? compile->origin : event->origin,
                                .function = compile ? compile->function : event->function};
    if (compile && event->kind == EVENT_END && compile_limit_name(compile))
        slice_to_u32(compile_setting(compile, compile_limit_name(compile)), &reporter->limit);
    if (event->kind == EVENT_BREAK) {
        tell_break(reporter, scratch, story, index, event);
    } else if (compiles->breaks.len > breaks) {
        const struct event implied = {.line = event->line,
                                      .trouble = VEC_LAST(compiles->breaks).trouble};
        tell_break(reporter, scratch, story, NONE, &implied);
    }
    if (compile && (event->kind == EVENT_END || event->result != RESULT_COMPILED) &&
        compile->result != RESULT_UNFINISHED)
        tell_result(reporter, scratch, story, compile);
}

/* An item that comes again takes the place of its earlier self. */
static void remember(struct reporter *reporter, struct recent *recent, const struct item *item,
                     size_t most)
{
    size_t kept = 0;
    const bool repeats =
        recent->items.len > 0 && item_line(VEC_LAST(recent->items)) == item_line(item);
    for (size_t i = !repeats && recent->items.len == most; i + repeats < recent->items.len; i++)
        recent->items.at[kept++] = recent->items.at[i];
    recent->items.len = kept;
    VEC_PUSH(&reporter->arena, recent->items, item);
}

static void add_to_history(struct history *history, const struct item *item)
{
    if (item->guards)
        history_add_set(history, item->guards);
    else
        history_add_report(history, item->report);
}

/* The recent items of the frame, and the writer's last one: up to 2.3, a report names no frame. */
static void recall(struct reporter *reporter, struct history *history, const struct item *item)
{
    const struct origin *origin = &item->origin;
    struct recent *frame = frame_of(reporter, origin);
    struct recent *writer = recent_of(reporter, origin->rank, origin->process, SLICE("writer"));
    struct recent *rank = recent_of(reporter, origin->rank, 0, SLICE("rank"));
    remember(reporter, frame, item, origin->compile_id.len > 0 ? RECENT_ITEMS : 1);
    remember(reporter, writer, item, WRITER_ITEMS);
    remember(reporter, rank, item, WRITER_ITEMS);
    /* The text of an exception does not name its process. */
    const struct recent *own = item->report && item->report->raised ? rank : writer;
    const struct item *before = own->items.len == WRITER_ITEMS ? own->items.at[0] : NULL;
    if (item->report && before && before->report)
        item->report->repeats = failure_report_repeats(item->report, before->report);
    static const struct compiles none;
    history_begin(history, &none);
    for (size_t i = 0; i + 1 < frame->items.len; i++)
        if (frame->items.at[i] != before)
            add_to_history(history, frame->items.at[i]);
    if (before)
        add_to_history(history, before);
    add_to_history(history, item);
    history_finish(history);
}

static void tell_recompile(struct reporter *reporter, struct arena *scratch,
                           const struct item *item, struct story *story)
{
    struct history history;
    recall(reporter, &history, item);
    const struct recompile *last =
        history.recompiles.len > 0 ? &VEC_LAST(history.recompiles) : NULL;
    if (last &&
        (item->report ? last->report == item->report : last->entry == history.entries.len - 1)) {
        const struct finding finding =
            diagnose_recompile(scratch, &history, (uint32_t)history.recompiles.len - 1);
        if (last->report && last->report->function.name.len > 0)
            story->function = last->report->function;
        tell(reporter, scratch,
             &(struct story){NEWS_RECOMPILE,
                             {last->line},
                             0,
                             last->origin,
                             story->function,
                             last->limit ? last->limit->limit + 1 : last->miss_count + 1,
                             why_headline(scratch, &finding)});
    }
    history_free(&history);
}

static void hear_item(struct reporter *reporter, struct arena *scratch, const struct item *item)
{
    const struct doc *doc = reporter->doc;
    const struct failure_report *report = item->report;
    if (report && report_is_echo(doc, report))
        return;
    if (report && report->limit > 0)
        reporter->limit = report->limit;
    const struct frame_compile *compile =
        compile_at(&reporter->compiles, compiles_add_item(&reporter->compiles, doc, item));
    struct story story = {NEWS_COMPILED, {item_line(item)}, .origin = item->origin};
    if (compile)
        story.function = compile->function;
    tell_recompile(reporter, scratch, item, &story);
    if (compile && report && report->form == REPORT_LIMIT) {
        story.identity[0] = compile->line;
        tell_result(reporter, scratch, story, compile);
    } else if (item->guards && !doc->is_trace) {
        story.text = slice_of(counted(scratch, item->guards->leaves, "guard"));
        tell(reporter, scratch, &story);
    }
}

void reporter_hear(struct reporter *reporter, const struct arrival *arrival)
{
    struct arena scratch = {0};
    if (arrival->item)
        hear_item(reporter, &scratch, arrival->item);
    else
        hear_event(reporter, &scratch, arrival->event);
    arena_free(&scratch);
}
