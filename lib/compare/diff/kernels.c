#include "compare/diff/kernels.h"

#include "compare/match/grow.h"
#include "compare/match/match.h"

const struct code_line *step_code_line(const struct section *section, const struct step *step,
                                       enum side side)
{
    const uint32_t element = step->element[side];
    return element == NONE ? NULL : code_pair_line(graphs_of(section), side, element);
}

const struct kernel *step_kernel(const struct section *section, const struct step *step,
                                 enum side side)
{
    const struct code_pair *pair = section->data;
    const struct code_line *line = step_code_line(section, step, side);
    return line && line->kernel != NONE ? &pair->whole[side]->kernels.at[line->kernel] : NULL;
}

bool step_reads_other_values(const struct section *section, const struct step *step)
{
    const struct graph_pair *graphs = graphs_of(section);
    return step->kind == STEP_CHANGE &&
           check_reads_other_nodes(graphs->flows, &graphs->match.pairing, step->element[EXPECTED],
                                   step->element[ACTUAL]);
}

static uint32_t line_number(const struct section *section, enum side side, uint32_t element)
{
    return flow_node(&graphs_of(section)->flows[side], element)->line;
}

static void line_text(const struct section *section, enum side side, uint32_t element,
                      struct buf *out)
{
    const struct code_line *line = code_pair_line(graphs_of(section), side, element);
    buf_text(out, line->action == ACTION_INPUT ? "input " : "");
    buf_add(out, line->text);
}

static void explain_line(const struct section *section, const struct step *step, struct buf *out)
{
    buf_text(out, step_reads_other_values(section, step) ? "reads another value" : "");
}

static void line_source(const struct section *section, enum side side, uint32_t element,
                        struct buf *out)
{
    buf_add(out, provenance_place(code_pair_line(graphs_of(section), side, element)->provenance));
}

static size_t line_operands(const struct section *section, enum side side, uint32_t element,
                            const uint32_t **out)
{
    const struct flow *flow = &graphs_of(section)->flows[side];
    *out = flow_operands(flow, element);
    return flow_arity(flow, element);
}

static struct slice line_name(const struct section *section, enum side side, uint32_t element)
{
    return flow_node(&graphs_of(section)->flows[side], element)->name;
}

static struct slice partner_name(const struct section *section, uint32_t element)
{
    const uint32_t partner = graphs_of(section)->match.pairing.of[EXPECTED][element];
    return partner == NONE ? SLICE("") : line_name(section, ACTUAL, partner);
}

static const struct section_view code_view = {line_number,   line_text, explain_line, line_source,
                                              line_operands, line_name, partner_name};

/* What stays of a line when only its literals change. */
static uint32_t outline_of(struct intern *targets, struct buf *text, const struct code_line *line,
                           struct slice pattern)
{
    text->len = 0;
    const struct slice head = line->action == ACTION_LAUNCH          ? SLICE("launch")
                              : slice_starts(line->text, "return (") ? SLICE("return")
                                                                     : line->callee;
    buf_add(text, head);
    for (size_t i = 0; head.len == 0 && i < pattern.len; i++)
        if (!is_digit(pattern.ptr[i]) && pattern.ptr[i] != '.')
            buf_byte(text, pattern.ptr[i]);
    return intern_copy(targets, buf_slice(text));
}

/* The matcher prefers partners with one target, so each line gets its outline as a target. A
 * kernel's name is no difference but tells launches apart, so the matcher's labels hold it. */
static void give_hints(struct arena *arena, const struct graph_pair *pair, struct flow *flow)
{
    struct intern *targets = &flow->table->targets;
    struct buf text = {.arena = arena};
    bool *outlined = ARENA_NEW(arena, bool, pair->programs[flow->side]->forms.len);
    const uint32_t *plain = flow->label;
    flow->label = arena_nones(arena, flow->len);
    for (uint32_t i = 0; i < flow->len; i++) {
        const struct code_line *line = code_pair_line(pair, flow->side, i);
        const uint32_t form = flow_node(flow, i)->form;
        struct interned_form *entry = form_table_entry(flow->table, flow->side, form);
        if (!outlined[form])
            entry->target = outline_of(targets, &text, line, entry->form.target);
        outlined[form] = true;
        flow->label[i] = plain[i];
        if (line->action != ACTION_LAUNCH)
            continue;
        text.len = 0;
        buf_add(&text, line->callee);
        buf_add(&text, BYTES_OF(plain[i]));
        flow->label[i] = flow->table->label_count + intern_copy(targets, buf_slice(&text));
    }
}

static bool pair_in_order(struct arena *arena, struct graph_pair *pair)
{
    const struct flow *flows = pair->flows;
    if (flows[EXPECTED].len != flows[ACTUAL].len)
        return false;
    pair->match.pairing = pairing_new(arena, flows);
    for (uint32_t i = 0; i < flows[EXPECTED].len; i++)
        pairing_join(&pair->match.pairing, i, i);
    return check_pairing(flows, &pair->match.pairing, false, NULL).changes == 0;
}

/* By expected element: its partner, if the launches and calls are aligned on their own. */
static const uint32_t *align_work(struct arena *arena, const struct graph_pair *pair,
                                  const struct flow flows[SIDES])
{
    struct flow by_callee[SIDES] = {flows[EXPECTED], flows[ACTUAL]};
    struct intern callees = {.arena = arena};
    struct matcher matcher = {flows, pairing_new(arena, flows), .arena = arena,
                              .position = arena_nones(arena, flows[ACTUAL].len)};
    for (int side = 0; side < SIDES; side++) {
        by_callee[side].label = arena_nones(arena, flows[side].len);
        for (uint32_t i = 0; i < flows[side].len; i++) {
            const struct code_line *line = code_pair_line(pair, side, i);
            if (!action_computes(line->action))
                continue;
            by_callee[side].label[i] = intern_borrow(&callees, line->callee);
            if (side == ACTUAL)
                matcher.position[i] = (uint32_t)matcher.order[side].len;
            VEC_PUSH(arena, matcher.order[side], i);
        }
    }
    pair_gaps(&matcher, BY_LABELS);
    matcher.flows = by_callee;
    pair_gaps(&matcher, BY_LABELS);
    return matcher.pairing.of[EXPECTED];
}

/* By side: the launches and calls that have no partner, or one in another place. */
static void count_displaced(struct arena *arena, const struct graph_pair *pair,
                            const struct pairing *pairing, size_t displaced[SIDES])
{
    uint8_t *kinds = ARENA_NEW(arena, uint8_t, pair->flows[EXPECTED].len);
    check_pairing(pair->flows, pairing, false, kinds);
    for (int side = 0; side < SIDES; side++) {
        for (uint32_t i = 0; i < pair->flows[side].len; i++) {
            const uint32_t partner = pairing->of[side][i];
            displaced[side] +=
                action_computes(code_pair_line(pair, side, i)->action) &&
                (partner == NONE || kinds[side == EXPECTED ? i : partner] == STEP_MOVE);
        }
    }
}

/* The many lines that allocate and free can outvote the launches and calls, which matter more. */
static void match_work_first(struct arena *arena, struct graph_pair *pair, struct flow flows[SIDES])
{
    enum { WEIGHT = 4 };
    size_t before[SIDES] = {0}, after[SIDES] = {0};
    count_displaced(arena, pair, &pair->match.pairing, before);
    if (before[EXPECTED] == 0 || before[ACTUAL] == 0)
        return;
    const struct match other = match_flows_around(arena, flows, align_work(arena, pair, flows));
    count_displaced(arena, pair, &other.pairing, after);
    if (other.cost.changes + WEIGHT * (after[EXPECTED] + after[ACTUAL]) <
        pair->match.cost.changes + WEIGHT * (before[EXPECTED] + before[ACTUAL]))
        pair->match = other;
}

static void match_lines_of_code(struct arena *arena, struct graph_pair *pair, bool unordered)
{
    if (pair_in_order(arena, pair))
        return;
    struct flow hinted[SIDES] = {pair->flows[EXPECTED], pair->flows[ACTUAL]};
    for (int side = 0; side < SIDES; side++)
        give_hints(arena, pair, &hinted[side]);
    pair->match = match_flows(arena, hinted, unordered);
    match_work_first(arena, pair, hinted);
}

void diff_kernels(struct diff *diff, const struct item *expected, const struct item *actual)
{
    static const struct proposer matcher = {match_lines_of_code, match_spare_bodies, match_symbols};
    check_output_code(diff, expected, actual, &matcher, &code_view);
}

uint64_t diff_kernels_fingerprint(const struct diff *diff, const struct item *item)
{
    (void)diff;
    const struct program *program = &item->code->wrapper.program;
    uint64_t hash = item->code->kernels.len;
    for (size_t i = 0; i < program->root->nodes.len; i++)
        hash =
            hash_mix(hash, hash_bytes(form_head_of(program, &program->root->nodes.at[i])->target));
    return hash;
}
