#include "read/guard/user_line.h"

#include "base/input/line.h"

bool user_line_same(struct user_line a, struct user_line b)
{
    return a.line == b.line && slice_equal(a.file, b.file);
}

bool user_line_take_frame(struct slice *text, struct user_line *at)
{
    struct slice file = *text;
    if (!slice_eat(&file, "File \"") || !slice_cut(file, "\", line ", &file, text))
        return false;
    *at = (struct user_line){file};
    slice_to_u32(slice_take(text, is_digit), &at->line);
    return true;
}

/* The offset after ":4 in ", or NOT_FOUND. */
static size_t find_place_end(struct slice text)
{
    for (size_t i = 0; i < text.len; i++) {
        struct slice rest = slice_from(text, i + 1);
        if (text.ptr[i] == ':' && slice_take(&rest, is_digit).len > 0 && slice_eat(&rest, " in "))
            return text.len - rest.len;
    }
    return NOT_FOUND;
}

/* The source line may hold "#" and things like places itself, so the last "# " decides. */
static struct user_line last_place(struct slice comment)
{
    struct user_line found = {0};
    for (struct slice head = comment;;) {
        const size_t mark = slice_find_last(head, " # ");
        struct slice part = slice_from(head, mark == NOT_FOUND ? 0 : mark + 3);
        if (mark == NOT_FOUND)
            slice_eat(&part, "# ");
        const size_t end = find_place_end(part);
        head = slice_upto(head, mark == NOT_FOUND ? 0 : mark);
        struct slice place = slice_upto(part, end - strlen(" in "));
        if (end != NOT_FOUND && part.ptr[0] != '(' && slice_eat_line_number(&place, &found.line)) {
            found.file = place;
            found.code = slice_trim(head);
            return found;
        }
        if (mark == NOT_FOUND)
            return found;
    }
}

/* The offset of the ") and " that ends the remark of a first origin, or NOT_FOUND. */
static size_t end_of_first_origin(struct slice comment)
{
    const struct slice before_last = last_place(comment).code;
    const struct user_line first = last_place(before_last);
    if (first.line == 0)
        return NOT_FOUND;
    const struct slice remark = slice_between(slice_end(first.file), slice_end(before_last));
    const size_t end = slice_find(remark, ") and ");
    return end == NOT_FOUND ? NOT_FOUND : (size_t)(remark.ptr - comment.ptr) + end;
}

struct user_line user_line_of(struct slice comment)
{
    const size_t end = end_of_first_origin(comment);
    return last_place(end == NOT_FOUND ? comment : slice_from(comment, end + strlen(") and ")));
}

struct user_line user_line_first(struct slice comment)
{
    return last_place(slice_upto(comment, end_of_first_origin(comment)));
}

static bool is_in_name(char c)
{
    return c != '/' && c != '\\';
}

bool path_in_pytorch(struct slice file)
{
    static const char own[] = "amp ao autograd backends compiler cuda distributed distributions "
                              "export functional.py fx jit library.py nested nn onnx optim "
                              "overrides.py profiler sparse testing utils xpu";
    bool is_installed = false, is_pytorchs = false;
    for (struct slice folder = {0}, name; file.len > 0; folder = name, file = slice_from(file, 1)) {
        name = slice_take(&file, is_in_name);
        if (slice_ends(folder, "-packages")) {
            is_installed = true;
            is_pytorchs = slice_is(name, "torch");
        } else if (!is_installed && slice_is(folder, "torch")) {
            is_pytorchs |= slice_starts(name, "_") || slice_among(name, own);
        }
    }
    return is_pytorchs;
}

bool path_in_library(struct slice file)
{
    return slice_contains(file, "site-packages") || slice_contains(file, "dist-packages") ||
           slice_contains(file, "/lib/python3") ||
           (slice_contains(file, "torch") && path_in_pytorch(file));
}

bool file_is_installed(struct slice file)
{
    return path_in_library(file) ||
           (slice_starts(file, "<") && !slice_starts(file, "<ipython-input-"));
}

bool user_line_in_library(struct slice file)
{
    static const char *const starts[] = {
        "nn/modules/", "nn/functional.py", "nn/parallel/", "nn/utils/",    "_dynamo/",
        "_functorch/", "_inductor/",       "_subclasses/", "_refs/",       "_prims",
        "_decomp/",    "_tensor.py",       "_ops.py",      "utils/_",      "autograd/",
        "optim/",      "distributed/",     "amp/",         "fx/",          "<frozen ",
        "torch/",      "transformers/",    "diffusers/",   "torchvision/", "utils/checkpoint.py"};
    return STARTS_WITH_ANY(file, starts) || path_in_library(file);
}
