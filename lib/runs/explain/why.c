#include "runs/explain/why.h"

#include "base/render/clip.h"

enum { MOST_VALUES = 6, MOST_IDS = 6, LONGEST_VALUE = 60 };

struct slice why_counts(struct arena *arena, const struct findings *findings)
{
    const size_t entries = findings->run->entries.len;
    const char *recompiles =
        findings->len > 0 ? counted(arena, findings->len, "recompile") : "no recompiles";
    if (entries > 0)
        return arena_printf(arena, "%s, %zu cache %s, %s", recompiles, entries,
                            entries == 1 ? "entry" : "entries",
                            counted(arena, run_guards(findings->run), "guard"));
    const bool is_blind = findings->len == 0 && why_not_recorded(findings->run, TOPIC_RECOMPILES);
    return slice_of(is_blind ? "recompiles not logged" : recompiles);
}

/* A folder goes by its own name, as those of a trace's files are long and tell nothing. */
struct slice why_inputs(struct arena *arena, const struct run *run, bool with_folders)
{
    if (!run->name)
        return slice_of(counted(arena, run->files.count, "file"));
    struct slice name = slice_of(input_name(run->name));
    if (!with_folders)
        name = path_name(slice_trim_endings(name, "/"));
    return run->files.count > 1
               ? arena_printf(arena, "%.*s (%zu files)", SLICE_ARGS(name), run->files.count)
               : name;
}

struct slice why_summary(struct arena *arena, const struct findings *findings)
{
    return arena_join(arena, why_inputs(arena, findings->run, true), ": ",
                      why_counts(arena, findings));
}

/* How much of their start two long values can lose, so that what differs is shown. */
static size_t common_start(struct slice a, struct slice b)
{
    enum { CONTEXT = 8, LONGEST_WHOLE = 30 };
    const size_t same = slice_common_ends(a, b).head;
    if ((a.len <= LONGEST_WHOLE && b.len <= LONGEST_WHOLE) || same < (size_t)2 * CONTEXT)
        return 0;
    return clip_bytes(a, same - CONTEXT).len;
}

struct slice why_headline(struct arena *arena, const struct finding *finding)
{
    const struct slice older = finding->reading.older, newer = finding->reading.newer;
    const size_t skipped = common_start(older, newer);
    struct buf text = {.arena = arena};
    buf_add(&text, finding->headline);
    if (older.len > 0)
        buf_text(&text, newer.len > 0 ? ": " : ": was ");
    else if (newer.len > 0)
        buf_text(&text, is_digit(newer.ptr[0]) ? ": now " : ": ");
    clip_window(&text, older, skipped, LONGEST_VALUE);
    buf_text(&text, older.len > 0 && newer.len > 0 ? " → " : "");
    clip_window(&text, newer, skipped, LONGEST_VALUE);
    return buf_slice(&text);
}

/* The values of one rank, in the order in which they came. */
static void add_later_values(struct buf *out, const finding_group *group)
{
    const struct finding *first = group->at[0];
    struct slice last = first->reading.newer;
    size_t shown = 2;
    for (size_t i = 1; i < group->len && last.len > 0; i++) {
        const struct finding *member = group->at[i];
        const struct slice value = member->reading.newer;
        if (member->recompile->frame != first->recompile->frame || value.len == 0 ||
            slice_equal(value, last) || !slice_equal(member->headline, first->headline))
            continue;
        buf_text(out, " → ");
        if (shown++ == MOST_VALUES) {
            buf_text(out, ELLIPSIS);
            return;
        }
        clip_window(out, value, common_start(last, value), LONGEST_VALUE);
        last = value;
    }
}

static void add_once(struct intern *seen, struct buf *out, struct slice name)
{
    const size_t known = seen->keys.len;
    if (name.len > 0 && intern_copy(seen, name) == known && known <= MOST_IDS)
        buf_printf(out, " %.*s", SLICE_ARGS(known == MOST_IDS ? SLICE("…") : name));
}

static void add_whereabouts(struct buf *out, const finding_group *group)
{
    struct intern ids = {.arena = out->arena}, ranks = ids;
    struct buf id_list = {.arena = out->arena}, rank_list = id_list;
    bool spans_functions = false;
    for (size_t i = 0; i < group->len; i++) {
        spans_functions |= !slice_equal(group->at[i]->function->name, group->at[0]->function->name);
        const struct origin *origin = &group->at[i]->recompile->origin;
        add_once(&ids, &id_list, origin->compile_id);
        if (origin->rank != NONE)
            add_once(&ranks, &rank_list, arena_printf(out->arena, "%u", origin->rank));
    }
    buf_text(out, frame_title(out->arena, group->at[0]->frame));
    if (spans_functions)
        buf_text(out, " and other functions");
    if (ids.keys.len > 0)
        buf_printf(out, ", compile%s%.*s", ids.keys.len > 1 ? "s" : "",
                   SLICE_ARGS(buf_slice(&id_list)));
    if (ranks.keys.len > 0)
        buf_printf(out, "%srank%s%.*s", out->len ? ", " : "", ranks.keys.len > 1 ? "s" : "",
                   SLICE_ARGS(buf_slice(&rank_list)));
}

void why_group(struct sheet *sheet, const struct findings *findings, const finding_group *group)
{
    const struct finding *first = group->at[0], *last = first;
    for (size_t i = 1; i < group->len && !last->recompile->hit_limit; i++)
        last = group->at[i];
    struct buf headline = {.arena = sheet->arena}, where = headline;
    buf_add(&headline, why_headline(sheet->arena, first));
    add_later_values(&headline, group);
    add_whereabouts(&where, group);
    counted_line(sheet, group->len, STYLE_BOLD, buf_slice(&headline));
    labelled_line(sheet, LABEL_INDENT, "in", buf_slice(&where));
    why_details(sheet, findings, first, last, LABEL_INDENT);
}

bool why_shows(const struct findings *findings, const struct finding *finding,
               const struct guard_filter *filter)
{

    if (finding->guard == NONE)
        return !filter->kind &&
               (!filter->source || pattern_finds(filter->source, finding->reading.subject));
    struct arena scratch = {0};
    const bool shows = filter_accepts(filter, entry_set(findings->history, finding->entry),
                                      finding->guard, &(struct buf){.arena = &scratch});
    arena_free(&scratch);
    return shows;
}

static void put_tally(struct sheet *sheet, const struct doc *doc, struct record_tally tally,
                      const char *noun)
{
    if (doc->is_trace && tally.count > 0)
        sheet_paragraph(sheet, STYLE_WARN,
                        arena_printf(sheet->arena, "%s:%u: passed over %s", input_name(doc->name),
                                     tally.first_line, counted(sheet->arena, tally.count, noun)));
}

void input_caveats_view(struct sheet *sheet, const struct run *run)
{
    for (const struct doc *doc = run->files.docs; doc < run->files.docs + run->files.count; doc++) {
        const uint32_t line = doc_cut_off_at(doc);
        const char *name = input_name(doc->name);
        if (line == 0)
            sheet_paragraph(sheet, STYLE_BAD,
                            arena_printf(sheet->arena,
                                         "%s: the input stops abruptly, and may be cut off", name));
        else if (line != NONE)
            sheet_paragraph(sheet, STYLE_BAD,
                            arena_printf(sheet->arena,
                                         "%s:%u: the input is cut off; this is what it has", name,
                                         line));
        put_tally(sheet, doc, doc->corrupt, "corrupt record");
        put_tally(sheet, doc, doc->unknown, "unknown record");
    }
}

void caveats_view(struct sheet *sheet, const struct run *run)
{
    const struct slice failure = run_failure(sheet->arena, run);
    input_caveats_view(sheet, run);
    if (failure.len > 0)
        sheet_paragraph(sheet, STYLE_BAD, short_reason(sheet->arena, failure));
}

void why_view(struct sheet *sheet, const struct findings *findings,
              const struct guard_filter *filter)
{
    sheet_paragraph(sheet, STYLE_BOLD, why_summary(sheet->arena, findings));
    caveats_view(sheet, findings->run);
    VEC_EACH (const finding_group, group, findings->groups) {
        if (why_shows(findings, group->at[0], filter)) {
            sheet_line(sheet);
            why_group(sheet, findings, group);
        }
    }
    if (findings->len > 0 && findings->history->entries.len == 0) {
        sheet_line(sheet);
        sheet_paragraph(
            sheet, STYLE_DIM,
            SLICE("TORCH_LOGS=guards,recompiles would also show new values, source lines "
                  "and the other guards that changed."));
    }
}
