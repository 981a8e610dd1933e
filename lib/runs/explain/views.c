#include "runs/explain/views.h"

#include "read/guard/describe.h"
#include "runs/diagnose/changes.h"

enum { MOST_TALLIES = 15, LONGEST_ROW = 4096, ROOM_FOR_PLACE = 24 };

struct slice entry_title(struct arena *arena, const struct history *history, uint32_t entry)
{
    const struct guard_set *set = entry_set(history, entry);
    const struct frame *frame = entry_frame(history, entry);
    struct buf text = {.arena = arena};
    if (set->origin.compile_id.len > 0)
        buf_printf(&text, "entry %.*s", SLICE_ARGS(set->origin.compile_id));
    else
        buf_text(&text, place_text(arena, "", input_line(set->file, set->line), ""));
    if (frame->function.name.len > 0)
        buf_printf(&text, " of %s", frame_title(arena, frame));
    if (set->origin.rank != NONE)
        buf_printf(&text, ", rank %u", set->origin.rank);
    buf_printf(&text, ": %s%s", counted(arena, set->leaves, "guard"),
               set->cut_off ? ", cut off" : "");
    return buf_slice(&text);
}

struct slice outline_title(struct arena *arena, const struct history *history, uint32_t entry,
                           const struct outline *outline)
{
    const struct slice title = entry_title(arena, history, entry);
    const size_t hidden = outline->internal + outline->filtered;
    return hidden == 0 ? title
                       : arena_printf(arena, "%.*s, %zu %shidden", SLICE_ARGS(title), hidden,
                                      outline->filtered > 0 ? "" : "of PyTorch's own ");
}

bool entry_has_failed(const struct findings *findings, uint32_t entry)
{
    return findings->history->entries.at[entry].misses.len > 0 || findings->inferred_in[entry];
}

struct outline findings_outline(struct arena *arena, const struct findings *findings,
                                uint32_t entry, const struct guard_filter *filter, uint32_t found)
{
    const struct finding *inferred = findings->inferred_in[entry];

    return outline_build(arena, findings->history, entry, filter, inferred ? inferred->guard : NONE,
                         found);
}

/* A dict's key and value have one manager, which goes by the source of the value. */
static struct slice manager_text(struct arena *arena, const struct guard_set *set, uint32_t index)
{
    const struct guard *guard = &set->at[index];
    struct slice source = guard->code;
    for (uint32_t i = index + 1; guard->role == GUARD_PAIR && i < guard->end; i = set->at[i].end)
        if (slice_starts(set->at[i].text, "ValueManager: "))
            source = set->at[i].code;
    if (guard->role == GUARD_ROOT)
        return SLICE("root");
    return slice_is(source, "G")
               ? SLICE("globals")
               : words_plain(arena, slice_upto(source.len ? source : guard->text, LONGEST_ROW));
}

struct slice guard_text(struct arena *arena, const struct guard *guard)
{
    struct buf text = {.arena = arena};
    describe_guard(&text, guard);
    return buf_slice(&text);
}

struct slice outline_put_row(struct sheet *sheet, const struct outline *outline, uint32_t row)
{
    const struct outline_row *shown = &outline->rows.at[row];
    const struct guard *guard = &outline->set->at[shown->guard];
    const bool is_leaf = guard->role == GUARD_LEAF || guard->role == GUARD_UNPARSED;
    struct slice text = is_leaf ? guard_text(sheet->arena, guard)
                                : manager_text(sheet->arena, outline->set, shown->guard);
    /* A row repeats the source of the row that it hangs under, which goes first if room is short.
     */
    if (shown->parent != NONE)
        text = shorten_common(
            sheet->arena, text,
            manager_text(sheet->arena, outline->set, outline->rows.at[shown->parent].guard),
            room_left(sheet, ROOM_FOR_PLACE));
    sheet_put(sheet,
              shown->failed ? STYLE_BAD
              : is_leaf     ? STYLE_PLAIN
                            : STYLE_BOLD,
              text.len ? text : guard->kind);
    if (shown->repeats > 1)
        sheet_printf(sheet, STYLE_INFO, "  ×%u", shown->repeats);
    if (is_leaf && text.len > 0 && guard->kind.len > 0)
        sheet_printf(sheet, STYLE_DIM, "  %.*s", SLICE_ARGS(guard->kind));
    const struct user_line at = user_line_of(guard->comment);
    return slice_of(slice_starts(at.file, "_dynamo/") ? "" : place_text(sheet->arena, "", at, ""));
}

void tree_row_view(struct sheet *sheet, const struct outline *outline, uint32_t row, bool indents)
{
    const struct outline_row *shown = &outline->rows.at[row];
    sheet_line(sheet);
    sheet_put(sheet, STYLE_BAD, shown->failed ? SLICE("✗") : SLICE(""));
    sheet_pad(sheet, indents ? 2 + 2 * (size_t)shown->depth : shown->failed ? 2 : 0);
    const struct slice place = outline_put_row(sheet, outline, row);
    if (place.len > 0)
        sheet_printf(sheet, STYLE_INFO, "  %.*s", SLICE_ARGS(place));
}

void changes_view(struct sheet *sheet, struct history *history, uint32_t entry,
                  const struct guard_filter *filter)
{
    const uint32_t previous = history->entries.at[entry].previous;
    const struct entry_changes *changes = entry_changes(history, entry);
    struct buf text = {.arena = sheet->arena};
    buf_add(&text, entry_title(sheet->arena, history, entry));
    if (previous == NONE) {
        buf_text(&text, "; the first of its frame");
    } else if (!changes) {
        buf_text(&text, "; not compared, since a set is cut off");
    } else {
        const struct slice id = changes->older->origin.compile_id;
        buf_printf(&text, "; %s %.*s", changes->list.len ? "against" : "the same as",
                   SLICE_ARGS(id.len ? id : SLICE("the set before it")));
    }
    sheet_paragraph(sheet, STYLE_BOLD, buf_slice(&text));
    size_t hidden = 0;
    struct slice above = {0};
    struct buf scratch = {.arena = sheet->arena};
    /* A filter may ask for the very layer that would be folded away. */
    const bool folds = !filter->expand && !filter->source;
    for (size_t i = 0; changes && i < changes->list.len; i++) {
        const struct guard_change *change = &changes->list.at[i];
        const bool is_new = change->older == NONE, is_gone = change->newer == NONE;
        const struct guard_set *set = is_new ? changes->newer : changes->older;
        const uint32_t guard = is_new ? change->newer : change->older;
        if ((change->internal && !filter->internal) ||
            !filter_accepts(filter, set, guard, &scratch)) {
            hidden++;
            continue;
        }
        if (folds && change->repeats == 0)
            continue;
        const struct slice shown = is_new || is_gone ? guard_text(sheet->arena, &set->at[guard])
                                                     : change_text(sheet->arena, changes, change);
        const enum style style = is_new ? STYLE_GOOD : is_gone ? STYLE_BAD : STYLE_INFO;
        sheet_line(sheet);
        sheet_printf(sheet, style, "  %c ", is_new ? '+' : is_gone ? '-' : '~');
        sheet_hang(sheet);
        shorten_put(sheet, shown, above, folds ? change->repeats : 1);
        above = shown;
    }
    if (hidden > 0) {
        sheet_line(sheet);
        sheet_printf(sheet, STYLE_DIM, "  and %zu that the filters hide", hidden);
    }
}

static void put_rest(struct sheet *sheet, size_t count, size_t shown)
{
    if (count <= shown)
        return;
    sheet_line(sheet);
    sheet_printf(sheet, STYLE_DIM, "%17s and %zu more (--expand lists them)", "…", count - shown);
}

static void put_duplicates(struct sheet *sheet, const struct guard_stats *stats, size_t most)
{
    sheet_heading(sheet,
                  arena_printf(sheet->arena, "duplicate guards: %zu", stats->duplicates.len));
    for (size_t i = 0; i < stats->duplicates.len && i < most; i++) {
        const struct duplicate *duplicate = &stats->duplicates.at[i];
        const struct guard *again = &duplicate->set->at[duplicate->again];
        sheet_line(sheet);
        sheet_printf(sheet, STYLE_INFO, "  %s:%u and %u  ", duplicate->set->file,
                     duplicate->set->at[duplicate->first].line, again->line);
        sheet_put(sheet, STYLE_PLAIN, guard_text(sheet->arena, again));
    }
    put_rest(sheet, stats->duplicates.len, most);
}

static void put_timed_entry(struct sheet *sheet, const struct history *history, uint32_t entry)
{
    const struct guard_set *set = entry_set(history, entry);
    enum { MOST_SOURCES = 3 };
    struct arena scratch = {0};
    struct guard_stats stats = {.arena = &scratch};
    struct buf text = {.arena = sheet->arena};
    stats_add(&stats, set, &(struct guard_filter){0});
    stats_finish(&stats);
    buf_add(&text, entry_title(sheet->arena, history, entry));
    for (size_t i = 0; i < stats.tallies[BY_GUARD_SOURCE].len && i < MOST_SOURCES; i++) {
        const struct tally *source = &stats.tallies[BY_GUARD_SOURCE].at[i];
        buf_printf(&text, "%s%zu on %.*s", i > 0 ? ", " : "; ", source->count,
                   SLICE_ARGS(source->name));
    }
    sheet_line(sheet);
    sheet_printf(sheet, STYLE_INFO, "%11.0f us  ", set->latency);
    put_fitted(sheet, STYLE_PLAIN, buf_slice(&text), true);
    arena_free(&scratch);
}

/* In order of their guards, which are counted, and not of their latency, which is noisy. */
static void put_guard_time(struct sheet *sheet, const struct findings *findings, size_t most)
{
    VEC(struct sort_entry) timed = {0};
    VEC_EACH (const uint32_t, entry, findings->run->entries) {
        const struct guard_set *set = entry_set(findings->history, *entry);
        if (set->latency > 0)
            VEC_PUSH(sheet->arena, timed, (struct sort_entry){UINT64_MAX - set->leaves, *entry});
    }
    if (timed.len == 0)
        return;
    VEC_SORT(timed, compare_sort_entries);
    sheet_heading(sheet,
                  SLICE("guard time for each call: one noisy sample, which can be off fourfold"));
    for (size_t i = 0; i < timed.len && i < most; i++)
        put_timed_entry(sheet, findings->history, timed.at[i].index);
    put_rest(sheet, timed.len, most);
}

void stats_view(struct sheet *sheet, const struct findings *findings,
                const struct guard_filter *filter)
{
    static const char *const titles[TALLY_KINDS] = {"kind", "source", "user line"};
    const struct guard_stats stats = findings_stats(sheet->arena, findings, filter);
    const size_t most = filter->expand ? SIZE_MAX : MOST_TALLIES;
    sheet_paragraph(
        sheet, STYLE_BOLD,
        arena_printf(sheet->arena, "%s in %s; PyTorch adds %zu of them for its own sake",
                     counted(sheet->arena, stats.guards, "guard"),
                     counted(sheet->arena, findings->run->entries.len, "set"), stats.internal));
    put_guard_time(sheet, findings, most);
    for (int kind = 0; kind < TALLY_KINDS; kind++) {
        sheet_line(sheet);
        sheet_line(sheet);
        sheet_printf(sheet, STYLE_BOLD, " guards  yours  by %s", titles[kind]);
        for (size_t i = 0; i < stats.tallies[kind].len && i < most; i++) {
            const struct tally *tally = &stats.tallies[kind].at[i];
            sheet_line(sheet);
            sheet_printf(sheet, STYLE_INFO, "%7zu%7zu  ", tally->count,
                         tally->count - tally->internal);
            sheet_put(sheet, STYLE_PLAIN, tally->name);
        }
        put_rest(sheet, stats.tallies[kind].len, most);
    }
    put_duplicates(sheet, &stats, most);
}
