/* What the rest of the graph says about an instance: that it is dead code, which effect keeps
 * --unordered from excusing its move, or that a node which changed has moved as well. */
#include "compare/digest/passes.h"

#include "read/graph/schema.h"

enum { MOST_DEAD_NAMED = 4 };

struct note {
    enum {
        NOTE_NONE,
        NOTE_ALL_DEAD,
        NOTE_SOME_DEAD,      /* those with the `operators` */
        NOTE_CROSSES_EFFECT, /* a move, across the one operator */
        NOTE_MOVES_EFFECT,   /* of several nodes, the one with that operator; or the only node */
    } kind;
    slice_list operators;
};

/* A method whose result is unused may be there for what it does, unless it is a tensor's. */
static bool only_computes(const struct graph_changes *changes, enum side side, uint32_t element)
{
    const struct flow *flow = &changes->flows[side];
    return flow_is_pure(flow, element) ||
           (form_is_pure(flow_form(flow, element)->printed) && flow_arity(flow, element) > 0 &&
            flow_annotation(&changes->flows[side], flow_operands(flow, element)[0])
                    ->text[PART_DTYPE]
                    .len > 0);
}

/* By element: whether no output and no effect needs it. Few are dead, so the search starts from
 * those that nothing reads. Of a cut-off graph, anything may be needed. */
static const bool *dead_elements(struct graph_changes *changes, enum side side)
{
    if (changes->dead[side])
        return changes->dead[side];
    const struct flow *flow = flow_with_users(changes, side);
    struct arena scratch = {0};
    bool *dead = arena_sparse(changes->arena, flow->len, sizeof *dead);
    uint32_t *dead_users = NULL, cut = 0;
    index_vec unneeded = {0};
    for (uint32_t i = 0; i < flow->len; i++) {
        if (flow->is_read[i])
            continue;
        cut = flow->role[i] == ROLE_CUT_OFF ? i : cut;
        VEC_PUSH(&scratch, unneeded, i);
    }
    while (unneeded.len > 0) {
        const uint32_t i = unneeded.at[--unneeded.len];
        dead[i] = i >= cut && flow->role[i] == ROLE_BODY && only_computes(changes, side, i);
        for (uint32_t k = 0; dead[i] && k < flow_arity(flow, i); k++) {
            const uint32_t operand = flow_operands(flow, i)[k];
            dead_users = dead_users ? dead_users : arena_sparse(&scratch, flow->len, sizeof i);
            if (++dead_users[operand] == flow_user_count(flow, operand))
                VEC_PUSH(&scratch, unneeded, operand);
        }
    }
    arena_free(&scratch);
    return changes->dead[side] = dead;
}

/* The operators of one side of an instance. */
struct liveness {
    size_t live, dead;
    struct intern dead_stems; /* but for getitem: few calls have all their results read */
};

static struct liveness count_dead(struct arena *arena, struct graph_changes *changes,
                                  const struct instance *instance, enum side side)
{
    struct liveness liveness = {.dead_stems = {.arena = arena}};
    for (size_t i = 0; i < instance->changes.len; i++) {
        const struct node_finding *finding = finding_of_change(changes, instance->changes.at[i]);
        const uint32_t element = finding->step->element[side];
        if (keeps_operator(finding) || element == NONE ||
            changes->flows[side].role[element] != ROLE_BODY)
            continue;
        const bool is_live = !dead_elements(changes, side)[element];
        const struct form *form = step_form(changes, finding->step, side);
        liveness.live += is_live;
        liveness.dead += !is_live;
        if (!is_live && form->op != OP_ATTRIBUTE && !form_is_getitem(form))
            intern_borrow(&liveness.dead_stems, form_stem(form));
    }
    return liveness;
}

/* Dead code that replaces dead code gets no note. */
static struct note dead_note(struct arena *arena, struct graph_changes *changes,
                             const struct instance *instance)
{
    const struct liveness older = count_dead(arena, changes, instance, EXPECTED),
                          newer = count_dead(arena, changes, instance, ACTUAL);
    if (older.live + newer.live == 0 && (older.dead == 0) != (newer.dead == 0))
        return (struct note){NOTE_ALL_DEAD};
    if (older.dead > 0 || newer.dead_stems.keys.len == 0)
        return (struct note){NOTE_NONE};
    return (struct note){NOTE_SOME_DEAD, {newer.dead_stems.keys.at, newer.dead_stems.keys.len}};
}

static bool is_kept_effect(const struct graph_pair *pair, uint32_t e)
{
    return pair->flows[EXPECTED].role[e] == ROLE_BODY &&
           check_is_effect(pair->flows, &pair->match.pairing, EXPECTED, e);
}

/* By expected element: an effect that is on its other side now, or NONE. Of the effects before it,
 * the one that is now last is such an effect if any is; and likewise for those after it. */
static const uint32_t *crossed_effects(struct graph_changes *changes)
{
    if (changes->crossed)
        return changes->crossed;
    const uint32_t len = changes->flows[EXPECTED].len, *partner = changes->partner[EXPECTED];
    uint32_t *crossed = arena_nones(changes->arena, len);
    for (int backwards = 0; backwards < 2; backwards++) {
        for (uint32_t i = 0, furthest = NONE; i < len; i++) {
            const uint32_t e = backwards ? len - 1 - i : i;
            if (furthest != NONE && (partner[furthest] < partner[e]) == backwards)
                crossed[e] = furthest;
            else if (is_kept_effect(changes->pair, e))
                furthest = e;
        }
    }
    return changes->crossed = crossed;
}

static struct note effect_note(struct arena *arena, struct graph_changes *changes,
                               const struct instance *instance)
{
    uint32_t crossed = NONE, own = NONE;
    for (size_t i = instance->changes.len; i-- > 0;) {
        const uint32_t e =
            finding_of_change(changes, instance->changes.at[i])->step->element[EXPECTED];
        if (e == NONE)
            continue;
        crossed = crossed_effects(changes)[e] != NONE ? crossed_effects(changes)[e] : crossed;
        own = is_kept_effect(changes->pair, e) ? e : own;
    }
    if (crossed == NONE && own == NONE)
        return (struct note){NOTE_NONE};
    struct note note = {crossed != NONE ? NOTE_CROSSES_EFFECT : NOTE_MOVES_EFFECT};
    const struct flow *flow = &changes->flows[EXPECTED];
    if (crossed != NONE || instance->changes.len > 1)
        VEC_PUSH(arena, note.operators,
                 operator_of(arena, &flow_form(flow, crossed != NONE ? crossed : own)->form));
    return note;
}

static struct note note_of(struct arena *arena, const struct digest *digest,
                           const struct instance *instance)
{
    if (instance->kind == EDIT_OPERATORS)
        return dead_note(arena, digest->graphs[instance->section], instance);
    if (instance->kind == EDIT_MOVE && digest->diff->options.unordered)
        return effect_note(arena, digest->graphs[instance->section], instance);
    return (struct note){NOTE_NONE};
}

/* The operator of the first node that changed and moved; else empty. A kept node that is unusual is
 * passed over, since its key and its summary hold all its differences. */
static struct slice also_moved(struct arena *arena, const struct digest *digest,
                               const struct instance *instance)
{
    const struct graph_changes *changes = digest->graphs[instance->section];
    for (size_t i = 0; i < instance->changes.len &&
                       (instance->kind == EDIT_OPERATORS || instance->kind == EDIT_ARGUMENT);
         i++) {
        const struct node_finding *finding = finding_of_change(changes, instance->changes.at[i]);
        if (graph_also_moves(changes->pair, finding->step) &&
            !(keeps_operator(finding) && kept_node_is_unusual(changes, finding)))
            return operator_of(arena, step_head(changes, finding->step, ACTUAL));
    }
    return SLICE("");
}

void notes_key(const struct digest *digest, const struct instance *instance,
               struct instance_key *key)
{
    const struct note note = note_of(&key->scratch, digest, instance);
    buf_byte(&key->rest, (char)note.kind);
    for (size_t i = 0; i < note.operators.len; i++)
        key_text(&key->rest, note.operators.at[i]);
    /* In the family, so that no series takes the instance in. */
    buf_add(&key->family, also_moved(&key->scratch, digest, instance));
}

void notes_describe(const struct digest *digest, const struct instance *instance, struct buf *out)
{
    static const char *const words[][2] = {
        [NOTE_NONE] = {"", ""},
        [NOTE_ALL_DEAD] = {"", " (dead code)"},
        [NOTE_SOME_DEAD] = {" (dead: ", ")"},
        [NOTE_CROSSES_EFFECT] = {" across ", ", which may have an effect"},
        [NOTE_MOVES_EFFECT] = {"; among them ", ", which may have an effect"}};
    const struct note note = note_of(out->arena, digest, instance);
    for (size_t i = 0; i < note.operators.len && i < MOST_DEAD_NAMED; i++) {
        buf_text(out, i > 0 ? ", " : words[note.kind][0]);
        phrase_operator(out, note.operators.at[i]);
    }
    buf_text(out, note.operators.len > MOST_DEAD_NAMED ? ", …" : "");
    buf_text(out, words[note.kind][1]);
    const struct slice moved = also_moved(out->arena, digest, instance);
    if (moved.len > 0) {
        buf_text(out, "; ");
        phrase_operator(out, instance->changes.len > 1 ? moved : SLICE("it"));
        buf_text(out, " also moved");
    }
}
