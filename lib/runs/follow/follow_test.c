#include "base/core/testing.h"

#include "base/core/random.h"
#include "base/core/walk.h"
#include "runs/diagnose/problems.h"
#include "runs/explain/report.h"
#include "runs/follow/testing.h"
#include "runs/gate/limits.h"

#define LOG(id, artifact) "V0101 12:00:00.000000 7 torch/a.py:1] [" id "] [__" artifact "] "
#define RECOMPILE(id, reason)                                                                      \
    LOG(id, "recompiles") "Recompiling function f in a.py:1\n" LOG(id, "recompiles") reason

static size_t count_news(const struct follow *follow, enum news_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < follow->news_list.all.len; i++)
        count += follow->news_list.all.at[i].kind == kind;
    return count;
}

static void assert_latest(const struct follow *follow, size_t count, enum news_kind kind,
                          const char *text)
{
    assert_int_equal(follow->news_list.all.len, count);
    assert_int_equal(VEC_LAST(follow->news_list.all).kind, kind);
    assert_string_equal(VEC_LAST(follow->news_list.all).text.ptr, text);
}

TEST(an_item_is_told_after_a_silence_and_once)
{
    struct growing_file log;
    growing_begin(&log);
    growing_write(&log, SLICE(RECOMPILE("0/6", "- 0/5: n =")), true);
    assert_int_equal(log.follow.news_list.all.len, 0);
    growing_write(&log, SLICE("= 5\n"), true);
    assert_latest(&log.follow, 1, NEWS_RECOMPILE,
                  "[0/6] f (a.py:1), compile 7 of 8: n changed: was 5");
    assert_true(log.follow.news_list.all.at[0].is_urgent);
    growing_write(&log, SLICE("step 1\n" RECOMPILE("0/8", "- 0/7: n == 7\n")), false);
    assert_int_equal(log.follow.news_list.all.len, 1);
    follow_end(&log.follow);
    assert_latest(&log.follow, 2, NEWS_RECOMPILE,
                  "[0/8] f (a.py:1), compile 9, past the default limit of 8: n changed: was 7");
    growing_free(&log);
}

TEST(a_file_that_is_written_anew_is_a_new_run_even_if_it_is_longer)
{
    struct growing_file log;
    growing_begin(&log);
    growing_write(&log, SLICE(RECOMPILE("0/1", "- 0/0: n == 1\n")), true);
    growing_truncate(&log);
    growing_write(&log, SLICE(RECOMPILE("3/1", "- 3/0: other == 1\n")), true);
    assert_int_equal(count_news(&log.follow, NEWS_NOTE), 1);
    assert_latest(&log.follow, 3, NEWS_RECOMPILE,
                  "[3/1] f (a.py:1), compile 2 of 8: other changed: was 1");
    struct run run;
    follow_run(&log.follow, &run);
    assert_int_equal(run.recompiles.len, 1);
    run_free(&run);
    growing_free(&log);
}

TEST(a_gate_counts_each_recompile_of_a_rotated_file_once)
{
    struct growing_file log;
    growing_begin(&log);
    log.follow.remembers = true;
    growing_write(&log,
                  SLICE(RECOMPILE("0/1", "- 0/0: n == 1\n") RECOMPILE("1/1", "- 1/0: n == 1\n")),
                  false);
    growing_truncate(&log);
    growing_write(&log, SLICE(RECOMPILE("0/2", "- 0/1: n == 2\n")), true);
    struct run run;
    follow_run(&log.follow, &run);
    const struct findings findings = findings_of(&run);
    assert_int_equal(most_recompiles(&findings), 3);
    run_free(&run);
    growing_free(&log);
}

TEST(the_last_lines_of_a_file_that_was_moved_away_are_read)
{
    char name[] = "/tmp/follow_test.XXXXXX";
    const char *path = name;
    const int fd = mkstemp(name);
    struct follow follow;
    follow_begin(&follow, &path, 1, &(struct selection){0});
    follow.remembers = true;
    follow_read(&follow, true);
    assert_true(dprintf(fd, RECOMPILE("0/1", "- 0/0: n == 1\n")) > 0);
    assert_int_equal(unlink(name), 0);
    fclose(fopen(name, "wx"));
    follow_end(&follow);
    assert_int_equal(count_news(&follow, NEWS_NOTE), 1);
    struct run run;
    follow_run(&follow, &run);
    assert_int_equal(run.recompiles.len, 1);
    run_free(&run);
    follow_free(&follow);
    close(fd);
    unlink(name);
}

static char *json_of(struct run *run)
{
    char *text = NULL;
    size_t len = 0;
    const struct findings findings = findings_of(run);
    FILE *out = open_memstream(&text, &len);
    explain_json(out, &findings, &(struct run_views){.filter = &(struct guard_filter){0}});
    fclose(out);
    return text;
}

static void check_count(const char *path, const char *what, size_t told, size_t found)
{
    if (told != found)
        fail_msg("%s: %zu %s while following, and %zu in a plain run", path, told, what, found);
}

static void check_news(const char *path, const struct follow *follow, const struct run *plain)
{
    size_t breaks = 0, failures = 0, compiled = 0;
    for (size_t i = 0; i < plain->selected_breaks.len; i++)
        breaks += plain->selected_breaks.at[i].times;
    for (size_t i = 0; i < plain->compiles.all.len; i++) {
        const enum compile_result result = plain->compiles.all.at[i].result;
        failures += result != RESULT_COMPILED && result != RESULT_UNFINISHED;
        compiled += result == RESULT_COMPILED && plain->compiles.all.at[i].has_end;
    }
    check_count(path, "recompiles", count_news(follow, NEWS_RECOMPILE), plain->recompiles.len);
    check_count(path, "breaks", count_news(follow, NEWS_BREAK), breaks);
    check_count(path, "failures", count_news(follow, NEWS_FAILURE), failures);
    check_count(path, "compiles", count_news(follow, NEWS_COMPILED),
                plain->has_trace ? compiled : plain->entries.len);
}

static void follow_in_pieces(const char *path, struct slice bytes, struct random *random)
{
    struct growing_file log;
    growing_begin(&log);
    const size_t longest = 2 + bytes.len / (1 + random_below(random, 200));
    while (bytes.len > 0) {
        const struct slice piece = slice_upto(bytes, 1 + random_below(random, longest));
        growing_write(&log, piece, random_below(random, 2));
        bytes = slice_from(bytes, piece.len);
    }
    struct run plain, followed;
    struct error err;
    follow_end(&log.follow);
    assert_false(log.follow.failed);
    if (run_read(&plain, &log.path, 1, &(struct selection){0}, &err)) {
        follow_run(&log.follow, &followed);
        char *expected = json_of(&plain), *got = json_of(&followed);
        assert_string_equal(got, expected);
        check_news(path, &log.follow, &plain);
        free(expected);
        free(got);
        run_free(&followed);
    }
    run_free(&plain);
    growing_free(&log);
}

TEST(real_logs_in_random_pieces_agree_with_a_plain_run)
{
    static const char *const folders[] = {"testdata/guards", "testdata/runs", "testdata/remedies"};
    struct arena arena = {0};
    struct random random = {12};
    struct error err;
    size_t logs = 0;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        slice_list names = {0};
        assert_true(walk_files(&arena, folders[i], 1, &names, &err));
        slices_sort_unique(&names, compare_slices);
        for (size_t j = 0; j < names.len; j++) {
            if (!slice_contains(names.at[j], ".log"))
                continue;
            struct source source;
            const char *path = path_join(&arena, folders[i], names.at[j]);
            assert_true(source_open(&source, path, &err));
            for (int round = 0; round < 4; round++)
                follow_in_pieces(path, round == 0 ? source.bytes : source.text, &random);
            source_close(&source);
            logs++;
        }
    }
    assert_true(logs >= 10);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_item_is_told_after_a_silence_and_once),
        cmocka_unit_test(a_file_that_is_written_anew_is_a_new_run_even_if_it_is_longer),
        cmocka_unit_test(a_gate_counts_each_recompile_of_a_rotated_file_once),
        cmocka_unit_test(the_last_lines_of_a_file_that_was_moved_away_are_read),
        cmocka_unit_test(real_logs_in_random_pieces_agree_with_a_plain_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
