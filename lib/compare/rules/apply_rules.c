#include "compare/rules/apply_rules.h"

void rule_fire(struct diff *diff, const struct rule *rule, size_t times)
{
    if (times > 0)
        fired_rules_add(&diff->arena, &diff->fired, rule->name, times);
}

static bool scrub_text(struct diff *diff, const struct rule *rule, struct source *source,
                       struct error *err)
{
    struct buf out = {.arena = &diff->arena};
    size_t matches = 0;
    struct slice rest = source->text, line;
    for (uint32_t number = source->first_line; slice_next_line(&rest, &line); number++) {
        slice_eat_suffix(&line, "\r");
        if (!pattern_replace(rule->pattern, line, place_at(source->name, number), rule->other, &out,
                             &matches, err))
            return false;
        buf_add(&out, slice_between(line.ptr + line.len, rest.ptr));
    }
    source->text = buf_slice(&out);
    rule_fire(diff, rule, matches);
    return true;
}

bool rules_scrub(struct diff *diff, struct source *source, struct error *err)
{
    VEC_EACH (const struct rule, rule, rules_of(diff, RULE_SCRUB))
        if (!scrub_text(diff, rule, source, err))
            return false;
    return true;
}

uint32_t rules_ignored_facets(struct diff *diff, uint32_t printed)
{
    uint32_t ignored = 0;
    VEC_EACH (const struct rule, rule, rules_of(diff, RULE_FACET)) {
        if (printed & FACET_BIT(rule->least)) {
            ignored |= FACET_BIT(rule->least);
            rule_fire(diff, rule, 1);
        }
    }
    return ignored;
}
