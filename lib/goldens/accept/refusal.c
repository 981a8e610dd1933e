/* What --accept takes for the work of a crash or a slip, unless it is forced. */
#include "goldens/accept/internal.h"

#include "base/core/replace.h"
#include "base/core/walk.h"
#include "base/input/prefix.h"

#include <unistd.h>

/* What a program leaves when it dies before or while it prints. */
static const char *damage(const struct golden *golden, const struct source sources[SIDES],
                          const struct doc docs[SIDES])
{
    const bool had_items = doc_has_items(&docs[EXPECTED]);
    const bool had_text = golden->verdict == VERDICT_MISSING || docs[EXPECTED].items.len > 0;
    if (docs[ACTUAL].items.len == 0 && (golden->site ? had_items : had_text))
        return sources[ACTUAL].text.len == 0 ? "is empty" : "is blank";
    if (had_items && !doc_has_items(&docs[ACTUAL]))
        return "holds no graph or guards, though the golden does";
    if (doc_is_cut_off(&docs[ACTUAL]) && !doc_is_cut_off(&docs[EXPECTED]))
        return "is cut off";
    return NULL;
}

static bool is_python(const struct source *source)
{
    struct arena arena = {0};
    const struct slice target = slice_of(replace_target(&arena, source->name));
    struct slice rest = source->text, first = {0};
    slice_next_line(&rest, &first);
    const bool python = slice_ends(slice_of(source->name), ".py") || slice_ends(target, ".py") ||
                        (slice_starts(first, "#!") && slice_contains(first, "python"));
    arena_free(&arena);
    return python;
}

static bool holds_tests(const struct source *source)
{
    struct arena arena = {0};
    struct pyfile file = {0};
    struct error ignored;
    bool found = slice_contains(source->text, "def test");
    pyfile_read(&file, &arena, source, &ignored);
    for (size_t i = 0; i < file.sites.len; i++)
        found |= file.sites.at[i].known;
    arena_free(&arena);
    return found;
}

/* The statements that a program has and a printed graph lacks. */
static bool has_statements_of_a_program(struct slice text)
{
    for (struct slice line; slice_next_line(&text, &line);) {
        line = slice_trim_left(line);
        if (slice_starts(line, "import ") || slice_starts(line, "def __init__(") ||
            (slice_starts(line, "from ") && slice_contains(line, " import ")))
            return true;
    }
    return false;
}

/* Generated programs, such as fx_graph_runnable.py, may replace each other. A forward() that
 * somebody wrote also reads as a graph, so holding one does not make a file a golden. */
static bool replaces_a_program(const struct source sources[SIDES], const struct doc docs[SIDES])
{
    if (has_statements_of_a_program(sources[EXPECTED].text) &&
        !has_statements_of_a_program(sources[ACTUAL].text))
        return true;
    return docs[EXPECTED].items.len > 0 && !doc_has_items(&docs[EXPECTED]) &&
           doc_has_items(&docs[ACTUAL]);
}

static bool has_line(const struct golden *golden, enum side side, bool (*fits)(struct slice line))
{
    struct source source = {0};
    struct error ignored;
    struct slice rest = golden_source(golden, side, &source, &ignored) ? source.text : SLICE("");
    bool found = false;
    for (struct slice line; !found && slice_next_line(&rest, &line);)
        found = fits(peel_line_end(peel_colour(&source.arena, line)));
    source_close(&source);
    return found;
}

static bool is_fence(struct slice line)
{
    peel_any_margin(&line);
    return is_markdown_fence(line);
}

static bool is_record(struct slice line)
{
    struct prefix prefix;
    prefix_peel(&line, &prefix);
    return prefix.origin.logged || prefix_find_inside(&line, &prefix);
}

bool golden_loses_fence(const struct golden *golden)
{
    return !golden->site && has_line(golden, EXPECTED, is_fence) &&
           !has_line(golden, ACTUAL, is_fence);
}

/* What an application's own logger wrote may show in nothing but the name. */
bool golden_is_log(const struct golden *golden, enum side side)
{
    const struct slice name = path_name(slice_of(golden->path ? golden->path : ""));
    return slice_ends(slice_trim_endings(name, ".0123456789"), ".log") ||
           has_line(golden, side, is_record);
}

static bool has_text(const struct doc *doc)
{
    for (size_t i = 0; i < doc->items.len; i++)
        if (kind_is_text(doc->items.at[i].kind))
            return true;
    return false;
}

/* A stray warning above the actual graph is no replacement for a page's prose either. */
static bool drops_prose(const struct golden *golden, const struct doc docs[SIDES])
{
    const struct doc *older = &docs[EXPECTED];
    if (golden->own_path || !doc_has_items(&docs[ACTUAL]))
        return false;
    if (has_text(older) && doc_has_items(older) && !has_text(&docs[ACTUAL]))
        return true;
    return (has_text(older) || older->skipped_lines > 0) && golden_loses_fence(golden);
}

static bool spares_program(const struct golden *golden, const struct source sources[SIDES],
                           const struct doc docs[SIDES], struct error *err)
{
    const struct place place = place_of(golden);
    if (holds_tests(&sources[EXPECTED]))
        return error_set(err, place,
                         "not accepted, since it holds tests; name an inline golden as %s:LINE",
                         golden->texts[EXPECTED].name);
    return !replaces_a_program(sources, docs) ||
           error_set(err, place,
                     "not accepted, since it is a Python program and no printed graph; --force "
                     "replaces it");
}

static bool judge(const struct golden *golden, const struct source sources[SIDES],
                  const struct doc docs[SIDES], struct error *err)
{
    const struct place place = place_of(golden);
    const char *problem = damage(golden, sources, docs);
    if (problem)
        return error_set(err, place, "not accepted, since %s %s; --force accepts it",
                         golden->texts[ACTUAL].name, problem);
    /* No report has shown the lines between a log's items. */
    if (!golden->site && docs[EXPECTED].is_log && docs[EXPECTED].skipped_lines > 0 &&
        !docs[ACTUAL].is_log && !selection_narrows(&golden->options.selection))
        return error_set(err, place,
                         "not accepted, since it is a log and %s is none; --force replaces it",
                         golden->texts[ACTUAL].name);
    if (golden->site || golden->verdict == VERDICT_MISSING)
        return true;
    if (is_python(&sources[EXPECTED]) && !spares_program(golden, sources, docs, err))
        return false;
    return !drops_prose(golden, docs) ||
           error_set(
               err, place,
               "not accepted, since the text around its graph would be lost; --force drops it");
}

bool golden_is_safe_to_replace(const struct golden *golden, struct error *err)
{
    struct source sources[SIDES] = {0};
    struct doc docs[SIDES] = {0};
    const bool meant = (golden->verdict == VERDICT_MISSING ||
                        (golden_source(golden, EXPECTED, &sources[EXPECTED], err) &&
                         doc_read(&docs[EXPECTED], &sources[EXPECTED], err))) &&
                       selected_actual(golden, &sources[ACTUAL], err) &&
                       doc_read(&docs[ACTUAL], &sources[ACTUAL], err) &&
                       judge(golden, sources, docs, err);
    for (int side = 0; side < SIDES; side++) {
        doc_free(&docs[side]);
        source_close(&sources[side]);
    }
    return meant;
}

bool name_is_safe_to_create(const char *name, struct error *err)
{
    if (access(name, F_OK) == 0)
        return true;
    struct arena arena = {0};
    bool mistyped = false;
    for (const char *mark = name; !mistyped && (mark = strpbrk(mark, ":;,#@( ")); mark++) {
        const struct slice head = slice_between(name, mark);
        mistyped = slice_ends(head, ".py") ||
                   (*mark == ':' &&
                    (slice_ends(head, ".log") || path_is_file(arena_copy(&arena, head).ptr) ||
                     path_is_file(arena_printf(&arena, "%.*s.py", SLICE_ARGS(head)).ptr)));
    }
    arena_free(&arena);
    return !mistyped ||
           error_set(err, place_at(name, 0),
                     "not created, since it reads as a place in a file; name an inline "
                     "golden as TEST.py:LINE, or create this file with --force");
}
