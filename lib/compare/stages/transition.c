#include "compare/stages/reports.h"

#include "compare/diff/kinds.h"
#include "compare/diff/proofs.h"
#include "compare/rules/apply_rules.h"

#define VIEW "aten.view.default"
#define RESHAPE "aten.reshape.default"

static struct named_counts count_step(struct arena *arena, const struct stage *stage)
{
    struct named_counts counts = {{.arena = arena}};
    count_operators(&counts, stage->from->item->program, EXPECTED);
    count_operators(&counts, stage->item->program, ACTUAL);
    return counts;
}

/* Every change took a view away, and none is left once a reshape counts as a view. */
static bool only_reshaped(const struct diff *found, const struct stage *stage)
{
    struct diff diff = {.name = {found->name[EXPECTED], found->name[ACTUAL]},
                        .options = found->options};
    struct arena *arena = &diff.arena;
    const struct named_counts counts = count_step(arena, stage);
    const uint32_t view = intern_find(&counts.names, SLICE(VIEW));
    const size_t *views = view == NONE ? NULL : counts.list.at[view].count;
    bool only = views && views[EXPECTED] == views[ACTUAL] + diff_count(found);
    if (only) {
        struct rules rules = has_rules(found) ? *found->options.rules : (struct rules){0};
        rule_vec aliases = {0};
        VEC_PUSH(arena, aliases, (struct rule){.subject = RESHAPE, .other = VIEW});
        VEC_EACH (const struct rule, given, rules.of_kind[RULE_ALIAS])
            VEC_PUSH(arena, aliases, *given);
        rules.of_kind[RULE_ALIAS] = aliases;
        diff.options.rules = &rules;
        diff.options.equivalent = false;
        diff_graphs(&diff, stage->from->item, stage->item);
        only = diff_count(&diff) == 0;
    }
    arena_free(arena);
    return only;
}

void transition_find(const struct pipeline *pipeline, const struct stage *stage,
                     struct transition *transition)
{
    struct diff *diff = &transition->diff;
    *transition = (struct transition){stage->item->code ? TRANSITION_GENERATED : TRANSITION_NONE};
    if (stage->item->code)
        return;
    if (stage->from && phases[stage->from->phase].level == phases[stage->phase].level) {
        pipeline_compare(pipeline, stage->from, stage, diff);
        transition->kind = diff_count(diff) == 0        ? TRANSITION_UNCHANGED
                           : only_reshaped(diff, stage) ? TRANSITION_RESHAPED
                                                        : TRANSITION_CHANGED;
        transition->is_proved =
            transition->kind != TRANSITION_UNCHANGED && diff_is_equivalent(diff);
    } else if (stage->from) {
        /* Lowering for training adds gradients and saved tensors, so it cannot be proved. */
        if (!stage->is_training && stage->phase != PHASE_JOINT) {
            pipeline_compare(pipeline, stage->from, stage, diff);
            transition->is_proved = diff_is_equivalent(diff);
        }
        transition->operators = count_step(&diff->arena, stage);
        if (stage->backward)
            count_operators(&transition->operators, stage->backward->item->program, ACTUAL);
        counts_sort(&transition->operators);
        transition->kind = TRANSITION_LOWERED;
    }
    transition->nodes = graph_stats_of(&diff->arena, stage->item->program).nodes;
}
