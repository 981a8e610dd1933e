#include "runs/diagnose/internal.h"

/* The "peft" of "peft/model.py"; nothing for a path that is absolute or has no folder. */
static struct slice top_folder(struct slice file)
{
    return slice_has_byte(file, '/') ? slice_upto(file, slice_find_byte(file, '/')) : SLICE("");
}

/* The folder that comments start the user's own function with, or nothing. */
static struct slice own_top_folder(const struct evidence *evidence)
{
    enum { MOST_LOOKED_AT = 256 };
    const struct guard_set *set = entry_set(evidence->history, evidence->failed);
    for (size_t i = 0; !is_in_library(evidence) && i < set->len && i < MOST_LOOKED_AT; i++) {
        const struct slice file = user_line_of(set->at[i].comment).file;
        if (file.len > 0 && path_is_end_of(file, evidence->function->file))
            return top_folder(file);
    }
    return SLICE("");
}

/* A comment leaves out the start of a path, as far as that is PyTorch's too. So a library's path
 * starts with its package, and the user's with the folder where the project branches off. */
static bool is_users(const struct evidence *evidence, struct slice file)
{
    const struct slice own = evidence->function->file, folder = top_folder(file);
    if (folder.len > 0 && slice_equal(folder, package_of_file(own)))
        return false;
    if (path_is_end_of(file, own))
        return !user_line_in_library(own);
    if (user_line_in_library(file))
        return false;
    const struct slice project = folder.len > 0 ? own_top_folder(evidence) : SLICE("");
    return project.len == 0 || slice_equal(folder, project);
}

/* The user's line that reached the nearest object above a leaf, such as the layer of a weight.
 * The first use of `self` says nothing about its members. */
static struct user_line line_of_owner(const struct evidence *evidence, const struct guard_set *set,
                                      uint32_t leaf)
{
    for (uint32_t at = set->at[leaf].parent; at != NONE; at = set->at[at].parent) {
        const struct guard *first = &set->at[at + 1];
        const struct user_line found = user_line_of(first->comment);
        if (set->at[at].role != GUARD_ROOT && first->role == GUARD_LEAF && found.line > 0 &&
            is_users(evidence, found.file))
            return slice_is(set->at[at].code, "L['self']") ? (struct user_line){0} : found;
    }
    return (struct user_line){0};
}

/* An input that a layer reads first has no owner. The layer's own guards from the same line of the
 * library tell who called it, if they agree. */
static struct user_line line_of_caller(const struct evidence *evidence, const struct guard_set *set,
                                       uint32_t leaf, struct user_line inside)
{
    struct user_line found = line_of_owner(evidence, set, leaf);
    if (found.line > 0)
        return found;
    for (uint32_t i = 0; i < set->len; i++) {
        if (i == leaf ||
            !slice_equal(slice_upto(set->at[i].comment, inside.code.len), inside.code) ||
            !user_line_same(user_line_of(set->at[i].comment), inside))
            continue;
        const struct user_line caller = line_of_owner(evidence, set, i);
        if (caller.line > 0 && found.line > 0 && !user_line_same(caller, found))
            return (struct user_line){0};
        found = caller.line > 0 ? caller : found;
    }
    return found;
}

/* The line that fixed a size says more than the first use of the tensor. */
static struct user_line inner_line(const struct evidence *evidence, const struct cause *cause)
{
    if (is_fixed_at_line(evidence->shape))
        return evidence->shape->at;
    const struct user_line inner =
        (cause->is_lower_bound ? user_line_first : user_line_of)(evidence_comment(evidence));
    return slice_starts(inner.file, "_dynamo/") ? (struct user_line){0} : inner;
}

/* The user's line that leads to `inner`, which is missing or in a library. */
static struct user_line outer_line(const struct evidence *evidence, const struct finding *finding,
                                   struct user_line inner)
{
    if (inner.line > 0 && finding->guard != NONE) {
        const struct user_line caller = line_of_caller(
            evidence, entry_set(evidence->history, finding->entry), finding->guard, inner);
        if (caller.line > 0)
            return caller;
    }
    if (is_in_library(evidence) || inner.line > 0)
        return finding->called_at;
    const struct graph_break *resumed =
        break_before(evidence->history->compiles, evidence->arena, evidence->function);
    return resumed ? *trouble_place(&resumed->trouble) : (struct user_line){0};
}

void blame(const struct evidence *evidence, const struct failure *failure, struct finding *finding)
{
    if (evidence->compile) {
        finding->called_at = evidence->compile->called_at;
        const struct frame_compile *earlier = compiles_find_started(
            evidence->history->compiles, evidence->recompile->file, evidence->recompile->line,
            &entry_set(evidence->history, evidence->failed)->origin);
        finding->earlier_call = earlier ? earlier->called_at : (struct user_line){0};
    }
    if (evidence->root.line > 0) {
        finding->at = evidence->root;
        return;
    }
    const struct user_line inner = inner_line(evidence, finding->cause);
    const bool in_library = inner.line > 0 && !is_users(evidence, inner.file);
    struct user_line outer = {0};
    if (failure && !is_fixed_at_line(evidence->shape))
        outer = failure->caller;
    if (outer.line == 0 && (in_library || inner.line == 0))
        outer = outer_line(evidence, finding, inner);
    finding->at = outer.line > 0 ? outer : inner;
    if (outer.line > 0 && (in_library || inner.line != outer.line))
        finding->library = inner;
}
