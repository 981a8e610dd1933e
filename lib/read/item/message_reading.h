/* One message while it is read. message.c knows its forms, and leaves the lines to the others. */
#ifndef ITEM_MESSAGE_READING_H
#define ITEM_MESSAGE_READING_H
#include "read/item/message.h"

/* Which stack the next frames belong to. */
enum stack { STACK_OTHER, STACK_PYTHON, STACK_USER };

struct reading_state {
    struct arena *arena;
    struct event *event;
    bool is_among_breaks; /* it was logged or recorded as a graph break */
    bool is_backward;     /* it is about the compile of a backward graph */
    bool named_place;     /* by its heading, which outranks the stack */

    struct slice rest, after_reason; /* the text after this line, and after that of the reason */
    bool wants_reason;               /* the reason so far only introduces the next line */
    bool in_worker;                  /* the text goes on with the traceback of a compile worker */
    bool gap_before;                 /* the line before was blank */
    bool has_link;                   /* to the page about a graph break */
    struct trouble foreign;          /* the last error that is not the compiler's */
    struct trouble crash;            /* the last of those that ended the program */

    enum stack stack;
    struct stack_frame frame;
    bool has_frame;            /* `frame` waits for its code */
    struct function outermost; /* of the user stack */

    /* Of Python's stack. */
    bool has_frames;
    bool from_top;         /* it starts at the top of a program, so nothing caught the error */
    bool in_compiler;      /* it has passed the call of the compiled function */
    bool is_compiling;     /* it has reached code that only runs during a compile */
    bool is_exporting;     /* it has entered an export */
    struct user_line call; /* the user's last line before the compiler */
    struct trouble model;  /* only its places: where an export was in the model */
};

/* message_stacks.c. Each says whether it took the line. */
bool reading_take_stack_heading(struct reading_state *state, struct slice line);
bool reading_take_frame(struct reading_state *state, struct slice line);
/* Offers an untrimmed line to the frame that waits for its code. */
bool reading_continue_frame(struct reading_state *state, struct slice whole);

/* message_lines.c */
void reading_take_lines(struct reading_state *state, struct slice text);
/* Of chained exceptions the last one counts, but a break's own reason outranks them. */
void reading_take_exception(struct reading_state *state, struct exception exception);
bool reading_has_error(const struct reading_state *state);

/* root_cause.c: adds to `trouble` the error of Triton, of the C++ compiler or of a worker, and the
 * fixes that PyTorch suggests. `message` is the whole text, with any chained errors; `rest` is the
 * part of it after the line that gave the reason. The texts borrow from it, or live in `arena`. */
void root_cause_add(struct arena *arena, struct trouble *trouble, struct slice message,
                    struct slice rest);
#endif
