/* A foreach list that grew or shrank is one edit. */
#include "compare/digest/passes.h"

/* A call whose first list is longer on the side at hand. */
struct resize {
    uint32_t finding;
    struct node_list lists[SIDES];
};

struct search {
    struct graph_changes *changes;
    enum side side; /* the one with the longer lists */
    struct arena arena;
    VEC(struct resize) resizes;
    uint32_t *resize_of, *group_of; /* by element, or NONE */
    uint32_t *cause_of;             /* by group */
    struct lanes lanes;
    uint32_t *listed_in, lists; /* by part: the last list that had a kept item of that part */
};

static const struct flow *flow_of(const struct search *search)
{
    return &search->changes->flows[search->side];
}

static bool is_kept(const struct search *search, uint32_t element)
{
    return search->changes->partner[search->side][element] != NONE;
}

static uint32_t element_of(const struct search *search, uint32_t finding)
{
    return search->changes->at[finding].step->element[search->side];
}

static bool has_unexplained_arguments(const struct node_finding *finding)
{
    return finding->kind == CHANGE_ARGUMENTS && finding->cause == NONE &&
           finding->arguments.len > 0;
}

/* False if none of them is a foreach. */
static bool find_resizes(struct search *search)
{
    const struct graph_changes *changes = search->changes;
    bool has_foreach = false;
    for (uint32_t i = 0; i < changes->len; i++) {
        struct resize resize = {i};
        if (!has_unexplained_arguments(&changes->at[i]) ||
            !finding_reads_other_nodes(&changes->at[i]))
            continue;
        for (int side = 0; side < SIDES; side++)
            resize.lists[side] =
                first_list(&changes->flows[side], changes->at[i].step->element[side]);
        const uint32_t shorter = resize.lists[!search->side].len;
        if (shorter == 0 || resize.lists[search->side].len <= shorter)
            continue;
        VEC_PUSH(&search->arena, search->resizes, resize);
        has_foreach |= is_foreach(flow_of(search), element_of(search, i));
    }
    return has_foreach;
}

/* The foreach calls that went from one length to another are a group. */
static void group_resizes(struct search *search)
{
    struct intern lengths = {.arena = &search->arena};
    search->resize_of = arena_nones(&search->arena, flow_of(search)->len);
    search->group_of = arena_nones(&search->arena, flow_of(search)->len);
    for (uint32_t i = 0; i < search->resizes.len; i++) {
        const struct resize *resize = &search->resizes.at[i];
        const uint32_t element = element_of(search, resize->finding);
        const uint32_t len[SIDES] = {resize->lists[EXPECTED].len, resize->lists[ACTUAL].len};
        if (!is_foreach(flow_of(search), element))
            continue;
        search->resize_of[element] = i;
        search->group_of[element] = intern_copy(&lengths, BYTES_OF(len));
    }
    search->cause_of = arena_nones(&search->arena, lengths.keys.len);
}

/* Whether the items that came or went play the parts of those that stayed, each in its place. */
static bool items_are_usual(struct search *search, struct node_list list)
{
    const struct lanes *lanes = &search->lanes;
    bool in_lane_order = true;
    search->lists++;
    for (uint32_t i = 0; i < list.len; i++) {
        if (is_kept(search, list.at[i])) {
            search->listed_in[lanes->part[list.at[i]]] = search->lists;
            in_lane_order &= lanes->of[list.at[i]].index == i;
        }
    }
    for (uint32_t i = 0; i < list.len; i++)
        if (search->listed_in[lanes->part[list.at[i]]] != search->lists ||
            (in_lane_order && lanes->of[list.at[i]].index != i))
            return false;
    return true;
}

/* Also marks the lists of a foreach whose new or old items are unusual. */
static bool is_only_resized(struct search *search, const struct resize *resize)
{
    const struct node_finding *finding = &search->changes->at[resize->finding];
    const uint32_t element = element_of(search, resize->finding);
    bool only = true;
    VEC_EACH (struct argument_change, change, finding->arguments) {
        struct slice items[SIDES] = {0};
        for (int side = 0; side < SIDES; side++)
            only &= list_repeats(change->value[side], &items[side]) == resize->lists[side].len;
        const bool usual =
            items_are_usual(search, list_argument(flow_of(search), element, change->position));
        change->reshuffled |= !usual && search->group_of[element] != NONE;
        only &= usual && !change->reshuffled && slice_equal(items[EXPECTED], items[ACTUAL]);
    }
    return only;
}

/* Of a foreach; or of another call, such as the stack of all norms, by its last item. */
static uint32_t group_of_resize(const struct search *search, const struct resize *resize)
{
    const struct node_list list = resize->lists[search->side];
    const uint32_t own = search->group_of[element_of(search, resize->finding)];
    return own != NONE ? own : search->lanes.of[list.at[list.len - 1]].group;
}

/* A group's cause is its first foreach that changed in nothing else, if there is one. */
static void explain_calls(struct search *search)
{
    struct graph_changes *changes = search->changes;
    bool *is_plain = ARENA_NEW(&search->arena, bool, search->resizes.len);
    for (size_t i = 0; i < search->resizes.len; i++)
        is_plain[i] = is_only_resized(search, &search->resizes.at[i]);
    for (int plain = 0; plain < 2; plain++) {
        for (size_t i = search->resizes.len; i-- > 0;) {
            const uint32_t finding = search->resizes.at[i].finding;
            const uint32_t group = search->group_of[element_of(search, finding)];
            if (group != NONE && is_plain[i] == plain)
                search->cause_of[group] = changes->first + finding;
        }
    }
    for (size_t i = 0; i < search->resizes.len; i++) {
        const uint32_t finding = search->resizes.at[i].finding;
        const uint32_t group = group_of_resize(search, &search->resizes.at[i]);
        if (is_plain[i] && group != NONE && search->cause_of[group] != changes->first + finding)
            changes->at[finding].cause = search->cause_of[group];
    }
}

/* Whether a getitem has another index only because items before its own came or went. */
static bool is_renumbered(const struct search *search, const struct node_finding *finding)
{
    const struct graph_pair *pair = search->changes->pair;
    const uint32_t *element = finding->step->element;
    const uint32_t was = item_index(&pair->flows[EXPECTED], element[EXPECTED]),
                   is = item_index(&pair->flows[ACTUAL], element[ACTUAL]);
    if (was == NONE || is == NONE || was == is || finding->arguments.len != 1)
        return false;
    const uint32_t id = search->resize_of[flow_operands(flow_of(search), element[search->side])[0]];
    const struct node_list *lists = id == NONE ? NULL : search->resizes.at[id].lists;
    return lists && was < lists[EXPECTED].len && is < lists[ACTUAL].len &&
           pair->match.pairing.of[EXPECTED][lists[EXPECTED].at[was]] == lists[ACTUAL].at[is];
}

/* A node that came or went with an item follows from the resize, if the kept items have such a node
 * too. This goes backwards, since a node that feeds another edit must stay with that edit. */
static void explain_lanes(struct search *search)
{
    const struct flow *flow = flow_of(search);
    const struct lanes *lanes = &search->lanes;
    bool *is_usual = ARENA_NEW(&search->arena, bool, lanes->parts);
    bool *feeds_edit = ARENA_NEW(&search->arena, bool, flow->len);
    for (uint32_t i = 0; i < flow->len; i++)
        is_usual[lanes->part[i]] |= is_kept(search, i);
    for (uint32_t i = flow->len; i-- > 0;) {
        const uint32_t index = search->changes->finding_of[search->side][i];
        if (index == NONE || flow->role[i] == ROLE_SIGNATURE)
            continue;
        struct node_finding *finding = &search->changes->at[index];
        const bool is_lone = finding_is_one_sided(finding);
        const bool follows =
            is_lone ? is_usual[lanes->part[i]] && !feeds_edit[i]
                    : has_unexplained_arguments(finding) && is_renumbered(search, finding);
        if (follows && lanes->of[i].group != NONE)
            finding->cause = search->cause_of[lanes->of[i].group];
        for (uint32_t k = 0; is_lone && finding->cause == NONE && k < flow_arity(flow, i); k++)
            feeds_edit[flow_operands(flow, i)[k]] = true;
    }
}

/* An entry of the signature comes and goes with its node. */
static void explain_signature(const struct search *search)
{
    struct graph_changes *changes = search->changes;
    for (uint32_t i = 0; i < changes->len; i++) {
        const struct step *step = changes->at[i].step;
        if (!finding_is_one_sided(&changes->at[i]) ||
            step_arity(changes, step, search->side) == 0 ||
            flow_of(search)->role[element_of(search, i)] != ROLE_SIGNATURE)
            continue;
        const uint32_t node = operand_finding(changes, step, search->side, 0);
        if (node != NONE && finding_is_one_sided(&changes->at[node]))
            changes->at[i].cause = changes->at[node].cause;
    }
}

/* A cause must be in an instance, so what followed a new follower goes to that one's cause. */
static void skip_followers(const struct digest *digest, struct graph_changes *changes)
{
    for (struct node_finding *at = changes->at; at < changes->at + changes->len; at++) {
        if (at->cause == NONE)
            continue;
        const uint32_t above = at->cause < changes->first
                                   ? digest->changes.at[at->cause].cause
                                   : finding_of_change(changes, at->cause)->cause;
        at->cause = above == NONE ? at->cause : above;
    }
}

void resizes_find(const struct digest *digest, struct graph_changes *changes)
{
    for (int side = 0; side < SIDES; side++) {
        struct search search = {changes, side};
        if (find_resizes(&search)) {
            group_resizes(&search);
            search.lanes = lanes_of(&search.arena, changes, side, search.group_of);
            search.listed_in = arena_nones(&search.arena, search.lanes.parts);
            explain_calls(&search);
            explain_lanes(&search);
            explain_signature(&search);
        }
        arena_free(&search.arena);
    }
    skip_followers(digest, changes);
}
