#include "diff/graphs.h"

#include "diff/apply_rules.h"
#include "diff/check_bodies.h"
#include "diff/check_mentions.h"

/* One comparison of two top-level graphs. */
struct job {
    struct diff *diff;
    const struct item *items[SIDES];
    struct annotations *annotations;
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

static bool prints_input_annotations(const struct graph_pair *pair, enum side side)
{
    const struct flow *flow = &pair->flows[side];
    for (uint32_t i = 0; i < flow->inputs; i++)
        if (pair->annotations->lexicon->programs[side]
                ->annotations.at[flow_node(flow, i)->annotation]
                .text.len > 0)
            return true;
    return false;
}

static bool compares_input_annotations(const struct flow *flow)
{
    for (uint32_t i = 0; i < flow->inputs; i++)
        for (int part = 0; part < PARTS; part++)
            if (flow->annotations[flow_node(flow, i)->annotation].text[part].len > 0)
                return true;
    return false;
}

/* Some releases of Dynamo annotate no input of a branch. */
static void skip_one_sided_input_annotations(struct diff *diff, struct graph_pair *pair)
{
    const enum side silent = prints_input_annotations(pair, EXPECTED) ? ACTUAL : EXPECTED;
    struct flow *annotated = &pair->flows[!silent];
    if (diff->options.strict || pair->flows[silent].inputs == 0 ||
        prints_input_annotations(pair, silent) || !compares_input_annotations(annotated))
        return;
    pair->skips_input_annotations = true;
    diff->not_compared |= FACET_BIT(FACET_NESTED_INPUTS);
    diff->only_in[!silent] |= FACET_BIT(FACET_NESTED_INPUTS);
    for (uint32_t i = 0; i < annotated->inputs; i++)
        annotated->look[i] = annotated->annotations[NO_ANNOTATION].look;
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
static void match_graphs(struct job *job, const struct graph *older, const struct graph *newer,
                         const struct section *parent, bool by_name)
{
    struct arena *arena = &job->diff->arena;
    struct graph_pair *pair = ARENA_NEW(arena, struct graph_pair, 1);
    VEC_PUSH(arena, job->pairs, pair);
    pair->annotations = job->annotations;
    pair->section = diff_add_section(job->diff, older ? job->items[EXPECTED] : NULL,
                                     newer ? job->items[ACTUAL] : NULL, &graph_view, pair);
    pair->section->title = title_of(job, parent, newer ? newer : older);
    pair->section->depth = parent ? parent->depth + 1 : 0;
    flows_build(arena, job->annotations, (const struct graph *[]){older, newer}, pair->flows);
    if (!parent)
        flows_read_source_names(arena, pair->flows);
    else
        skip_one_sided_input_annotations(job->diff, pair);
    name_one_sided_keys(job->diff, pair);

    struct bodies bodies;
    bodies_find(arena, pair, by_name, &bodies);
    pair->match = match_flows(arena, pair->flows, job->diff->options.unordered);
    bodies_pair(pair, &bodies);
    for (size_t i = 0; older && i < bodies.count[EXPECTED]; i++)
        if (bodies.partner[EXPECTED][i] == NONE)
            match_graphs(job, older->children.at[i], NULL, pair->section, false);
    for (size_t i = 0; newer && i < bodies.count[ACTUAL]; i++) {
        const uint32_t partner = bodies.partner[ACTUAL][i];
        match_graphs(job, older && partner != NONE ? older->children.at[partner] : NULL,
                     newer->children.at[i], pair->section,
                     partner != NONE && bodies.spelled[partner]);
    }
}

static void observe_annotations(struct job *job, const struct graph_pair *pair)
{
    const struct flow *flows = pair->flows;
    for (uint32_t e = 0;
         job->annotations->symbols[EXPECTED].keys.len > 0 && e < flows[EXPECTED].len; e++) {
        const uint32_t a = pair->match.pairing.of[EXPECTED][e];
        if (a != NONE)
            annotations_observe(job->annotations, flow_node(&flows[EXPECTED], e)->annotation,
                                flow_node(&flows[ACTUAL], a)->annotation);
    }
}

/* The first node that uses two addresses in one place binds them. */
static bool marks_correspond(struct job *job, const struct word *older, const struct word *newer)
{
    bool correspond = older->mark_count == newer->mark_count;
    for (uint32_t i = 0; correspond && i < older->mark_count; i++) {
        uint32_t *forward = &job->mark_partner[EXPECTED][older->marks[i]];
        uint32_t *back = &job->mark_partner[ACTUAL][newer->marks[i]];
        if (*forward == NONE && *back == NONE) {
            *forward = newer->marks[i];
            *back = older->marks[i];
        }
        correspond = *forward == newer->marks[i];
    }
    return correspond;
}

/* Checks what depends on the renamings. Returns which pairs differ only in their annotations, and
 * counts all that differ. */
static bool *check_renamed_parts(struct job *job, struct graph_pair *pair, size_t *changes)
{
    const struct flow *older = &pair->flows[EXPECTED], *newer = &pair->flows[ACTUAL];
    bool *annotated = ARENA_NEW(&job->diff->arena, bool, older->len);
    *changes = (size_t)older->len + newer->len;
    if (job->has_mentions)
        pair->misnamed = mentions_find_broken(&job->diff->arena, pair);
    for (uint32_t e = 0; e < older->len; e++) {
        const uint32_t a = pair->match.pairing.of[EXPECTED][e];
        if (a == NONE)
            continue;
        uint8_t *kind = &pair->match.kinds[e];
        const struct node *old_node = flow_node(older, e), *new_node = flow_node(newer, a);
        if (*kind != STEP_CHANGE &&
            !marks_correspond(job, flow_word(older, e), flow_word(newer, a)))
            *kind = STEP_CHANGE;
        if (job->diff->options.strict &&
            (graph_hides_key(pair, EXPECTED, e) || graph_hides_key(pair, ACTUAL, a)))
            *kind = STEP_CHANGE;
        const bool annotations_differ =
            *kind != STEP_CHANGE && !(pair->skips_input_annotations && e < older->inputs) &&
            annotations_differences(job->annotations, old_node->annotation, new_node->annotation);
        if (pair->misnamed && pair->misnamed[e]) {
            /* It is the reason that is given only where there is no other. */
            pair->misnamed[e] = *kind != STEP_CHANGE && !annotations_differ;
            *kind = STEP_CHANGE;
        } else if (annotations_differ) {
            annotated[e] = *kind == STEP_SAME && older->role[e] != ROLE_RANGES;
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
    rules_drop_unread(diff, lexicon);
    struct job job = {diff,
                      {expected, actual},
                      annotations_prepare(diff, lexicon),
                      .annotation_changes = {.arena = &diff->arena},
                      .has_mentions = mentions_occur(lexicon)};
    for (int side = 0; side < SIDES; side++) {
        job.mark_partner[side] = arena_nones(&diff->arena, lexicon->marks.keys.len);
        diff->unparsed_lines += job.items[side] ? programs[side]->unparsed_lines : 0;
    }
    match_graphs(&job, expected ? programs[EXPECTED]->root : NULL,
                 actual ? programs[ACTUAL]->root : NULL, NULL, false);
    for (size_t i = 0; i < job.pairs.len; i++)
        observe_annotations(&job, job.pairs.at[i]);
    annotations_settle(job.annotations);
    for (size_t i = 0; i < job.pairs.len; i++)
        finish_section(&job, job.pairs.at[i]);
}

uint64_t diff_graph_fingerprint(const struct item *item)
{
    return graph_fingerprint(item->program, item->program->root);
}
