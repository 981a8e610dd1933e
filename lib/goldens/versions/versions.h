/* Goldens from two versions of a test file: the old literal is the golden, the new its actual. */
#ifndef VERSIONS_VERSIONS_H
#define VERSIONS_VERSIONS_H
#include "base/core/intern.h"
#include "goldens/batch/batch.h"
#include "goldens/python/pyfile.h"

/* Unless `code` is NULL, it gets the lines of each version with an ellipsis for every golden that
 * both have, so that a review can show what else changed. Reports use `names`. */
bool batch_add_versions(struct batch *batch, const char *const paths[SIDES],
                        const char *const names[SIDES], struct lines code[SIDES],
                        struct error *err);

/* One version of a test file, and how its strings are paired with those of the other. */

typedef VEC(const struct site *) site_vec;

/* The string behind a golden that is a variable. */
struct holder {
    uint32_t site; /* of the string that is assigned to the variable, or NONE */
    bool certain;  /* no code changes that string, and no other is assigned */
};

struct version {
    const struct pyfile *file;
    site_vec sites;         /* the file's, and then the strings outside calls */
    struct intern helpers;  /* functions that check a golden which is no literal */
    uint32_t *partner;      /* by site: the other version's site, or NONE */
    struct holder *holders; /* by site */
    bool *is_covered;       /* by site: another pair already gives its verdict */
    site_vec masked;        /* left out of the diff of the code */
};

/* strings.c: goldens that are no argument of a call, but in a variable, a table or a default. */

/* Appends a site for each such string that holds a graph or guards, or is assigned to a name that a
 * golden is made of. Its callee is that name, and it counts as known. */
void add_strings_outside_calls(struct arena *arena, const struct pyfile *file, site_vec *sites);
/* Whether it is worth pairing with a string of another version of the file. */
bool site_is_candidate(const struct site *site);
/* Whether it is a variable or an expression in the place of a golden. */
bool site_is_computed(const struct site *site);
/* Names a variable among those of all scopes. */
struct slice variable_key(struct arena *arena, struct slice scope, struct slice name);

/* variables.c: one holder for each of `sites`, which must include the strings outside calls. */
struct holder *find_holders(struct arena *arena, site_vec sites);

/* partners.c: which string of the new version stands where one of the old version stood. */

/* Fills in a version whose `file` is set. */
void version_gather(struct arena *arena, struct version *version);
/* The site itself, unless it is a check whose golden a variable holds. */
const struct site *version_string(const struct version *version, uint32_t site);
/* Whether the site may be a golden, and still lacks a partner. */
bool version_is_unpaired(const struct version *version, uint32_t site);

/* In these, `versions` is the old one and the new one. */
void versions_pair(struct version *versions, uint32_t older, uint32_t newer);
void versions_pair_by_test(struct arena *arena, struct version *versions);
/* Pairs the left-over strings that have moved. */
void versions_pair_rest(struct arena *arena, struct version *versions);
#endif
