#include "read/item/stack.h"

#include "base/input/line.h"

uint32_t leading_number(struct slice text)
{
    uint32_t number = 0;
    return slice_to_u32(slice_take(&text, is_digit), &number) ? number : 0;
}

struct user_line stack_place(struct slice text)
{
    const size_t colon = slice_find_last(text, ":");
    return (struct user_line){
        slice_upto(text, colon),
        .line = colon == NOT_FOUND ? 0 : leading_number(slice_from(text, colon + 1))};
}

/* Python:  File "a.py", line 3, in f
 * explain: <FrameSummary file a.py, line 3 in f> */
static bool read_plain_frame(struct slice line, struct stack_frame *frame)
{
    struct slice file, rest, name = {0};
    if (user_line_take_frame(&line, &frame->at)) {
        slice_cut(line, ", in ", &rest, &name);
        *frame = (struct stack_frame){frame->at, name, CODE_BELOW};
        return true;
    }
    if (!slice_eat(&line, "<FrameSummary file ") || !slice_eat_suffix(&line, ">") ||
        !slice_cut(line, ", line ", &file, &rest))
        return false;
    slice_cut(rest, " in ", &rest, &name);
    *frame = (struct stack_frame){{file, .line = leading_number(rest)}, name, CODE_NONE};
    return true;
}

/* Rich draws a box around a traceback. */
static struct slice without_box(struct slice line)
{
    if (slice_eat(&line, "│"))
        slice_eat_suffix(&line, "│");
    return slice_trim(line);
}

/* IPython 8: File a.py:3, in f(x)    Cell In[4], line 3, in f(x)    Input In [4], in f(x)
 * IPython 7: a.py in f(x)    <ipython-input-4-9f> in f(x)    [a.py](link) in f(x), from Colab
 * Rich:      a.py:3 in f */
static bool read_listed_frame(struct slice line, struct stack_frame *frame)
{
    struct slice place = without_box(line), name = {0}, rest;
    const bool is_cell = slice_starts(place, "Cell In") || slice_starts(place, "Input In [");
    const bool says_file = slice_eat(&place, "File ");
    const bool has_name = slice_cut(place, is_cell || says_file ? ", in " : " in ", &place, &name);
    if (is_cell)
        slice_cut(place, ", line ", &place, &rest);
    else if (slice_eat(&place, "["))
        slice_cut(place, "](", &place, &rest);
    struct user_line at = {place};
    slice_eat_line_number(&at.file, &at.line);
    const bool is_source = slice_ends(at.file, ".py") || slice_starts(at.file, "<ipython-input-");
    if (!is_cell && !(says_file ? at.line > 0 : has_name && is_source && !is_digit(place.ptr[0])))
        return false;
    name = slice_upto(name, slice_find_byte(name, '('));
    /* "<cell line: 3>" and a cell without a function are the top of the program. */
    if (!has_name || slice_starts(name, "<cell"))
        name = SLICE("<module>");
    *frame = (struct stack_frame){at, name, CODE_LISTING};
    return true;
}

bool stack_frame_read(struct slice line, struct stack_frame *frame)
{
    return read_plain_frame(line, frame) || read_listed_frame(line, frame);
}

static bool is_dash(char c)
{
    return c == '-';
}

/* "    2 y = 1", "----> 3 f(x)" and "(...)"; from Rich, "❱ 3 │   f(x)"; from VS Code,
 * "----> [3](link) f(x)". */
bool stack_listing_read(struct slice line, struct stack_frame *frame)
{
    line = without_box(line);
    slice_take(&line, is_dash);
    const bool is_marked = slice_eat(&line, ">") || slice_eat(&line, "❱");
    line = slice_trim_left(line);
    const bool is_link = slice_eat(&line, "[");
    const uint32_t number = leading_number(line);
    if (number == 0)
        return !is_link && (line.len == 0 || slice_starts(line, "(...)"));
    slice_take(&line, is_digit);
    if (is_link && !slice_starts(line, "]("))
        return false;
    line = is_link ? slice_from(line, slice_find_byte(line, ')') + 1) : line;
    do
        line = slice_trim_left(line);
    while (slice_eat(&line, "│"));
    if (is_marked)
        frame->at = (struct user_line){frame->at.file, line, number};
    return true;
}

/* `part` is written with slashes. */
static bool path_has(struct slice path, const char *part)
{
    char windows[64];
    size_t len = 0;
    for (; part[len] && len + 1 < sizeof windows; len++)
        windows[len] = (char)(part[len] == '/' ? '\\' : part[len]);
    return slice_contains(path, part) ||
           slice_find_slice(path, (struct slice){windows, len}) != NOT_FOUND;
}

bool file_is_pytorchs(struct slice file)
{
    return path_in_pytorch(file) || (file_is_installed(file) && !path_has(file, "-packages/"));
}

bool file_is_dynamos(struct slice file)
{
    return path_has(file, "/torch/_dynamo/");
}

bool file_is_exports(struct slice file)
{
    return path_has(file, "/torch/export/_trace.py");
}

/* A traceback that was cut may have lost the outer frames. */
bool runs_only_in_compile(struct slice file, struct slice function)
{
    static const char *const files[] = {
        "convert_frame.py",         "/_dynamo/guards.py",           "/_dynamo/variables/",
        "/_dynamo/output_graph.py", "/_dynamo/symbolic_convert.py", "/_inductor/graph.py",
        "/_inductor/lowering.py",   "/_inductor/scheduler.py",      "/_inductor/codegen/",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (path_has(file, files[i]))
            return true;
    return file_is_exports(file) || slice_is(function, "_wrapped_bw_compiler");
}
