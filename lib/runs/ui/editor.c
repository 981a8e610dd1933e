#include "runs/ui/internal.h"

#include "base/core/walk.h"

/* A guard's comment gives a path without the start that it shares with PyTorch's own, which may
 * end in the middle of a name. The compiled function's whole path usually has that start too. */
static struct slice find_file(struct arena *arena, struct slice file, struct slice nearby)
{
    enum { LONGEST_PATH = 4096 };
    char path[2 * LONGEST_PATH + 1];
    file = slice_upto(file, LONGEST_PATH);
    nearby = slice_upto(nearby, file.ptr[0] == '/' ? 0 : LONGEST_PATH);
    for (size_t len = nearby.len + 1; len-- > 0;) {
        snprintf(path, sizeof path, "%.*s%.*s", SLICE_ARGS(slice_upto(nearby, len)),
                 SLICE_ARGS(file));
        if (path_is_file(path))
            return arena_printf(arena, "%s%s", path[0] == '/' ? "" : "./", path);
    }
    /* The log may come from another machine, and be read in a checkout of the same project. */
    for (struct slice rest = file, folder; slice_cut(rest, "/", &folder, &rest);) {
        for (int rooted = 0; rooted < 2; rooted++) {
            const struct slice tried =
                arena_printf(arena, "%s/%.*s", rooted ? "" : ".", SLICE_ARGS(rooted ? file : rest));
            if (path_is_file(tried.ptr))
                return tried;
        }
    }
    return (struct slice){0};
}

void browser_edit(struct browser *browser, int unused)
{
    (void)unused;
    const struct history *history = browser->findings->history;
    const struct finding *finding = browser_finding(browser, &browser->arena);
    const struct tree *tree = browser_rows(browser);
    if (finding)
        browser_edit_at(browser, finding->at, finding->function);
    else if (tree)
        browser_edit_at(browser, user_line_of(tree_guard(tree, tree->cursor)->comment),
                        &entry_frame(history, browser->entry)->function);
}

void browser_edit_at(struct browser *browser, struct user_line at, const struct function *function)
{
    if (at.line == 0)
        at = function_start(function);
    if (at.line == 0 || at.file.len == 0) {
        browser_say(browser, "The input gives no source line for this.");
        return;
    }
    const struct slice file = find_file(&browser->arena, at.file, function->file);
    if (file.len == 0)
        browser_say(browser, "Cannot find %.*s from here.", SLICE_ARGS(at.file));
    else
        browser->to_edit = (struct user_line){.file = file, .line = at.line};
}
