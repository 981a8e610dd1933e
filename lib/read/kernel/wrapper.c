/* Splits a listing into its kernels and its wrapper, and says what each line of the wrapper does.
 */
#include "read/kernel/cutter.h"

#include "base/syntax/scan.h"

struct reading {
    struct cutter cutter;
    struct arena *arena;
    struct output_code *out;
    struct lines lines;
    size_t margin;     /* the indentation of the whole listing */
    size_t def_indent; /* of the outermost open function, or SIZE_MAX */
    bool waited; /* for the kernels; one that is defined later stays a string of the wrapper */
    bool saw_call, returned, in_harness, has_foreign_text;
    size_t not_understood;
    struct slice operators, sources, handle; /* from the comments since the last line of code */
};

static struct slice list_after(struct slice comment, const char *label)
{
    struct slice before, list = SLICE("");
    if (slice_cut(comment, label, &before, &list))
        list = slice_upto(list, slice_find_byte(list, ']'));
    return list;
}

/* # Topologically Sorted Source Nodes: [add, relu], Original ATen: [aten.add, aten.relu] */
static void read_comment(struct reading *reading, struct slice comment)
{
    if (slice_eat(&comment, "# [Provenance debug handles] ")) {
        reading->handle = comment;
    } else if (slice_starts(comment, "# Topologically ") || slice_starts(comment, "# Source N") ||
               slice_starts(comment, "# Unsorted ")) {
        reading->sources = list_after(comment, "Nodes: [");
        reading->operators = list_after(comment, "ATen: [");
    }
}

/* header = name " = async_compile." method "(" ... "'''" */
static bool opens_kernel(struct slice text, struct kernel *kernel)
{
    if (!scan_name(&text, &kernel->name) || !slice_eat(&text, " = async_compile.") ||
        slice_find(text, "'''") != text.len - 3)
        return false;
    kernel->language = slice_starts(text, "triton(") ? LANGUAGE_TRITON
                       : slice_starts(text, "cpp")   ? LANGUAGE_CPP
                                                     : LANGUAGE_OTHER;
    return true;
}

/* Python ends the string at the first three quotes, wherever they stand. */
static bool closes_kernel(struct slice text)
{
    if (!slice_contains(text, "'''"))
        return false;
    while (text.len > 0 && !slice_starts(text, "'''"))
        text = slice_from(text, text.ptr[0] == '\\' ? 2 : 1);
    return text.len > 0;
}

static uint32_t count_loop_nests(struct lines lines)
{
    uint32_t nests = 0;
    size_t outer = SIZE_MAX; /* the indentation of the loop that is open */
    VEC_EACH (const struct line, line, lines) {
        /* Most lines are far deeper than that, and their blanks need no counting. */
        const struct slice start =
            outer == SIZE_MAX ? line->text : slice_upto(line->text, outer + 1);
        const size_t indent = slice_indent(start);
        const struct slice text = slice_from(line->text, indent);
        if (indent <= outer && slice_starts(text, "}"))
            outer = SIZE_MAX;
        if (indent <= outer && (slice_starts(text, "for(") || slice_starts(text, "for ("))) {
            outer = indent;
            nests++;
        }
    }
    return nests;
}

/* Returns the index of its last line. */
static size_t add_kernel(struct reading *reading, struct kernel kernel, size_t first)
{
    const struct lines lines = reading->lines;
    size_t last = first + 1;
    while (last < lines.len && !closes_kernel(lines.at[last].text))
        last++;
    kernel.cut_off = last == lines.len;
    last -= kernel.cut_off;
    kernel.lines = (struct lines){lines.file, lines.at + first, last + 1 - first};
    kernel.loop_nests = kernel.language == LANGUAGE_CPP ? count_loop_nests(kernel.lines) : 0;
    kernel.commented = reading->operators;
    struct word *word = cutter_word(&reading->cutter, kernel.name);
    word->pinned |= word->kernel != NONE;
    word->kernel = (uint32_t)reading->out->kernels.len;
    VEC_PUSH(reading->arena, reading->out->kernels, kernel);
    return last;
}

/* What stands right of `targets = `, or else all of it. */
static struct slice value_of(struct slice text)
{
    const size_t at = scan_until(text, "=");
    return slice_starts(slice_from(text, at), "= ") ? slice_from(text, at + 2) : text;
}

struct slice code_line_arguments(const struct code_line *line)
{
    struct slice rest = value_of(line->text), inside = SLICE("");
    slice_take_word(&rest, true);
    scan_group(&rest, &inside);
    return inside;
}

static enum action action_of_call(struct slice callee)
{
    static const struct {
        const char *start;
        enum action action;
    } callees[] = {{"empty_strided", ACTION_ALLOCATE},   {"assert_", ACTION_CHECK},
                   {"extern_kernels.", ACTION_EXTERN},   {"torch.ops.mkl", ACTION_EXTERN},
                   {"torch.ops.onednn.", ACTION_EXTERN}, {"torch.ops._c10d", ACTION_EXTERN},
                   {"torch.ops.", ACTION_FALLBACK},      {"aten.", ACTION_FALLBACK},
                   {"inductor_ops.", ACTION_FALLBACK},   {"_quantized.", ACTION_FALLBACK},
                   {"alloc_from_pool", ACTION_REUSE}};
    for (size_t i = 0; i < COUNT_OF(callees); i++)
        if (slice_starts(callee, callees[i].start))
            return callees[i].action;
    return ACTION_OTHER;
}

/* False if it is no assignment, no call and none of the statements that Inductor writes. */
static bool classify(struct code_line *line)
{
    struct slice value = value_of(line->text);
    const bool assigns = value.len < line->text.len;
    const struct slice head = slice_take_word(&value, true);
    const bool calls = slice_starts(value, "(");
    line->callee = calls ? head : SLICE("");
    line->action = slice_is(head, "del")                        ? ACTION_FREE
                   : assigns && slice_contains(value, "; del ") ? ACTION_REUSE
                                                                : action_of_call(line->callee);
    return assigns || calls ||
           slice_among(head, "del return with if else for while break raise assert pass def class "
                             "import from global try finally");
}

static bool passes_keywords(const struct code_line *launch)
{
    struct slice rest = code_line_arguments(launch), argument, key, value;
    if (slice_count_byte(rest, '=') == (size_t)slice_contains(rest, " stream="))
        return rest.len == 0 || slice_contains(rest, "**");
    while (scan_next_part(&rest, ',', &argument))
        if (slice_starts(argument, "**") ||
            (value_split_keyword(argument, &key, &value) && !slice_among(key, "stream grid")))
            return true;
    return false;
}

static void note_launch(struct reading *reading, struct code_line *line)
{
    struct kernel *kernel = &reading->out->kernels.at[line->kernel];
    line->action = ACTION_LAUNCH;
    line->callee = kernel_stem(kernel);
    kernel->launches++;
    kernel->parameter_names_count |= passes_keywords(line);
    /* Above an extern call, this comment also lists what feeds it. */
    line->sources = reading->sources;
}

static void add_line(struct reading *reading, struct line source)
{
    struct cutter *cutter = &reading->cutter;
    const size_t indent = slice_indent(source.text);
    const bool goes_on = cutter->brackets > 0 || cutter->closer;
    if (!goes_on && indent <= reading->def_indent && indent < source.text.len) {
        if (reading->def_indent != SIZE_MAX)
            cutter_end_scope(cutter);
        reading->def_indent =
            slice_starts(slice_trim_left(source.text), "def ") ? indent : SIZE_MAX;
    }
    cutter->in_function = reading->def_indent != SIZE_MAX;
    struct code_line *line = cutter_add(cutter, source);
    if (!line)
        return;
    reading->not_understood += (!goes_on && !classify(line)) || cutter->in_doubt;
    if (line->kernel != NONE)
        note_launch(reading, line);
    if (action_computes(line->action)) {
        line->handle = reading->handle;
        reading->handle = reading->sources = SLICE("");
    }
    reading->waited |= slice_starts(line->text, "async_compile.wait(");
    reading->saw_call |= slice_starts(line->text, "def call(");
    if (reading->saw_call && cutter->in_function)
        reading->returned = cutter->brackets == 0 && slice_starts(line->text, "return ");
}

/* Some other text stands in the harness. It may be any, so it counts as it stands, comments too. */
static void add_foreign_line(struct reading *reading, struct line line)
{
    reading->has_foreign_text = true;
    reading->cutter.language = LANGUAGE_OTHER;
    reading->not_understood += cutter_add(&reading->cutter, line) != NULL;
}

static void read_lines(struct reading *reading)
{
    for (size_t i = 0; i < reading->lines.len; i++) {
        const struct line line = reading->lines.at[i];
        const struct slice text = slice_trim_left(line.text);
        const bool in_string = reading->cutter.closer != NULL;
        if (reading->has_foreign_text) {
            add_foreign_line(reading, line);
            continue;
        }
        if (!in_string && slice_starts(text, "#")) {
            read_comment(reading, text);
            continue;
        }
        const bool is_outermost = !in_string && reading->cutter.brackets == 0 &&
                                  line.text.len - text.len <= reading->margin;
        if (is_outermost)
            reading->in_harness = reading->returned && harness_opens(text);
        struct kernel kernel = {0};
        if (is_outermost && !reading->waited && opens_kernel(text, &kernel)) {
            i = add_kernel(reading, kernel, i);
            reading->operators = reading->sources = SLICE("");
        } else if (!reading->in_harness) {
            add_line(reading, line);
        } else if (text.len > 0 && !harness_has(&reading->cutter, text)) {
            add_foreign_line(reading, line);
        }
    }
}

struct output_code *output_code_parse(struct arena *arena, struct lines lines)
{
    struct output_code *out = ARENA_NEW(arena, struct output_code, 1);
    /* A log's heading is no part of the code. */
    const size_t heading = lines.len > 1 && slice_ends(lines.at[0].text, "Output code:");
    lines = (struct lines){lines.file, lines.at + heading, lines.len - heading};
    struct reading reading = {.arena = arena,
                              .out = out,
                              .lines = lines,
                              .margin = slice_indent(lines.at[0].text),
                              .def_indent = SIZE_MAX};
    cutter_begin(&reading.cutter, arena, &out->wrapper, lines);
    if (!output_code_has_start(lines)) {
        /* It is unknown which lines are inside a kernel, so all count as they stand. */
        reading.cutter.language = LANGUAGE_OTHER;
        for (size_t i = 0; i < lines.len; i++)
            cutter_add(&reading.cutter, lines.at[i]);
        cutter_end(&reading.cutter, "the start is missing");
        return out;
    }
    read_lines(&reading);
    for (size_t i = 0; i < out->kernels.len; i++)
        out->kernels.at[i].name_counts =
            cutter_word(&reading.cutter, out->kernels.at[i].name)->pinned;
    cutter_end(&reading.cutter, reading.returned ? NULL : "the return is missing");
    out->wrapper.program.unparsed_lines = reading.not_understood;
    return out;
}

size_t output_code_count(const struct output_code *code, enum action action)
{
    size_t count = 0;
    for (size_t i = 0; i < code->wrapper.lines.len; i++)
        count += code->wrapper.lines.at[i].action == action;
    return count;
}

static bool falls_back(struct slice text)
{
    struct slice targets, value = text;
    struct code_line line = {.text = text};
    slice_cut(text, " = ", &targets, &value);
    return (action_of_call(value) == ACTION_FALLBACK || action_of_call(text) == ACTION_FALLBACK) &&
           classify(&line) && line.action == ACTION_FALLBACK;
}

bool code_tally_add(struct code_tally *tally, struct slice line)
{
    if (tally->closer) {
        tally->closer = slice_starts(line, tally->closer) ? NULL : tally->closer;
    } else if (slice_starts(line, " ")) {
        line = slice_trim_left(line);
        tally->fallbacks += falls_back(line);
        tally->uses_gpu |= slice_starts(line, "with torch.cuda._DeviceGuard(");
    } else if (slice_starts(line, "def partition_")) {
        tally->partitions++;
    } else if (slice_is(line, "class Runner:")) {
        tally->has_runner = true;
    } else if (slice_is(line, "\"\"\"") || slice_is(line, "r\"\"\"")) {
        tally->closer = "\"\"\"";
    } else if (slice_ends(line, "'''") && opens_kernel(line, &(struct kernel){0})) {
        tally->kernels++;
        tally->closer = "'''";
    } else if (harness_opens(line)) {
        return false;
    }
    return true;
}

void output_code_describe(struct buf *out, const struct output_code *code)
{
    const size_t externs = output_code_count(code, ACTION_EXTERN),
                 fallbacks = output_code_count(code, ACTION_FALLBACK);
    buf_count(out, code->kernels.len, "kernel");
    if (externs > 0)
        buf_printf(out, ", %s", counted(out->arena, externs, "extern call"));
    if (fallbacks > 0)
        buf_printf(out, ", %s", counted(out->arena, fallbacks, "fallback"));
}
