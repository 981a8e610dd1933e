#include "compare/stages/reports.h"

#include "base/core/intern.h"
#include "compare/diff/kinds.h"
#include "compare/diff/proofs.h"
#include "compare/inspect/graph_stats.h"
#include "compare/rules/rules.h"

#define VIEW "aten.view.default"
#define RESHAPE "aten.reshape.default"

static void count_operators(struct transition *transition, struct intern *names,
                            const struct stage *stage, enum side side)
{
    struct arena *arena = &transition->diff.arena;
    const struct graph_stats stats = graph_stats_of(arena, stage->item->program);
    VEC_EACH (const struct named_count, counted, stats.operators) {
        const uint32_t id = intern_borrow(names, counted->name);
        if (id == transition->operators.len)
            VEC_PUSH(arena, transition->operators, (struct operator_count){counted->name});
        transition->operators.at[id].count[side] += counted->count;
    }
}

static size_t count_change(const struct operator_count *counted)
{
    const size_t before = counted->count[EXPECTED], after = counted->count[ACTUAL];
    return before > after ? before - after : after - before;
}

static int by_size(const void *left, const void *right)
{
    const struct operator_count *a = left, *b = right;
    if (count_change(a) != count_change(b))
        return count_change(a) > count_change(b) ? -1 : 1;
    return slice_compare(a->name, b->name);
}

static void count_lowering(struct transition *transition, const struct stage *stage)
{
    struct intern names = {.arena = &transition->diff.arena};
    count_operators(transition, &names, stage->from, EXPECTED);
    count_operators(transition, &names, stage, ACTUAL);
    if (stage->backward)
        count_operators(transition, &names, stage->backward, ACTUAL);
    VEC_SORT(transition->operators, by_size);
}

static size_t count_views(struct arena *arena, const struct stage *stage)
{
    const struct graph_stats stats = graph_stats_of(arena, stage->item->program);
    for (size_t i = 0; i < stats.operators.len; i++)
        if (slice_is(stats.operators.at[i].name, VIEW))
            return stats.operators.at[i].count;
    return 0;
}

/* Every change took a view away, and none is left once a reshape counts as a view. */
static bool only_reshaped(const struct diff *found, const struct stage *stage)
{
    struct diff diff = {.name = {found->name[EXPECTED], found->name[ACTUAL]},
                        .options = found->options};
    struct arena *arena = &diff.arena;
    bool only = count_views(arena, stage->from) == count_views(arena, stage) + diff_count(found);
    if (only) {
        struct rules rules = {0};
        const struct rules *given = found->options.rules;
        VEC_PUSH(arena, rules.list, (struct rule){RULE_ALIAS, .subject = RESHAPE, .other = VIEW});
        for (size_t i = 0; given && i < given->list.len; i++)
            VEC_PUSH(arena, rules.list, given->list.at[i]);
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
    if (stage->from && phases_are_comparable(stage->from->phase, stage->phase)) {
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
        count_lowering(transition, stage);
        transition->kind = TRANSITION_LOWERED;
    }
    transition->nodes = graph_stats_of(&diff->arena, stage->item->program).nodes;
}

/* They run before a joint graph is partitioned, but after an inference graph is printed. */
bool transition_has_joint_passes(const struct stage *stage)
{
    const enum phase from = stage->from ? stage->from->phase : PHASE_OTHER;
    return !stage->is_training && from >= PHASE_FORWARD && from < PHASE_AFTER_JOINT &&
           stage->phase > PHASE_AFTER_JOINT;
}
