/* What PyTorch says when guards fail: a recompile message, the warning at the recompile limit, or
 * a GuardDebugInfo. */
#ifndef GUARD_FAILURE_H
#define GUARD_FAILURE_H
#include "base/error.h"
#include "input/trace.h"

/* A line of the user's program. Every part may be missing. */
struct user_line {
    struct slice file, code;
    uint32_t line;
};

/* One guard that failed. */
struct failure {
    uint32_t line;
    struct slice failed_id; /* the compile id of its set; empty before PyTorch 2.5 */
    struct slice reason;    /* without the comment; may be empty */
    struct slice comment;
    struct user_line caller; /* the innermost line of the user stack that is not in a library */
};

enum report_form { REPORT_RECOMPILE, REPORT_LIMIT, REPORT_DEBUG_INFO };

struct failure_report {
    const char *file;
    uint32_t line;
    struct origin origin;
    enum report_form form;
    struct function function;
    VEC(struct failure) failures; /* none for a check that passed, or if the reasons are missing */
    uint32_t limit;               /* of a REPORT_LIMIT, or 0 */
    struct slice limit_name;      /* "recompile_limit" */
    bool repeats;                 /* a REPORT_LIMIT whose reason was just logged */
};

/* Text borrows from the lines or lives in `arena`. It fails only past the limit on nesting. */
bool failure_report_parse(struct arena *arena, struct lines lines, const struct origin *origin,
                          struct failure_report *report, struct error *err);
/* Whether `limit` only repeats a reason of `earlier`. */
bool failure_report_repeats(const struct failure_report *limit,
                            const struct failure_report *earlier);
/* Reads "return x + n  # project/a.py:4 in f (remark)", the comment of a guard or a reason. */
struct user_line user_line_of(struct slice comment);
#endif
