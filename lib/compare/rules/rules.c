#include "compare/rules/rules.h"

#include "base/input/config.h"
#include "base/input/source.h"
#include "read/graph/facet.h"

typedef bool rule_reader(struct rules *rules, const struct config *node, struct error *err);

static struct rule *add_rule(struct rules *rules, enum rule_kind kind, const struct config *node)
{
    VEC_PUSH(&rules->arena, rules->of_kind[kind],
             (struct rule){.place = node->place, .most = NONE});
    return &VEC_LAST(rules->of_kind[kind]);
}

/* As the report prints operators: without torch.ops or builtins. */
static bool read_operator(const struct config *node, const char **out, struct error *err)
{
    if (!node)
        return true;
    if (!config_text(node, out, err))
        return false;
    struct slice name = slice_of(*out);
    if (slice_starts(name, "_operator."))
        name = slice_from(name, 1);
    else if (!slice_eat(&name, "torch.ops.") && !slice_is(name, "builtins."))
        slice_eat(&name, "builtins.");
    *out = name.ptr;
    return (name.len > 0 && !strpbrk(*out, " ,()*")) ||
           error_set(err, node->place, "'%s' is not an operator, such as aten.add or .view", *out);
}

static bool read_pattern(const struct config *node, struct pattern **out, struct error *err)
{
    const char *text = NULL;
    return !node || (config_text(node, &text, err) && pattern_compile(out, text, node->place, err));
}

static bool read_scrub(struct rules *rules, const struct config *node, struct error *err)
{
    struct rule *rule = add_rule(rules, RULE_SCRUB, node);
    const struct config *pattern = NULL;
    const char *name = NULL;
    rule->other = "";
    if (!config_check_keys(node, "name pattern replace", err) ||
        !config_require(node, "pattern", &pattern, err) ||
        !read_pattern(pattern, &rule->pattern, err) ||
        !config_text(config_get(node, "replace"), &rule->other, err) ||
        !config_text(config_get(node, "name"), &name, err))
        return false;
    rule->name = arena_printf(&rules->arena, "scrub %s", name ? name : pattern->text);
    return !strpbrk(rule->other, "\r\n") || error_set(err, config_get(node, "replace")->place,
                                                      "a replacement cannot hold a line break");
}

static bool read_alias(struct rules *rules, const struct config *node, struct error *err)
{
    struct rule *rule = add_rule(rules, RULE_ALIAS, node);
    if (!read_operator(node->key, &rule->subject, err) || !read_operator(node, &rule->other, err))
        return false;
    rule->name = arena_printf(&rules->arena, "alias %s = %s", rule->subject, rule->other);
    return true;
}

static bool read_transparent(struct rules *rules, const struct config *node, struct error *err)
{
    struct rule *rule = add_rule(rules, RULE_TRANSPARENT, node);
    if (!read_operator(node, &rule->subject, err))
        return false;
    rule->name = arena_printf(&rules->arena, "transparent %s", rule->subject);
    return true;
}

static bool read_facet(struct rules *rules, const struct config *node, struct error *err)
{
    struct rule *rule = add_rule(rules, RULE_FACET, node);
    rule->name = arena_printf(&rules->arena, "ignore %s", node->text);
    return config_choice(node, FACET_CHOICES, &rule->least, err);
}

static bool read_keyword(struct rules *rules, const struct config *node, struct error *err)
{
    struct rule *rule = add_rule(rules, RULE_KEYWORD, node);
    const struct config *keyword = node;
    if (node->kind == CONFIG_MAP &&
        !(config_check_keys(node, "keyword operator", err) &&
          config_require(node, "keyword", &keyword, err) &&
          read_operator(config_get(node, "operator"), &rule->subject, err)))
        return false;
    if (!config_text(keyword, &rule->other, err))
        return false;
    rule->name = arena_printf(&rules->arena, "ignore keyword %s%s%s", rule->other,
                              rule->subject ? " of " : "", rule->subject ? rule->subject : "");
    return rule->other[0] || error_set(err, keyword->place, "the keyword is empty");
}

static bool read_guard(struct rules *rules, const struct config *node, struct error *err)
{
    struct rule *rule = add_rule(rules, RULE_GUARD, node);
    if (!config_check_keys(node, "kind source", err))
        return false;
    const struct config *source = config_get(node, "source");
    if (!config_text(config_get(node, "kind"), &rule->subject, err) ||
        !read_pattern(source, &rule->pattern, err))
        return false;
    rule->name = arena_printf(&rules->arena, "ignore guards%s%s%s%s", rule->subject ? " " : "",
                              rule->subject ? rule->subject : "", source ? " on " : "",
                              source ? source->text : "");
    return rule->subject || source ||
           error_set(err, node->place, "a guard rule needs a kind or a source");
}

static bool read_assertion(struct rules *rules, const struct config *node, struct error *err)
{
    const struct config *subject = NULL;
    if (!config_check_keys(node, "operator count at_least at_most never before", err) ||
        !config_require(node, "operator", &subject, err))
        return false;
    const struct config *count = config_get(node, "count"), *before = config_get(node, "before");
    const struct config *least = config_get(node, "at_least"), *most = config_get(node, "at_most");
    struct rule *rule = add_rule(rules, RULE_ASSERTION, node);
    bool never = false;
    if (!read_operator(subject, &rule->subject, err) || !read_operator(before, &rule->other, err) ||
        !config_number(count ? count : least, &rule->least, err) ||
        !config_number(count ? count : most, &rule->most, err) ||
        !config_bool(config_get(node, "never"), &never, err))
        return false;
    if (never)
        rule->most = 0;
    return (count != NULL) + (least || most) + never + (before != NULL) == 1 ||
           error_set(
               err, node->place,
               "an assertion needs one of count, at_least and at_most, never: true, or before");
}

static bool read_each(struct rules *rules, const struct config *list, rule_reader *read,
                      struct error *err)
{
    for (size_t i = 0; i < config_count(list); i++)
        if (!read(rules, config_at(list, i), err))
            return false;
    return true;
}

static bool read_aliases(struct rules *rules, const struct config *map, struct error *err)
{
    if (!map || map->kind == CONFIG_NULL)
        return true;
    if (map->kind != CONFIG_MAP)
        return error_set(err, map->place, "aliases are a map, as in aten.divide: aten.div");
    for (size_t i = 0; i < map->items.len; i++)
        if (!read_alias(rules, map->items.at[i], err))
            return false;
    return true;
}

static bool read_rules(struct rules *rules, const struct config *root, struct error *err)
{
    const struct config *ignore = config_get(root, "ignore");
    return config_check_keys(root, "version scrub aliases transparent ignore assert", err) &&
           (config_count(ignore) == 0 ||
            config_check_keys(ignore, "facets keywords guards", err)) &&
           read_each(rules, config_get(root, "scrub"), read_scrub, err) &&
           read_aliases(rules, config_get(root, "aliases"), err) &&
           read_each(rules, config_get(root, "transparent"), read_transparent, err) &&
           read_each(rules, config_get(ignore, "facets"), read_facet, err) &&
           read_each(rules, config_get(ignore, "keywords"), read_keyword, err) &&
           read_each(rules, config_get(ignore, "guards"), read_guard, err) &&
           read_each(rules, config_get(root, "assert"), read_assertion, err);
}

bool rules_parse(struct rules *rules, const char *name, struct slice text, struct error *err)
{
    const struct config *root = NULL;
    return config_parse(&rules->arena, name, text, &root, err) && read_rules(rules, root, err);
}

bool rules_load(struct rules *rules, const char *path, struct error *err)
{
    struct source source;
    const bool loaded =
        source_open(&source, path, err) && rules_parse(rules, path, source.text, err);
    source_close(&source);
    return loaded;
}

void rules_free(struct rules *rules)
{
    for (int kind = 0; kind < RULE_KINDS; kind++)
        VEC_EACH (const struct rule, rule, rules->of_kind[kind])
            pattern_free(rule->pattern);
    arena_free(&rules->arena);
}
