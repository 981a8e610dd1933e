/* For unit tests that need files: each runs in an empty folder of its own. */
#ifndef BATCH_TESTING_H
#define BATCH_TESTING_H
#include "base/core/testing.h"
#include "base/core/walk.h"
#include "goldens/accept/accept.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SCRATCH_TEST(name) cmocka_unit_test_setup_teardown(name, enter_scratch, leave_scratch)

#define GRAPH_OF(name, op) "def forward(self, x):\n    " name " = torch." op "(x)\n    return " name
#define SIN GRAPH_OF("y", "sin")
#define RENAMED_SIN GRAPH_OF("z", "sin")
#define COS GRAPH_OF("y", "cos")
#define TAN GRAPH_OF("y", "tan")

static char scratch[32];

static inline int enter_scratch(void **state __attribute__((unused)))
{
    snprintf(scratch, sizeof scratch, "/tmp/golden-XXXXXX");
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static inline int leave_scratch(void **state __attribute__((unused)))
{
    struct arena arena = {0};
    slice_list files = {0};
    struct error err;
    walk_files(&arena, scratch, 1, &files, &err);
    for (size_t i = 0; i < files.len; i++)
        unlink(files.at[i].ptr);
    arena_free(&arena);
    return chdir("/") || rmdir(scratch);
}

static inline void put(const char *path, const char *text)
{
    FILE *out = fopen(path, "wb");
    assert_true(out && fputs(text, out) >= 0 && fclose(out) == 0);
}

static inline void assert_file(const char *path, const char *expected)
{
    struct source source;
    struct error err;
    assert_true(source_open(&source, path, &err));
    assert_slice(source.bytes, expected);
    source_close(&source);
}

/* Writes the files whose text is not NULL, and adds the pair. */
static inline struct golden *add_files(struct batch *batch, const char *path, const char *text,
                                       const char *actual_path, const char *actual)
{
    struct error err;
    if (text)
        put(path, text);
    if (actual)
        put(actual_path, actual);
    assert_true(batch_add_pair(batch, path, actual_path, &err));
    return &VEC_LAST(batch->goldens);
}

static inline void judge_all(struct batch *batch)
{
    static const atomic_int never;
    batch->judging.stop = &never;
    batch_judge(batch);
}

static inline void accept_all(struct batch *batch, bool force)
{
    batch_choose(batch, ACCEPT_ALL);
    batch_accept(batch, force);
}
#endif
