/* One line of Python as it should be. Each result is empty if the line does not allow it. */
#ifndef DIAGNOSE_REWRITE_H
#define DIAGNOSE_REWRITE_H
#include "base/core/buf.h"
#include "runs/history/reason.h"

struct call_parameter {
    struct slice function, name; /* the name is empty for one of *args */
    uint32_t position;           /* without self; NONE if not known */
};

/* `line` with its argument for `parameter` put into `form`, in place of each $s. */
struct slice rewrite_argument(struct arena *arena, struct slice line,
                              const struct call_parameter *parameter, const char *form);
/* The `x` of `if x:`. */
struct slice rewrite_condition(struct slice line);
/* The same, if it is nothing but a test of a tensor for NaN or infinity. */
struct slice rewrite_nan_test(struct slice code);
/* The argument, if `line` is nothing but one call of a function whose name ends in `ending`. */
struct slice rewrite_sole_argument(struct slice line, const char *ending);
/* Whether it branches on, loops over or formats a value, for which Python needs the number. */
bool rewrite_needs_number(struct slice code);
/* Whether `line` changes the tensor `name` in place. */
bool rewrite_writes_to(struct slice line, struct slice name);
/* Whether `line` returns `name` itself, alone or in a tuple, a list or a dict. */
bool rewrite_returns(struct slice line, struct slice name);
/* A text of a table, with the parts of a reading in the places that cause.h names. `text` may be
 * NULL. */
struct slice rewrite_fill(struct arena *arena, const char *text, const struct reading *reading,
                          struct slice reason);
/* For a raw string in double quotes: a regex that matches just `text`, in ASCII, without the commas
 * and blanks that dynamic_sources gives a meaning. */
void rewrite_as_regex(struct buf *out, struct slice text);
#endif
