/* Goldens from a suite file; graphdiff-suite(5) describes it. */
#ifndef SUITE_SUITE_H
#define SUITE_SUITE_H
#include "base/core/walk.h"
#include "base/input/config.h"
#include "compare/result/diff.h"
#include "goldens/batch/batch.h"

/* Runs nothing. It fails on a mistake anywhere in the file, also outside the shard. */
bool batch_add_suite(struct batch *batch, const char *path, struct error *err);

/* plan.c: a suite file, checked, with the settings of the suite, a case and a variant merged. */

/* How one variant of a case gets its actual, and how that is compared. */
struct plan_run {
    const char *variant;                   /* NULL for a case without variants */
    const struct config *actual, *command; /* just one of them is set */
    const struct config *rules;            /* a path, or NULL */
    const char *xfail;                     /* or NULL */
    uint32_t seconds;
    struct diff_options options;
};

struct plan_case {
    struct place place;
    struct slice name;         /* may be empty */
    struct slice golden;       /* a path or a glob */
    VEC(struct plan_run) runs; /* at least one */
};

struct suite_plan {
    VEC(struct plan_case) cases;
    slice_list orphans; /* globs for goldens that no case may be using */
};

/* `options` are the command line's. The plan lives in `arena`. */
bool plan_read(struct suite_plan *plan, struct arena *arena, const struct config *root,
               const struct diff_options *options, struct error *err);

/* glob.c: the paths of a suite: globs, {name} and {variant}, and where a variant keeps its own
 * golden. */

/* A path is `prefix`, a name that matches `middle`, and `suffix`. */
struct glob {
    struct slice prefix, suffix;
    const char *middle;
};

/* The name reaches from the first `*` to the last. False if `text` has none. */
bool glob_parse(struct arena *arena, struct slice text, struct glob *glob);
bool glob_match(const struct glob *glob, struct slice path, struct slice *name);
struct slice glob_path(struct arena *arena, const struct glob *glob, struct slice name);
/* Appends the name of each file that matches, as seen from `folder`. */
bool glob_find(struct arena *arena, const struct glob *glob, const char *folder, slice_list *names,
               struct error *err);

/* `text` with `value` for each `placeholder`. */
struct slice fill_in(struct arena *arena, struct slice text, const char *placeholder,
                     struct slice value);
/* The file's name without its folder and its extension. */
struct slice path_stem(struct slice path);
/* expect/mlp.serdes.txt for expect/mlp.txt */
struct slice variant_path(struct arena *arena, struct slice shared, const char *variant);
/* The inverse; any other path is returned as it is. */
struct slice shared_path(struct arena *arena, struct slice path, const char *variant);
#endif
