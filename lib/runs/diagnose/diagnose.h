/* Turns a failure into words: what changed, where the program uses it, why, and what to do. */
#ifndef DIAGNOSE_DIAGNOSE_H
#define DIAGNOSE_DIAGNOSE_H
#include "runs/diagnose/cause.h"
#include "runs/diagnose/rewrite.h"
#include "runs/history/compiles.h"
#include "runs/history/history.h"

/* What a remedy such as "Pass x.view_as(x)" does to an argument. */
struct conversion {
    const char *form; /* for rewrite_argument; NULL if the remedy converts nothing */
    struct call_parameter parameter;
};

/* One reason of a recompile. Its text is unescaped, and lives in the arena given or the history. */
struct finding {
    const struct recompile *recompile;
    const struct frame *frame;
    const struct function *function;     /* of that frame */
    const struct frame_compile *compile; /* that it led to, or NULL */

    const struct cause *cause;
    const struct remedy *advice; /* the one of its remedies that suits the evidence */

    struct reading reading; /* with plain sources, and the values that the new entry shows */
    struct slice headline;  /* without the values */
    struct slice explanation, remedy;
    struct slice risk;             /* what the remedy can break; may be empty */
    struct slice reason;           /* as printed, or the guard that stands in for it */
    struct user_line at;           /* the user's own line, if the input has one */
    struct user_line library;      /* where that line leads, inside a library; may be missing */
    struct user_line called_at;    /* the user's line that called the frame; only a trace has it */
    struct user_line earlier_call; /* the same for the entry that failed */
    struct conversion conversion;
    struct slice should_call;       /* the code of `called_at` with that conversion; may be empty */
    const struct shape_note *shape; /* where a size in the reason was fixed or guarded, or NULL */
    /* What the failed guard reads. Where that is only a symptom, the subject is the root cause. */
    struct slice guarded;
    uint32_t entry, guard; /* the leaf, or else the manager, that failed; each may be NONE */
    bool inferred;         /* from two guard sets, for lack of a reason */
};

struct finding diagnose_miss(struct arena *arena, struct history *history, uint32_t index);
/* Of its lead; without one, of the first guard that differs in the new entry. */
struct finding diagnose_recompile(struct arena *arena, struct history *history, uint32_t index);

typedef VEC(struct finding) finding_vec;

/* A reason names only the first guard that failed. These are the other tensors and values that
 * differ between the entry that `lead` is about and the new one. */
finding_vec diagnose_second_causes(struct arena *arena, struct history *history,
                                   const struct finding *lead);

/* A source without the L[...] and G[...] of Dynamo. */
struct slice words_plain(struct arena *arena, struct slice source);

/* A set of dimensions is a mask. This is the bit of one that a reason names, or 0. */
enum { MOST_DIMENSIONS = 32 };
uint32_t dimension_bit(struct slice dimension);

/* Whether one of the two calls has size 0 or 1 there. */
bool involves_size_one(const struct reading *reading);
/* Whether it is about the surroundings of the call, as grad mode is, and not about one value. */
bool check_is_of_mode(enum check check);

struct misses {
    const struct miss *at;
    size_t len;
};

/* The reasons of a recompile, one for each entry that it tried. */
struct misses misses_of(const struct history *history, const struct recompile *recompile);
#endif
