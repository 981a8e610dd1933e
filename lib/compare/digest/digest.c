#include "compare/digest/digest.h"

#include "compare/diff/proofs.h"
#include "compare/digest/passes.h"

static void list_changes(struct digest *digest)
{
    const struct diff *diff = digest->diff;
    VEC_RESERVE(digest->arena, digest->changes, diff_count(diff));
    VEC_RESERVE(digest->arena, digest->instances, digest->changes.cap);
    digest->first_change = ARENA_NEW(digest->arena, uint32_t, diff->sections.len + 1);
    digest->graphs = ARENA_NEW(digest->arena, struct graph_changes *, diff->sections.len);
    for (uint32_t i = 0; i < diff->sections.len; i++) {
        const struct section *section = diff->sections.at[i];
        for (uint32_t j = 0; j < section->steps.len; j++)
            if (section->steps.at[j].kind != STEP_SAME)
                VEC_PUSH(digest->arena, digest->changes, (struct change){i, j, NONE, NONE, NONE});
        digest->first_change[i + 1] = (uint32_t)digest->changes.len;
        if (digest->first_change[i] < digest->changes.len && section->view == &graph_view)
            digest->graphs[i] = graph_changes_of(digest, i);
    }
}

/* Adds a change to the instance of change `with`, or to a new one if that is the change itself. */
static void add_to_instance(struct digest *digest, uint32_t change, uint32_t with,
                            enum edit_kind kind)
{
    struct change *at = &digest->changes.at[change];
    at->instance =
        with == change ? (uint32_t)digest->instances.len : digest->changes.at[with].instance;
    if (with == change)
        VEC_PUSH(digest->arena, digest->instances,
                 (struct instance){kind, at->section, .next = NONE, .deviation = NONE});
    struct instance *instance = &digest->instances.at[at->instance];
    instance->changes.len++;
    if (kind == EDIT_OPERATORS)
        instance->kind = kind;
    if (kind == EDIT_KERNELS && digest->launches[at->section] > 0)
        instance->repeats = digest->launches[at->section] - 1;
}

static enum edit_kind kind_of(const struct graph_changes *changes,
                              const struct node_finding *finding)
{
    static const enum edit_kind kinds[] = {
        [CHANGE_ANNOTATION] = EDIT_ARGUMENT, [CHANGE_ARGUMENTS] = EDIT_ARGUMENT,
        [CHANGE_REPLACED] = EDIT_OPERATORS,  [CHANGE_ADDED] = EDIT_OPERATORS,
        [CHANGE_REMOVED] = EDIT_OPERATORS,   [CHANGE_MOVED] = EDIT_MOVE,
        [CHANGE_WRAPPER] = EDIT_WRAPPER};
    if (metadata_is_edit(changes, finding))
        return EDIT_METADATA;
    if (finding->kind == CHANGE_ANNOTATION && step_is_leaf(changes, finding->step))
        return EDIT_INPUT;
    return finding->in_block ? EDIT_BLOCK : kinds[finding->kind];
}

static void sort_nodes(struct digest *digest, struct graph_changes *changes,
                       struct known_causes *causes, const struct proof_mark *marks)
{
    wrapping_join(changes);
    causes_find(changes, causes);
    resizes_find(digest, changes);
    blocks_find(changes);
    clusters_join(changes, marks + changes->first);
    for (uint32_t i = 0; i < changes->len; i++) {
        /* Nothing upstream explains a move, or metadata. */
        if (graph_also_moves(changes->pair, changes->at[i].step))
            changes->at[i].cause = NONE;
        const enum edit_kind kind = kind_of(changes, &changes->at[i]);
        if (kind == EDIT_METADATA)
            changes->at[i].cause = NONE;
        digest->changes.at[changes->first + i].cause = changes->at[i].cause;
        if (changes->at[i].cause == NONE)
            add_to_instance(digest, changes->first + i, changes->first + group_leader(changes, i),
                            kind);
    }
}

static void find_instances(struct digest *digest, const struct proof_mark *marks)
{
    struct known_causes causes = {{.arena = digest->arena}};
    const uint32_t *leaders = kernels_sort(digest);
    for (uint32_t i = 0; i < digest->diff->sections.len; i++) {
        const struct section *section = digest->diff->sections.at[i];
        const uint32_t first = digest->first_change[i], end = digest->first_change[i + 1];
        if (section->depth == 0)
            causes = (struct known_causes){{.arena = digest->arena}};
        if (first == end)
            continue;
        if (leaders && (leaders[first] != NONE || digest->changes.at[first].cause != NONE)) {
            for (uint32_t k = first; k < end; k++)
                if (leaders[k] != NONE)
                    add_to_instance(digest, k, leaders[k], EDIT_KERNELS);
        } else if (section_is_one_sided(section)) {
            for (uint32_t k = first; k < end; k++) {
                add_to_instance(digest, k, first, EDIT_WHOLE);
                if (digest->graphs[i])
                    group_join(digest->graphs[i], 0, k - first);
            }
        } else if (digest->graphs[i]) {
            sort_nodes(digest, digest->graphs[i], &causes, marks);
        } else {
            const bool *goes_on = lines_go_on(digest, i);
            for (uint32_t k = first; k < end; k++)
                add_to_instance(digest, k, k - goes_on[k - first], EDIT_LINES);
        }
    }
}

static bool same_mark(struct proof_mark a, struct proof_mark b)
{
    return a.word == b.word && a.waivers == b.waivers && a.obstacle.kind == b.obstacle.kind &&
           slice_equal(a.obstacle.subject, b.obstacle.subject);
}

/* Gives each instance the list of its changes, which it has only counted so far, and its mark. */
static void fill_instances(struct digest *digest, const struct proof_mark *marks)
{
    uint32_t *room = arena_nones(digest->arena, digest->changes.len);
    VEC_EACH (struct instance, instance, digest->instances) {
        instance->changes.at = room;
        room += instance->changes.len;
        instance->changes.len = 0;
    }
    VEC_PUSH(digest->arena, digest->marks, (struct proof_mark){0});
    for (uint32_t i = 0; i < digest->changes.len; i++) {
        const uint32_t cause = digest->changes.at[i].cause;
        struct instance *instance =
            &digest->instances.at[digest->changes.at[cause == NONE ? i : cause].instance];
        if (cause == NONE)
            instance->changes.at[instance->changes.len++] = i;
        const struct proof_mark mark = mark_join(digest->marks.at[instance->mark], marks[i]);
        if (!same_mark(mark, VEC_LAST(digest->marks)))
            VEC_PUSH(digest->arena, digest->marks, mark);
        instance->mark = (uint32_t)digest->marks.len - 1;
    }
}

static enum standing standing_of(const struct digest *digest, struct proof_mark mark)
{
    return mark_standing(mark, digest->diff->options.waivers);
}

/* Instances on their way into edits. */
struct grouping {
    struct arena *scratch;
    struct intern families;
    struct instance_keys keys; /* an id is NONE if narrowing leaves the instance out */
    uint32_t *series;          /* by instance: the edit that it is folded into, or NONE */
};

/* Returns the family with which the key of an instance starts. */
static uint32_t split_key(const struct grouping *grouping, uint32_t instance, struct slice *rest)
{
    uint32_t family = 0;
    *rest = grouping->keys.table.keys.at[grouping->keys.id[instance]];
    memcpy(&family, slice_advance(rest, sizeof family).ptr, sizeof family);
    return family;
}

/* An instance whose key leaves sizes out. */
struct sized {
    uint32_t instance, cohort;
    struct slice sizes;
};

/* The keys of a cohort that disagrees get their sizes back. */
static void key_instances(const struct digest *digest, struct grouping *grouping)
{
    struct arena *scratch = grouping->scratch;
    struct instance_keys *keys = &grouping->keys;
    const struct buf empty = {.arena = scratch};
    struct instance_key key = {empty, empty, empty, empty};
    struct cohorts cohorts = {{.arena = scratch}, empty};
    VEC(struct sized) all_sized = {0};
    intern_reserve(&keys->table, digest->instances.len);
    for (uint32_t i = 0; i < digest->instances.len; i++) {
        instance_key_of(digest, &digest->instances.at[i], &key);
        const uint32_t family = intern_copy(&grouping->families, buf_slice(&key.family));
        keys->room.len = 0;
        buf_add(&keys->room, BYTES_OF(family));
        buf_add(&keys->room, buf_slice(&key.rest));
        keys->id[i] = intern_copy(&keys->table, buf_slice(&keys->room));
        if (key.sizes.len == 0)
            continue;
        const struct slice sizes = arena_copy(scratch, buf_slice(&key.sizes));
        const uint32_t cohort =
            cohorts_join(&cohorts, BYTES_OF(keys->id[i]), buf_slice(&key.shapes), sizes);
        VEC_PUSH(scratch, all_sized, (struct sized){i, cohort, sizes});
    }
    VEC_EACH (const struct sized, sized, all_sized)
        if (cohorts.all.at[sized->cohort].disagrees)
            keys_extend(keys, sized->instance, sized->sizes);
}

/* The same words can be harmless in one place and not in another. Those are two edits. */
static void key_marks(const struct digest *digest, struct instance_keys *keys)
{
    for (uint32_t i = 0; i < digest->instances.len; i++) {
        const struct proof_mark *mark = &digest->marks.at[digest->instances.at[i].mark];
        const char lacking = (char)(mark->waivers & ~digest->diff->options.waivers);
        if (mark->word != NOT_PROVED)
            keys_extend(keys, i, BYTES_OF(lacking));
    }
}

/* An instance stays if it, or something that follows from it, lies in the module. */
static void narrow(struct digest *digest, struct grouping *grouping)
{
    uint32_t *kept = arena_nones(grouping->scratch, digest->instances.len);
    for (uint32_t i = 0; i < digest->changes.len; i++) {
        struct change *change = &digest->changes.at[i];
        const uint32_t instance =
            digest->changes.at[change->cause == NONE ? i : change->cause].instance;
        change->outside = !change_is_under(digest, i, slice_of(digest->module));
        digest->outside += change->outside;
        if (!change->outside)
            kept[instance] = grouping->keys.id[instance];
    }
    grouping->keys.id = kept;
}

static int compare_edits(const void *a, const void *b)
{
    const struct edit *x = a, *y = b;
    if (x->standing != y->standing)
        return (int)x->standing - (int)y->standing;
    return x->times != y->times ? ORDER(x->times, y->times) : ORDER(x->first, y->first);
}

/* The instances of a family that have one standing, and how many different keys they have. */
struct family {
    index_vec instances;
    uint32_t keys;
};

/* The keys of all its instances. Room is made at once, since growing would take thrice as much. */
static struct slice series_key(struct arena *arena, const struct grouping *grouping,
                               index_vec series)
{
    struct buf key = {.arena = arena};
    struct slice rest;
    const struct slice family =
        grouping->families.keys.at[split_key(grouping, series.at[0], &rest)];
    split_key(grouping, VEC_LAST(series), &rest);
    VEC_RESERVE(arena, key, family.len + series.len * (rest.len + 2));
    key_bytes(&key, family);
    VEC_EACH (const uint32_t, instance, series) {
        split_key(grouping, *instance, &rest);
        key_bytes(&key, rest);
    }
    return buf_slice(&key);
}

/* Makes each series one edit. */
static void fold_series(struct digest *digest, const struct grouping *grouping)
{
    const size_t count = STANDINGS * grouping->families.keys.len;
    struct family *families = ARENA_NEW(grouping->scratch, struct family, count);
    bool *seen = ARENA_NEW(grouping->scratch, bool, grouping->keys.table.keys.len);
    size_t keys = 0;
    struct slice rest;
    for (uint32_t i = 0; i < digest->instances.len; i++) {
        const uint32_t id = grouping->keys.id[i];
        if (id == NONE)
            continue;
        const enum standing standing =
            standing_of(digest, digest->marks.at[digest->instances.at[i].mark]);
        struct family *family = &families[STANDINGS * split_key(grouping, i, &rest) + standing];
        VEC_PUSH(grouping->scratch, family->instances, i);
        family->keys += !seen[id];
        keys += !seen[id];
        seen[id] = true;
    }
    for (size_t f = 0; keys > MOST_EDITS_WITHOUT_SERIES && f < count; f++) {
        if (families[f].keys < SHORTEST_SERIES)
            continue;
        const struct slice summary = series_of(digest, &families[f].instances);
        if (summary.len == 0)
            continue;
        VEC_EACH (const uint32_t, instance, families[f].instances)
            grouping->series[*instance] = (uint32_t)digest->edits.len;
        const struct slice key = series_key(digest->arena, grouping, families[f].instances);
        VEC_PUSH(digest->arena, digest->edits,
                 (struct edit){key, .family = (uint32_t)f / STANDINGS, .series = summary});
    }
}

/* Adds each instance to its series, or else to the edit of its key. */
static void chain_instances(struct digest *digest, const struct grouping *grouping)
{
    uint32_t *edit_of_key = arena_nones(grouping->scratch, grouping->keys.table.keys.len);
    for (uint32_t i = (uint32_t)digest->instances.len; i-- > 0;) {
        if (grouping->keys.id[i] == NONE)
            continue;
        uint32_t *id =
            grouping->series[i] != NONE ? &grouping->series[i] : &edit_of_key[grouping->keys.id[i]];
        if (*id == NONE) {
            struct slice key;
            const uint32_t family = split_key(grouping, i, &key);
            key = arena_join(digest->arena, grouping->families.keys.at[family], "", key);
            *id = (uint32_t)digest->edits.len;
            VEC_PUSH(digest->arena, digest->edits, (struct edit){key, .family = family});
        }
        struct instance *instance = &digest->instances.at[i];
        struct edit *edit = &digest->edits.at[*id];
        instance->next = edit->times > 0 ? edit->first : NONE;
        edit->times += 1 + instance->repeats;
        edit->first = i;
        edit->mark = mark_join(digest->marks.at[instance->mark], edit->mark);
    }
    VEC_EACH (struct edit, edit, digest->edits) {
        edit->standing = standing_of(digest, edit->mark);
        digest->harmless += edit->standing == STANDING_HARMLESS;
    }
}

static void group_instances(struct digest *digest, struct arena *scratch)
{
    const size_t count = digest->instances.len;
    struct grouping grouping = {
        scratch,
        {.arena = scratch},
        {{.arena = scratch}, arena_nones(scratch, count), {.arena = scratch}},
        arena_nones(scratch, count)};
    key_instances(digest, &grouping);
    deviations_find(digest, &grouping.keys);
    key_marks(digest, &grouping.keys);
    if (digest->module)
        narrow(digest, &grouping);
    if (grouping.keys.table.keys.len > MOST_EDITS_WITHOUT_SERIES)
        fold_series(digest, &grouping);
    chain_instances(digest, &grouping);
    VEC_SORT(digest->edits, compare_edits);
}

static void link_edits(struct digest *digest, struct arena *scratch)
{
    uint32_t *commonest = arena_nones(scratch, digest->instances.len); /* by family */
    for (uint32_t id = 0; id < digest->edits.len; id++) {
        uint32_t *best = &commonest[digest->edits.at[id].family];
        if (*best == NONE || edit_is_rarer(&digest->edits.at[*best], &digest->edits.at[id]))
            *best = id;
        digest->edits.at[id].sibling = NONE;
    }
    for (uint32_t id = (uint32_t)digest->edits.len; id-- > 0;) {
        struct edit *edit = &digest->edits.at[id];
        if (commonest[edit->family] != id)
            edit->sibling = commonest[edit->family];
        if (commonest[edit->family] != id && digest->edits.at[edit->sibling].sibling == NONE)
            digest->edits.at[edit->sibling].sibling = id;
        for (uint32_t i = edit->first; i != NONE; i = digest->instances.at[i].next)
            VEC_EACH (const uint32_t, change, digest->instances.at[i].changes)
                digest->changes.at[*change].edit = id;
    }
    VEC_EACH (struct change, change, digest->changes) {
        if (change->cause == NONE)
            continue;
        change->edit = digest->changes.at[change->cause].edit;
        if (change->edit != NONE)
            digest->edits.at[change->edit].followers += !change->outside;
    }
}

struct digest digest_of(struct arena *arena, const struct diff *diff, const char *module)
{
    struct digest digest = {diff, .module = module, .arena = arena};
    struct arena scratch = {0};
    list_changes(&digest);
    struct module_finder *finder = modules_start(&digest);
    const struct proof_mark *marks = diff_marks(&scratch, diff);
    find_instances(&digest, marks);
    fill_instances(&digest, marks);
    arena_free(&scratch);
    group_instances(&digest, &scratch);
    link_edits(&digest, &scratch);
    arena_free(&scratch);
    modules_wait(finder);
    return digest;
}
