/* What is wrong with a run, in terms that survive an edit elsewhere, another machine and another
 * release. guardtree-baseline(5) describes its file. */
#ifndef GATE_BASELINE_H
#define GATE_BASELINE_H
#include "runs/gate/limits.h"

enum known_kind { KNOWN_CAUSE, KNOWN_BREAK, KNOWN_FAILURE, KNOWN_CUDA_GRAPH, KNOWN_KINDS };
enum { KNOWN_FIELDS = 3 };

/* A recompile's cause, a graph break, a failure or a CUDA graph's problem. Its fields are those of
 * its kind in the file; they hold no control character, and each may be empty. */
struct known {
    struct slice fields[KNOWN_FIELDS];
    /* The rest is set only in a run's own. */
    struct slice news;    /* what to say if the baseline lacks it */
    struct slice subject; /* the same for a list of what came and went; of a cause, its function */
    bool is_error;        /* a failure that is no skipped function */
    const struct finding *finding; /* of a cause: the first recompile */
    size_t times;                  /* and how many there were */
};

typedef VEC(struct known) known_vec;

/* Each list is sorted. Breaks repeat for lines with one code, and failures for functions with one
 * name. */
struct baseline {
    uint32_t recompiles; /* the most on one rank */
    known_vec lists[KNOWN_KINDS];
    bool omits_cuda_graphs; /* its file has no such list, and so does not limit them */
    /* The rest is set only in a run's own. */
    bool traces_cuda_graphs;
    bool is_part;              /* a selection leaves out the rest of the run */
    bool stops_early, crashes; /* the former also if its job failed, or a compile raised or hung */
    const char *unrecorded[KNOWN_KINDS]; /* why a list may be incomplete, or NULL */
    const struct input_event *resume;    /* as from run_first_resume */
};

/* Lives in the run's arena. */
struct baseline baseline_of(const struct findings *findings);
void baseline_sort(struct baseline *baseline);
/* The order of a list, for sort_array. */
int compare_known(const void *left, const void *right);
/* The entries of one kind that `a` has, and for which nothing in `b` stands. */
known_vec baseline_beyond(struct arena *arena, enum known_kind kind, const struct baseline *a,
                          const struct baseline *b);
/* Why `run` could have that entry without showing it; or NULL. */
const char *baseline_cannot_show(const struct baseline *run, enum known_kind kind,
                                 const struct known *known);
/* Adds a breach for whatever `run` has and `allowed` lacks, or else a doubt if `allowed` itself
 * shows that the input is blind. limits_doubt adds the other doubts. */
void baseline_check(struct arena *arena, const struct baseline *allowed, const struct baseline *run,
                    struct gate_verdict *verdict);
/* If `run` lacks something of `older` that its input could not have shown, says why; or NULL. */
const char *baseline_unrecorded_loss(const struct baseline *older, const struct baseline *run);
/* `run`, but for each entry that only stands for a fuller one of `older`, that one. */
struct baseline baseline_keep_details(struct arena *arena, const struct baseline *older,
                                      const struct baseline *run);
/* Whether `a` allows nothing that `b` does not. */
bool baseline_is_within(const struct baseline *a, const struct baseline *b);

/* baseline_file.c: a baseline as YAML. */

/* The result lives in `arena`. */
bool baseline_read(struct arena *arena, const char *path, struct baseline *baseline,
                   struct error *err);
/* Creates or replaces `path`, unless it says the same already; `*written` tells. Comments are
 * kept. It refuses a file that is neither blank nor a baseline, and one that would lose an entry
 * which the run could not have shown. */
bool baseline_write(const char *path, const struct baseline *baseline, bool *written,
                    struct error *err);
#endif
