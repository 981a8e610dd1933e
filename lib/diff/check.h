/* The one exact step. Heuristics only propose a pairing; this turns any pairing into changes. Two
 * graphs have the same structure only if it finds none. */
#ifndef DIFF_CHECK_H
#define DIFF_CHECK_H
#include "diff/flow.h"

struct cost {
    size_t changes;
    size_t strains;     /* arguments whose source changed, other than through an inserted or deleted
                           node */
    size_t annotations; /* that no renaming can make equal; they only break ties */
};

/* Sets `kinds[e]` to the step_kind of each paired expected element. With `unordered`, a pure node
 * may move as long as it keeps its side of every effect. */
struct cost check_pairing(const struct flow flows[SIDES], const struct pairing *pairing,
                          bool unordered, uint8_t *kinds);
/* Whether two inputs may be partners, given what their names mean. */
bool check_source_names(const struct flow flows[SIDES], uint32_t expected, uint32_t actual);
/* Whether an argument that read `old` and now reads `new` is worth reporting. */
bool check_is_rewired(const struct flow flows[SIDES], const struct pairing *pairing, uint32_t older,
                      uint32_t newer);
#endif
