/* The table of causes: when each applies, what it is called, why it makes Dynamo compile again,
 * and what to do about it. Its rows are in causes_*.c. scripts/remedies proves each remedy under
 * PyTorch, and finds it by its words. */
#ifndef DIAGNOSE_CAUSE_H
#define DIAGNOSE_CAUSE_H
#include "runs/history/reason.h"

struct evidence;

/* One that finds a second value may put it into the `other` of the reading. */
typedef bool cause_condition(const struct evidence *evidence);

/* All that is given must hold. */
struct conditions {
    cause_condition *first, *second, *third;
    const char *subject_has, *subject_ends;
    const char *older, *newer; /* the value is one of these words */
};

enum { MOST_REMEDIES = 6 };

struct remedy {
    const char *text;
    const char *risk;      /* what it can break, or NULL */
    cause_condition *when; /* NULL for the last of a cause */
    /* The conversion in its text, if that keeps the result without a condition that only the user
     * can check, and so may be written into the call. */
    const char *code;
    /* It may copy the subject. So it is not given if the code is seen to write to that or to keep
     * it, and otherwise only under a condition, without `code`. */
    bool copies;
};

/* Which recompiles of one cause are one problem. */
enum grouping {
    GROUP_BY_HEADLINE, /* in one function */
    GROUP_BY_SUBJECT,  /* in one function, whatever the dimension */
    GROUP_BY_LINE,     /* in any function that one line of the user's leads to */
    GROUP_BY_CALLEE,   /* the same, for all the lines that call one function */
};

/* In the texts, $s, $o, $n, $d and $t stand for the subject, the old and the new value, the detail
 * and the other part of the reading, $v for its varying dimensions, and $r for the whole reason. */
struct cause {
    const char *name; /* in JSON; never changes, and rows may share it */
    uint64_t checks;  /* the failed checks that it explains, as from ON */
    struct conditions when;
    const char *headline, *explanation;
    struct remedy remedies[MOST_REMEDIES]; /* the first whose condition holds is given */
    /* In place of `checks`, for a reason that reason.c does not know: one pattern on each line. */
    const char *patterns;
    bool may_be_shared;  /* under `self`, each of many layers may have its own value */
    bool is_per_layer;   /* the calls are those of different layers */
    bool is_lower_bound; /* of a range, so the first source line in the guard's comment applies */
    bool lasts_to_limit; /* it also explains the next recompile, if that one hits the limit */
    bool is_needed;      /* the job needs a graph for each case, so nothing is wrong */
    enum grouping grouping;
};

/* The parts of a row, by name. */
#define WHEN(...)                                                                                  \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
#define ALWAYS WHEN(NULL)
#define REMEDY(...) REMEDIES({__VA_ARGS__})
#define REMEDIES(...)                                                                              \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
#define ON(check) (UINT64_C(1) << CHECK_##check)
#define ON_ANY UINT64_MAX
_Static_assert(CHECKS <= 64, "a bit for each check");

/* The rows in the order in which they are tried, and then NULL. */
const struct cause *cause_at(size_t index);
#endif
