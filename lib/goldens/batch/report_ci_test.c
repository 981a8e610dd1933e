#include "goldens/batch/reports.h"

#include "goldens/batch/testing.h"

typedef void batch_writer(FILE *, const struct batch *);

/* The report on a changed, an equal and an unreadable golden holds each of `parts`. */
static void assert_report_holds(batch_writer *writer, const char *const *parts, size_t count)
{
    const struct report_options options = {0};
    struct batch batch = {.kind = BATCH_FOLDERS, .judging.print_diffs = &options};
    add_files(&batch, "a<&,b", SIN, "cos", COS);
    add_files(&batch, "same", SIN, "renamed", RENAMED_SIN);
    add_files(&batch, "absent", NULL, "also-absent", NULL);
    judge_all(&batch);
    char *text = NULL;
    size_t len = 0;
    FILE *out = open_memstream(&text, &len);
    writer(out, &batch);
    fclose(out);
    for (size_t i = 0; i < count; i++)
        if (!strstr(text, parts[i]))
            fail_msg("no %s in %s", parts[i], text);
    free(text);
    batch_free(&batch);
}

TEST(junit_tells_failures_from_errors_and_escapes_names)
{
    static const char *const parts[] = {"tests=\"3\" failures=\"1\" errors=\"1\"",
                                        "file=\"a&lt;&amp;,b\"", "file=\"same\"/>", "torch.cos"};
    assert_report_holds(batch_report_junit, parts, COUNT_OF(parts));
}

TEST(an_annotation_is_one_line_at_the_first_change)
{
    static const char *const parts[] = {"::error file=a<&%2Cb,line=2,", "torch.cos(x)%0A",
                                        "\n::error file=absent,line=1,"};
    assert_report_holds(batch_report_github, parts, COUNT_OF(parts));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(junit_tells_failures_from_errors_and_escapes_names),
        SCRATCH_TEST(an_annotation_is_one_line_at_the_first_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
