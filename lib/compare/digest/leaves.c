/* What to call the inputs, attributes and outputs that an edit adds, removes or moves. No key holds
 * their names, so the repeats of one edit may be about weights and biases alike. */
#include "compare/digest/passes.h"

/* lora_A.weight, of the whole path. */
static struct slice leaf_name(struct graph_changes *changes, enum side side, uint32_t element)
{
    const struct slice path = member_at(changes, side, element);
    const size_t skipped = path_parent(path_parent(path)).len;
    return path.len > 0 ? slice_from(path, skipped + (skipped > 0))
                        : flow_node(&changes->flows[side], element)->name;
}

static bool is_named_leaf(const struct graph_changes *changes, const struct node_finding *finding,
                          enum side side)
{
    return !keeps_operator(finding) && finding->step->element[side] != NONE &&
           (finding->kind != CHANGE_MOVED || side == ACTUAL) &&
           op_is_leaf(step_form(changes, finding->step, side)->op);
}

/* The operator that computes it, or the literal that it is. */
static struct slice output_name(struct arena *arena, const struct graph_changes *changes,
                                const struct step *step)
{
    const enum side side = step_side(step);
    const struct flow *flow = &changes->flows[side];
    const struct form *form = step_form(changes, step, side);
    struct buf name = {.arena = arena};
    if (form->arguments.len == 1 && value_is_hole(form->arguments.at[0].value))
        phrase_operator(
            &name, operator_of(
                       arena, &flow_form(flow, flow_operands(flow, step->element[side])[0])->form));
    else if (form->arguments.len > 0)
        phrase_value(&name, form->arguments.at[0].value);
    return buf_slice(&name);
}

static struct slice either(struct arena *arena, const struct intern *names)
{
    const slice_list all = {names->keys.at, names->keys.len};
    struct buf out = {.arena = arena};
    if (all.len > 2 && slice_contains(all.at[0], "."))
        return paths_abridge(arena, all, PLACE_COLUMNS);
    phrase_value(&out, all.at[0]);
    if (all.len == 2) {
        buf_text(&out, " or ");
        phrase_value(&out, all.at[1]);
    } else if (all.len > 2) {
        buf_printf(&out, " or one of %zu others", all.len - 1);
    }
    return buf_slice(&out);
}

slice_list leaves_name(struct arena *arena, const struct digest *digest, const struct edit *edit,
                       enum side side)
{
    VEC(struct intern) names = {0};
    for (uint32_t id = edit->first; id != NONE; id = digest->instances.at[id].next) {
        const struct instance *instance = &digest->instances.at[id];
        struct graph_changes *changes = digest->graphs[instance->section];
        for (size_t i = 0, leaves = 0; i < instance->changes.len; i++) {
            const struct node_finding *finding =
                finding_of_change(changes, instance->changes.at[i]);
            if (!is_named_leaf(changes, finding, side))
                continue;
            if (leaves == names.len)
                VEC_PUSH(arena, names, (struct intern){.arena = arena});
            intern_borrow(&names.at[leaves++],
                          leaf_name(changes, side, finding->step->element[side]));
        }
    }
    slice_list phrases = {0};
    for (size_t i = 0; i < names.len; i++)
        VEC_PUSH(arena, phrases, either(arena, &names.at[i]));
    return phrases;
}

void leaves_describe_output(const struct digest *digest, const struct edit *edit, struct buf *out)
{
    struct intern names = {.arena = out->arena};
    for (uint32_t id = edit->first; id != NONE; id = digest->instances.at[id].next) {
        const struct graph_changes *changes = digest->graphs[digest->instances.at[id].section];
        const struct step *step = change_step(digest, digest->instances.at[id].changes.at[0]);
        if (id == edit->first && step_head(changes, step, step_side(step))->op != OP_OUTPUT)
            return;
        intern_borrow(&names, output_name(out->arena, changes, step));
    }
    buf_text(out, ": ");
    buf_add(out, either(out->arena, &names));
}
