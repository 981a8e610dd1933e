/* What an input says of its compiles, apart from its items. Only guardtree reads these. */
#ifndef ITEM_EVENT_H
#define ITEM_EVENT_H
#include "base/core/intern.h"
#include "read/guard/failure.h"

enum event_kind {
    EVENT_START,    /* of a compile, in a trace */
    EVENT_END,      /* its metrics, with its error if it failed */
    EVENT_BACKWARD, /* the metrics of its backward graph, which is compiled when first run */
    EVENT_CACHE,
    EVENT_SHAPE,
    EVENT_MUTATION, /* the traced code changes a Python object, as by self.last = x */
    EVENT_BREAK,
    EVENT_ERROR,   /* in a log */
    EVENT_RAISE,   /* a trace's note that a compile raised; all that it has of a nested one */
    EVENT_CRASH,   /* the program died, of a signal or of an error that is not the compiler's */
    EVENT_MENTION, /* any line of a log that shows a recompile's id, a restart or a resume function
                    */
};

/* What became of a compile. All but the first are failures. */
enum compile_result {
    RESULT_COMPILED,
    RESULT_LIMIT,      /* the frame had too many cache entries, so it runs eagerly */
    RESULT_SKIPPED,    /* Dynamo could not resume after a graph break, so it runs eagerly */
    RESULT_UNFINISHED, /* a trace has its start and no end */
    RESULT_FAILED,     /* a trace does not say whether the error was suppressed */
    RESULT_SUPPRESSED,
    RESULT_RAISED,
    COMPILE_RESULTS
};

/* Why a graph broke or a compile failed. Each text is one line, and every part may be missing. */
struct trouble {
    struct slice type; /* of the exception, without its module */
    struct slice reason, explanation, hint;
    struct user_line at;     /* the innermost frame of the user stack */
    struct user_line caller; /* the innermost one outside a library */
};

/* They do not overlap. All but the last add up to the time of the compile. */
enum time_phase {
    TIME_DYNAMO,
    TIME_BACKEND,
    TIME_INDUCTOR,
    TIME_CODEGEN,
    TIME_BACKWARD,
    TIME_PHASES
};

struct timing {
    double started; /* seconds since 1970; 0 if not recorded */
    double seconds; /* negative if not recorded */
    double phases[TIME_PHASES];
};

enum cache { CACHE_AOT_AUTOGRAD, CACHE_FX_GRAPH, CACHES };
enum cache_result { CACHE_HIT, CACHE_MISS, CACHE_BYPASS, CACHE_RESULTS };

enum config_module { CONFIG_DYNAMO, CONFIG_INDUCTOR, CONFIG_FUNCTORCH, CONFIG_COMPILER, CONFIGS };

enum shape_kind { SHAPE_SYMBOL, SHAPE_GUARD, SHAPE_SPECIALISED };

/* Where a symbolic size was made, guarded or fixed. */
struct shape_note {
    enum shape_kind kind;
    struct slice symbol, source; /* "s77" and "L['x'].size()[0]"; empty for a guard */
    struct slice text;           /* the symbol's value, or the guard: "s77 <= 4" */
    struct user_line at;         /* outside a library, if the stack has such a frame */
};

struct event {
    enum event_kind kind;
    uint32_t line;
    struct origin origin;
    uint64_t time; /* as from prefix_time */
    struct function function;
    enum compile_result result;
    bool is_notice;   /* a break that PyTorch warns of even when breaks are not logged */
    bool ends_graph;  /* an error that is a graph break where none was allowed */
    bool at_limit;    /* an error for too many recompiles */
    bool is_fragment; /* an error that was pasted without the start of its traceback */
    bool is_old;      /* the end of a compile, in a trace that records no breaks */
    bool no_graph;    /* the end of a compile that neither failed nor left a cache entry */
    bool tells_skip;  /* a break, from a release that says so if it skips the function */
    bool restarted;   /* a mention of a later attempt at a compile */
    struct trouble trouble;
    struct timing timing;
    struct slice release;           /* "2.14.1", at the end of a compile; recent releases only */
    struct slice settings[CONFIGS]; /* at its end: each a JSON string that holds an object */
    struct slice graph; /* Dynamo's, at the end of a compile, as a payload; it may be missing */
    struct user_line called_at; /* at the start: the user's innermost line that led to the frame */
    bool is_called_directly;    /* by that line, with only PyTorch in between */
    bool may_lack_caller; /* from 2.9 on, the stack drops the frame that called a plain function */
    uint32_t operators;   /* in the graph, at the end of a compile */
    enum cache cache;
    enum cache_result cache_result;
    struct shape_note shape;
};

/* A copy of `text` in the table's arena. Texts repeat, so each is kept once. */
static inline struct slice keep_once(struct intern *texts, struct slice text)
{
    const uint32_t id = text.len > 0 ? intern_copy(texts, text) : NONE;
    return id == NONE ? (struct slice){0} : texts->keys.at[id];
}

static inline bool is_same_compile(const struct origin *a, const struct origin *b)
{
    return a->process == b->process && a->rank == b->rank &&
           slice_equal(a->compile_id, b->compile_id);
}
#endif
