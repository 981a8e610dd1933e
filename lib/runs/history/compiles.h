/* The compiles of a run and its graph breaks, from the events and items of its inputs. A trace has
 * every compile. A log has those that it mentions, and no times. */
#ifndef HISTORY_COMPILES_H
#define HISTORY_COMPILES_H
#include "base/core/buf.h"
#include "read/item/doc.h"
#include "read/item/event.h"
#include "runs/history/index_map.h"

struct frame_compile {
    struct origin origin; /* a log gives no id for an error that was suppressed or raised */
    const char *file;     /* the input */
    uint32_t line;        /* where it is first mentioned */
    uint64_t time;        /* of that line, as from prefix_time */
    struct function function;
    enum compile_result result; /* RESULT_UNFINISHED until a trace records its end */
    struct trouble trouble;     /* if it failed */
    struct timing timing;
    struct slice release;
    struct slice settings[CONFIGS]; /* as in the event of its end */
    struct slice graph;             /* likewise */
    struct user_line called_at; /* the user's innermost line that led to the frame, in a trace */
    bool is_called_directly, may_lack_caller; /* as in the event of its start */
    uint32_t operators;                       /* in its graph, in a trace */
    uint32_t caches[CACHES][CACHE_RESULTS];
    VEC(const struct shape_note *) shapes;
    index_vec breaks;
    bool has_start, has_end; /* in a trace */
    bool is_old;             /* as in the event of its end */
    bool has_guards;
    bool mutates;       /* a Python object, as far as its trace says */
    bool is_fragment;   /* as in the event of its error */
    bool has_raised;    /* as a trace notes before the end */
    bool has_warning;   /* of the limit, so the history has it too */
    uint32_t last_line; /* of its latest event */
    uint32_t earlier;   /* with the same id, before Dynamo was reset; or NONE */
};

/* The user's line that led to a break in a library. */
struct call_site {
    struct user_line at;
    uint32_t compile; /* or NONE */
};

/* Every break at one line. */
struct graph_break {
    struct trouble trouble;      /* of the first */
    slice_list other_reasons;    /* at the same line */
    struct function function;    /* whose compile first met it, if that is known */
    index_vec compiles;          /* that met it, each once; NONE outside a compile */
    VEC(struct call_site) calls; /* each time that the stack showed one */
    const char *file;
    uint32_t line;
    bool is_notice;   /* as in an event */
    bool skips_frame; /* the whole function runs eagerly */
    bool is_fatal;    /* it failed a compile that allowed no break */
};

/* An event that is no compile, with its input. */
struct input_event {
    const char *file;
    const struct event *event;
};

/* Start one with compiles_begin; it must stay where it is. It borrows from the docs. Its vectors
 * are in order of first mention, and only grow. */
struct compiles {
    VEC(struct frame_compile) all;
    VEC(struct graph_break) breaks;
    VEC(struct input_event) crashes, resumes;
    bool logs_breaks; /* some input would show every break */
    bool hides_calls; /* a log repeats a break in a library without its stack */
    struct {
        bool guards, breaks;
        bool skips; /* its release says so if a break makes Dynamo skip the function */
    } input_shows;  /* the input that is being added, so far */
    struct arena *arena;
    struct intern places;
    struct index_map latest; /* by compile id */
    struct buf key;
};

/* The "0" of "0/1". */
struct slice compile_frame(struct slice compile_id);
/* The 1 of "0/1", or NONE. */
uint32_t compile_number(struct slice compile_id);
bool is_recompile_id(struct slice compile_id);

void compiles_begin(struct compiles *compiles, struct arena *arena);
/* Add the events and items of an input in order. Each takes constant time, and returns the compile
 * that it tells more of, or NONE. */
uint32_t compiles_add_event(struct compiles *compiles, const char *file, const struct event *event);
uint32_t compiles_add_item(struct compiles *compiles, const struct doc *doc,
                           const struct item *item);
/* Call it after the last event of an input. */
void compiles_end_input(struct compiles *compiles, const char *file);
/* The compile with that origin which is under way at a line of an input, or next starts; or NULL.
 */
const struct frame_compile *compiles_find(const struct compiles *compiles, const char *file,
                                          uint32_t line, const struct origin *origin);
/* The same for the last one that has started by that line. */
const struct frame_compile *compiles_find_started(const struct compiles *compiles, const char *file,
                                                  uint32_t line, const struct origin *origin);
/* The break at a line, or NULL. */
const struct graph_break *break_at(const struct compiles *compiles, struct arena *scratch,
                                   struct user_line at);
/* One text for a file and a line, for a table. */
struct slice line_key(struct arena *arena, struct user_line at);

/* NULL for NONE. */
static inline const struct frame_compile *compile_at(const struct compiles *compiles,
                                                     uint32_t index)
{
    return index == NONE ? NULL : &compiles->all.at[index];
}

/* With its backward graph; 0 if no time was recorded. */
static inline double compile_seconds(const struct frame_compile *compile)
{
    return (compile->timing.seconds > 0 ? compile->timing.seconds : 0) +
           compile->timing.phases[TIME_BACKWARD];
}

static inline bool compile_failed(const struct frame_compile *compile)
{
    return compile->result != RESULT_COMPILED;
}

/* The first note of that kind on a symbol, or for a guard that mentions it; or NULL. With a
 * `line` other than 0, only one from that line of the program. */
const struct shape_note *compile_shape(const struct frame_compile *compile, enum shape_kind kind,
                                       struct slice symbol, uint32_t line);
/* The value of torch._dynamo.config.NAME during the compile, as in "true" or "8". Empty if it was
 * not recorded, or is no plain word or number. */
struct slice compile_setting(const struct frame_compile *compile, const char *name);
/* The setting that holds the recompile limit in its release; NULL if neither was recorded. */
const char *compile_limit_name(const struct frame_compile *compile);
/* "f" for torch_dynamo_resume_in_f_at_7, which continues f after a break. Others stay. */
struct slice function_resumed(struct slice name);
bool function_is_resume(struct slice name);
/* The line to show: the user's own if the stack has one. */
const struct user_line *trouble_place(const struct trouble *trouble);
/* "BackendCompilerFailed: backend='x' raised: ...", in one line. */
struct slice trouble_error(struct arena *arena, const struct trouble *trouble);
/* The same without the errors that only wrap another, for a narrow screen. */
struct slice trouble_gist(const struct trouble *trouble);
/* Why it failed, in one line; empty if it did not. */
struct slice compile_error(struct arena *arena, const struct frame_compile *compile);
/* These are also the names in JSON. */
const char *compile_result_name(enum compile_result result);
const char *time_phase_name(enum time_phase phase);
#endif
