/* The steps from a failure to its finding. */
#ifndef DIAGNOSE_INTERNAL_H
#define DIAGNOSE_INTERNAL_H
#include "runs/diagnose/calls.h"
#include "runs/diagnose/diagnose.h"
#include "runs/history/link.h"

/* evidence.c: what is known about one failure, and what the rest of the run says of its call. */
struct evidence {
    struct arena *arena;
    struct history *history;
    const struct recompile *recompile;
    uint32_t failed;                         /* the entry, or NONE */
    const struct guard *older;               /* the leaf that failed, or NULL */
    const struct tensor_guard *older_tensor; /* the same, if it guards a tensor */
    struct slice comment;
    struct reading *reading;
    struct slice reason;
    const struct function *function;     /* of the frame */
    const struct frame_compile *compile; /* that the recompile led to, or NULL */
    const struct shape_note *shape;      /* as in a finding */
    struct user_line root;               /* the user's line that several frames come from */
    bool is_pinned;                      /* an operator needs the exact value of the subject */
    /* PyTorch named the entry and no reason, and no guard stands in for one. */
    bool reason_is_empty;
    bool sets_are_equal; /* without a reason, the new entry changed no guard of the one before */
};

/* The leaf of the new entry that checks `topic`, or NULL. */
const struct guard *evidence_new_leaf(const struct evidence *evidence, const struct reading *topic);
/* What the new entry expects of the same subject, as a guard of the kind `check` says it. Without
 * guard sets, the next recompile's reason for that entry may say it. */
struct reading evidence_new_reading(const struct evidence *evidence, enum check check);
/* An entry's guard on the tensor `source`, or NULL. `entry` may be NONE. */
const struct tensor_guard *evidence_tensor(const struct evidence *evidence, uint32_t entry,
                                           struct slice source);
/* The same for the subject in the new entry. */
const struct tensor_guard *evidence_new_tensor(const struct evidence *evidence);
/* Its size in the dimension that the reason names: "None" if dynamic, and empty if not known. */
struct slice evidence_new_size(const struct evidence *evidence);
/* The subject as the program writes it: x for L['x']. */
struct slice evidence_name(const struct evidence *evidence);
/* That of the failure, or else of the guard on the tensor that it is about. */
struct slice evidence_comment(const struct evidence *evidence);
/* The code of the line that first reads the subject, or nothing. */
struct slice evidence_code(const struct evidence *evidence);
/* Whether the trace records that torch._dynamo.config.NAME had this value. */
bool evidence_setting_is(const struct evidence *evidence, const char *name, const char *value);
/* Whether the code of a guard in an entry has `text`. `entry` may be NONE. */
bool evidence_mentions(const struct evidence *evidence, uint32_t entry, const char *text);

/* What the function is seen to do to the subject, by the line that first reads it and by the graphs
 * of all its entries. Nothing shows that it only reads it: `return x, y` leaves no sign. */
enum tensor_use { USE_UNKNOWN, USE_KEPT, USE_WRITTEN };
enum tensor_use evidence_use(const struct evidence *evidence);

/* The leading failures of this recompile and of those around it in its frame, in order. */
enum { MOST_NEIGHBOURS = 8 };
struct leads {
    const struct failure *at[2 * MOST_NEIGHBOURS + 1];
    size_t len;
};
struct leads evidence_leads(const struct evidence *evidence);

/* Conditions that several tables of causes use. */
cause_condition is_of_module, is_of_parameter, follows_break, is_from_numpy, is_in_library;
cause_condition is_attention_cache;
cause_condition is_dynamic; /* compiled with dynamic=True */
/* Whether a source is named as any cache is, or as that of attention is. */
bool names_cache(struct slice source);
bool names_attention_cache(struct slice source);

/* release.c: conditions on the PyTorch that printed the recompile. */
cause_condition is_since_2_5, is_since_2_7;

/* sizes.c: what all the compiles of a frame say of the subject's sizes. */
struct slice sizes_varying(const struct evidence *evidence);
const struct shape_note *sizes_note(const struct evidence *evidence);
cause_condition was_static_twice;
/* Whether a line is known to need the exact value. `shape` may be NULL. */
bool is_fixed_at_line(const struct shape_note *shape);

/* roots.c: replaces the reading where the failed guard is only a symptom, and says if it did. */
bool roots_find(struct evidence *evidence);

/* refine.c: completes the reading with the new value, and with a more exact check. */
void refine(const struct evidence *evidence);

/* cause.c: the first row that applies, with the reading completed for it. */
const struct cause *cause_choose(const struct evidence *evidence, struct slice reason);
/* Sets the `advice` of a finding that has its cause. */
void cause_advise(const struct evidence *evidence, struct finding *finding);

/* causes_*.c: the rows, and the words that several of these files use. */
struct cause_table {
    const struct cause *at;
    size_t len;
};

extern const struct cause_table causes_of_roots, causes_of_values, causes_of_objects,
    causes_of_sizes, causes_of_tensors, causes_of_state;

#define OR_ACCEPT "or accept one compile for each."
#define UNLESS_SHARED "Unless the code writes to it, returns it or stores it, even as a view, "
#define NO_COPY "Do not pass a copy: the code writes to it, and that write would be lost."
#define WHAT_IS_NEUTRAL                                                                            \
    "Any other value changes the result. What is neutral depends on the code: zeros for a sum, "   \
    "ones for a product."
#define PREFILL "This looks like prefill against decode: "
#define DECODE_ONLY                                                                                \
    "Accept one compile for each phase, or compile only the decode step and run the prompt "       \
    "uncompiled."
#define ONE_STATIC_CACHE                                                                           \
    "pass a StaticCache with one max_cache_len, long enough for every call, as past_key_values."
#define FULL_LENGTH "In transformers, " ONE_STATIC_CACHE
#define SHARED_CODE "All layers of a class share one forward, and so one cache. "
#define WHOLE_MODEL "Compile the model that holds the layers, in place of each layer."
#define DISABLE_CALLEE                                                                             \
    "Keep Dynamo out of it: before compiling, set $t = torch.compiler.disable($t) once, outside "  \
    "the compiled code."
#define DISABLE_CALL                                                                               \
    "Keep Dynamo out of it: move the library's call into a function of your own, and decorate "    \
    "that with @torch.compiler.disable."
#define RUNS_EAGERLY "That function then runs uncompiled, and one graph break stays at its call."
#define COMPILE_PARTS                                                                              \
    "Do not compile the whole model. Compile only the submodule that does the heavy work, such "   \
    "as its backbone or its blocks, with dynamic=True if its input sizes vary."
#define REST_IS_EAGER "The rest of the model then runs uncompiled."
#define SLOWER_START "The one compile then takes longer."

/* blame.c: sets `at`, the user's own line, and `library`. `failure` may be NULL. */
void blame(const struct evidence *evidence, const struct failure *failure, struct finding *finding);

/* words.c: writes the texts of a finding, without the names that exist only inside Dynamo. */
void words_write(struct arena *arena, const struct history *history, struct finding *finding);

/* breaks.c: sets what a problem says of its graph break, from `at` to `hint`. */
struct problem;
void breaks_advise(struct arena *arena, struct history *history, struct problem *problem);
/* failures.c: sets the remedy, the risk and the hint of a failed compile. */
void failures_advise(struct arena *arena, struct problem *problem);
#endif
