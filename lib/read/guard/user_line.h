/* The lines of Python that a guard's comment or a stack names. */
#ifndef GUARD_USER_LINE_H
#define GUARD_USER_LINE_H
#include "base/core/slice.h"

/* Every part may be missing. */
struct user_line {
    struct slice file, code;
    uint32_t line;
};

/* Reads "return x + n  # project/a.py:4 in f (remark)", the comment of a guard or a reason. A range
 * has an origin for each bound, joined by "and"; this is the last. */
struct user_line user_line_of(struct slice comment);
/* The same for the first origin. */
struct user_line user_line_first(struct slice comment);
/* Whether both are one line of one file. */
bool user_line_same(struct user_line a, struct user_line b);
/* Removes `File "a.py", line 4` from a line of a traceback. On false nothing changes. */
bool user_line_take_frame(struct slice *text, struct user_line *at);
/* Whether a file is PyTorch's, installed or in a checkout. An environment or a project may be
 * called torch too. */
bool path_in_pytorch(struct slice file);
/* Whether it is that, another package's, or Python's own. */
bool path_in_library(struct slice file);
/* The same for the frame of a stack, where generated code such as <string> is no one's to edit. */
bool file_is_installed(struct slice file);
/* The same for a guard's comment, which gives a path without the start that PyTorch's own has. */
bool user_line_in_library(struct slice file);
#endif
