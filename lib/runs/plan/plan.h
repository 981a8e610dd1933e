/* The remedy for a whole run, as steps in order of gain. */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H
#include "runs/diagnose/problems.h"

enum plan_step_kind {
    STEP_SETTING,  /* Python that runs before the program */
    STEP_EDIT,     /* to the program's source */
    STEP_FINE,     /* compiles that the job needs */
    STEP_WITHHELD, /* a setting that the run has evidence for, but also a sign of harm */
    PLAN_STEP_KINDS
};

/* A line as it is, and the lines that take its place; none if only words can say it. */
struct line_edit {
    struct user_line at;
    struct slice should_be;
    const char *role; /* what the line is to the problem: "the call" */
};

/* Its texts are unescaped, except for `code`. */
struct plan_step {
    enum plan_step_kind kind;
    const char *name;    /* of the setting, or of the cause; in JSON */
    struct slice action; /* what to do */
    struct slice risk;   /* what that can break; of a withheld setting, the sign of harm */
    struct slice evidence;
    struct slice code; /* of a setting: whole lines of ASCII, with input only in strings */
    VEC(struct line_edit) edits;
    const struct problem *problem; /* the costliest that it answers, or NULL */
    const struct finding *finding; /* of an edit for recompiles, the first that it answers */
    const struct graph_break *graph_break; /* the first that it answers, or NULL */
    size_t recompiles, breaks;             /* that it answers */
    double seconds;                        /* that those took; 0 if no time was recorded */
    enum compile_result result;            /* the worst that they led to */
    uint32_t order;
    /* A second cause has no gain of its own, and follows the step that counts its recompile. */
    bool is_second_cause;
    uint32_t leader; /* the `order` of that step */
    size_t followers;
    struct user_line needless_after; /* of a setting: the line whose edit removes its breaks too */
};

struct plan {
    problem_vec problems;        /* as from problems_of */
    VEC(struct plan_step) steps; /* the settings and edits by gain, and then the other kinds */
    size_t actions;              /* how many are settings or edits */
    struct slice helpers;        /* Python that the code of the steps calls */
};

/* It lives in `arena`, and borrows from the findings. */
struct plan plan_of(struct arena *arena, const struct findings *findings);
#endif
