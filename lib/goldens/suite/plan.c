#include "goldens/suite/suite.h"

#include "base/core/nearest.h"

#define RUN_KEYS "actual command timeout rules unordered equivalent ignore strict exact"

enum { DEFAULT_SECONDS = 300, MAX_VARIANTS = 256 };

static bool check_path(const struct config *node, struct error *err)
{
    const char *path = "";
    if (!node || !config_text(node, &path, err))
        return !node;
    struct slice rest = slice_of(path), before, word;
    while (slice_cut(rest, "{", &before, &rest) && slice_cut(rest, "}", &word, &rest)) {
        struct nearest nearest = {.typed = word};
        nearest_offer(&nearest, "name");
        nearest_offer(&nearest, "variant");
        if (nearest.distance > 0)
            return error_set(err, node->place, "unknown placeholder {%.*s}; did you mean {%s}?",
                             SLICE_ARGS(word), nearest.best);
    }
    return *path || error_set(err, node->place, "the path is empty");
}

static bool check_command(const struct config *node, struct error *err)
{
    if (node && (node->kind != CONFIG_LIST || node->items.len == 0))
        return error_set(err, node->place,
                         "'command' takes a list of arguments, such as [python, dump.py]; no "
                         "shell splits it");
    const char *argument = NULL;
    for (size_t i = 0; i < config_count(node); i++)
        if (!config_text(config_at(node, i), &argument, err))
            return false;
    return true;
}

/* `equivalent: false` also takes back the inherited detach and checks. */
static bool read_options(const struct config *map, struct diff_options *options, struct error *err)
{
    const struct config *equivalent = config_get(map, "equivalent");
    uint32_t ignored = 0;
    if (!config_bool(config_get(map, "unordered"), &options->unordered, err) ||
        !config_bool(config_get(map, "strict"), &options->strict, err) ||
        !config_bool(config_get(map, "exact"), &options->exact, err) ||
        !config_bool(equivalent, &options->equivalent, err) ||
        !config_set(config_get(map, "ignore"), IGNORE_CHOICES, &ignored, err))
        return false;
    if (equivalent && !options->equivalent)
        options->waivers = 0;
    diff_options_ignore(options, ignored);
    return true;
}

/* Lays the settings of `map` over those that `run` has inherited. */
static bool read_run(const struct config *map, struct plan_run *run, struct error *err)
{
    const struct config *actual = config_get(map, "actual"), *command = config_get(map, "command");
    const struct config *rules = config_get(map, "rules"), *timeout = config_get(map, "timeout");
    const char *path = NULL;
    if (actual && command)
        return error_set(err, command->key->place, "give 'actual' or 'command', not both");
    if (actual || command) {
        run->actual = actual;
        run->command = command;
    }
    run->rules = rules ? rules : run->rules;
    return check_path(actual, err) && check_command(command, err) &&
           config_text(rules, &path, err) && config_number(timeout, &run->seconds, err) &&
           (!timeout || run->seconds > 0 ||
            error_set(err, timeout->place, "'timeout' takes seconds, at least 1")) &&
           read_options(map, &run->options, err);
}

/* A reason, or true or false. */
static bool read_xfail(const struct config *node, const char **xfail, struct error *err)
{
    bool expected = true;
    if (!node)
        return true;
    if (!config_bool(node, &expected, err))
        return config_text(node, xfail, err);
    *xfail = expected ? "" : NULL;
    return true;
}

static bool is_variant_byte(char c)
{
    return is_word(c) || c == '-';
}

/* variant = name | { name, settings } */
static bool read_variant(const struct config *node, struct plan_run *run, struct error *err)
{
    const struct config *name = node;
    if (node->kind == CONFIG_MAP &&
        !(config_check_keys(node, "name xfail " RUN_KEYS, err) &&
          config_require(node, "name", &name, err) && read_run(node, run, err) &&
          read_xfail(config_get(node, "xfail"), &run->xfail, err)))
        return false;
    if (!config_text(name, &run->variant, err))
        return false;
    return slice_all(slice_of(run->variant), is_variant_byte) ||
           error_set(err, name->place, "a variant's name takes letters, digits, '_' and '-'");
}

static bool uses_variant(const struct config *node)
{
    for (size_t i = 0; i < config_count(node); i++)
        if (strstr(config_at(node, i)->text, "{variant}"))
            return true;
    return false;
}

static bool check_run(const struct plan_case *entry, const struct plan_run *run, struct error *err)
{
    const struct config *origin = run->actual ? run->actual : run->command;
    if (!origin)
        return error_set(err, entry->place, "the case needs 'actual' or 'command'");
    if (!run->variant && uses_variant(origin))
        return error_set(err, origin->place, "{variant} is used, but the case at line %u has none",
                         entry->place.line);
    if (run->actual && strchr(run->actual->text, '*'))
        return error_set(err, origin->place,
                         "'actual' is no glob; write {name} for what * matches in 'golden'");
    if (run->options.waivers && !run->options.equivalent)
        return error_set(err, entry->place,
                         "to ignore detach or checks, the case needs 'equivalent: true'");
    return true;
}

static bool read_variants(struct arena *arena, const struct config *variants, struct plan_run base,
                          struct plan_case *entry, struct error *err)
{
    if (config_count(variants) == 0)
        VEC_PUSH(arena, entry->runs, base);
    if (config_count(variants) > MAX_VARIANTS)
        return error_set(err, variants->place, "more variants than the limit of %d", MAX_VARIANTS);
    for (size_t i = 0; i < config_count(variants); i++) {
        struct plan_run run = base;
        if (!read_variant(config_at(variants, i), &run, err))
            return false;
        for (size_t j = 0; j < entry->runs.len; j++)
            if (strcmp(entry->runs.at[j].variant, run.variant) == 0)
                return error_set(err, config_at(variants, i)->place,
                                 "the variant '%s' is given twice", run.variant);
        VEC_PUSH(arena, entry->runs, run);
    }
    return true;
}

static bool read_xfail_by_variant(struct arena *arena, const struct config *map,
                                  struct plan_case *entry, struct error *err)
{
    if (!entry->runs.at[0].variant)
        return error_set(err, map->place, "'xfail' names variants, but the case has none");
    struct buf names = {.arena = arena};
    for (size_t i = 0; i < entry->runs.len; i++) {
        struct plan_run *run = &entry->runs.at[i];
        buf_printf(&names, "%s%s", i ? " " : "", run->variant);
        if (!read_xfail(config_get(map, run->variant), &run->xfail, err))
            return false;
    }
    buf_byte(&names, '\0');
    return config_check_keys(map, names.at, err);
}

static struct slice plain_path(const char *text)
{
    struct slice path = slice_of(text);
    while (slice_eat(&path, "./"))
        continue;
    return path;
}

static bool read_golden(struct arena *arena, const struct config *golden, struct plan_case *entry,
                        struct error *err)
{
    if (!golden)
        return error_set(err, entry->place, "the case needs 'golden'");
    if (!check_path(golden, err))
        return false;
    if (uses_variant(golden))
        return error_set(err, golden->place,
                         "variants share 'golden'; one's own is found as NAME.VARIANT.EXTENSION");
    if (entry->name.len == 0 && strstr(golden->text, "{name}"))
        return error_set(err, entry->place, "the case needs 'name', since 'golden' uses it");
    entry->golden = fill_in(arena, plain_path(golden->text), "{name}", entry->name);
    return true;
}

static const struct config *inherited(const struct config *node, const struct config *root,
                                      const char *key)
{
    return config_get(node, key) ? config_get(node, key) : config_get(root, key);
}

/* case = name | { settings } */
static bool read_case(struct arena *arena, const struct config *node, const struct config *root,
                      struct plan_run base, struct plan_case *entry, struct error *err)
{
    const char *name = node->text;
    const struct config *xfail = config_get(node, "xfail");
    const bool by_variant = xfail && xfail->kind == CONFIG_MAP;
    if (node->kind != CONFIG_SCALAR &&
        !(config_check_keys(node, "name golden variants xfail " RUN_KEYS, err) &&
          config_text(config_get(node, "name"), &name, err) && read_run(node, &base, err) &&
          (by_variant || read_xfail(xfail, &base.xfail, err))))
        return false;
    *entry = (struct plan_case){.place = node->place, .name = slice_of(name)};
    if (!read_golden(arena, inherited(node, root, "golden"), entry, err) ||
        !read_variants(arena, inherited(node, root, "variants"), base, entry, err) ||
        (by_variant && !read_xfail_by_variant(arena, xfail, entry, err)))
        return false;
    for (size_t i = 0; i < entry->runs.len; i++)
        if (!check_run(entry, &entry->runs.at[i], err))
            return false;
    return true;
}

static bool read_orphans(struct suite_plan *plan, struct arena *arena, const struct config *root,
                         struct error *err)
{
    const struct config *orphans = config_get(root, "orphans"),
                        *golden = config_get(root, "golden");
    if (!orphans && golden && strstr(golden->text, "{name}"))
        VEC_PUSH(arena, plan->orphans,
                 fill_in(arena, plain_path(golden->text), "{name}", SLICE("*")));
    for (size_t i = 0; i < config_count(orphans); i++) {
        const char *glob = "";
        if (!config_text(config_at(orphans, i), &glob, err))
            return false;
        if (!strchr(glob, '*'))
            return error_set(err, config_at(orphans, i)->place,
                             "'orphans' takes globs, such as expect/*.expect");
        VEC_PUSH(arena, plan->orphans, plain_path(glob));
    }
    return true;
}

bool plan_read(struct suite_plan *plan, struct arena *arena, const struct config *root,
               const struct diff_options *options, struct error *err)
{
    *plan = (struct suite_plan){0};
    struct plan_run base = {.seconds = DEFAULT_SECONDS, .options = *options};
    const struct config *cases = NULL;
    if (!config_check_keys(root, "version cases golden variants orphans " RUN_KEYS, err) ||
        !read_run(root, &base, err) || !read_orphans(plan, arena, root, err) ||
        !config_require(root, "cases", &cases, err))
        return false;
    if (cases->kind != CONFIG_LIST || cases->items.len == 0)
        return error_set(err, cases->place, "'cases' takes a list of at least one case");
    for (size_t i = 0; i < cases->items.len; i++) {
        struct plan_case entry;
        if (!read_case(arena, cases->items.at[i], root, base, &entry, err))
            return false;
        VEC_PUSH(arena, plan->cases, entry);
    }
    return true;
}
