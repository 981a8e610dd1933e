#include "base/core/testing.h"

#include "base/core/buf.h"
#include "runs/diagnose/internal.h"
#include "runs/diagnose/testing_log.h"

#include <glob.h>

static bool is_sentence(const char *text)
{
    return slice_ends(slice_of(text), ".");
}

TEST(every_cause_has_its_words_and_a_remedy_for_any_evidence)
{
    const struct cause *cause;
    for (size_t i = 0; (cause = cause_at(i)); i++) {
        assert_true(cause->name && cause->headline && is_sentence(cause->explanation));
        assert_true((cause->checks != 0) != (cause->patterns != NULL));
        assert_null(cause->remedies[MOST_REMEDIES - 1].when);
        for (size_t j = 0; j == 0 || cause->remedies[j - 1].when; j++) {
            const struct remedy *remedy = &cause->remedies[j];
            assert_true(remedy->text && is_sentence(remedy->text));
            assert_true(!remedy->code || strstr(remedy->text, remedy->code));
        }
    }
}

TEST(every_check_has_a_cause_without_any_evidence)
{
    struct trial trial;
    trial_recompile(&trial, "A: L['x'] == 3", NULL, "A: L['x'] == 4");
    struct history *history = trial.sample.findings.history;
    for (enum check check = 0; check < CHECKS; check++) {
        struct reading reading = {check, SLICE("y")};
        const struct evidence evidence = {
            &trial.arena,           history,
            history->recompiles.at, NONE,
            .reading = &reading,    .function = &history->frames.at->function};
        assert_true(cause_choose(&evidence, SLICE(""))->checks >> check & 1);
    }
    trial_end(&trial);
}

TEST(any_line_of_the_patterns_may_fit)
{
    struct reading reading;
    assert_true(reason_fits("$s is $o!\nlost $d\n$_ by zero", SLICE("lost a is b"), &reading));
    assert_slice(reading.detail, "a is b");
    assert_slice(reading.subject, "");
    assert_false(reason_fits("lost\n$_ by zero", SLICE("lost a"), &reading));
}

/* Appends " NAME" for each name on the lines of the files that start with `start`. */
static void add_names(struct buf *names, const char *files, const char *start, const char *stop)
{
    glob_t found;
    assert_int_equal(glob(files, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *file = fopen(found.gl_pathv[i], "r");
        assert_non_null(file);
        const size_t before = names->len;
        for (char line[512]; fgets(line, sizeof line, file);) {
            struct slice rest = slice_of(line);
            if (slice_starts(rest, ".Sh CAUSES"))
                names->len = before;
            if (!slice_eat(&rest, start))
                continue;
            for (rest = slice_upto(rest, slice_find(rest, stop)); rest.len > 0;) {
                const struct slice name = slice_take(&rest, is_word);
                if (name.len > 0)
                    buf_printf(names, " %.*s", SLICE_ARGS(name));
                slice_advance(&rest, name.len == 0);
            }
        }
        fclose(file);
    }
    globfree(&found);
}

static void assert_names_of_causes(struct buf *names)
{
    struct buf causes = {.arena = names->arena};
    const char *listed =
        arena_printf(names->arena, "%.*s", SLICE_ARGS(slice_trim(buf_slice(names)))).ptr;
    for (size_t i = 0; cause_at(i); i++) {
        buf_printf(&causes, " %s ", cause_at(i)->name);
        if (!slice_among(slice_of(cause_at(i)->name), listed))
            fail_msg("%s is not listed", cause_at(i)->name);
    }
    for (struct slice rest = buf_slice(names); slice_eat(&rest, " ");) {
        const struct slice name = slice_take(&rest, is_word);
        if (!slice_contains(buf_slice(&causes),
                            arena_printf(names->arena, " %.*s ", SLICE_ARGS(name)).ptr))
            fail_msg("%.*s is no cause", SLICE_ARGS(name));
    }
    arena_free(names->arena);
}

TEST(the_manual_lists_each_cause)
{
    struct buf names = {.arena = &(struct arena){0}};
    add_names(&names, "man/guardtree-causes.7", ".It Cm ", "\n");
    assert_names_of_causes(&names);
}

TEST(each_cause_has_a_program_that_proves_its_remedy)
{
    struct buf names = {.arena = &(struct arena){0}};
    add_names(&names, "scripts/remedies/*.py", "@program(\"", "\"");
    add_names(&names, "scripts/remedies/catalog.py", "UNPROVABLE = ", "\n");
    assert_names_of_causes(&names);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cause_has_its_words_and_a_remedy_for_any_evidence),
        cmocka_unit_test(every_check_has_a_cause_without_any_evidence),
        cmocka_unit_test(any_line_of_the_patterns_may_fit),
        cmocka_unit_test(the_manual_lists_each_cause),
        cmocka_unit_test(each_cause_has_a_program_that_proves_its_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
