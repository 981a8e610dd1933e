/* Which nodes a name in a rule means, and what an alias makes of them. */
#include "compare/rules/apply_rules.h"
#include "read/graph/spelling.h"

bool rule_names_operator(const char *name)
{
    struct slice module, rest;
    return slice_cut(slice_of(name), ".", &module, &rest) && module.len > 0 &&
           !slice_among(module, "torch operator math self");
}

/* Code prints my.module.f as my_module_f. */
static bool is_flattened_name(struct slice target, struct slice name)
{
    for (size_t i = 0; target.len == name.len && i < name.len; i++)
        if (target.ptr[i] != (name.ptr[i] == '.' ? '_' : name.ptr[i]))
            return false;
    return target.len == name.len;
}

bool rule_names_form(const char *name, const struct form *form, struct slice *overload)
{
    const bool is_method = name[0] == '.';
    struct slice path = slice_of(name);
    *overload = SLICE("");
    if (slice_eat(&path, "self."))
        return op_names_member(form->op) && slice_equal(form->target, path);
    if (form->op == OP_FUNCTION && !is_method && is_flattened_name(form->target, path))
        return true;
    *overload = target_short(form->target);
    if (form->op != (is_method ? OP_METHOD : OP_FUNCTION) || !slice_eat(overload, name + is_method))
        return false;
    return overload->len == 0 ||
           (rule_names_operator(name) && slice_find_last(*overload, ".") == 0);
}

const struct rule *rule_apply_alias(struct diff *diff, struct form *form)
{
    struct slice overload;
    VEC_EACH (const struct rule, rule, rules_of(diff, RULE_ALIAS)) {
        if (!rule_names_form(rule->subject, form, &overload))
            continue;
        struct slice path = slice_of(rule->other);
        if (slice_eat(&path, "self.")) {
            form->op = form->op == OP_ATTRIBUTE ? OP_ATTRIBUTE : OP_MODULE;
            form->target = path;
            return rule;
        }
        if (form->op == OP_ATTRIBUTE)
            continue; /* reading an attribute is no call */
        const bool is_method = rule->other[0] == '.';
        const bool takes_overload =
            rule_names_operator(rule->other) && slice_count_byte(slice_of(rule->other), '.') == 1;
        form->op = is_method ? OP_METHOD : OP_FUNCTION;
        form->target =
            arena_printf(&diff->arena, "%s%.*s", rule->other + is_method,
                         SLICE_ARGS(slice_upto(overload, takes_overload ? overload.len : 0)));
        return rule;
    }
    return NULL;
}
