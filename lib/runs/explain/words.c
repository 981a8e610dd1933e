#include "runs/explain/words.h"

#include "base/render/clip.h"

const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "stdin" : path;
}

struct user_line input_line(const char *path, uint32_t line)
{
    return (struct user_line){slice_of(input_name(path)), .line = line};
}

const char *place_text(struct arena *arena, const char *before, struct user_line at,
                       const char *after)
{
    const struct slice name = path_name(at.file);
    if (at.line == 0)
        return "";
    return arena_printf(arena, "%s%.*s:%u%s", before, SLICE_ARGS(name), at.line, after).ptr;
}

struct slice after_place(struct arena *arena, struct user_line at, const char *separator,
                         struct slice text)
{
    return arena_join(arena, SLICE(""), place_text(arena, "", at, separator), text);
}

struct slice seconds_text(struct arena *arena, double seconds)
{
    if (seconds >= 600)
        return arena_printf(arena, "%.0f min", seconds / 60);
    const int decimals = seconds < 10 ? 2 : seconds < 100 ? 1 : 0;
    return seconds >= 0 ? arena_printf(arena, "%.*f s", decimals, seconds) : SLICE("");
}

struct slice short_reason(struct arena *arena, struct slice reason)
{
    enum { HEAD_COLUMNS = 160, TAIL_BYTES = 40 };
    return clip_middle(arena, reason, HEAD_COLUMNS, TAIL_BYTES);
}

/* Dynamo puts this function around a module of PyTorch's own. */
static bool is_module_wrapper(const struct function *function)
{
    return slice_is(function->name, "inner") && slice_ends(function->file, "external_utils.py");
}

const char *compile_title(struct arena *arena, const struct frame_compile *compile)
{
    const struct function *function = &compile->function;
    const struct slice name = function_resumed(function->name), id = compile->origin.compile_id;
    if (is_module_wrapper(function))
        return compile->called_at.line > 0
                   ? place_text(arena, "the module called at ", compile->called_at, "")
                   : "a compiled module";
    if (function->name.len == 0)
        return id.len > 0 ? arena_printf(arena, "frame %.*s", SLICE_ARGS(id)).ptr : "a function";
    const char *opening = name.len < function->name.len ? " (after " : " (";
    const char *place = place_text(arena, opening, function_start(function), ")");
    return arena_printf(arena, "%.*s%s", SLICE_ARGS(name), place).ptr;
}

const char *frame_title(struct arena *arena, const struct frame *frame)
{
    const struct function *function = &frame->function;
    struct slice name = function_resumed(function->name), line = function->name;
    if (is_module_wrapper(function))
        return "a compiled module";
    if (name.len < function->name.len)
        name = arena_join(arena, name, ", after the graph break at line ",
                          slice_take_last(&line, is_digit));
    else if (name.len == 0 && frame->id.len > 0)
        name = arena_printf(arena, "frame %.*s", SLICE_ARGS(frame->id));
    const char *place = place_text(arena, " (", function_start(function), ")");
    return arena_printf(arena, "%.*s%s", SLICE_ARGS(name), place).ptr;
}

const struct result_words result_words[COMPILE_RESULTS] = {
    [RESULT_LIMIT] = {" hit the recompile limit and runs eagerly", NULL, "hit the recompile limit",
                      "hit the limit, and runs eagerly"},
    [RESULT_SKIPPED] = {" was skipped and runs eagerly", ", so its function runs eagerly",
                        "skipped", "was skipped, and runs eagerly"},
    [RESULT_UNFINISHED] = {" never finished compiling", NULL, "never finished", "never finished"},
    [RESULT_FAILED] = {" failed to compile", " failed the compile", "compile failed", "failed"},
    [RESULT_SUPPRESSED] = {" failed to compile and runs eagerly", " failed the compile",
                           "compile failed, runs eagerly", "failed, and runs eagerly"},
    [RESULT_RAISED] = {" raised", " raised, as no break was allowed", "compile failed, raised",
                       "raised"},
};

bool asks_for_guards(const struct guard_filter *filter)
{
    return filter->kind || filter->source;
}

void counted_line(struct sheet *sheet, size_t count, enum style style, struct slice title)
{
    sheet_line(sheet);
    sheet_printf(sheet, STYLE_BAD, "%zu× ", count);
    put_fitted(sheet, style, title, true);
}

void label_line(struct sheet *sheet, size_t indent, const char *label)
{
    enum { LABEL_WIDTH = 8 };
    sheet_line(sheet);
    sheet_printf(sheet, STYLE_DIM, "%*s%-*s", (int)indent, "", LABEL_WIDTH, label);
    sheet_hang(sheet);
}

void labelled_line(struct sheet *sheet, size_t indent, const char *label, struct slice text)
{
    if (text.len == 0)
        return;
    label_line(sheet, indent, label);
    sheet_flow(sheet, STYLE_PLAIN, text);
}

void labelled_code(struct sheet *sheet, size_t indent, const char *label, struct slice code)
{
    if (code.len == 0)
        return;
    label_line(sheet, indent, label);
    sheet_put(sheet, STYLE_INFO, code);
}

size_t room_left(const struct sheet *sheet, size_t reserved)
{
    const size_t used = VEC_LAST(sheet->lines).width + reserved;
    return sheet->width > used ? sheet->width - used : 0;
}

void put_fitted(struct sheet *sheet, enum style style, struct slice text, bool whole)
{
    sheet_hang(sheet);
    (whole ? sheet_flow : sheet_put)(sheet, style, text);
    if (!whole)
        sheet_clip(sheet, sheet->width);
}
