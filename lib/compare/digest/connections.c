#include "compare/digest/connections.h"

#include "base/core/intern.h"
#include "compare/diff/phrases.h"
#include "compare/diff/wrappers.h"

enum { LOOK_THROUGH = 8, PATH_BUDGET = 96, HUB_USERS = 8 };
enum use { USE_NONE, USE_INSIDE, USE_OUTSIDE };

struct tracer {
    struct arena *arena;
    struct graph_changes *changes;
    const struct instance *instance;
    uint32_t leader;
    struct intern values;   /* numbered as they come: the instance's own, and those that it reads */
    struct intern operands; /* the elements outside it that it reads, on the side at hand */
    VEC(struct edge) edges; /* by which it first reads those; no user if only the other side does */
    connection_vec found;
    uint32_t last_replacement; /* among those, or NONE */
};

struct value {
    uint32_t side, element; /* or SIDES, and the leader of another instance */
    uint32_t result;        /* of that instance */
};

static uint32_t owner_of(struct graph_changes *changes, enum side side, uint32_t element)
{
    const uint32_t finding = changes->finding_of[side][element];
    return finding == NONE ? NONE : group_leader(changes, finding);
}

static bool is_two_sided(const struct tracer *tracer)
{
    return tracer->changes->at[tracer->leader].sides == BOTH_SIDES;
}

/* Its first user outside its instance, or NONE. */
static uint32_t outside_user(struct graph_changes *changes, enum side side, uint32_t element)
{
    const struct flow *flow = flow_with_users(changes, side);
    const uint32_t owner = owner_of(changes, side, element);
    for (uint32_t i = 0; i < flow_user_count(flow, element); i++)
        if (owner_of(changes, side, flow_users(flow, element)[i]) != owner)
            return flow_users(flow, element)[i];
    return NONE;
}

/* Where an instance gives as many results as before, such as q, k and v, they correspond in order.
 * Elsewhere all are number 0. */
static void number_results(struct graph_changes *changes)
{
    struct arena scratch = {0};
    uint32_t *counts[SIDES];
    for (int side = 0; side < SIDES; side++) {
        counts[side] = ARENA_NEW(&scratch, uint32_t, changes->len);
        changes->result_number[side] = ARENA_NEW(changes->arena, uint32_t, changes->len);
        for (uint32_t i = 0; i < changes->len; i++) {
            const uint32_t element = changes->at[i].step->element[side];
            if (element != NONE && !keeps_operator(&changes->at[i]) &&
                outside_user(changes, side, element) != NONE)
                changes->result_number[side][i] = counts[side][group_leader(changes, i)]++;
        }
    }
    for (uint32_t i = 0; i < changes->len; i++)
        if (counts[EXPECTED][group_leader(changes, i)] != counts[ACTUAL][group_leader(changes, i)])
            changes->result_number[EXPECTED][i] = changes->result_number[ACTUAL][i] = 0;
    arena_free(&scratch);
}

/* Identifies a value that the instance reads, alike on both sides. It looks through the nodes that
 * other edits put in or took out, so that a neighbouring edit does not count as other wiring. */
static struct value value_read(const struct tracer *tracer, enum side side, uint32_t element)
{
    struct graph_changes *changes = tracer->changes;
    const struct flow *flow = &changes->flows[side];
    for (int i = 0; i < LOOK_THROUGH; i++) {
        const uint32_t finding = changes->finding_of[side][element];
        if (finding == NONE || keeps_operator(&changes->at[finding]))
            break;
        const uint32_t leader = group_leader(changes, finding);
        if (leader == tracer->leader)
            return (struct value){side, element};
        if (changes->at[leader].sides == BOTH_SIDES) {
            if (!changes->result_number[side])
                number_results(changes);
            return (struct value){SIDES, leader, changes->result_number[side][finding]};
        }
        if (!finding_is_one_sided(&changes->at[finding]) || flow_arity(flow, element) == 0)
            break;
        element = flow_operands(flow, element)[0];
    }
    const uint32_t partner = changes->partner[side][element];
    return side == EXPECTED && partner != NONE ? (struct value){ACTUAL, partner}
                                               : (struct value){side, element};
}

static uint32_t number_of(struct tracer *tracer, struct value value)
{
    return intern_copy(&tracer->values, BYTES_OF(value));
}

struct waypoint {
    uint32_t element;
    uint64_t path;
};

static void visit(struct waypoint *queue, size_t *len, uint32_t element, uint64_t path)
{
    for (size_t i = 0; i < *len; i++)
        if (queue[i].element == element)
            return;
    if (*len < PATH_BUDGET)
        queue[(*len)++] = (struct waypoint){element, path};
}

/* The shortest way, along edges in either direction, from an operand to one that the instance read
 * before: an adapter's input is an operand of the layer that it adapts. Gives the number of that
 * one, and a hash of the way; or NONE, if there is no short one. */
static struct waypoint path_to_known(struct tracer *tracer, enum side side, uint32_t start)
{
    const struct flow *flow = flow_with_users(tracer->changes, side);
    struct waypoint queue[PATH_BUDGET] = {{start, 0}};
    for (size_t i = 0, len = 1; i < len; i++) {
        const struct waypoint at = queue[i];
        const uint32_t known = intern_find(&tracer->operands, BYTES_OF(at.element));
        if (known != NONE)
            return (struct waypoint){known, hash_mix(at.path, known)};
        if (owner_of(tracer->changes, side, at.element) == tracer->leader)
            continue;
        for (uint32_t k = 0; k < flow_arity(flow, at.element) && k < HUB_USERS; k++)
            visit(queue, &len, flow_operands(flow, at.element)[k], hash_mix(at.path, 2ULL * k));
        const uint32_t users = flow_user_count(flow, at.element);
        for (uint32_t u = 0; users <= HUB_USERS && u < users; u++)
            visit(queue, &len, flow_users(flow, at.element)[u],
                  hash_mix(at.path, 2ULL * flow_user_slots(flow, at.element)[u] + 1));
    }
    return (struct waypoint){NONE, NONE};
}

static void note_operand(struct tracer *tracer, struct edge edge)
{
    if (intern_copy(&tracer->operands, BYTES_OF(edge.operand)) == tracer->edges.len)
        VEC_PUSH(tracer->arena, tracer->edges, edge);
}

static void add(struct tracer *tracer, struct connection connection, enum connection_kind kind,
                uint32_t value)
{
    connection.id.kind = kind;
    connection.value = value;
    VEC_PUSH(tracer->arena, tracer->found, connection);
}

/* Says where an operand from outside comes from, if the old code did not read it: by a short path
 * to an earlier operand, or else by which node it is and how far back. */
static void locate(struct tracer *tracer, struct connection edge)
{
    const struct flow *flow = &tracer->changes->flows[edge.side];
    const bool is_first = tracer->edges.len == 0;
    if (!is_first) {
        const struct waypoint end = path_to_known(tracer, edge.side, edge.operand);
        struct connection path = edge;
        path.anchor = tracer->edges.at[end.element == NONE ? 0 : end.element];
        add(tracer, path, CONNECTION_PATH, (uint32_t)end.path);
        if (end.element != NONE)
            return;
    }
    add(tracer, edge, CONNECTION_IDENTITY, edge.operand);
    /* For code that only came or went, CONNECTION_REPLACES already places the first operand. */
    const bool is_tied = is_first && !is_two_sided(tracer) && flow->is_read[edge.user];
    if (!is_tied && edge.operand >= flow->inputs)
        add(tracer, edge, CONNECTION_DISTANCE, edge.user - edge.operand);
}

/* Whether a replaced operator reads something else in a slot than the old one did, and not merely
 * through nodes of the instance. */
static bool differs_in_slot(const struct tracer *tracer, const struct step *step, uint32_t k)
{
    struct graph_changes *changes = tracer->changes;
    const struct flow *flows = changes->flows;
    if (k >= step_arity(changes, step, EXPECTED))
        return false;
    uint32_t operands[SIDES];
    struct value values[SIDES];
    bool is_inside = false;
    for (int side = 0; side < SIDES; side++) {
        operands[side] = flow_operands(&flows[side], step->element[side])[k];
        values[side] = value_read(tracer, side, operands[side]);
        is_inside |= owner_of(changes, side, operands[side]) == tracer->leader;
    }
    return is_inside ? check_is_rewired(flows, &changes->pair->match.pairing, operands[EXPECTED],
                                        operands[ACTUAL])
                     : !slice_equal(BYTES_OF(values[EXPECTED]), BYTES_OF(values[ACTUAL]));
}

static void trace_operands(struct tracer *tracer, const struct node_finding *finding,
                           struct connection edge)
{
    struct graph_changes *changes = tracer->changes;
    const struct flow *flow = &changes->flows[edge.side];
    const bool is_explained =
        (edge.side == EXPECTED && (is_two_sided(tracer) || !finding_is_one_sided(finding))) ||
        finding->in_block || finding->kind == CHANGE_MOVED;
    for (uint32_t k = 0; k < flow_arity(flow, edge.user); k++) {
        edge.id.slot = k;
        edge.operand = flow_operands(flow, edge.user)[k];
        const size_t known = tracer->values.keys.len;
        const uint32_t number = number_of(tracer, value_read(tracer, edge.side, edge.operand));
        const bool is_outside = owner_of(changes, edge.side, edge.operand) != tracer->leader;
        edge.is_notable = edge.side == ACTUAL && finding->kind == CHANGE_REPLACED &&
                          differs_in_slot(tracer, finding->step, k);
        if (!keeps_operator(finding))
            add(tracer, edge, CONNECTION_SOURCE, number);
        edge.is_notable = false;
        if (is_outside && number == known && !is_explained)
            locate(tracer, edge);
        if (is_outside && !finding->in_block)
            note_operand(tracer, (struct edge){edge.user, edge.operand});
    }
    number_of(tracer, (struct value){edge.side, edge.user});
}

/* What the partner of an unchanged user reads in the same slot. NONE if the user is new, is
 * reported as rewired, or now reads a new node, which has the connection instead. */
static uint32_t read_instead(struct tracer *tracer, struct connection edge, uint32_t slot)
{
    const struct graph_changes *changes = tracer->changes;
    const struct flow *flows = changes->flows;
    const struct pairing *pairing = &changes->pair->match.pairing;
    const enum side side = edge.side;
    const uint32_t partner = pairing->of[side][edge.user],
                   finding = changes->finding_of[side][edge.user];
    if (partner == NONE || (finding != NONE && changes->at[finding].kind == CHANGE_REPLACED) ||
        slot >= flow_arity(&flows[!side], partner))
        return NONE;
    const uint32_t other = flow_operands(&flows[!side], partner)[slot];
    if (side == EXPECTED && pairing->of[ACTUAL][other] == NONE)
        return NONE;
    return check_is_rewired(flows, pairing, side == EXPECTED ? edge.operand : other,
                            side == EXPECTED ? other : edge.operand)
               ? NONE
               : other;
}

/* New code stands between a kept value and its users. Notes one that still reads the value. */
static void trace_bypass(struct tracer *tracer, struct connection replacement)
{
    const struct flow *flow = flow_with_users(tracer->changes, replacement.side);
    const uint32_t value = tracer->changes->partner[!replacement.side][replacement.instead];
    if (value == NONE)
        return;
    for (uint32_t i = 0; i < flow_user_count(flow, value); i++) {
        if (owner_of(tracer->changes, replacement.side, flow_users(flow, value)[i]) ==
            tracer->leader)
            continue;
        const struct connection bypass = {.id = replacement.id,
                                          .side = replacement.side,
                                          .user = flow_users(flow, value)[i],
                                          .operand = value,
                                          .instead = NONE,
                                          .anchor = {replacement.user, replacement.operand}};
        add(tracer, bypass, CONNECTION_BYPASS, 0);
        return;
    }
}

/* Code that only came or went usually has one result, at its end. If an earlier node also took a
 * value's place, that is worth showing. */
static void note_replacement(struct tracer *tracer, size_t index)
{
    if (!is_two_sided(tracer) && tracer->last_replacement != NONE)
        tracer->found.at[tracer->last_replacement].is_notable = true;
    tracer->last_replacement = (uint32_t)index;
    trace_bypass(tracer, tracer->found.at[index]);
}

/* A result takes the place of one value. Where its users disagree, that is the first user's, or for
 * code that only came or went, the last value that it reads. */
static void trace_replacements(struct tracer *tracer, struct connection edge)
{
    const struct flow *flow = flow_with_users(tracer->changes, edge.side);
    const size_t first = tracer->found.len;
    uint32_t best = NONE;
    for (uint32_t i = 0; i < flow_user_count(flow, edge.operand); i++) {
        edge.user = flow_users(flow, edge.operand)[i];
        edge.instead = read_instead(tracer, edge, flow_user_slots(flow, edge.operand)[i]);
        if (edge.instead == NONE ||
            owner_of(tracer->changes, edge.side, edge.user) == tracer->leader)
            continue;
        const struct value value = value_read(tracer, !edge.side, edge.instead);
        const uint32_t number = intern_find(&tracer->values, BYTES_OF(value));
        add(tracer, edge, CONNECTION_REPLACES, number);
        if (number != NONE && (best == NONE || (number > best && !is_two_sided(tracer))))
            best = number;
    }
    size_t kept = first, replacement = SIZE_MAX;
    for (size_t i = first, strays = 0; i < tracer->found.len; i++) {
        struct connection *found = &tracer->found.at[i];
        found->is_notable = best == NONE || found->value != best;
        found->id.kind = found->is_notable ? CONNECTION_STRAY_USER : CONNECTION_REPLACES;
        found->id.slot = found->is_notable ? (uint32_t)strays++ : 0;
        if (!found->is_notable && replacement != SIZE_MAX)
            continue;
        replacement = found->is_notable ? replacement : kept;
        tracer->found.at[kept++] = *found;
    }
    tracer->found.len = kept;
    if (replacement != SIZE_MAX)
        note_replacement(tracer, replacement);
}

static void trace_result(struct tracer *tracer, const struct node_finding *finding,
                         struct connection edge)
{
    const struct flow *flow = flow_with_users(tracer->changes, edge.side);
    const uint32_t outside = outside_user(tracer->changes, edge.side, edge.operand);
    const enum use use = outside != NONE               ? USE_OUTSIDE
                         : flow->is_read[edge.operand] ? USE_INSIDE
                                                       : USE_NONE;
    edge.user = use == USE_INSIDE ? flow_users(flow, edge.operand)[0] : outside;
    if (edge.side == ACTUAL || !is_two_sided(tracer))
        add(tracer, edge, CONNECTION_USE, use);
    if (!finding_is_one_sided(finding))
        return;
    trace_replacements(tracer, edge);
    const struct edge *unlike = tracer->changes->unlike[edge.side];
    if (!unlike)
        return;
    edge.user = unlike[finding - tracer->changes->at].user;
    edge.operand = unlike[finding - tracer->changes->at].operand;
    edge.is_notable = true;
    if (edge.user != NONE &&
        (edge.operand != NONE || !step_is_leaf(tracer->changes, finding->step)))
        add(tracer, edge, CONNECTION_UNLIKE, 0);
}

/* Results go last: to say which value one replaces, the values of both sides must have numbers. */
enum pass { PASS_OPERANDS, PASS_KEPT_CALLS, PASS_RESULTS };

static void trace_side(struct tracer *tracer, enum side side, enum pass pass)
{
    const struct instance *instance = tracer->instance;
    for (uint32_t i = 0, terms = 0, kept_calls = 0; i < instance->changes.len; i++) {
        const struct node_finding *finding =
            finding_of_change(tracer->changes, instance->changes.at[i]);
        const uint32_t element = finding->step->element[side];
        const bool is_kept_call = keeps_operator(finding);
        if (element == NONE || (side == EXPECTED && finding->kind == CHANGE_MOVED))
            continue;
        /* Each side counts its terms and its kept calls apart, as the key does. */
        const uint32_t node = 4 * (is_kept_call ? kept_calls++ : terms++) + 2 * is_kept_call + side;
        const struct connection edge = {.id.node = node,
                                        .side = side,
                                        .user = element,
                                        .operand = element,
                                        .instead = NONE,
                                        .anchor = {NONE, NONE}};
        if (pass == (is_kept_call ? PASS_KEPT_CALLS : PASS_OPERANDS))
            trace_operands(tracer, finding, edge);
        else if (pass == PASS_RESULTS && !is_kept_call && finding->kind != CHANGE_MOVED)
            trace_result(tracer, finding, edge);
    }
}

/* The actual side starts from what the expected side read. The edges are rewritten in place. */
static void switch_sides(struct tracer *tracer, enum side side)
{
    const struct edge *older = tracer->edges.at;
    const size_t count = side == ACTUAL ? tracer->edges.len : 0;
    tracer->operands = (struct intern){.arena = tracer->arena};
    tracer->edges.len = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t partner = tracer->changes->partner[EXPECTED][older[i].operand];
        if (partner != NONE)
            note_operand(tracer, (struct edge){NONE, partner});
    }
}

/* Counts a node by its old operator, so that an edit within the wrapper makes no other extent. */
static void extend(const struct tracer *tracer, struct connection *extent, uint32_t element)
{
    const struct graph_pair *pair = tracer->changes->pair;
    const uint32_t partner = pair->match.pairing.of[extent->side][element];
    if (partner == NONE || wrapper_part_of(pair, extent->side, element) != WRAPPER_NONE)
        return;
    const struct form *form =
        flow_head(&pair->flows[EXPECTED], extent->side == EXPECTED ? element : partner);
    extent->value = (uint32_t)hash_mix(extent->value, hash_bytes(operator_of(tracer->arena, form)));
    extent->user = extent->user == NONE ? element : extent->user;
    extent->operand = element;
}

/* Of a wrapper that came or went, the kept code in it; of any other, the code that crossed it. */
static void trace_extent(struct tracer *tracer)
{
    const struct graph_changes *changes = tracer->changes;
    const struct wrapper_step found =
        wrapper_step_of(changes->pair, changes->at[tracer->leader].step);
    struct connection extent = {.side = found.on_both_sides ? ACTUAL : found.side, .user = NONE};
    const struct flow *flow = &changes->flows[extent.side];
    if (found.on_both_sides) {
        VEC_EACH (const uint32_t, change, tracer->instance->changes)
            if (finding_of_change(changes, *change)->step->kind == STEP_MOVE)
                extend(tracer, &extent, finding_of_change(changes, *change)->step->element[ACTUAL]);
    } else {
        size_t i = 0;
        BISECT(i, flow->len, i < flow->inputs || flow->node[i] < found.wrapper->first);
        for (; i < flow->len && flow->node[i] < found.wrapper->end; i++)
            extend(tracer, &extent, (uint32_t)i);
    }
    if (extent.user != NONE)
        add(tracer, extent, CONNECTION_EXTENT, extent.value);
}

connection_vec connections_of(struct arena *arena, struct graph_changes *changes,
                              const struct instance *instance)
{
    struct tracer tracer = {arena,
                            changes,
                            instance,
                            instance->changes.at[0] - changes->first,
                            {.arena = arena},
                            .last_replacement = NONE};
    if (instance->kind == EDIT_WRAPPER) {
        trace_extent(&tracer);
        return tracer.found;
    }
    const bool is_whole = instance->kind == EDIT_BLOCK || instance->kind == EDIT_WHOLE;
    for (int pass = 0; pass <= (is_whole ? PASS_OPERANDS : PASS_RESULTS); pass++) {
        for (int side = 0; side < SIDES; side++) {
            switch_sides(&tracer, side);
            trace_side(&tracer, side, pass);
        }
    }
    return tracer.found;
}

static void put_node(const struct graph_changes *changes, enum side side, uint32_t element,
                     bool with_line, struct buf *out)
{
    const struct flow *flow = &changes->flows[side];
    const struct node *node = flow_node(flow, element);
    phrase_value(out, flow->role[element] > ROLE_BODY ? SLICE("an output")
                      : node->name.len > 0            ? node->name
                                                      : SLICE("a statement"));
    if (with_line)
        buf_printf(out, " (%sline %u)", side == EXPECTED ? "old " : "", node->line);
}

static void put_edge(const struct graph_changes *changes, enum side side, struct edge edge,
                     struct buf *out)
{
    put_node(changes, side, edge.user, true, out);
    buf_text(out, side == ACTUAL ? " reads " : " read ");
    put_node(changes, side, edge.operand, false, out);
}

void connection_describe(const struct graph_changes *changes, const struct connection *connection,
                         struct buf *out)
{
    const enum side side = connection->side;
    const enum connection_kind kind = connection->id.kind;
    if (kind == CONNECTION_EXTENT) {
        buf_text(out, "unlike the others, for the code from ");
        put_node(changes, side, connection->user, true, out);
        buf_text(out, " to ");
        put_node(changes, side, connection->operand, true, out);
        return;
    }
    if (kind == CONNECTION_USE && connection->value != USE_OUTSIDE) {
        put_node(changes, side, connection->operand, true, out);
        buf_text(out,
                 connection->value == USE_NONE ? " is unused" : " is used only within the edit");
        return;
    }
    if (connection->operand == NONE) {
        put_node(changes, side, connection->user, true, out);
        buf_text(out, changes->flows[side].is_read[connection->user] ? " is" : " is unused,");
        buf_text(out, " unlike the other layers");
        return;
    }
    if (connection->anchor.user != NONE) {
        put_edge(changes, side, connection->anchor, out);
        buf_text(out, " while ");
    }
    put_edge(changes, side, (struct edge){connection->user, connection->operand}, out);
    if (kind == CONNECTION_SOURCE && flow_arity(&changes->flows[side], connection->user) > 1)
        buf_printf(out, " as operand %u", connection->id.slot + 1);
    buf_text(out, kind == CONNECTION_UNLIKE ? ", unlike the other layers" : "");
    if (connection->instead != NONE) {
        buf_text(out, side == ACTUAL ? " in place of " : " and now reads ");
        put_node(changes, !side, connection->instead, false, out);
    }
}
