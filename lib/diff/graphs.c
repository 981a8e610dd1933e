#include "diff/graphs.h"

#include "diff/apply_rules.h"
#include "diff/bodies.h"
#include "diff/mentions.h"

/* One comparison of two top-level graphs. */
struct job {
    struct diff *diff;
    const struct item *items[SIDES];
    struct notes *notes;
    VEC(struct graph_pair *) pairs;
    uint32_t *mark_partner[SIDES];
    struct intern annotation_changes;
    bool has_mentions;
};

static struct slice title_of(struct job *job, const struct section *parent,
                             const struct graph *graph)
{
    if (!parent)
        return graph->name;
    return arena_printf(&job->diff->arena, "%.*s.%.*s", SLICE_ARGS(parent->title),
                        SLICE_ARGS(graph->name));
}

static bool prints_input_notes(const struct graph_pair *pair, enum side side)
{
    const struct flow *flow = &pair->flows[side];
    for (uint32_t i = 0; i < flow->inputs; i++)
        if (pair->notes->lexicon->programs[side]->notes.at[flow_node(flow, i)->note].text.len > 0)
            return true;
    return false;
}

static bool compares_input_notes(const struct flow *flow)
{
    for (uint32_t i = 0; i < flow->inputs; i++)
        for (int part = 0; part < PARTS; part++)
            if (flow->notes[flow_node(flow, i)->note].text[part].len > 0)
                return true;
    return false;
}

/* Some releases of Dynamo annotate no input of a branch. */
static void skip_one_sided_input_notes(struct diff *diff, struct graph_pair *pair)
{
    const enum side silent = prints_input_notes(pair, EXPECTED) ? ACTUAL : EXPECTED;
    struct flow *annotated = &pair->flows[!silent];
    if (diff->options.strict || pair->flows[silent].inputs == 0 ||
        prints_input_notes(pair, silent) || !compares_input_notes(annotated))
        return;
    pair->skips_input_notes = true;
    diff->not_compared |= FACET_BIT(FACET_NESTED_INPUTS);
    diff->only_in[!silent] |= FACET_BIT(FACET_NESTED_INPUTS);
    for (uint32_t i = 0; i < annotated->inputs; i++)
        annotated->look[i] = annotated->notes[NO_NOTE].look;
}

/* Keys are left out of the labels where the other side has no prologue to print them in. */
static void name_one_sided_keys(struct diff *diff, const struct graph_pair *pair)
{
    for (int side = 0; side < SIDES && !diff->options.strict; side++) {
        for (uint32_t i = 0; i < pair->flows[side].inputs; i++) {
            const uint32_t facet = graph_hides_key(pair, side, i) ? FACET_BIT(FACET_INPUT_KEYS) : 0;
            diff->not_compared |= facet;
            diff->only_in[side] |= facet;
        }
    }
}

/* Matches the structure of two graphs, one of which may be NULL, and then of their bodies. */
static void match_graphs(struct job *job, const struct graph *old, const struct graph *new,
                         const struct section *parent, bool by_name)
{
    struct arena *arena = &job->diff->arena;
    struct graph_pair *pair = ARENA_NEW(arena, struct graph_pair, 1);
    VEC_PUSH(arena, job->pairs, pair);
    pair->notes = job->notes;
    pair->section = diff_add_section(job->diff, old ? job->items[EXPECTED] : NULL,
                                     new ? job->items[ACTUAL] : NULL, &graph_view, pair);
    pair->section->title = title_of(job, parent, new ? new : old);
    pair->section->depth = parent ? parent->depth + 1 : 0;
    flows_build(arena, job->notes, (const struct graph *[]){old, new}, pair->flows);
    if (!parent)
        flows_read_source_names(arena, pair->flows);
    else
        skip_one_sided_input_notes(job->diff, pair);
    name_one_sided_keys(job->diff, pair);

    struct bodies bodies;
    bodies_find(arena, pair, by_name, &bodies);
    pair->match = match_flows(arena, pair->flows, job->diff->options.unordered);
    bodies_pair(pair, &bodies);
    for (size_t i = 0; old && i < bodies.count[EXPECTED]; i++)
        if (bodies.partner[EXPECTED][i] == NONE)
            match_graphs(job, old->children.at[i], NULL, pair->section, false);
    for (size_t i = 0; new &&i < bodies.count[ACTUAL]; i++) {
        const uint32_t partner = bodies.partner[ACTUAL][i];
        match_graphs(job, old && partner != NONE ? old->children.at[partner] : NULL,
                     new->children.at[i], pair->section,
                     partner != NONE && bodies.spelled[partner]);
    }
}

static void observe_notes(struct job *job, const struct graph_pair *pair)
{
    const struct flow *flows = pair->flows;
    for (uint32_t e = 0; job->notes->symbols[EXPECTED].keys.len > 0 && e < flows[EXPECTED].len;
         e++) {
        const uint32_t a = pair->match.pairing.of[EXPECTED][e];
        if (a != NONE)
            notes_observe(job->notes, flow_node(&flows[EXPECTED], e)->note,
                          flow_node(&flows[ACTUAL], a)->note);
    }
}

/* The first node that uses two addresses in one place binds them. */
static bool marks_correspond(struct job *job, const struct word *old, const struct word *new)
{
    bool correspond = old->mark_count == new->mark_count;
    for (uint32_t i = 0; correspond && i < old->mark_count; i++) {
        uint32_t *forward = &job->mark_partner[EXPECTED][old->marks[i]];
        uint32_t *back = &job->mark_partner[ACTUAL][new->marks[i]];
        if (*forward == NONE && *back == NONE) {
            *forward = new->marks[i];
            *back = old->marks[i];
        }
        correspond = *forward == new->marks[i];
    }
    return correspond;
}

/* Checks what depends on the renamings. Returns which pairs differ only in their annotations, and
 * counts all that differ. */
static bool *check_renamed_parts(struct job *job, struct graph_pair *pair, size_t *changes)
{
    const struct flow *old = &pair->flows[EXPECTED], *new = &pair->flows[ACTUAL];
    bool *annotated = ARENA_NEW(&job->diff->arena, bool, old->len);
    *changes = (size_t)old->len + new->len;
    if (job->has_mentions)
        pair->misnamed = mentions_find_broken(&job->diff->arena, pair);
    for (uint32_t e = 0; e < old->len; e++) {
        const uint32_t a = pair->match.pairing.of[EXPECTED][e];
        if (a == NONE)
            continue;
        uint8_t *kind = &pair->match.kinds[e];
        const struct node *old_node = flow_node(old, e), *new_node = flow_node(new, a);
        if (*kind != STEP_CHANGE && !marks_correspond(job, flow_word(old, e), flow_word(new, a)))
            *kind = STEP_CHANGE;
        if (job->diff->options.strict &&
            (graph_hides_key(pair, EXPECTED, e) || graph_hides_key(pair, ACTUAL, a)))
            *kind = STEP_CHANGE;
        const bool notes_differ = *kind != STEP_CHANGE &&
                                  !(pair->skips_input_notes && e < old->inputs) &&
                                  notes_differences(job->notes, old_node->note, new_node->note);
        if (pair->misnamed && pair->misnamed[e]) {
            /* It is the reason that is given only where there is no other. */
            pair->misnamed[e] = *kind != STEP_CHANGE && !notes_differ;
            *kind = STEP_CHANGE;
        } else if (notes_differ) {
            annotated[e] = *kind == STEP_SAME && old->role[e] != ROLE_RANGES;
            *kind = STEP_CHANGE;
        }
        *changes -= *kind == STEP_SAME ? 2 : 1;
        job->diff->renamed += *kind == STEP_SAME && old_node->name_hash != new_node->name_hash;
    }
    return annotated;
}

static void finish_section(struct job *job, struct graph_pair *pair)
{
    size_t changes = 0;
    const bool *annotated = check_renamed_parts(job, pair, &changes);
    if (changes == 0)
        return;
    struct section *section = pair->section;
    const size_t count[SIDES] = {pair->flows[EXPECTED].len, pair->flows[ACTUAL].len};
    section_align(job->diff, section, count, pair->match.pairing.of[EXPECTED], pair->match.kinds);
    graph_name_deleted(&job->diff->arena, pair);
    bool any_annotated = false;
    for (size_t i = 0; i < section->steps.len; i++) {
        struct step *step = &section->steps.at[i];
        step->only_annotations = step->kind == STEP_CHANGE && annotated[step->element[EXPECTED]];
        any_annotated |= step->only_annotations;
        job->diff->reordered_changes += step->kind == STEP_MOVE && pair->match.only_reordered;
    }
    if (any_annotated)
        graph_find_causes(pair, &job->annotation_changes);
}

void diff_graphs(struct diff *diff, const struct item *expected, const struct item *actual)
{
    const struct program *const programs[SIDES] = {(expected ? expected : actual)->program,
                                                   (actual ? actual : expected)->program};
    struct lexicon *lexicon = lexicon_build(diff, programs);
    ruling_drop_unread(diff, lexicon);
    struct job job = {diff,
                      {expected, actual},
                      notes_prepare(diff, lexicon),
                      .annotation_changes = {.arena = &diff->arena},
                      .has_mentions = mentions_occur(lexicon)};
    for (int side = 0; side < SIDES; side++) {
        job.mark_partner[side] = arena_nones(&diff->arena, lexicon->marks.keys.len);
        diff->unparsed_lines += job.items[side] ? programs[side]->unparsed_lines : 0;
    }
    match_graphs(&job, expected ? programs[EXPECTED]->root : NULL,
                 actual ? programs[ACTUAL]->root : NULL, NULL, false);
    for (size_t i = 0; i < job.pairs.len; i++)
        observe_notes(&job, job.pairs.at[i]);
    notes_settle(job.notes);
    for (size_t i = 0; i < job.pairs.len; i++)
        finish_section(&job, job.pairs.at[i]);
}

uint64_t diff_graph_fingerprint(const struct item *item)
{
    return graph_fingerprint(item->program, item->program->root);
}
