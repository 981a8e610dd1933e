/* The launches and calls that --op and --node select. */
#include "compare/inspect/query.h"

#include "base/syntax/scan.h"

/* A kernel's name gives its operators without their overloads. */
static slice_list operators_of(struct arena *arena, const struct output_code *code, uint32_t line)
{
    const struct code_line *work = &code->wrapper.lines.at[line];
    const bool is_whole =
        work->action == ACTION_FALLBACK || slice_starts(work->callee, "torch.ops.");
    slice_list names = {0};
    if (is_whole || work->kernel == NONE)
        VEC_PUSH(arena, names, work_name(code, line));
    else
        names = kernel_operators(arena, &code->kernels.at[work->kernel]);
    for (size_t i = 0; !is_whole && i < names.len; i++)
        names.at[i] = arena_join(arena, SLICE("aten"), ".", names.at[i]);
    return names;
}

static bool has_name(const struct output_code *code, uint32_t line, const char *wanted)
{
    struct slice rest = code->wrapper.lines.at[line].sources, name = work_name(code, line);
    do
        if (slice_is(name, wanted))
            return true;
    while (scan_next_part(&rest, ',', &name));
    return false;
}

/* Whether the listing alone may select it. That can answer only --node and --op. */
static bool is_candidate(const struct query *query, const struct output_code *code, uint32_t line)
{
    return !query->module && !query->largest && !query->casts && !query->saved &&
           (!query->node || has_name(code, line, query->node));
}

const struct answer *answer_about(const struct answers *answers, const struct item *graph)
{
    size_t at;
    BISECT(at, answers->graphs.len, answers->graphs.at[at].item < graph);
    return at < answers->graphs.len && answers->graphs.at[at].item == graph
               ? &answers->graphs.at[at]
               : NULL;
}

static slice_list selected_nodes(const struct answers *answers, landing_vec ended)
{
    slice_list names = {0};
    VEC_EACH (const struct landing, landing, ended) {
        const struct answer *answer = answer_about(answers, landing->graph);
        if (answer && answer->picks[landing->node] == PICK_MATCH)
            VEC_PUSH(answers->arena, names, answer->index->refs[landing->node].node->name);
    }
    names_sort_unique(&names);
    return names;
}

static bool select_line(struct answers *answers, const struct item *listing, uint32_t line,
                        const struct pattern *op, struct error *err)
{
    const struct code *wrapper = &listing->code->wrapper;
    const landing_vec ended = landings_at(&answers->input->landings, &wrapper->program, line);
    const slice_list nodes = selected_nodes(answers, ended);
    const bool may_fit = is_candidate(answers->query, listing->code, line);
    bool found = nodes.len > 0 || (may_fit && !op);
    /* A comment names fewer nodes than a record does. */
    const bool is_linked = ended.len > 0 && wrapper->lines.at[line].provenance;
    if (may_fit && !found && !is_linked) {
        const slice_list operators = operators_of(answers->arena, listing->code, line);
        for (size_t i = 0; !found && i < operators.len; i++)
            if (!pattern_search(op, operators.at[i], place_at(answers->input->doc.name, 0), &found,
                                err))
                return false;
    }
    if (found)
        VEC_PUSH(answers->arena, answers->work, (struct found_work){listing, line, nodes});
    return true;
}

bool select_work(struct answers *answers, const struct pattern *op, struct error *err)
{
    for (size_t i = 0; i < answers->listings.len; i++) {
        const struct item *listing = answers->listings.at[i];
        for (uint32_t line = 0; line < listing->code->wrapper.lines.len; line++)
            if (action_computes(listing->code->wrapper.lines.at[line].action) &&
                !select_line(answers, listing, line, op, err))
                return false;
    }
    return true;
}
