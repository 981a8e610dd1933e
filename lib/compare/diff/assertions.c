/* The rules that assert how often, and in which order, operators occur. */
#include "base/syntax/dotted.h"
#include "base/syntax/scan.h"
#include "compare/check/groups.h"
#include "compare/diff/text.h"
#include "compare/rules/apply_rules.h"
#include "read/graph/operator_name.h"
#include "read/kernel/code.h"

/* Where an operator occurs in an input. */
struct sightings {
    size_t count;
    uint32_t first_line;
    const char *doubt; /* why there may be more, in words that its name ends; or NULL */
};

static void sight_graph(const struct graph *graph, const bool *named, struct sightings *seen)
{
    for (size_t i = 0; i < graph->nodes.len; i++) {
        if (!named[graph->nodes.at[i].form])
            continue;
        if (seen->count++ == 0)
            seen->first_line = graph->nodes.at[i].line;
    }
    for (size_t i = 0; i < graph->children.len; i++)
        sight_graph(graph->children.at[i], named, seen);
}

static bool may_be_function(const char *name, const struct form *form)
{
    const struct slice path = slice_of(name);
    const struct slice called = target_repr_name(form->target);
    return form->op == OP_FUNCTION && name[0] != '.' && !slice_starts(path, "self.") &&
           !slice_starts(path, "aten.") && called.len > 0 && slice_equal(called, path_last(path));
}

/* Generated code names an operator without its namespace and overload, and once for many nodes. */
static bool may_be_in_code(struct arena *arena, const char *name, const struct output_code *code)
{
    struct slice wanted = slice_of(name), part;
    slice_cut(wanted, ".", &part, &wanted);
    wanted = path_first(wanted);
    slice_list names = {0};
    VEC_EACH (const struct code_line, line, code->wrapper.lines) {
        if (line->kernel != NONE)
            names = kernel_operators(arena, &code->kernels.at[line->kernel]);
        for (struct slice rest = line->callee;
             action_computes(line->action) && scan_next_part(&rest, '.', &part);)
            VEC_PUSH(arena, names, part);
        for (; names.len > 0; names.len--)
            if (slice_equal(VEC_LAST(names), wanted))
                return true;
    }
    return false;
}

static struct sightings sight(struct diff *diff, struct item_list items, const char *name)
{
    struct sightings seen = {0};
    bool has_graph = false, in_code = false;
    for (size_t i = 0; i < items.len; i++) {
        const struct item *item = items.at[i];
        const struct program *program = item->program;
        in_code |= !has_graph && item->code && may_be_in_code(&diff->arena, name, item->code);
        if (!program)
            continue;
        has_graph = true;
        bool *named = ARENA_NEW(&diff->arena, bool, program->forms.len);
        for (size_t f = 0; f < program->forms.len; f++) {
            struct form form = program->forms.at[f];
            struct slice overload;
            named[f] = (form.op == OP_OPAQUE && slice_contains(form.target, name)) ||
                       rule_names_form(name, &form, &overload) ||
                       (rule_apply_alias(diff, &form) && rule_names_form(name, &form, &overload));
            if (!named[f] && may_be_function(name, &form))
                seen.doubt = "a table does not show whether its function of that name is";
        }
        sight_graph(program->root, named, &seen);
    }
    if (in_code && !has_graph)
        seen.doubt = "only a graph can be counted, and the generated code has";
    return seen;
}

static void check_count(const struct rule *rule, struct sightings seen, struct buf *broken)
{
    if (seen.count >= rule->least && seen.count <= rule->most)
        return;
    buf_printf(broken, "%s occurs ", rule->subject);
    buf_count(broken, seen.count, "time");
    if (rule->most == 0)
        buf_text(broken, ", but must never occur");
    else
        buf_printf(broken, ", but the count must be %s %u",
                   rule->least == rule->most  ? "exactly"
                   : seen.count < rule->least ? "at least"
                                              : "at most",
                   seen.count < rule->least ? rule->least : rule->most);
}

/* Those of the rank and the compile that are compared, whatever their kind. */
static struct item_list selected_items(struct diff *diff, const struct doc *doc)
{
    struct selection selection = diff->options.selection;
    selection.only = EVERY_KIND;
    const item_groups groups = group_items(&diff->arena, doc, 1, ONE_GROUP, &selection);
    return groups.len > 0 ? groups.at[0].items : (struct item_list){0};
}

void rules_check_assertions(struct diff *diff, const struct doc *actual)
{
    VEC_EACH (const struct rule, rule, rules_of(diff, RULE_ASSERTION)) {
        const struct item_list items = selected_items(diff, actual);
        const struct sightings seen = sight(diff, items, rule->subject);
        const struct sightings later = rule->other ? sight(diff, items, rule->other) : seen;
        struct buf broken = {.arena = &diff->arena};
        if (seen.doubt || later.doubt)
            buf_printf(&broken, "%s %s", seen.doubt ? seen.doubt : later.doubt,
                       seen.doubt ? rule->subject : rule->other);
        else if (!rule->other)
            check_count(rule, seen, &broken);
        else if (seen.count == 0 || later.count == 0)
            buf_printf(&broken, "%s does not occur", seen.count == 0 ? rule->subject : rule->other);
        else if (seen.first_line >= later.first_line)
            buf_printf(&broken, "the first %s must come before the first %s, at line %u",
                       rule->subject, rule->other, later.first_line);
        if (broken.len > 0)
            diff_add_finding(diff, ACTUAL, seen.count ? seen.first_line : 1,
                             arena_printf(&diff->arena, "assertion at %s:%u failed: %.*s",
                                          rule->place.file, rule->place.line,
                                          SLICE_ARGS(buf_slice(&broken))));
    }
}
