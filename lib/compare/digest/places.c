/* Where edits are: in which modules, or else at which source lines or lines of the input. */
#include "compare/digest/passes.h"

#include "base/render/clip.h"
#include "compare/diff/wrappers.h"
#include "read/graph/source_line.h"

enum { LISTED_PLACES = 3, NAMED_COLUMNS = 72 };

bool change_is_under(const struct digest *digest, uint32_t change, struct slice module)
{
    struct graph_changes *changes = digest->graphs[digest->changes.at[change].section];
    const struct step *step = change_step(digest, change);
    if (!changes)
        return false;
    struct slice path = member_at(changes, step_side(step), step->element[step_side(step)]), head;
    path = path.len > 0 ? path : module_of_step(changes, step);
    slice_eat(&module, "self.");
    while (!path_is_under(path, module))
        if (!slice_cut(path, ".", &head, &path))
            return false;
    return true;
}

enum change_rank change_rank(const struct digest *digest, uint32_t change)
{
    const struct graph_changes *changes = digest->graphs[digest->changes.at[change].section];
    const struct step *step = change_step(digest, change);
    if (!changes)
        return RANK_NEW;
    if (wrapper_step_of(changes->pair, step).part == WRAPPER_CALL)
        return RANK_WRAPPER_CALL;
    if (step_is_output(changes, step) || step_is_leaf(changes, step))
        return step_is_leaf(changes, step) ? RANK_LEAF : RANK_OUTPUT;
    return step_side(step) == ACTUAL ? RANK_NEW : RANK_OLD;
}

uint32_t instance_lead(const struct digest *digest, const struct instance *instance)
{
    uint32_t lead = instance->changes.at[0];
    for (size_t i = 1; instance->kind != EDIT_WHOLE && i < instance->changes.len; i++)
        if (change_rank(digest, instance->changes.at[i]) < change_rank(digest, lead))
            lead = instance->changes.at[i];
    return lead;
}

/* What the parameters that a wrapper takes have in common. False if it takes none. */
static bool wrapper_module(struct graph_changes *changes, const struct instance *instance,
                           struct slice *common)
{
    bool known = false;
    for (size_t i = 0; i < instance->changes.len; i++) {
        const struct step *step = finding_of_change(changes, instance->changes.at[i])->step;
        const enum side side = step_side(step);
        const uint32_t *operands = flow_operands(&changes->flows[side], step->element[side]);
        for (uint32_t k = 0; k < step_arity(changes, step, side); k++) {
            const struct slice module = path_parent(member_at(changes, side, operands[k]));
            if (module.len == 0)
                continue;
            *common = known ? path_common(*common, module) : module;
            known = true;
        }
    }
    return known;
}

/* The one step of an instance that has an old node. NULL if there are several, or none. */
static const struct step *only_old_step(const struct digest *digest,
                                        const struct instance *instance)
{
    const struct step *only = NULL;
    for (size_t i = 0; i < instance->changes.len; i++) {
        const struct step *step = change_step(digest, instance->changes.at[i]);
        if (step->element[EXPECTED] != NONE && only)
            return NULL;
        only = step->element[EXPECTED] != NONE ? step : only;
    }
    return only;
}

/* The module that its changes have in common. A parameter's is certain and a call's is a guess, so
 * the calls count only if there is no parameter. A decomposition is where its one old call was. */
static struct slice instance_module(const struct digest *digest, const struct instance *instance)
{
    struct graph_changes *changes = digest->graphs[instance->section];
    struct slice common[2] = {{0}};
    bool known[2] = {false};
    if (instance->kind == EDIT_WRAPPER && wrapper_module(changes, instance, &common[0]))
        return common[0];
    const struct step *old = only_old_step(digest, instance);
    for (size_t i = 0; changes && i < instance->changes.len; i++) {
        const struct step *step = change_step(digest, instance->changes.at[i]);
        const bool is_leaf = step_is_leaf(changes, step) || step_is_output(changes, step);
        const struct slice module = module_of_step(changes, old && !is_leaf ? old : step);
        if (module.len == 0)
            continue;
        common[is_leaf] = known[is_leaf] ? path_common(common[is_leaf], module) : module;
        known[is_leaf] = true;
    }
    return common[known[true]];
}

/* Adds a path once. False if it is empty. */
static bool gather(struct intern *paths, struct slice path)
{
    return path.len > 0 && intern_borrow(paths, path) != NONE;
}

/* False if the instance has none. */
static bool gather_modules(const struct digest *digest, const struct instance *instance,
                           struct intern *paths)
{
    const slice_list layers = instance->kind == EDIT_BLOCK
                                  ? block_names(digest->graphs[instance->section], instance)
                                  : (slice_list){0};
    VEC_EACH (const struct slice, layer, layers)
        gather(paths, *layer);
    return layers.len > 0 || gather(paths, instance_module(digest, instance));
}

slice_list edit_modules(const struct digest *digest, const struct edit *edit)
{
    struct intern paths = {.arena = digest->arena};
    for (uint32_t i = edit->first; i != NONE; i = digest->instances.at[i].next)
        gather_modules(digest, &digest->instances.at[i], &paths);
    return (slice_list){paths.keys.at, paths.keys.len};
}

static struct slice input_name(const struct digest *digest, const struct instance *instance)
{
    struct graph_changes *changes = digest->graphs[instance->section];
    const uint32_t element = change_step(digest, instance->changes.at[0])->element[ACTUAL];
    const struct slice path = member_at(changes, ACTUAL, element);
    return path.len > 0 ? path : flow_node(&changes->flows[ACTUAL], element)->name;
}

/* The runs of nodes that stand under one comment. */
struct line_runs {
    VEC(struct line_run {
        uint32_t node;   /* its first */
        uint32_t text;   /* the comment's line, and then the id of its text */
        uint32_t number; /* among the runs with that text, from 1 */
    }) all;
    index_vec counts; /* by text */
};

static struct line_runs *find_line_runs(struct graph_changes *changes, enum side side)
{
    const struct graph *graph = changes->flows[side].graph;
    const struct line *lines = changes->pair->programs[side]->lines.at;
    struct line_runs *runs = ARENA_NEW(changes->arena, struct line_runs, 1);
    struct intern texts = {.arena = changes->arena};
    for (uint32_t i = 0, comment = NONE; i < graph->nodes.len; i++)
        if (comment != graph->nodes.at[i].comment && (comment = graph->nodes.at[i].comment) != NONE)
            VEC_PUSH(changes->arena, runs->all, (struct line_run){i, comment});
    for (size_t i = 0; i < runs->all.len; i++) {
        /* The input has left the cache by now, so a later comment is fetched meanwhile. */
        const struct slice later = lines[runs->all.at[smaller(i + 8, runs->all.len - 1)].text].text;
        __builtin_prefetch(later.ptr);
        __builtin_prefetch(slice_end(later));
        struct line_run *run = &runs->all.at[i];
        run->text = intern_borrow(&texts, lines[run->text].text);
        if (run->text == runs->counts.len)
            VEC_PUSH(changes->arena, runs->counts, 0);
        run->number = ++runs->counts.at[run->text];
    }
    return runs;
}

/* " (run 3 of 9)", where the line of a node that has one was traced several times. */
static void put_line_run(struct graph_changes *changes, enum side side, uint32_t element,
                         struct buf *out)
{
    if (!changes->line_runs[side])
        changes->line_runs[side] = find_line_runs(changes, side);
    const struct line_runs *runs = changes->line_runs[side];
    size_t next = 0;
    BISECT(next, runs->all.len, runs->all.at[next].node <= changes->flows[side].node[element]);
    const struct line_run *run = &runs->all.at[next - 1];
    if (runs->counts.at[run->text] > 1)
        buf_printf(out, " (run %u of %u)", run->number, runs->counts.at[run->text]);
}

/* Empty if the graph does not say. */
static struct slice source_place(const struct digest *digest, const struct instance *instance,
                                 bool with_run)
{
    struct graph_changes *changes = digest->graphs[instance->section];
    const struct step *step = change_step(digest, instance_lead(digest, instance));
    const enum side side = step_side(step);
    const struct node *node = flow_node(&changes->flows[side], step->element[side]);
    struct source_line line;
    struct buf out = {.arena = digest->arena};
    if (!source_line_of(changes->pair->programs[side], node, &line) || line.line == 0)
        return SLICE("");
    source_line_print(&out, changes->pair->programs[side], node, false);
    if (with_run)
        put_line_run(changes, side, step->element[side], &out);
    return buf_slice(&out);
}

/* For an instance that has no module. */
static struct slice other_place(const struct digest *digest, const struct instance *instance,
                                bool alone)
{
    const struct section *section = instance_section(digest, instance);
    const struct item *item = section_item(section);
    if (instance->kind == EDIT_WHOLE && section->depth == 0 && item->origin.compile_id.len > 0)
        return arena_printf(digest->arena, "compile %.*s", SLICE_ARGS(item->origin.compile_id));
    const struct slice place = instance->kind == EDIT_WHOLE     ? section->title
                               : instance->kind == EDIT_KERNELS ? kernels_place(digest, instance)
                               : digest->graphs[instance->section]
                                   ? source_place(digest, instance, alone)
                                   : lines_subject(digest, instance);
    const struct step *lead = change_step(digest, instance_lead(digest, instance));
    return place.len > 0 ? place
                         : arena_printf(digest->arena, "line %u",
                                        section_line(section, lead, step_side(lead)));
}

static struct slice list_places(struct arena *arena, slice_list places)
{
    struct buf out = {.arena = arena};
    size_t shown = 0;
    for (; shown < places.len && shown < LISTED_PLACES; shown++) {
        struct slice place = places.at[shown];
        const struct slice file = slice_upto(place, slice_find_last(place, ":") + 1);
        if (shown > 0 && slice_starts(places.at[shown - 1], "line "))
            slice_eat(&place, "line ");
        else if (shown > 0 && slice_starts_slice(places.at[shown - 1], file))
            place = slice_from(place, file.len);
        if (shown > 0 && out.len + place.len > PLACE_COLUMNS - 12)
            break;
        const struct slice kept = slice_from(
            place,
            place.len > NAMED_COLUMNS ? clip_bytes(place, place.len - NAMED_COLUMNS).len : 0);
        buf_printf(&out, "%s%s%.*s", shown ? ", " : "", kept.len < place.len ? ELLIPSIS : "",
                   SLICE_ARGS(kept));
    }
    buf_text(&out, shown < places.len ? ", " ELLIPSIS : "");
    return buf_slice(&out);
}

/* Of the instances from `first` on, or of that one alone. */
static struct slice place_of(const struct digest *digest, const struct instance *first, bool alone)
{
    struct intern paths = {.arena = digest->arena}, others = paths;
    for (const struct instance *at = first; at;
         at = alone || at->next == NONE ? NULL : &digest->instances.at[at->next]) {
        const bool is_known = at->kind == EDIT_INPUT ? gather(&paths, input_name(digest, at))
                                                     : gather_modules(digest, at, &paths);
        if (!is_known && others.keys.len <= LISTED_PLACES)
            gather(&others, other_place(digest, at, alone));
    }
    if (paths.keys.len == 0)
        return list_places(digest->arena, (slice_list){others.keys.at, others.keys.len});
    const struct slice place =
        paths_abridge(digest->arena, (slice_list){paths.keys.at, paths.keys.len},
                      first->kind == EDIT_INPUT ? NAMED_COLUMNS : PLACE_COLUMNS);
    return others.keys.len == 0 ? place : arena_join(digest->arena, place, ", ", SLICE(ELLIPSIS));
}

struct slice edit_place(const struct digest *digest, const struct edit *edit)
{
    return place_of(digest, &digest->instances.at[edit->first], edit->times == 1);
}

struct slice instance_place(const struct digest *digest, const struct instance *instance)
{
    return place_of(digest, instance, true);
}
