#include "compare/prove/walk.h"

#include "read/graph/operator_name.h"
#include "read/graph/schema.h"

static void bind_marks(struct renamed_parts *renamed, const struct graph_pair *pair)
{
    for (uint32_t e = 0; e < pair->flows[EXPECTED].len; e++) {
        const uint32_t a = pair->match.pairing.of[EXPECTED][e];
        if (a == NONE)
            continue;
        const struct interned_form *older = flow_form(&pair->flows[EXPECTED], e),
                                   *newer = flow_form(&pair->flows[ACTUAL], a);
        for (uint32_t i = 0;
             older->label == newer->label && i < older->mark_count && i < newer->mark_count; i++)
            partners_bind(renamed->mark_partner, older->marks[i], newer->marks[i]);
        if (renamed->metadata)
            metadata_changes_of(&renamed->diff->arena, renamed->metadata, pair->flows,
                                (uint32_t[]){e, a});
    }
}

struct claim claim_of(struct diff *diff, graph_pairs pairs)
{
    const struct annotations *annotations = pairs.at[0]->annotations;
    struct claim claim = {pairs, annotations, renamed_parts_prepare(diff, annotations->table)};
    for (size_t i = 0; i < pairs.len && annotations->table->marks.keys.len > 0; i++)
        bind_marks(&claim.renamed, pairs.at[i]);
    return claim;
}

void obstacle_print(struct buf *out, struct obstacle obstacle)
{
    static const struct {
        bool has_subject;
        const char *text;
    } wordings[OBSTACLE_KINDS] = {
        [OBSTACLE_NONE] = {false, ""},
        [OBSTACLE_NO_SHAPES] = {false, "no shapes are printed"},
        [OBSTACLE_ALIASING] = {false, "an output may share other memory"},
        [OBSTACLE_STRIDES] = {true, "has no law, and may read strides"},
        [OBSTACLE_CHECK] = {true, "may fail"},
        [OBSTACLE_RANDOM] = {true, "may draw random numbers"},
        [OBSTACLE_UNKNOWN] = {true, "may have any effect"},
        [OBSTACLE_WRITE] = {true, "may be written in place"},
        [OBSTACLE_INPUTS] = {false, "the inputs differ"},
        [OBSTACLE_BUDGET] = {false, "the proof takes too many steps"},
        [OBSTACLE_INCOMPLETE] = {false, "a graph is incomplete or contradicts itself"},
        [OBSTACLE_UNPARSED] = {false, "a line is not understood"},
    };
    if (wordings[obstacle.kind].has_subject)
        buf_printf(out, "`%.*s` ", SLICE_ARGS(obstacle.subject));
    buf_text(out, wordings[obstacle.kind].text);
}

/* A table prints a function as its repr. */
static struct slice called_name(const struct form *form)
{
    const struct slice name = target_repr_name(form->target);
    return name.len > 0 ? name : form_stem(form);
}

/* A buffer for the result is resized to fit, unlike running statistics. */
static bool may_reshape_in_place(const struct form *form, struct slice name)
{
    if (!op_names_operator(form->op))
        return false;
    VEC_EACH (const struct argument, each, form->arguments) {
        struct parameter buffer = {.written = slice_is(each->key, "out")};
        if (!buffer.written && value_is_hole(each->value) && !slice_starts(each->key, "running_"))
            schema_keyword(form->target, each->key, 0, &buffer);
        if (buffer.written && !slice_is(each->value, "None"))
            return true;
    }
    return slice_among(name, reshaping_in_place);
}

/* Such an argument reads an attribute that no node stands for. */
static bool spells_self(const struct form *form)
{
    struct slice inside;
    for (size_t i = 0; i < form->arguments.len && form->op != OP_SIGNATURE; i++)
        if (slice_contains(form->arguments.at[i].value, "self") &&
            !value_string_inside(form->arguments.at[i].value, &inside))
            return true;
    return false;
}

/* The last two are what Dynamo prints for torch.func.grad and jvp. */
static const char taking_gradients[] =
    "grad backward _backward run_backward unpack_dual _autograd_grad _unpack_dual";
/* Parts of the names of operators that set strides freely. */
static const char *const overlapping[] = {"unfold", "strided", "_reshape_alias",
                                          "reinterpret_tensor", "_alloc_from_pool"};

/* Looks for what blocks a proof, or limits its laws everywhere. After x.t_(), for one, Dynamo
 * prints the new shape even on earlier nodes. */
static void survey(struct attempt *attempt, const struct program *program)
{
    if (program->cut_off || program->lacks_code || program->lacks_heading)
        attempt_block(attempt, OBSTACLE_INCOMPLETE);
    if (program->unparsed_lines > 0 || attempt->claim->renamed.has_mentions)
        attempt_block(attempt, OBSTACLE_UNPARSED);
    for (size_t i = 0; i < program->forms.len; i++) {
        const struct form *form = program_form(program, i);
        if (form->op == OP_OPAQUE || form->pinned_name.len > 0 || spells_self(form))
            attempt_block(attempt, OBSTACLE_UNPARSED);
        if (!op_is_call(form->op))
            continue;
        const struct slice name = called_name(form);
        attempt->trusts_shapes &= !may_reshape_in_place(form, name);
        attempt->names_autocast |= slice_contains(form->target, "autocast");
        attempt->may_overlap |= CONTAINS_ANY(form->target, overlapping) || slice_is(name, "set_");
        attempt->differentiates |= slice_among(name, taking_gradients);
    }
    /* Its gradients are values like any other. */
    if (attempt->differentiates)
        attempt->waivers &= ~(unsigned)WAIVE_DETACH;
}

bool attempt_open(struct attempt *attempt, struct side_state sides[SIDES])
{
    const struct program *const *programs = attempt->claim->annotations->table->programs;
    terms_init(&attempt->terms, &attempt->arena);
    attempt->binder = (struct binder){&attempt->terms, &attempt->arena};
    attempt->ranges.arena = &attempt->arena;
    attempt->trusts_shapes = true;
    attempt->steps_left = SPARE_STEPS;
    for (int side = 0; side < SIDES; side++)
        survey(attempt, programs[side]);
    for (int side = 0; side < SIDES && !attempt->obstacle.kind; side++) {
        side_open(&sides[side], attempt, side);
        types_open(&sides[side]);
    }
    return !attempt->obstacle.kind;
}

/* Adds the waivers that it used to `*used`. */
static struct proof try_with(const struct claim *claim, unsigned waivers, unsigned *used)
{
    struct attempt attempt = {claim, .waivers = waivers};
    struct side_state sides[SIDES];
    if (attempt_open(&attempt, sides) && !inputs_pair(sides))
        attempt_block(&attempt, OBSTACLE_INPUTS);
    for (int side = 0; side < SIDES && !attempt.obstacle.kind; side++)
        walk_body(&sides[side], &sides[side].root);
    const bool holds =
        !attempt.obstacle.kind && sides[EXPECTED].root.meaning == sides[ACTUAL].root.meaning;
    arena_free(&attempt.arena);
    *used |= attempt.used_waivers;
    return (struct proof){holds, attempt.obstacle};
}

/* A waiver can spoil a proof: a waived detach is one more view of a tensor that may be written. */
struct proof prove_equivalent(const struct claim *claim, unsigned waivers)
{
    unsigned used = 0;
    const struct proof proof = try_with(claim, waivers, &used);
    for (unsigned withheld = 1; withheld <= WAIVE_ALL && !proof.holds; withheld++)
        if ((used & withheld) == withheld && try_with(claim, waivers & ~withheld, &used).holds)
            return (struct proof){true};
    return proof;
}
