/* Which differences make up the edit of a node that kept its operator. */
#include "compare/digest/passes.h"

#include "base/syntax/dotted.h"
#include "compare/check/inputs.h"
#include "compare/diff/wording.h"

/* An export signature gives the path, and Dynamo spells it in the input's name. */
static bool paths_of(struct graph_changes *changes, const struct node_finding *finding,
                     struct slice paths[SIDES])
{
    const struct step *step = finding->step;
    const struct form *older = step_head(changes, step, EXPECTED),
                      *newer = step_head(changes, step, ACTUAL);
    if (finding->kind != CHANGE_ARGUMENTS || forms_differ_in_target(older, newer))
        return false;
    if (newer->op == OP_SIGNATURE && finding->arguments.len == 1) {
        const struct argument_change *change = &finding->arguments.at[0];
        return slice_is(change->name, "target") &&
               value_string_inside(change->value[EXPECTED], &paths[EXPECTED]) &&
               value_string_inside(change->value[ACTUAL], &paths[ACTUAL]);
    }
    if (newer->op != OP_INPUT || finding->arguments.len > 0 ||
        check_source_names(changes->flows, step->element[EXPECTED], step->element[ACTUAL]))
        return false;
    for (int side = 0; side < SIDES; side++) {
        paths[side] = member_at(changes, side, step->element[side]);
        if (paths[side].len == 0)
            paths[side] = flow_node(&changes->flows[side], step->element[side])->name;
    }
    return true;
}

/* If an input only stands for another member or source than before: the words in which the two
 * paths differ, such as `query` and `qkv`. */
static bool renamed_words(struct graph_changes *changes, const struct node_finding *finding,
                          struct slice words[SIDES])
{
    if (graph_also_moves(changes->pair, finding->step) || !paths_of(changes, finding, words))
        return false;
    /* Each side keeps a word, so that q.weight → q.base.weight reads q → q.base. */
    while (path_parent(words[EXPECTED]).len > 0 && path_parent(words[ACTUAL]).len > 0 &&
           slice_equal(path_last(words[EXPECTED]), path_last(words[ACTUAL])))
        for (int side = 0; side < SIDES; side++)
            words[side] = path_parent(words[side]);
    const size_t shared = path_common(path_parent(words[EXPECTED]), path_parent(words[ACTUAL])).len;
    for (int side = 0; side < SIDES; side++)
        words[side] = slice_from(words[side], shared + (shared > 0));
    return true;
}

bool kept_node_is_unusual(const struct graph_changes *changes, const struct node_finding *finding)
{
    const struct step *step = finding->step;
    const struct form *older = step_head(changes, step, EXPECTED),
                      *newer = step_head(changes, step, ACTUAL);
    return newer->op == OP_RANGES || step_lacks_annotation(changes->pair, step) ||
           (finding->kind == CHANGE_ARGUMENTS &&
            (finding->arguments.len == 0 || forms_differ_in_target(older, newer) ||
             !check_source_names(changes->flows, step->element[EXPECTED], step->element[ACTUAL])));
}

/* A size that changes on several axes in a row counts once, as it does in a tensor with one. */
static void add_annotations(struct arena *arena, const struct graph_changes *changes,
                            const struct step *step, bool by_size, difference_vec *out)
{
    delta_vec deltas = {0};
    step_deltas(changes, step, step_parts(changes->pair, step), &deltas);
    for (size_t i = 0; i < deltas.len; i++) {
        const struct annotation_delta *delta = &deltas.at[i];
        if (i > 0 && delta[-1].part == delta->part &&
            (!by_size || (slice_equal(delta[-1].value[EXPECTED], delta->value[EXPECTED]) &&
                          slice_equal(delta[-1].value[ACTUAL], delta->value[ACTUAL]))))
            continue;
        const bool is_size = delta->axis != NONE;
        struct difference found = {is_size && by_size ? DIFFERS_SIZE : DIFFERS_ANNOTATION,
                                   .part = delta->part};
        for (int side = 0; side < SIDES; side++)
            found.value[side] = is_size && !by_size
                                    ? step_annotation(changes, step, side)[PART_SHAPE]
                                    : delta->value[side];
        VEC_PUSH(arena, *out, found);
    }
}

void kept_node_read(struct arena *arena, struct graph_changes *changes,
                    const struct node_finding *finding, bool by_size, struct kept_node *out)
{
    const struct step *step = finding->step;
    const struct form *form = step_head(changes, step, ACTUAL);
    struct difference path = {DIFFERS_INPUT_PATH};
    const bool is_renamed = renamed_words(changes, finding, path.value);
    out->name = is_renamed                 ? SLICE("input")
                : form->op == OP_ATTRIBUTE ? SLICE("attribute")
                                           : operator_of(arena, form);
    out->is_unusual = !is_renamed && kept_node_is_unusual(changes, finding);
    out->differences.len = 0;
    if (out->is_unusual) {
        out->differences = differences_of(arena, changes->pair, step);
        return;
    }
    if (is_renamed)
        VEC_PUSH(arena, out->differences, path);
    if (is_renamed || finding->kind == CHANGE_ANNOTATION)
        add_annotations(arena, changes, step, by_size, &out->differences);
    for (size_t i = 0; !is_renamed && i < finding->arguments.len; i++)
        VEC_PUSH(arena, out->differences,
                 difference_of_argument(arena, changes->pair, step, &finding->arguments.at[i]));
}

void kept_node_summary(struct graph_changes *changes, const struct node_finding *finding,
                       bool by_size, struct buf *out)
{
    struct kept_node node = {0};
    kept_node_read(out->arena, changes, finding, by_size, &node);
    differences_summarise(node.name, node.differences, node.is_unusual ? AS_NOTE : AS_SUMMARY, out);
}
