#include "read/item/listen.h"

/* Without a prefix, nothing marks the end of a message. */
enum { MOST_LOOSE_LINES = 200, MOST_LINES = 5000, LONGEST_LINE = 2000 };

void listener_begin(struct listener *listener, struct doc *doc, struct arena *scratch)
{
    *listener = (struct listener){doc,
                                  scratch,
                                  .texts.arena = &doc->arena,
                                  .mentions.arena = scratch,
                                  .line_before.arena = scratch,
                                  .writer_keys.arena = scratch,
                                  .graph.text.arena = scratch,
                                  .file_keys.arena = scratch,
                                  .text.arena = scratch,
                                  .pass_names.arena = scratch};
}

const struct event *listener_keep(struct listener *listener, const struct event *event)
{
    struct doc *doc = listener->doc;
    struct event *copy = ARENA_NEW(&doc->arena, struct event, 1);
    *copy = *event;
    copy->origin.artifact = (struct slice){0};
    copy->graph = event->graph.len > 0 ? arena_copy(&doc->arena, event->graph) : event->graph;
    struct trouble *trouble = &copy->trouble;
    struct shape_note *shape = &copy->shape;
    struct slice *const texts[] = {
        &copy->origin.compile_id, &copy->function.name,  &copy->function.file,
        &copy->release,           &trouble->type,        &trouble->reason,
        &trouble->explanation,    &trouble->hint,        &trouble->at.file,
        &trouble->at.code,        &trouble->caller.file, &trouble->caller.code,
        &shape->symbol,           &shape->source,        &shape->text,
        &shape->at.file,          &shape->at.code,       &copy->called_at.file,
        &copy->called_at.code};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = keep_once(&listener->texts, *texts[i]);
    for (enum config_module module = 0; module < CONFIGS; module++)
        copy->settings[module] = keep_once(&listener->texts, event->settings[module]);
    return copy;
}

void listener_emit(struct listener *listener, const struct event *event)
{
    const struct event *copy = listener_keep(listener, event);
    VEC_PUSH(&listener->doc->arena, listener->doc->events, copy);
}

struct cost *cost_add(struct listener *listener, struct cost cost)
{
    struct cost *copy = ARENA_NEW(&listener->doc->arena, struct cost, 1);
    *copy = cost;
    copy->origin.compile_id = keep_once(&listener->texts, cost.origin.compile_id);
    copy->origin.artifact = (struct slice){0};
    VEC_PUSH(&listener->doc->arena, listener->doc->costs, copy);
    return copy;
}

static void end_message(struct listener *listener, struct message *message)
{
    if (message->form == MESSAGE_NONE)
        return;
    struct arena arena = {0};
    if (message_read(&arena, message->form, buf_slice(&message->text), &message->event)) {
        listener_emit(listener, &message->event);
        listener->has_message = true;
    }
    arena_free(&arena);
    message->form = MESSAGE_NONE;
    message->label.len = 0;
    listener->open--;
}

void listener_flush(struct listener *listener)
{
    for (size_t i = 0; listener->open > 0 && i < listener->writers.len; i++)
        end_message(listener, &listener->writers.at[i]->message);
}

/* A rank's log and its tracebacks are one stream, though only the log names the process. */
struct writer_state *listener_writer(struct listener *listener, const struct origin *origin)
{
    const uint32_t key[] = {origin->rank, origin->rank == NONE ? origin->process : 0};
    const uint32_t id = intern_copy(&listener->writer_keys, BYTES_OF(key));
    if (id == listener->writers.len) {
        struct writer_state *writer = ARENA_NEW(listener->scratch, struct writer_state, 1);
        struct message *message = &writer->message;
        message->text.arena = message->site.arena = message->label.arena = listener->scratch;
        VEC_PUSH(listener->scratch, listener->writers, writer);
    }
    return listener->writers.at[id];
}

static void add_line(struct message *message, struct slice text, enum message_form form)
{
    buf_add(&message->text, slice_upto(text, LONGEST_LINE));
    buf_byte(&message->text, '\n');
    message->lines++;
    if (text.len == 0)
        return;
    message->chained = message_chains(slice_trim_left(text));
    message->has_exception =
        !message->chained && (message->has_exception || form == MESSAGE_EXCEPTION);
    message->in_worker = slice_ends(text, "exception occurred in a subprocess:") ||
                         (message->in_worker && !message_is_trailer(text));
    if (slice_indent(text) == 0 && !slice_starts(text, "│"))
        message->loose_lines++;
    else if (!message->has_exception)
        message->loose_lines = 0;
}

static void start_message(struct listener *listener, struct message *message, struct line line,
                          const struct prefix *prefix, enum message_form form)
{
    *message = (struct message){
        form,
        {.line = line.number, .origin = prefix->origin, .time = prefix_time(prefix)},
        message->text,
        message->site,
        message->label};
    message->event.origin.compile_id = keep_once(&listener->texts, prefix->origin.compile_id);
    if (slice_is(prefix->origin.artifact, "graph_breaks"))
        message->event.kind = EVENT_BREAK;
    message->text.len = message->site.len = 0;
    buf_add(&message->site, prefix->site);
    listener->open++;
    add_line(message, slice_trim_left(line.text), form);
}

/* Whether a line that could start a message is, where it stands, part of this one. */
static bool is_inner(const struct message *message, struct slice text, enum message_form form)
{
    if (message->form == MESSAGE_BUILTIN)
        return false;
    if (message->form == MESSAGE_EXPLAINED)
        return (form == MESSAGE_NONE || form == MESSAGE_BACKEND) &&
               !slice_is(text, "Ops per Graph:") && !slice_is(text, "Out Guards:");
    if (form == MESSAGE_BREAK)
        return slice_starts(text, "Graph break: from user code") &&
               slice_starts(buf_slice(&message->text), "Graph break from") &&
               !slice_contains(buf_slice(&message->text), "from user code");
    if (form == MESSAGE_NONE || form == MESSAGE_BACKEND)
        return true;
    if (form != MESSAGE_TRACEBACK && form != MESSAGE_EXCEPTION)
        return false;
    if (message->form <= MESSAGE_BACKWARD || message->in_worker)
        return true;
    return form == MESSAGE_TRACEBACK ? message->chained : !message->has_exception;
}

static bool continues(const struct message *message, struct slice text, const struct prefix *prefix,
                      enum message_form form)
{
    const struct origin *origin = &message->event.origin;
    if (message->form == MESSAGE_NONE || message->lines > MOST_LINES ||
        !is_inner(message, text, form))
        return false;
    if (!prefix->origin.logged)
        return message->loose_lines < MOST_LOOSE_LINES &&
               (!origin->logged || message->bare || message->lines == 1);
    return origin->logged && slice_equal(buf_slice(&message->site), prefix->site) &&
           slice_equal(origin->compile_id, prefix->origin.compile_id);
}

/* An exception that is logged was caught, and it is the catcher who reports a failure. */
static bool may_open(enum message_form form, const struct origin *origin)
{
    if (origin->artifact.len > 0)
        return (form == MESSAGE_BREAK || form == MESSAGE_SUPPRESSED) &&
               slice_is(origin->artifact, "graph_breaks");
    return form != MESSAGE_NONE && (form <= MESSAGE_BACKEND || !origin->logged);
}

/* A server's logger, srun --label or docker compose puts a label in front of each line of a
 * traceback: "ERROR 08-12 10:00:00 [core.py:700] ". A progress bar may precede just the first. */
static struct slice take_first_label(struct slice *text)
{
    struct slice label = *text;
    if (!slice_eat_suffix(&label, TRACEBACK_HEADING) || slice_trim(label).len == 0)
        return SLICE("");
    /* A record of PyTorch's that starts inside the line is heard again, as that. */
    struct prefix inner = {0};
    struct slice record = *text;
    if (prefix_find_inside(&record, &inner))
        return SLICE("");
    *text = slice_from(*text, label.len);
    return label;
}

/* Later labels differ in their digits only. */
static void take_later_label(struct slice *text, struct slice label)
{
    const struct slice words = slice_trim_right(label);
    for (size_t i = 0; i < words.len; i++)
        if (i == text->len ||
            (text->ptr[i] != words.ptr[i] && !(is_digit(text->ptr[i]) && is_digit(words.ptr[i]))))
            return;
    *text = slice_from(*text, label.len);
}

/* Returns the label of a traceback's first line. An item in the error's text needs its lines bare
 * too, so `shared` loses any label. */
static struct slice take_label(struct listener *listener, struct slice *text, struct slice *shared,
                               const struct origin *origin)
{
    peel_any_margin(text);
    const size_t len = text->len;
    const struct slice label = take_first_label(text);
    if (listener->open > 0 && label.len == 0)
        take_later_label(text, buf_slice(&listener_writer(listener, origin)->message.label));
    if (text->len < len)
        *shared = *text;
    return label;
}

static void start_headless(struct listener *listener, struct message *message, struct line line,
                           const struct prefix *prefix, enum message_form form,
                           struct slice heading)
{
    start_message(listener, message, (struct line){heading, line.number}, prefix, form);
    add_line(message, line.text, MESSAGE_NONE);
    message->event.is_fragment = true;
}

/* These records are a heading and a traceback. Without the heading, the file that logged them tells
 * them apart. The errors about sizes are logged on their way up. */
static enum message_form warning_from(struct slice site)
{
    if (slice_contains(site, "_aot_autograd/"))
        return MESSAGE_BACKWARD;
    if (slice_contains(site, "torch/_guards.py") || slice_contains(site, "/recording.py"))
        return MESSAGE_TRACEBACK;
    return slice_contains(site, "convert_frame") ? MESSAGE_SUPPRESSED : MESSAGE_NONE;
}

/* A paste may start anywhere, so the later lines of a message can open it. Deeper in a log they are
 * more likely the rest of a message that was already read. */
static bool start_cut_message(struct listener *listener, struct message *message, struct line line,
                              const struct prefix *prefix)
{
    const struct slice text = slice_trim_left(line.text),
                       before = buf_slice(&listener->line_before);
    const bool is_bare = !prefix->origin.logged && !listener->doc->is_log;
    struct stack_frame frame;
    if (slice_is(text, "to include these operations in the captured graph.")) {
        start_headless(listener, message, line, prefix, MESSAGE_BREAK, SLICE(ITEM_WARNING));
        message->bare = !prefix->origin.logged;
    } else if (slice_starts(text, "Graph Break Reason: ")) {
        start_headless(listener, message, line, prefix, MESSAGE_BREAK, SLICE("Graph break: "));
    } else if (!listener->has_logged && warning_from(prefix->site) != MESSAGE_NONE &&
               (slice_indent(line.text) > 0 || slice_is(text, TRACEBACK_HEADING))) {
        start_headless(listener, message, line, prefix, warning_from(prefix->site),
                       SLICE(TRACEBACK_HEADING));
    } else if (is_bare && before.len > 0 &&
               (message_is_trailer(text) ||
                (slice_starts(text, "Explanation: ") && slice_indent(line.text) == 2))) {
        start_headless(listener, message, line, prefix, MESSAGE_EXCEPTION, before);
    } else if (is_bare && stack_frame_read(text, &frame)) {
        start_headless(listener, message, line, prefix, MESSAGE_TRACEBACK,
                       SLICE(TRACEBACK_HEADING));
    } else {
        return false;
    }
    return true;
}

/* A list of explain()'s break_reasons is one line. Returns whether it had any. */
static bool hear_listed_breaks(struct listener *listener, struct line line,
                               const struct prefix *prefix)
{
    const size_t events = listener->doc->events.len;
    struct arena arena = {0};
    for (struct slice before; slice_cut(line.text, LISTED_BREAK, &before, &line.text);) {
        struct event event = {.line = line.number, .origin = prefix->origin};
        if (message_read(&arena, MESSAGE_LISTED,
                         slice_upto(line.text, slice_find(line.text, LISTED_BREAK)), &event))
            listener_emit(listener, &event);
    }
    arena_free(&arena);
    return listener->doc->events.len > events;
}

/* Returns whether a line that is outside every message starts one after all. */
static bool start_unusual(struct listener *listener, struct line line, const struct prefix *prefix)
{
    const struct slice text = slice_trim_left(line.text);
    struct exception exception;
    if (prefix->origin.artifact.len > 0 || text.len == 0)
        return false;
    listener->doc->has_cache_miss |=
        slice_contains(prefix->site, "cache.py") &&
        (slice_contains(text, " cache miss for key ") || slice_starts(text, "Bypassing "));
    struct message *message = &listener_writer(listener, &prefix->origin)->message;
    if (message->form != MESSAGE_NONE)
        return false;
    if (!prefix->origin.logged && hear_listed_breaks(listener, line, prefix))
        return true;
    if (!prefix->origin.logged && exception_find(text, &exception)) {
        start_message(listener, message, line, prefix, MESSAGE_EXCEPTION);
        return message->event.is_fragment = true;
    }
    if (listener->has_message)
        return false;
    if (start_cut_message(listener, message, line, prefix))
        return true;
    listener->line_before.len = 0;
    buf_add(&listener->line_before, slice_upto(text, LONGEST_LINE));
    return false;
}

static bool hear_message(struct listener *listener, struct line line, struct slice label,
                         const struct prefix *prefix)
{
    const struct slice text = slice_trim_left(line.text);
    enum message_form form = message_opens(text);
    if (form == MESSAGE_NONE && !prefix->origin.logged && builtin_warning(text).len > 0)
        form = MESSAGE_BUILTIN;
    if (listener->open == 0 && form == MESSAGE_NONE)
        return start_unusual(listener, line, prefix);
    struct message *message = &listener_writer(listener, &prefix->origin)->message;
    struct message *logged = listener->latest_logged;
    /* Under a plain logging handler only the first line of a record has a prefix. */
    if (!prefix->origin.logged && prefix->origin.rank == NONE && logged &&
        continues(logged, text, prefix, form))
        message = logged;
    if (continues(message, text, prefix, form)) {
        message->bare = !prefix->origin.logged;
        add_line(message, line.text, form);
        return true;
    }
    /* The program's own output may fall between the lines of a record. */
    if (form != MESSAGE_NONE || prefix->origin.logged || !message->event.origin.logged ||
        message->bare)
        end_message(listener, message);
    if (!may_open(form, &prefix->origin))
        return start_unusual(listener, line, prefix);
    start_message(listener, message, line, prefix, form);
    buf_add(&message->label, label);
    if (prefix->origin.logged)
        listener->latest_logged = message;
    return true;
}

bool listener_hear(struct listener *listener, struct line *line, const struct prefix *prefix)
{
    struct line bare = *line;
    const struct slice label = prefix->origin.logged
                                   ? SLICE("")
                                   : take_label(listener, &bare.text, &line->text, &prefix->origin);
    const bool in_message = hear_message(listener, bare, label, prefix);
    listener->has_logged |= prefix->origin.logged;
    struct event mention;
    if (!mention_read(&listener->mentions, bare, prefix, &mention))
        return in_message;
    listener_emit(listener, &mention);
    return true;
}
