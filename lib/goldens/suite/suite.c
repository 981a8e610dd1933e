#include "goldens/suite/suite.h"

#include "base/core/intern.h"
#include "compare/rules/rules.h"

#include <errno.h>
#include <unistd.h>

struct expansion {
    struct batch *batch;
    struct arena *arena;
    const char *folder;
    struct intern named; /* the goldens that a case names without a glob */
    struct intern used;  /* every golden of a case, in any shard */
    bool seeks_orphans;
    struct error *err;
};

static struct slice filled(struct arena *arena, const char *text, struct slice name,
                           const struct plan_run *run)
{
    const struct slice variant = slice_of(run->variant ? run->variant : "");
    return fill_in(arena, fill_in(arena, slice_of(text), "{variant}", variant), "{name}", name);
}

static void set_actual(const struct expansion *suite, const struct plan_run *run, struct slice name,
                       struct golden *golden)
{
    struct arena *arena = suite->arena;
    if (run->actual) {
        golden->texts[ACTUAL].name =
            path_join(arena, suite->folder, filled(arena, run->actual->text, name, run));
        return;
    }
    const char **argv = ARENA_NEW(arena, const char *, run->command->items.len + 1);
    for (size_t i = 0; i < run->command->items.len; i++)
        argv[i] = arena_copy(arena, filled(arena, run->command->items.at[i]->text, name, run)).ptr;
    struct command *command = ARENA_NEW(arena, struct command, 1);
    *command = (struct command){argv, suite->folder, run->seconds};
    golden->command = command;
    golden->texts[ACTUAL].name = arena_printf(arena, "the output of %s", golden->name).ptr;
}

/* The first variant that shares the golden, and is not expected to fail, may rewrite it. */
static void add_case(struct expansion *suite, const struct plan_case *entry, struct slice name,
                     struct slice shared)
{
    struct arena *arena = suite->arena;
    const bool taken = batch_takes(suite->batch, shared);
    bool has_owner = false;
    if (suite->seeks_orphans)
        intern_borrow(&suite->used, shared);
    VEC_EACH (const struct plan_run, run, entry->runs) {
        const struct slice own = run->variant ? variant_path(arena, shared, run->variant) : shared;
        if (suite->seeks_orphans)
            intern_borrow(&suite->used, own);
        if (!taken)
            continue;
        const char *own_path = path_join(arena, suite->folder, own);
        const bool shares = run->variant && access(own_path, F_OK) != 0;
        struct golden golden = golden_in_file(
            shares ? path_join(arena, suite->folder, shared) : own_path, &run->options);
        golden.own_path = shares && (has_owner || run->xfail) ? own_path : NULL;
        has_owner |= shares && !run->xfail;
        golden.xfail = run->xfail;
        golden.name = run->variant
                          ? arena_printf(arena, "%.*s[%s]", SLICE_ARGS(name), run->variant).ptr
                          : arena_copy(arena, name).ptr;
        set_actual(suite, run, name, &golden);
        batch_add(suite->batch, golden);
    }
}

/* An actual without a golden makes a case too, so that it is reported and can be accepted. */
static bool find_names(struct expansion *suite, const struct plan_case *entry,
                       const struct glob *goldens, slice_list *names)
{
    struct arena *arena = suite->arena;
    if (!glob_find(arena, goldens, suite->folder, names, suite->err))
        return false;
    VEC_EACH (const struct plan_run, run, entry->runs) {
        struct glob actuals = {.middle = goldens->middle};
        if (run->actual &&
            slice_cut(filled(arena, run->actual->text, SLICE("{name}"), run), "{name}",
                      &actuals.prefix, &actuals.suffix) &&
            !glob_find(arena, &actuals, suite->folder, names, suite->err))
            return false;
    }
    for (size_t i = 0; entry->runs.at[0].variant && i < names->len; i++) {
        const struct slice path = glob_path(arena, goldens, names->at[i]);
        for (size_t j = 0; j < entry->runs.len; j++) {
            struct slice name;
            const struct slice shared = shared_path(arena, path, entry->runs.at[j].variant);
            if (shared.len < path.len && glob_match(goldens, shared, &name))
                names->at[i] = name;
        }
    }
    slices_sort_unique(names, compare_slices);
    return true;
}

static bool add_glob(struct expansion *suite, const struct plan_case *entry,
                     const struct glob *goldens)
{
    slice_list names = {0};
    if (!find_names(suite, entry, goldens, &names))
        return false;
    struct batch *batch = suite->batch;
    VEC_RESERVE(&batch->arena, batch->goldens, batch->goldens.len + names.len);
    for (size_t i = 0; i < names.len; i++) {
        const struct slice path = glob_path(suite->arena, goldens, names.at[i]);
        if (intern_find(&suite->named, path) == NONE)
            add_case(suite, entry, names.at[i], path);
    }
    if (names.len == 0 && batch_takes(batch, entry->golden)) {
        struct error err;
        error_set(&err, entry->place, "the glob matches no file");
        const char *glob = path_join(suite->arena, suite->folder, entry->golden);
        golden_give_up(batch_add(batch, (struct golden){.texts = {{.name = glob}}}), suite->arena,
                       &err);
    }
    return true;
}

static bool add_orphans(struct expansion *suite, struct slice glob)
{
    struct glob pattern = {.middle = ""};
    slice_list names = {0};
    glob_parse(suite->arena, glob, &pattern);
    if (!glob_find(suite->arena, &pattern, suite->folder, &names, suite->err))
        return false;
    slices_sort_unique(&names, compare_slices);
    for (size_t i = 0; i < names.len; i++) {
        const struct slice path = glob_path(suite->arena, &pattern, names.at[i]);
        const size_t known = suite->used.keys.len;
        if (intern_borrow(&suite->used, path) == known && batch_takes(suite->batch, path))
            batch_add(
                suite->batch,
                (struct golden){.texts = {{.name = path_join(suite->arena, suite->folder, path)}},
                                .verdict = VERDICT_ORPHANED,
                                .reason = "no case uses it"});
    }
    return true;
}

/* Each file is read once. A case's rules take the place of the command line's. */
static bool load_rules(struct expansion *suite, const struct suite_plan *plan)
{
    struct batch *batch = suite->batch;
    struct intern paths = {.arena = suite->arena};
    for (size_t i = 0; i < plan->cases.len; i++) {
        VEC_EACH (struct plan_run, run, plan->cases.at[i].runs) {
            if (!run->rules)
                continue;
            const char *path = path_join(suite->arena, suite->folder, slice_of(run->rules->text));
            const uint32_t id = intern_borrow(&paths, slice_of(path));
            if (id == batch->rules.len) {
                if (access(path, R_OK) != 0)
                    return error_set(suite->err, run->rules->place,
                                     "cannot read the rules in %s: %s", path, strerror(errno));
                VEC_PUSH(&batch->arena, batch->rules, ARENA_NEW(suite->arena, struct rules, 1));
                if (!rules_load(batch->rules.at[id], path, suite->err))
                    return false;
            }
            run->options.rules = batch->rules.at[id];
        }
    }
    return true;
}

static bool expand(struct expansion *suite, const struct suite_plan *plan)
{
    suite->seeks_orphans = plan->orphans.len > 0;
    for (size_t i = 0; i < plan->cases.len; i++)
        intern_borrow(&suite->named, plan->cases.at[i].golden);
    VEC_EACH (const struct plan_case, entry, plan->cases) {
        struct glob goldens;
        if (!glob_parse(suite->arena, entry->golden, &goldens))
            add_case(suite, entry, entry->name.len ? entry->name : path_stem(entry->golden),
                     entry->golden);
        else if (!add_glob(suite, entry, &goldens))
            return false;
    }
    for (size_t i = 0; i < plan->orphans.len; i++)
        if (!add_orphans(suite, plan->orphans.at[i]))
            return false;
    return true;
}

bool batch_add_suite(struct batch *batch, const char *path, struct error *err)
{
    struct arena *arena = &batch->arena;
    const struct slice folder = path_folder(slice_of(path));
    struct expansion suite = {.batch = batch,
                              .arena = arena,
                              .folder = folder.len ? arena_copy(arena, folder).ptr : ".",
                              .named = {.arena = arena},
                              .used = {.arena = arena},
                              .err = err};
    const struct config *root = NULL;
    struct suite_plan plan;
    batch->title = path;
    return config_read(arena, path, &root, err) &&
           plan_read(&plan, arena, root, &batch->options, err) && load_rules(&suite, &plan) &&
           expand(&suite, &plan);
}
