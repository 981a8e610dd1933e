#include "compare/labels/form_table.h"

#include "compare/rules/apply_rules.h"

/* As it was printed, or as an alias or the other dialect has it. */
static bool names_form(const char *name, const struct interned_form *entry)
{
    struct slice overload;
    return rule_names_form(name, &entry->form, &overload) ||
           rule_names_form(name, entry->printed, &overload);
}

static void drop_keyword(struct diff *diff, const struct rule *rule, struct interned_form *entry,
                         size_t uses)
{
    struct form *form = &entry->form;
    if (!(op_is_call(form->op) || form->op == OP_ATTRIBUTE) ||
        (rule->subject && !names_form(rule->subject, entry)))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < form->arguments.len; i++)
        if (!slice_is(form->arguments.at[i].key, rule->other))
            form->arguments.at[kept++] = form->arguments.at[i];
    rule_fire(diff, rule, kept < form->arguments.len ? uses : 0);
    form->arguments.len = kept;
}

static bool passes_one_node(const struct form *form)
{
    return form->holes == 1 && form->arguments.len > 0 &&
           value_is_hole(form->arguments.at[0].value) &&
           (form_positional(form) > 0 || slice_among(form->arguments.at[0].key, "input self"));
}

static const struct rule *find_transparent(const struct diff *diff,
                                           const struct interned_form *entry)
{
    VEC_EACH (const struct rule, rule, rules_of(diff, RULE_TRANSPARENT))
        if (names_form(rule->subject, entry))
            return rule;
    return NULL;
}

void rules_rewrite(struct diff *diff, struct interned_form *entry, size_t uses, bool in_table)
{
    struct form *form = &entry->form;
    if (!has_rules(diff))
        return;
    const struct rule *alias = rule_apply_alias(diff, form);
    if (alias && form->op == OP_FUNCTION && rule_names_operator(alias->other) && !in_table)
        form->target = arena_printf(&diff->arena, "torch.ops.%.*s", SLICE_ARGS(form->target));
    if (alias)
        rule_fire(diff, alias, uses);
    const struct rule *transparent = passes_one_node(form) ? find_transparent(diff, entry) : NULL;
    entry->transparent = transparent != NULL;
    if (transparent) {
        rule_fire(diff, transparent, uses);
        return;
    }
    VEC_EACH (const struct rule, keyword, rules_of(diff, RULE_KEYWORD))
        drop_keyword(diff, keyword, entry, uses);
}

static void mark_read_forms(const struct program *program, const struct graph *graph, bool *is_read)
{
    VEC_EACH (const struct node, node, graph->nodes)
        for (uint32_t k = 0; k < form_of(program, node)->holes; k++)
            is_read[graph->nodes.at[operands_of(graph, node)[k]].form] = true;
    for (size_t i = 0; i < graph->children.len; i++)
        mark_read_forms(program, graph->children.at[i], is_read);
}

void rules_drop_unread(struct diff *diff, struct form_table *table)
{
    for (int side = 0; side < SIDES && has_rules(diff); side++) {
        const struct program *program = table->programs[side];
        bool *is_read = ARENA_NEW(&diff->arena, bool, program->forms.len);
        mark_read_forms(program, program->root, is_read);
        for (size_t i = 0; i < program->forms.len; i++) {
            struct interned_form *entry = &table->entries[side][i];
            const struct rule *rule =
                is_read[i] || entry->transparent ? NULL : find_transparent(diff, entry);
            entry->left_out |= rule != NULL;
            if (rule)
                rule_fire(diff, rule, entry->printed->uses);
        }
    }
}
