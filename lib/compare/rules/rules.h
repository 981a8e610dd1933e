/* A rules file, as graphdiff-rules(5) describes it. lib/compare/rules/apply_rules.h applies it. */
#ifndef RULES_RULES_H
#define RULES_RULES_H
#include "base/core/pattern.h"

enum rule_kind {
    RULE_SCRUB,       /* `pattern` becomes `other` */
    RULE_ALIAS,       /* the operator `subject` is `other` */
    RULE_TRANSPARENT, /* the operator `subject` */
    RULE_FACET,       /* the facet `least` */
    RULE_KEYWORD,     /* the keyword `other`, of the operator `subject` or of any */
    RULE_GUARD,     /* guards of the kind `subject` or any, whose source `pattern` finds, or any */
    RULE_ASSERTION, /* the operator `subject` comes before `other`, or occurs `least` to `most`
                       times */
    RULE_KINDS
};

struct rule {
    struct slice name; /* for the report */
    struct place place;
    const char *subject, *other; /* or NULL */
    struct pattern *pattern;     /* or NULL */
    uint32_t least, most;
};

typedef VEC(struct rule) rule_vec;

struct rules {
    rule_vec of_kind[RULE_KINDS]; /* each in the order of the file */
    struct arena arena;
};

/* Zero `rules` first, and call rules_free whatever this returns. */
bool rules_load(struct rules *rules, const char *path, struct error *err);
/* The same for text that is already read. */
bool rules_parse(struct rules *rules, const char *name, struct slice text, struct error *err);
void rules_free(struct rules *rules);
#endif
