#include "read/item/strays.h"

#include "base/input/prefix.h"
#include "base/syntax/scan.h"
#include "read/dialect/extent.h"

/* What Python's JSON loggers, structlog and Docker call a record's text. */
#define MESSAGE_KEYS "message msg event log"

static bool continues(struct stray_run *run, struct slice text, bool after_chatter)
{
    struct draft *draft = run->draft;
    const struct extent before = draft->extent;
    const struct lines taken = {"", draft->lines.at, draft->lines.len};
    if (run->has_heading ? draft->type->continues(&draft->extent, text, taken)
                         : headless_continues(&draft->extent, text, after_chatter))
        return true;
    draft->extent = before;
    return false;
}

static bool offer_behind(struct splitter *splitter, struct stray_run *run, struct line line,
                         struct slice label, bool after_chatter)
{
    if (!logger_peel(&line.text, label) && !run->draft->extent.in_string)
        return false;
    if (line.text.len == 0 && !run->draft->extent.in_string)
        return true;
    if (line.text.len > 0 && !continues(run, line.text, after_chatter))
        return false;
    if (run->draft->type == &graph_kind)
        run->draft->extent.confirmed |= headless_is_printed_by_fx(slice_trim_left(line.text));
    run->label = label;
    VEC_PUSH(&splitter->doc->arena, run->draft->lines, line);
    return true;
}

/* The first line may have words of its own after the label: `INFO:app: captured: graph():`. */
static bool offer(struct splitter *splitter, struct stray_run *run, struct line line,
                  bool after_chatter)
{
    if (!run->draft)
        return false;
    if (run->draft->lines.len == 1 && !after_chatter &&
        offer_behind(splitter, run, line, logger_shared_label(run->label, line.text), false))
        return true;
    if (offer_behind(splitter, run, line, run->label, after_chatter))
        return true;
    /* An item with a heading ends as any does, at the logger's first line that is not its own. */
    if (run->has_heading && run->draft->extent.confirmed && logger_peel(&line.text, run->label))
        run->draft = NULL;
    return false;
}

/* `*label` is all that stands before the heading or the node. The blanks after it are indentation.
 */
static struct slice split_label(struct slice text, size_t at, struct slice *label)
{
    *label = slice_trim_right(slice_upto(text, at));
    return slice_from(text, label->len);
}

static bool graph_opens_at_heading(struct extent *extent, struct slice *text, struct slice *label,
                                   const struct origin *origin)
{
    const size_t at = graph_heading_offset(*text);
    const struct slice heading = split_label(*text, at, label);
    if (at == NOT_FOUND || !(graph_opens_after_label(extent, heading, origin) ||
                             graph_function_opens(extent, heading, origin) ||
                             graph_signature_opens(extent, heading, origin)))
        return false;
    *text = heading;
    return true;
}

/* Their later lines go by their looks, since the logger's next message has the same label. */
static const struct item_kind *type_at_heading(struct extent *extent, struct slice *text,
                                               struct slice *label)
{
    for (size_t row = 0; item_kinds[row]; row++) {
        const struct item_kind *type = item_kinds[row];
        for (size_t i = 0; i < MOST_HEADINGS && type->headings[i]; i++) {
            const size_t at = slice_find(*text, type->headings[i]);
            if (at == NOT_FOUND)
                continue;
            const struct slice heading = split_label(*text, at, label);
            if (type->readers[0].opens(extent, heading, &(struct origin){NONE})) {
                *text = heading;
                return type;
            }
        }
    }
    return NULL;
}

static bool opens_at_node(struct extent *extent, struct slice *text, struct slice *label)
{
    enum dialect dialect = DIALECT_CODE;
    const size_t at = headless_find(*text, &dialect);
    if (at == NOT_FOUND)
        return false;
    *text = split_label(*text, at, label);
    headless_open(extent, *text, dialect);
    /* An error names the node that raised it, and failed compiles are chatter. */
    return !slice_ends(*label, "While executing");
}

static void open_run(struct splitter *splitter, struct strays *strays, struct line line,
                     const struct prefix *prefix)
{
    struct stray_run run = {0};
    struct extent extent = {.arena = &splitter->scratch};
    const struct item_kind *type =
        prefix->origin.logged ? NULL : type_at_heading(&extent, &line.text, &run.label);
    run.has_heading =
        type || graph_opens_at_heading(&extent, &line.text, &run.label, &prefix->origin);
    /* Logged source code has comments of its own. */
    if ((!run.has_heading && !opens_at_node(&extent, &line.text, &run.label)) ||
        (prefix->origin.logged && slice_starts(slice_trim_left(run.label), "#")))
        return;
    if (!strays->spare)
        strays->spare = ARENA_NEW(&splitter->scratch, struct draft, 1);
    run.draft = strays->spare;
    *run.draft = (struct draft){type ? type : &graph_kind, *prefix,        prefix_time(prefix),
                                .extent = extent,          .closed = true, .stray = true,
                                .lines = run.draft->lines};
    run.draft->lines.len = 0;
    VEC_PUSH(&splitter->doc->arena, run.draft->lines, line);
    strays->doubtful = run;
}

/* Whether `text` reads what the last statement of an unsure run defined. */
static bool reads_last_result(const struct stray_run *run, struct slice text)
{
    struct slice last = slice_trim_left(VEC_LAST(run->draft->lines).text), before;
    const struct slice name = slice_take(&last, is_word);
    return !run->has_heading && slice_cut(text, " = ", &before, &text) && has_word(text, name);
}

/* Whether a run took the line. Statements that may be chatter wait across other lines, since a node
 * below may show that they are not. */
static bool continue_run(struct splitter *splitter, struct strays *strays, struct line line)
{
    struct stray_run *doubtful = &strays->doubtful;
    if (doubtful->draft && (!doubtful->interrupted || reads_last_result(doubtful, line.text)) &&
        offer(splitter, doubtful, line, false)) {
        doubtful->interrupted = false;
        return true;
    }
    doubtful->interrupted = true;
    strays->after_chatter = !offer(splitter, &strays->sure, line, strays->after_chatter);
    return !strays->after_chatter;
}

static void adopt_if_sure(struct splitter *splitter, struct strays *strays)
{
    if (!strays->doubtful.draft || !strays->doubtful.draft->extent.confirmed)
        return;
    strays->sure = strays->doubtful;
    strays->doubtful.draft = strays->spare = NULL;
    strays->after_chatter = false;
    VEC_PUSH(&splitter->scratch, splitter->drafts, strays->sure.draft);
}

/* A traceback quotes a line under each frame, and that may be a line of FX's code. */
static bool is_quoted(struct strays *strays, struct slice text)
{
    const bool after_frame = strays->after_frame;
    strays->after_frame = slice_contains(text, "<eval_with_key>") &&
                          slice_contains(text, "File \"") && is_word(slice_end(text)[-1]) &&
                          slice_contains(text, "\", line ") && !slice_ends(text, " = None");
    return after_frame;
}

static void sift_line(struct splitter *splitter, struct strays *strays, struct line line,
                      const struct prefix *prefix)
{
    if (line.text.len > 0 && !is_quoted(strays, line.text) && !continue_run(splitter, strays, line))
        open_run(splitter, strays, line, prefix);
    adopt_if_sure(splitter, strays);
}

static struct slice unquote(struct arena *arena, struct slice string)
{
    if (!slice_has_byte(string, '\\'))
        return (struct slice){string.ptr + 1, string.len - 2};
    struct buf text = {.arena = arena};
    value_print(&text, string, (struct value_style){.bare = true});
    return buf_slice(&text);
}

/* A logger that writes JSON, or a repr, puts a graph in one string with escaped newlines. Its lines
 * all get the number of this one. `messages` is NULL unless the line is a JSON object, whose
 * message may also be one line of a graph that goes on in the next object. Returns whether a graph
 * began. */
static bool sift_strings(struct splitter *splitter, struct strays *messages, struct line line,
                         const struct prefix *prefix)
{
    const size_t drafts = splitter->drafts.len;
    struct slice rest = line.text, key = SLICE(""), string;
    while (rest.len > 0) {
        /* The apostrophe of "can't" opens no string; the quote of b'...' does. */
        if (slice_take(&rest, is_word).len > 1)
            slice_eat(&rest, "'");
        if (!scan_string(&rest, &string)) {
            rest = slice_from(rest, scan_stride(rest));
            continue;
        }
        const bool is_message = messages && slice_among(key, MESSAGE_KEYS);
        key = slice_starts(rest, ":") ? (struct slice){string.ptr + 1, string.len - 2} : SLICE("");
        if (!is_message && !slice_contains(string, "\\n") &&
            !(messages && slice_contains(string, "= ")))
            continue;
        struct strays own = {0};
        for (struct slice text = unquote(&splitter->doc->arena, string), part;
             slice_next_line(&text, &part);)
            sift_line(splitter, is_message ? messages : &own, peel_line(part, line.number), prefix);
    }
    return splitter->drafts.len > drafts;
}

static bool is_label_byte(char c)
{
    return !strchr("{(=#", c);
}

/* It may follow a label, such as a container's name, but not code that holds a dict. */
static bool is_json_object(const struct strays *strays, struct slice text)
{
    if (!slice_ends(text, "}") || (strays->sure.draft && strays->sure.draft->extent.in_string))
        return false;
    slice_take(&text, is_label_byte);
    return slice_starts(text, "{\"") && slice_contains(text, "\":");
}

void strays_sift(struct splitter *splitter, struct strays *strays, struct line line,
                 const struct prefix *prefix)
{
    /* Inductor's code is Python that calls ATen, and no graph. */
    if (!graph_may_be_in(&prefix->origin) || slice_is(prefix->origin.artifact, "output_code"))
        return;
    if (!prefix->origin.logged && is_json_object(strays, line.text)) {
        sift_strings(splitter, strays, line, prefix);
        return;
    }
    if (is_quoted(strays, line.text))
        return;
    /* PyTorch's own artifacts quote graphs in strings, as a cache's key does. */
    const bool has_escapes = prefix->origin.artifact.len == 0 && slice_contains(line.text, "\\n");
    if (!continue_run(splitter, strays, line) &&
        !(has_escapes && sift_strings(splitter, NULL, line, prefix)))
        open_run(splitter, strays, line, prefix);
    adopt_if_sure(splitter, strays);
}

/* buf1 = torch.ops.aten.cummax.default(buf0), which FX would follow with what it frees. */
static bool fills_buffer(struct slice text)
{
    struct slice name = slice_take(&text, is_word);
    return slice_take_last(&name, is_digit).len > 0 && slice_ends(name, "buf") &&
           slice_starts(text, " = torch.ops.") && !slice_ends(text, " = None");
}

/* Such a line is no sign of a graph, but a graph may have a node of that name. */
static void sift_without_evidence(struct splitter *splitter, struct strays *strays,
                                  struct line line, const struct prefix *prefix)
{
    struct stray_run *doubtful = &strays->doubtful;
    uint8_t state = doubtful->draft ? doubtful->draft->extent.state : 0;
    if (!continue_run(splitter, strays, line)) {
        open_run(splitter, strays, line, prefix);
        state = 0;
    }
    if (doubtful->draft && !doubtful->has_heading) {
        doubtful->draft->extent.confirmed = false;
        doubtful->draft->extent.state = state;
    }
    adopt_if_sure(splitter, strays);
}

/* Above each kernel, Inductor quotes the nodes that it was made from. */
static void sift_listing(struct splitter *splitter, const struct draft *listing)
{
    const struct prefix prefix = {{listing->prefix.origin.rank, listing->prefix.origin.process}};
    struct strays strays = {0};
    bool in_fragment = false;
    VEC_EACH (const struct line, line, listing->lines) {
        const struct slice text = slice_trim_left(line->text);
        in_fragment =
            slice_is(text, "# Graph fragment:") || (in_fragment && slice_starts(text, "#   %"));
        if (in_fragment)
            continue;
        if (fills_buffer(text))
            sift_without_evidence(splitter, &strays, *line, &prefix);
        else
            strays_sift(splitter, &strays, *line, &prefix);
    }
}

void strays_sift_listings(struct splitter *splitter)
{
    struct draft *const *drafts = splitter->drafts.at;
    const size_t count = splitter->drafts.len;
    memset(&splitter->drafts, 0, sizeof splitter->drafts);
    for (size_t i = 0; i < count; i++) {
        const struct draft *draft = drafts[i];
        VEC_PUSH(&splitter->scratch, splitter->drafts, drafts[i]);
        const size_t first_found = splitter->drafts.len;
        if (draft->extent.confirmed && draft->type->facet_in_log &&
            (draft->bare || !draft->prefix.origin.logged))
            sift_listing(splitter, draft);
        /* Their lines were not counted as chatter. */
        for (size_t j = first_found; j < splitter->drafts.len; j++)
            splitter->drafts.at[j]->stray = false;
    }
}

void strays_end(struct strays *strays, uint32_t first_taken)
{
    struct draft *draft = strays->sure.draft;
    if (draft && draft->lines.at[0].number >= first_taken)
        draft->extent.confirmed = draft->stray = false;
    strays->sure.draft = strays->doubtful.draft = NULL;
    strays->after_frame = false;
}
