#include "graphdiff/settings.h"

#include "diff/compare.h"

enum status run_pair(const struct settings *settings)
{
    if (settings->operands.len != 2)
        return program_usage("two files are needed, EXPECTED and ACTUAL");
    const char *const *paths = settings->operands.at;
    if (strcmp(paths[EXPECTED], "-") == 0 && strcmp(paths[ACTUAL], "-") == 0)
        return program_usage("only one of the two inputs can be standard input");

    struct source expected = {0}, actual = {0};
    struct comparison comparison = {0};
    struct error err;
    enum status status = STATUS_TROUBLE;
    if (source_open(&expected, paths[EXPECTED], &err) &&
        source_open(&actual, paths[ACTUAL], &err) &&
        compare_sources(&comparison, &expected, &actual, &settings->compare, &err)) {
        show_diff(settings, &comparison.diff);
        status = diff_is_equal(&comparison.diff) ? STATUS_OK : STATUS_DIFFERENT;
    } else {
        program_trouble(&err);
    }
    comparison_free(&comparison);
    source_close(&expected);
    source_close(&actual);
    return status;
}
