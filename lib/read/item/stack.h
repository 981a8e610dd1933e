/* The frames of a stack, as Python, IPython, Rich and torch._dynamo.explain print them. */
#ifndef ITEM_STACK_H
#define ITEM_STACK_H
#include "read/guard/user_line.h"

struct stack_frame {
    struct user_line at; /* its line is 0 where only its listing shows it */
    struct slice function;
    enum {
        CODE_NONE,
        CODE_BELOW,   /* on the next line, if that is indented */
        CODE_LISTING, /* among numbered lines, after an arrow */
    } code;
};

/* These take a trimmed line, and borrow from it. */
bool stack_frame_read(struct slice line, struct stack_frame *frame);
/* Whether the line is part of the frame's listing. At the arrow it sets the line and the code. */
bool stack_listing_read(struct slice line, struct stack_frame *frame);

/* Whose code a frame runs. Paths may be those of Windows. */

bool file_is_pytorchs(struct slice file); /* or Python's own */
bool file_is_dynamos(struct slice file);
bool file_is_exports(struct slice file);
bool runs_only_in_compile(struct slice file, struct slice function);
/* Reads "a.py:4", whatever follows the number. Without one, the line is 0. */
struct user_line stack_place(struct slice text);
/* The number that `text` starts with, or 0. */
uint32_t leading_number(struct slice text);
#endif
