/* From changes to edits. No verdict depends on any of this.
 *
 * A change is one node, guard or line that differs. An instance is the changes that make one
 * occurrence of an edit, such as the four nodes that replaced one `linear`. An edit is the
 * instances that repeat each other, with the changes that only follow from them, such as the shapes
 * below a new batch size. Every change belongs to exactly one edit.
 *
 * digest_of runs these passes in order. The first six are for each graph; the changes of guards and
 * text are made into instances by lines.c, and those of output code by kernels.c.
 *
 *   graph_changes.c  sorts each change into a kind, and finds the arguments that differ
 *   wrapping.c       joins the nodes of a wrapper, such as autocast, that came or went
 *   causes.c         sets aside the annotations and sizes that follow from an earlier change
 *   resizes.c        likewise what follows from a foreach list of another length (lanes.c)
 *   blocks.c         joins the nodes of a layer that came or went (twins.c)
 *   clusters.c       joins the remaining changes into instances, the proved apart from the others
 *   digest.c         marks each instance as harmless or not (diff/proofs.c)
 *   keys.c           gives each instance a key (terms.c, kept_nodes.c, metadata.c, notes.c)
 *   deviations.c     gives another key to one that is wired unlike its repeats (connections.c)
 *   digest.c         makes the instances with one key an edit
 *   series.c         folds hundreds of edits of one argument into one
 *
 * Words are made on demand, by summary.c and places.c. For a large graph, modules.c works out
 * where the changes are on another thread, while the passes run. */
#ifndef DIGEST_DIGEST_H
#define DIGEST_DIGEST_H
#include "compare/result/diff.h"
#include "compare/result/proof_mark.h"

struct change {
    uint32_t section, step;
    uint32_t edit;     /* NONE only if narrowing left the edit out */
    uint32_t instance; /* NONE if it follows from another change */
    uint32_t cause;    /* that change, which is in an instance; or NONE */
    bool outside;      /* of the module that the digest is narrowed to */
};

enum edit_kind {
    EDIT_OPERATORS, /* operators came, went or were replaced */
    EDIT_BLOCK,     /* a whole layer came or went */
    EDIT_WRAPPER,   /* code moved into or out of a nested graph */
    EDIT_ARGUMENT,  /* the same operator, with other arguments or another annotation */
    EDIT_INPUT,     /* an input's annotation */
    EDIT_METADATA,  /* of a node */
    EDIT_MOVE,
    EDIT_WHOLE,   /* an item or a nested graph that only one side has */
    EDIT_LINES,   /* guards, failures or text */
    EDIT_KERNELS, /* output code */
};

/* One occurrence of an edit, within one section. */
struct instance {
    enum edit_kind kind;
    uint32_t section;
    struct {
        uint32_t *at; /* in reading order */
        uint32_t len;
    } changes;
    uint32_t next;      /* of the same edit, or NONE */
    uint32_t deviation; /* a connection in which it differs from its repeats, or NONE */
    uint32_t mark;      /* of its changes and their followers together: one of the `marks` */
    uint32_t repeats;   /* of an edit in a kernel: its launches after the first */
};

/* How far an edit is proved harmless, in the order of a report. */
enum standing {
    STANDING_UNPROVED,
    STANDING_WAIVABLE, /* it touches only gradients or checks, and those count */
    STANDING_HARMLESS,
    STANDINGS
};

static inline enum standing mark_standing(struct proof_mark mark, unsigned waivers)
{
    if (mark.word == NOT_PROVED)
        return STANDING_UNPROVED;
    return mark.waivers & ~waivers ? STANDING_WAIVABLE : STANDING_HARMLESS;
}

struct edit {
    /* Bytes that are the same wherever the same edit is made, also in another diff. They hold no
     * node's name, no place and no count. Edits that differ in an operator, in their wiring, or in
     * a literal that nothing explains, have different keys. */
    struct slice key;
    uint32_t first;         /* instance */
    uint32_t times;         /* instances, with their repeats */
    uint32_t followers;     /* changes that follow from those */
    uint32_t family;        /* shared by edits that differ only in literals, sizes or wiring */
    uint32_t sibling;       /* the most common other edit of that family, or NONE */
    struct slice series;    /* the summary, if each instance has a number of its own; else empty */
    struct proof_mark mark; /* of its instances together */
    enum standing standing; /* which its instances share */
};

/* Of two edits of one digest. A tie goes to the one that is listed first. */
static inline bool edit_is_rarer(const struct edit *edit, const struct edit *other)
{
    return edit->times != other->times ? edit->times < other->times : edit < other;
}

/* Borrows from the diff. Wording is done on demand, and allocates in `arena`. */
struct digest {
    const struct diff *diff;
    VEC(struct change) changes; /* by section, then by step */
    uint32_t *first_change;     /* by section, and one more */
    VEC(struct instance) instances;
    VEC(struct proof_mark) marks;  /* which many instances share */
    VEC(struct edit) edits;        /* by standing, and then the rarest first */
    size_t harmless;               /* how many of the edits */
    struct kernel_news *news;      /* by change of output code; see kernels.h */
    uint32_t *launches;            /* by section of a kernel */
    const char *module;            /* that it is narrowed to, or NULL */
    size_t outside;                /* changes */
    struct graph_changes **graphs; /* by section; NULL unless it is a graph with changes */
    bool stands_for_other_diffs;   /* its summaries must hold for the same edits there too */
    struct arena *arena;
};

/* With a `module`, only the edits that touch something under that path are kept. */
struct digest digest_of(struct arena *arena, const struct diff *diff, const char *module);

/* One line, unescaped, without place or count: "aten.silu → aten.gelu". */
struct slice edit_summary(const struct digest *digest, const struct edit *edit);

/* The modules of its instances, each once. Empty where the graph does not name them. */
slice_list edit_modules(const struct digest *digest, const struct edit *edit);
/* Where it is, in a few words: "model.layers.{0..31}.mlp", "model.py:11" or "line 7". */
struct slice edit_place(const struct digest *digest, const struct edit *edit);
struct slice instance_place(const struct digest *digest, const struct instance *instance);

/* Which change of an instance a report shows first: a new call says more than its parameters. */
enum change_rank { RANK_WRAPPER_CALL, RANK_NEW, RANK_OLD, RANK_LEAF, RANK_OUTPUT, CHANGE_RANKS };

enum change_rank change_rank(const struct digest *digest, uint32_t change);
/* Its first change of the best rank; of a whole item, the very first. */
uint32_t instance_lead(const struct digest *digest, const struct instance *instance);

/* Under --equivalent, a harmless edit is no difference. */
static inline bool edit_is_difference(const struct digest *digest, const struct edit *edit)
{
    return edit->standing != STANDING_HARMLESS || !digest->diff->options.equivalent;
}

/* Whether a change belongs to such an edit. */
static inline bool change_is_excused(const struct digest *digest, const struct change *change)
{
    return change->edit != NONE && !edit_is_difference(digest, &digest->edits.at[change->edit]);
}

static inline const struct section *change_section(const struct digest *digest, uint32_t change)
{
    return digest->diff->sections.at[digest->changes.at[change].section];
}

static inline const struct step *change_step(const struct digest *digest, uint32_t change)
{
    return &change_section(digest, change)->steps.at[digest->changes.at[change].step];
}

static inline const struct section *instance_section(const struct digest *digest,
                                                     const struct instance *instance)
{
    return digest->diff->sections.at[instance->section];
}

/* ACTUAL, if the step has it. */
static inline enum side step_side(const struct step *step)
{
    return step->element[ACTUAL] != NONE ? ACTUAL : EXPECTED;
}

/* paths.c: many paths in a few words. */

enum { PLACE_COLUMNS = 52 };

/* As a shell would expand them: "layers.{0..3,7}.{attn,mlp}". Where that takes over `columns`, "*"
 * stands for the deepest parts. No path is empty. */
struct slice paths_abridge(struct arena *arena, slice_list paths, size_t columns);
/* Ascending numbers, as "0..4,6,7", or "0..30..2" for every other. After `most_runs`, their count.
 */
void ranges_print(struct buf *out, const uint32_t *numbers, size_t count, size_t most_runs);
#endif
