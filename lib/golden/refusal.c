#include "golden/refusal.h"

#include "base/replace.h"
#include "golden/selected.h"

#include <sys/stat.h>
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
        return "holds a graph that is cut off";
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
    if (has_statements_of_a_program(sources[EXPECTED].text))
        return !has_statements_of_a_program(sources[ACTUAL].text) ||
               (!doc_has_items(&docs[EXPECTED]) && doc_has_items(&docs[ACTUAL]));
    return docs[EXPECTED].items.len > 0 && !doc_has_items(&docs[EXPECTED]) &&
           doc_has_items(&docs[ACTUAL]);
}

static bool judge(const struct golden *golden, const struct source sources[SIDES],
                  const struct doc docs[SIDES], struct error *err)
{
    const struct place place = place_at(golden->texts[EXPECTED].name, golden->line);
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
    if (golden->site || golden->verdict == VERDICT_MISSING || !is_python(&sources[EXPECTED]))
        return true;
    if (holds_tests(&sources[EXPECTED]))
        return error_set(err, place,
                         "not accepted, since it holds tests; name an inline golden as %s:LINE",
                         golden->texts[EXPECTED].name);
    return !replaces_a_program(sources, docs) ||
           error_set(err, place,
                     "not accepted, since it is a Python program and no printed graph; --force "
                     "replaces it");
}

bool golden_looks_meant(const struct golden *golden, struct error *err)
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

static bool is_file(struct arena *arena, struct slice name, const char *suffix)
{
    struct stat status;
    return stat(arena_printf(arena, "%.*s%s", SLICE_ARGS(name), suffix).ptr, &status) == 0 &&
           S_ISREG(status.st_mode);
}

bool name_looks_meant(const char *name, struct error *err)
{
    if (access(name, F_OK) == 0)
        return true;
    struct arena arena = {0};
    bool mistyped = false;
    for (const char *mark = name; !mistyped && (mark = strpbrk(mark, ":;,#@( ")); mark++) {
        const struct slice head = slice_between(name, mark);
        if (*mark == ':')
            mistyped = slice_ends(head, ".py") || slice_ends(head, ".log") ||
                       is_file(&arena, head, "") || is_file(&arena, head, ".py");
        else
            mistyped = slice_ends(head, ".py");
    }
    arena_free(&arena);
    return !mistyped ||
           error_set(err, place_at(name, 0),
                     "not created, since it reads as a place in a file; name an inline "
                     "golden as TEST.py:LINE, or create this file with --force");
}
