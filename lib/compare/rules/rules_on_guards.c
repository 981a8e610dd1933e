/* The rules that drop guards. */
#include "compare/rules/apply_rules.h"
#include "read/guard/set.h"

static bool is_ignored(struct diff *diff, const struct guard_set *set, uint32_t index,
                       bool *ignored, struct error *err)
{
    const struct guard *guard = &set->at[index];
    const struct slice owner = guard->role == GUARD_LEAF ? guard_owner(set, index) : SLICE("");
    const bool has_source = guard->role == GUARD_LEAF || guard->role == GUARD_MANAGER;
    *ignored = false;
    const rule_vec rules = rules_of(diff, RULE_GUARD);
    for (size_t i = 0; i < rules.len && has_source && !*ignored; i++) {
        const struct rule *rule = &rules.at[i];
        *ignored = !rule->subject || slice_is(guard->kind, rule->subject);
        if (*ignored && rule->pattern &&
            !pattern_search(rule->pattern, owner.len ? owner : guard->code,
                            place_at(set->file, guard->line), ignored, err))
            return false;
        if (*ignored)
            rule_fire(diff, rule, 1);
    }
    return true;
}

/* `kept_before[i]` is how many of the first `i` guards are kept. */
static struct guard_set *copy_kept(struct arena *arena, const struct guard_set *set,
                                   const uint32_t *kept_before)
{
    struct guard_set *copy = ARENA_NEW(arena, struct guard_set, 1);
    *copy = *set;
    copy->at = ARENA_NEW(arena, struct guard, kept_before[set->len]);
    copy->len = copy->leaves = 0;
    for (size_t i = 0; i < set->len; i++) {
        struct guard guard = set->at[i];
        if (kept_before[i + 1] == kept_before[i])
            continue;
        guard.parent = guard.parent == NONE ? NONE : kept_before[guard.parent];
        guard.end = kept_before[guard.end];
        copy->leaves += guard.role == GUARD_LEAF;
        copy->at[copy->len++] = guard;
    }
    return copy;
}

/* A manager goes when nothing stays under it, if it is ignored itself or has lost its children. */
bool rules_drop_guards(struct diff *diff, const struct item **item, struct error *err)
{
    if (!*item || !has_rules(diff))
        return true;
    const struct guard_set *set = (*item)->guards;
    bool *holds_kept = ARENA_NEW(&diff->arena, bool, set->len);
    uint32_t *kept_before = ARENA_NEW(&diff->arena, uint32_t, set->len + 1);
    for (uint32_t i = (uint32_t)set->len; i-- > 0;) {
        const struct guard *guard = &set->at[i];
        bool dropped = guard->end > i + 1 && guard->role != GUARD_ROOT;
        if (guard->end == i + 1 && !is_ignored(diff, set, i, &dropped, err))
            return false;
        kept_before[i + 1] = holds_kept[i] || !dropped;
        if (kept_before[i + 1] && guard->parent != NONE)
            holds_kept[guard->parent] = true;
    }
    for (size_t i = 0; i < set->len; i++)
        kept_before[i + 1] += kept_before[i];
    struct item *copy = ARENA_NEW(&diff->arena, struct item, 1);
    *copy = **item;
    copy->guards = copy_kept(&diff->arena, set, kept_before);
    *item = copy;
    return true;
}
