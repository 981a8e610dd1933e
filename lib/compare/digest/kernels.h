/* What kernels.c, which sorts the changes of output code, shares with the files beside it. */
#ifndef DIGEST_KERNELS_H
#define DIGEST_KERNELS_H
#include "compare/diff/kernels.h"
#include "compare/digest/digest.h"
#include "compare/digest/kernel_values.h"
#include "compare/digest/passes.h"

/* The steps of a wrapper between two calls or launches that still do the same work. */
struct stretch {
    uint32_t first, end;
    bool regroups; /* one of its steps does */
};

/* The lines of a wrapper that do no work. One more operator can change dozens, so all the changes
 * of one chore are one instance. */
enum chore { CHORE_NONE, CHORE_ARGUMENTS, CHORE_BUFFERS, CHORE_CHECKS, CHORES };

/* What sorting and following the values tell of a change. */
struct kernel_news {
    bool regroups;              /* it leads the instance of a stretch in which work was regrouped */
    struct departure departure; /* of the change's own line, if it has one */
    struct slice like;          /* the pattern of the line that is most like it */
    /* Of the edit that the change leads: the departures that are no change of their own. */
    departure_vec suspects;
};

/* By side, of the section of a kernel; one may be NULL. */
static inline const struct kernel *const *kernels_of(const struct section *section)
{
    return ((const struct code_pair *)section->data)->kernel;
}

/* The actual line, or else the expected one. */
static inline const struct code_line *step_line(const struct section *section,
                                                const struct step *step)
{
    return step_code_line(section, step, step_side(step));
}

/* `section` may be NONE. */
static inline uint32_t changes_in(const struct digest *digest, uint32_t section)
{
    return section == NONE ? 0 : digest->first_change[section + 1] - digest->first_change[section];
}

/* kernel_steps.c */

enum chore chore_of(const struct code_line *line);
/* CHORE_NONE also for a line with only another size or dtype, which is an edit of its own. */
enum chore step_chore(const struct section *section, const struct step *step);
/* ACTION_OTHER on a side that the step lacks. */
enum action step_action(const struct section *section, const struct step *step, enum side side);
/* Appends what is the same for each repeat of the change. */
void step_key(struct arena *arena, const struct section *section, const struct step *step,
              struct buf *key);
/* Whether the substitutions say it all: each replaces a token throughout the line. */
bool substitutions_are_plain(const struct substitutions *found);

/* The few tokens in which a changed line differs; none if it was rewritten. */
struct substitutions step_substitutions(struct arena *arena, const struct section *section,
                                        const struct step *step);
/* Whether those are all numbers, and nothing else about the line changed. */
bool step_changes_numbers(const struct section *section, const struct step *step);
/* Whether the line computes one of a kernel's temporaries on that side. */
bool step_makes_value(const struct section *section, const struct step *step, enum side side);
/* The step's line on one side, without its generated names. */
struct slice step_pattern(struct arena *arena, const struct section *section,
                          const struct step *step, enum side side);
/* The section of the kernel that a step of the wrapper launches, or NONE. */
uint32_t step_body(const struct section *section, const struct step *step, enum side side);

/* Whether the kernel came or went, or has other operators or loop nests. */
bool body_is_regrouped(const struct section *body);
/* Those of `all` that are not among `others`, each once. */
slice_list missing_from(struct arena *arena, slice_list all, slice_list others);

/* kernels.c: the stretch around a change that lies in one. */
struct stretch stretch_around(const struct digest *digest, uint32_t change);

struct kernel_sorter {
    struct digest *digest;
    const struct section *wrapper; /* of the listing at hand */
    uint32_t first, end;           /* its changes */
    uint32_t bodies, bodies_end;   /* the sections of its kernels */
    uint32_t *leader;              /* by change */
    uint32_t *cause; /* by section of a kernel: the change of the wrapper that explains it */
    uint32_t *lead;  /* by section of a kernel: the change that its launches follow from */
};

/* kernel_blame.c. Marks the changes that depart, before the kernels are sorted, and returns the
 * departures that are no change of their own. */
departure_vec blame_changes(const struct kernel_sorter *sorter, struct arena *arena);
/* Afterwards, tells each edit of those in it. */
void blame_edits(const struct kernel_sorter *sorter, struct arena *arena, departure_vec suspects);
#endif
