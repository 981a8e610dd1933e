#include "diff/apply_rules.h"

#include "diff/rules.h"
#include "diff/text.h"
#include "graph/target.h"
#include "guard/set.h"

static size_t rule_count(const struct diff *diff)
{
    return diff->options.rules && !diff->options.exact ? diff->options.rules->list.len : 0;
}

static const struct rule *rule_at(const struct diff *diff, size_t index, enum rule_kind kind)
{
    const struct rule *rule = &diff->options.rules->list.at[index];
    return rule->kind == kind ? rule : NULL;
}

static void fire(struct diff *diff, const struct rule *rule, size_t times)
{
    if (times == 0)
        return;
    size_t i = 0;
    while (i < diff->fired.len && !slice_equal(diff->fired.at[i].name, rule->name))
        i++;
    if (i == diff->fired.len)
        VEC_PUSH(&diff->arena, diff->fired,
                 (struct fired_rule){arena_copy(&diff->arena, rule->name), 0});
    diff->fired.at[i].times += times;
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
    fire(diff, rule, matches);
    return true;
}

bool rules_scrub(struct diff *diff, const struct source *source, const struct source **scrubbed,
                 struct error *err)
{
    struct source *copy = NULL;
    *scrubbed = source;
    for (size_t i = 0; i < rule_count(diff); i++) {
        const struct rule *rule = rule_at(diff, i, RULE_SCRUB);
        if (rule && !copy) {
            *scrubbed = copy = ARENA_NEW(&diff->arena, struct source, 1);
            *copy = *source;
        }
        if (rule && !scrub_text(diff, rule, copy, err))
            return false;
    }
    return true;
}

uint32_t rules_ignored_facets(struct diff *diff, uint32_t printed)
{
    uint32_t ignored = 0;
    for (size_t i = 0; i < rule_count(diff); i++) {
        const struct rule *rule = rule_at(diff, i, RULE_FACET);
        if (rule && printed & FACET_BIT(rule->least)) {
            ignored |= FACET_BIT(rule->least);
            fire(diff, rule, 1);
        }
    }
    return ignored;
}

/* Whether a name in a rule stands under torch.ops. */
static bool is_operator_name(const char *name)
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

/* aten.add names every overload, aten.add.Tensor one, .add the method, and self.fc a module or
 * attribute. Sets the overload that `name` leaves open, with its dot. */
static bool names_form(const char *name, const struct form *form, struct slice *overload)
{
    const bool is_method = name[0] == '.';
    struct slice path = slice_of(name);
    *overload = SLICE("");
    if (slice_eat(&path, "self."))
        return (form->op == OP_MODULE || form->op == OP_ATTRIBUTE) &&
               slice_equal(form->target, path);
    if (form->op == OP_FUNCTION && !is_method && is_flattened_name(form->target, path))
        return true;
    *overload = target_short(form->target);
    if (form->op != (is_method ? OP_METHOD : OP_FUNCTION) || !slice_eat(overload, name + is_method))
        return false;
    return overload->len == 0 || (is_operator_name(name) && slice_find_last(*overload, ".") == 0);
}

/* The first alias that fits is applied, once. */
static const struct rule *apply_alias(struct diff *diff, struct form *form)
{
    struct slice overload;
    for (size_t i = 0; i < rule_count(diff); i++) {
        const struct rule *rule = rule_at(diff, i, RULE_ALIAS);
        if (!rule || !names_form(rule->subject, form, &overload))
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
            is_operator_name(rule->other) && slice_count_byte(slice_of(rule->other), '.') == 1;
        form->op = is_method ? OP_METHOD : OP_FUNCTION;
        form->target =
            arena_printf(&diff->arena, "%s%.*s", rule->other + is_method,
                         SLICE_ARGS(slice_upto(overload, takes_overload ? overload.len : 0)));
        return rule;
    }
    return NULL;
}

/* As it was printed, or as an alias or the other dialect has it. */
static bool names_word(const char *name, const struct word *word)
{
    struct slice overload;
    return names_form(name, &word->form, &overload) || names_form(name, word->printed, &overload);
}

static void drop_keyword(struct diff *diff, const struct rule *rule, struct word *word, size_t uses)
{
    struct form *form = &word->form;
    if (form->op == OP_INPUT || form->op > OP_MODULE ||
        (rule->subject && !names_word(rule->subject, word)))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < form->arguments.len; i++)
        if (!slice_is(form->arguments.at[i].key, rule->other))
            form->arguments.at[kept++] = form->arguments.at[i];
    fire(diff, rule, kept < form->arguments.len ? uses : 0);
    form->arguments.len = kept;
}

static bool passes_one_node(const struct form *form)
{
    return form->holes == 1 && form->arguments.len > 0 &&
           value_is_hole(form->arguments.at[0].value) &&
           (form_positional(form) > 0 || slice_among(form->arguments.at[0].key, "input self"));
}

static const struct rule *find_transparent(const struct diff *diff, const struct word *word)
{
    for (size_t i = 0; i < rule_count(diff); i++) {
        const struct rule *rule = rule_at(diff, i, RULE_TRANSPARENT);
        if (rule && names_word(rule->subject, word))
            return rule;
    }
    return NULL;
}

void rules_rewrite(struct diff *diff, struct word *word, size_t uses, bool in_table)
{
    struct form *form = &word->form;
    if (rule_count(diff) == 0)
        return;
    const struct rule *alias = apply_alias(diff, form);
    if (alias && form->op == OP_FUNCTION && is_operator_name(alias->other) && !in_table)
        form->target = arena_printf(&diff->arena, "torch.ops.%.*s", SLICE_ARGS(form->target));
    if (alias)
        fire(diff, alias, uses);
    const struct rule *transparent = passes_one_node(form) ? find_transparent(diff, word) : NULL;
    word->transparent = transparent != NULL;
    if (transparent)
        fire(diff, transparent, uses);
    for (size_t i = 0; i < rule_count(diff) && !word->transparent; i++) {
        const struct rule *keyword = rule_at(diff, i, RULE_KEYWORD);
        if (keyword)
            drop_keyword(diff, keyword, word, uses);
    }
}

static void mark_read_forms(const struct program *program, const struct graph *graph, bool *is_read)
{
    for (size_t i = 0; i < graph->nodes.len; i++) {
        const struct node *node = &graph->nodes.at[i];
        for (uint32_t k = 0; k < form_of(program, node)->holes; k++)
            is_read[graph->nodes.at[operands_of(graph, node)[k]].form] = true;
    }
    for (size_t i = 0; i < graph->children.len; i++)
        mark_read_forms(program, graph->children.at[i], is_read);
}

void rules_drop_unread(struct diff *diff, struct lexicon *lexicon)
{
    for (int side = 0; side < SIDES && rule_count(diff) > 0; side++) {
        const struct program *program = lexicon->programs[side];
        bool *is_read = ARENA_NEW(&diff->arena, bool, program->forms.len);
        mark_read_forms(program, program->root, is_read);
        for (size_t i = 0; i < program->forms.len; i++) {
            struct word *word = &lexicon->words[side][i];
            const struct rule *rule =
                is_read[i] || word->transparent ? NULL : find_transparent(diff, word);
            word->left_out |= rule != NULL;
            if (rule)
                fire(diff, rule, word->printed->uses);
        }
    }
}

static bool is_ignored(struct diff *diff, const struct guard_set *set, uint32_t index,
                       bool *ignored, struct error *err)
{
    const struct guard *guard = &set->at[index];
    const struct slice owner = guard->role == GUARD_LEAF ? guard_owner(set, index) : SLICE("");
    const bool has_source = guard->role == GUARD_LEAF || guard->role == GUARD_MANAGER;
    *ignored = false;
    for (size_t i = 0; i < rule_count(diff) && has_source && !*ignored; i++) {
        const struct rule *rule = rule_at(diff, i, RULE_GUARD);
        *ignored = rule && (!rule->subject || slice_is(guard->kind, rule->subject));
        if (*ignored && rule->pattern &&
            !pattern_search(rule->pattern, owner.len ? owner : guard->code,
                            place_at(set->file, guard->line), ignored, err))
            return false;
        if (*ignored)
            fire(diff, rule, 1);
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
    if (!*item || rule_count(diff) == 0)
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

/* Where an operator occurs in an input. */
struct sightings {
    size_t count;
    uint32_t first_line;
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

static struct sightings sight(struct diff *diff, const struct doc *doc, const char *name)
{
    struct sightings seen = {0};
    for (size_t i = 0; i < doc->items.len; i++) {
        const struct program *program = doc->items.at[i].program;
        if (!program)
            continue;
        bool *named = ARENA_NEW(&diff->arena, bool, program->forms.len);
        for (size_t f = 0; f < program->forms.len; f++) {
            struct form form = program->forms.at[f];
            struct slice overload;
            named[f] = (form.op == OP_OPAQUE && slice_contains(form.target, name)) ||
                       names_form(name, &form, &overload) ||
                       (apply_alias(diff, &form) && names_form(name, &form, &overload));
        }
        sight_graph(program->root, named, &seen);
    }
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

void rules_check_assertions(struct diff *diff, const struct doc *actual)
{
    for (size_t i = 0; i < rule_count(diff); i++) {
        const struct rule *rule = &diff->options.rules->list.at[i];
        if (rule->kind != RULE_COUNT && rule->kind != RULE_BEFORE)
            continue;
        const struct sightings seen = sight(diff, actual, rule->subject);
        const struct sightings later = rule->other ? sight(diff, actual, rule->other) : seen;
        struct buf broken = {.arena = &diff->arena};
        if (rule->kind == RULE_COUNT)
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
