/* The user's lines that lead into a library. A graph break there makes Dynamo compile each
 * function on the way as a frame of its own, and all of those are one problem. */
#ifndef DIAGNOSE_CALLS_H
#define DIAGNOSE_CALLS_H
#include "runs/history/compiles.h"
#include "runs/history/history.h"

/* Whose code a file is. */
enum owner { OWNER_USER, OWNER_LIBRARY, OWNER_PYTORCH };

enum call_kind {
    CALL_PLAIN,  /* nothing below it says that the library is at fault */
    CALL_HELPER, /* from compiled code, of a function that breaks the graph and runs no model */
    CALL_MODEL,  /* of a model that breaks the graph in many places */
};

struct user_call {
    enum call_kind kind;
    struct user_line at; /* may be missing */
};

enum owner owner_of_file(struct slice file);
/* "timm" for a file under site-packages/timm; otherwise empty. */
struct slice package_of_file(struct slice file);

static inline struct user_line function_start(const struct function *function)
{
    return (struct user_line){function->file, .line = function->line};
}

/* The break that a function resumes from, or NULL. */
const struct graph_break *break_before(const struct compiles *compiles, struct arena *scratch,
                                       const struct function *function);
/* Whether `file`, which a guard's comment has cut short, may be the path `whole`. */
bool path_is_end_of(struct slice file, struct slice whole);

struct user_call call_of_line(struct history *history, struct user_line at);
/* The one that led to a compile of a library's function. */
struct user_call call_of_compile(struct history *history, const struct frame_compile *compile);
/* "self.log" for a line that is one call, as in `y = self.log(f(x))`; otherwise empty. */
struct slice call_callee(struct slice code);
#endif
