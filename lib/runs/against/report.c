/* Two runs as a document. */
#include "runs/against/against.h"

#include "runs/explain/costs_view.h"
#include "runs/explain/summary.h"

enum { TABLE_MARGIN = 2 };
enum { SECTION_MISSES = TRENDS, SECTION_SETTINGS, SECTIONS };

#define STYLE_COMMAND STYLE_INFO

/* An entry is one or more rows of two cells. */
struct section {
    const char *title;
    enum style style;
    struct table table;
    index_vec ends; /* by entry: the cells up to its end */
    size_t shown;   /* entries */
};

enum { COLUMNS = 2 };
static const struct column change_columns[COLUMNS] = {{"change", .is_number = true, .most = 24},
                                                      {"what"}},
                           miss_columns[COLUMNS] = {{"compiles", .is_number = true, .most = 24},
                                                    {"why"}},
                           setting_columns[COLUMNS] = {{""}, {"setting"}};

static void add_row(struct arena *arena, struct section *section, struct slice first,
                    enum style style, struct slice text)
{
    if (text.len == 0)
        return;
    table_add(arena, &section->table, section->style, first);
    table_add(arena, &section->table, style, text);
}

static void end_entry(struct arena *arena, struct section *section)
{
    VEC_PUSH(arena, section->ends, (uint32_t)section->table.cells.len);
}

static struct slice from_to(struct arena *arena, enum unit unit, const double values[RUNS])
{
    struct buf text = {.arena = arena};
    for (int side = 0; side < RUNS; side++) {
        buf_text(&text, side == NEW_RUN ? " → " : "");
        if (values[side] < 0)
            buf_text(&text, "?");
        else if (unit == UNIT_SECONDS)
            buf_add(&text, seconds_text(arena, values[side]));
        else
            buf_printf(&text, "%.0f%s", values[side], unit == UNIT_MICROSECONDS ? " us" : "");
    }
    return buf_slice(&text);
}

static void fill_sections(struct arena *arena, struct section *sections,
                          const struct run_comparison *comparison, bool whole)
{
    VEC_EACH (const struct run_difference, each, comparison->differences) {
        const struct slice text =
            each->detail.len == 0 ? each->subject
                                  : arena_printf(arena, "%.*s (%.*s)", SLICE_ARGS(each->subject),
                                                 SLICE_ARGS(each->detail));
        add_row(arena, &sections[each->trend], from_to(arena, each->unit, each->values),
                STYLE_PLAIN, short_reason(arena, text));
        end_entry(arena, &sections[each->trend]);
    }
    VEC_EACH (const struct cache_miss, miss, comparison->misses) {
        struct section *section = &sections[SECTION_MISSES];
        add_row(arena, section, arena_printf(arena, "%zu×", miss->compiles.len), STYLE_PLAIN,
                miss_headline(arena, miss, whole));
        add_row(arena, section, SLICE(""), STYLE_COMMAND, miss->command);
        add_row(arena, section, SLICE(""), STYLE_DIM, miss->remedy);
        end_entry(arena, section);
    }
    VEC_EACH (const struct value_change, change, comparison->settings) {
        struct buf text = {.arena = arena};
        value_change_describe(&text, change);
        add_row(arena, &sections[SECTION_SETTINGS], SLICE(""), STYLE_PLAIN, buf_slice(&text));
        end_entry(arena, &sections[SECTION_SETTINGS]);
    }
}

/* The lines of an entry once it is wrapped, roughly. */
static size_t entry_lines(const struct section *section, size_t entry, size_t width)
{
    enum { MARGIN = 20 };
    const size_t room = larger(width, (size_t)2 * MARGIN) - MARGIN;
    size_t lines = 0;
    for (size_t i = entry > 0 ? section->ends.at[entry - 1] : 0; i < section->ends.at[entry];
         i += COLUMNS)
        lines += section->table.cells.at[i + 1].text.len / room + 1;
    return lines;
}

/* The sections take turns, so that each shows its first entry however long the others are. */
static void share_rows(struct section *sections, size_t used, size_t width)
{
    for (size_t turn = 0, before = SIZE_MAX; used != before; turn++) {
        before = used;
        for (struct section *section = sections; section < sections + SECTIONS; section++) {
            if (section->shown < turn || turn >= section->ends.len)
                continue;
            const size_t lines = entry_lines(section, turn, width) + (turn == 0 ? 2 : 0);
            if (turn > 0 && used + lines > SCREEN_ROWS)
                continue;
            used += lines;
            section->shown++;
        }
    }
}

/* A command is there to be copied, so it stands as code, which does not wrap. */
static void put_rows(struct document *document, struct arena *arena, const struct table *whole)
{
    struct table part = *whole;
    part.cells.len = 0;
    for (size_t i = 0; i < whole->cells.len; i += COLUMNS) {
        const struct table_cell *text = &whole->cells.at[i + 1];
        if (text->style != STYLE_COMMAND) {
            part.cells.len += COLUMNS;
            continue;
        }
        document_put(document, (struct block){BLOCK_TABLE, .table = &part});
        document_text(document, BLOCK_CODE, STYLE_COMMAND,
                      arena_printf(arena, "%s%.*s", document_folds(document) ? "" : "      ",
                                   SLICE_ARGS(text->text)));
        part.cells.at = whole->cells.at + i + COLUMNS;
        part.cells.len = 0;
    }
    document_put(document, (struct block){BLOCK_TABLE, .table = &part});
}

static void put_section(struct document *document, struct arena *arena, struct section *section)
{
    if (section->shown == 0)
        return;
    section->table.cells.len = section->ends.at[section->shown - 1];
    const struct piece heading[] = {
        {STYLE_BOLD, slice_of(section->title)},
        {STYLE_DIM, section->shown == section->ends.len
                        ? SLICE("")
                        : arena_printf(arena, " (%zu of %zu; --expand shows all)", section->shown,
                                       section->ends.len)}};
    document_mark(document, BLOCK_GAP);
    document_put(document, (struct block){BLOCK_HEADING, PIECES(heading)});
    put_rows(document, arena, &section->table);
}

static void put_code(struct sheet *sheet, const struct run_comparison *comparison)
{
    const struct generated_code *older = &comparison->runs[OLD_RUN].costs.code,
                                *newer = &comparison->runs[NEW_RUN].costs.code;
    if (older->listings == 0 || newer->listings == 0)
        return;
    labelled_line(sheet, 0, "code",
                  arena_printf(sheet->arena, "kernels %zu → %zu, fallbacks %zu → %zu",
                               older->kernels, newer->kernels, older->fallbacks, newer->fallbacks));
    labelled_code(sheet, 0, "", comparison->kernels_command);
}

static void put_runs(struct sheet *sheet, const struct run_comparison *comparison)
{
    const struct compared_run *runs = comparison->runs;
    struct buf time = {.arena = sheet->arena};
    for (int side = 0; side < RUNS; side++)
        labelled_line(sheet, 0, run_label(side), summary_counts(sheet->arena, runs[side].findings));
    for (enum time_phase phase = 0; phase < TIME_PHASES; phase++) {
        const double seconds[RUNS] = {runs[OLD_RUN].totals->phases[phase],
                                      runs[NEW_RUN].totals->phases[phase]};
        if (runs[OLD_RUN].totals->timed > 0 && runs[NEW_RUN].totals->timed > 0 &&
            seconds[OLD_RUN] + seconds[NEW_RUN] >= 0.01)
            buf_printf(&time, "%s%s %.*s", time.len > 0 ? ", " : "", time_phase_name(phase),
                       SLICE_ARGS(from_to(sheet->arena, UNIT_SECONDS, seconds)));
    }
    labelled_line(sheet, 0, "time", buf_slice(&time));
    const char *label = "caches";
    for (int side = 0; side < RUNS; side++) {
        const struct slice caches = caches_text(sheet->arena, &runs[side].costs);
        if (caches.len == 0)
            continue;
        labelled_line(sheet, 0, label,
                      arena_join(sheet->arena, slice_of(run_label(side)), ": ", caches));
        label = "";
    }
    put_code(sheet, comparison);
    for (int side = 0; side < RUNS; side++)
        input_caveats_view(sheet, runs[side].findings->run);
    VEC_EACH (const struct slice, note, comparison->notes)
        sheet_paragraph(sheet, STYLE_WARN, *note);
}

static struct slice title_of(struct arena *arena, const struct run_comparison *comparison,
                             const struct section *sections)
{
    const size_t worse = sections[TREND_WORSE].ends.len, better = sections[TREND_BETTER].ends.len,
                 neutral = sections[TREND_NEUTRAL].ends.len;
    struct buf title = {.arena = arena};
    buf_printf(&title, "%s → %s: ", input_name(comparison->runs[OLD_RUN].findings->run->name),
               input_name(comparison->runs[NEW_RUN].findings->run->name));
    if (worse + better + neutral == 0)
        buf_text(&title, "nothing got worse or better");
    else
        buf_printf(&title, "%zu worse, %zu better", worse, better);
    if (neutral > 0)
        buf_printf(&title, ", %zu not judged", neutral);
    return buf_slice(&title);
}

void comparison_report(struct document *document, const struct run_comparison *comparison,
                       bool whole)
{
    struct arena arena = {0};
    struct section sections[SECTIONS] = {
        [TREND_WORSE] = {"Worse", STYLE_BAD},
        [TREND_BETTER] = {"Better", STYLE_GOOD},
        [TREND_NEUTRAL] = {"Not judged", STYLE_WARN},
        [SECTION_MISSES] = {"Why the cache missed", STYLE_WARN},
        [SECTION_SETTINGS] = {"Settings"},
    };
    for (size_t i = 0; i < SECTIONS; i++)
        sections[i].table = (struct table){change_columns, COLUMNS, TABLE_MARGIN, .wraps = true};
    sections[SECTION_MISSES].table.columns = miss_columns;
    sections[SECTION_SETTINGS].table.columns = setting_columns;
    whole |= document_folds(document);
    fill_sections(&arena, sections, comparison, whole);
    const struct slice title = title_of(&arena, comparison, sections);
    struct sheet sheet = document_new_sheet(document, &arena);
    document_text(document, BLOCK_TITLE, STYLE_PLAIN, title);
    if (!document_folds(document))
        sheet_paragraph(&sheet, STYLE_BOLD, title);
    put_runs(&sheet, comparison);
    if (whole)
        for (size_t i = 0; i < SECTIONS; i++)
            sections[i].shown = sections[i].ends.len;
    else
        share_rows(sections, sheet.lines.len, sheet.width);
    document_sheet(document, &sheet);
    for (size_t i = 0; i < SECTIONS; i++)
        put_section(document, &arena, &sections[i]);
    arena_free(&arena);
}
