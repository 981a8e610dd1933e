/* The functions of a test file that hand a parameter on as a golden. They say which argument of
 * their calls is one, where the look of a string would only suggest it. */
#ifndef PYTHON_PYHELPER_H
#define PYTHON_PYHELPER_H
#include "base/intern.h"
#include "python/pyfile.h"

struct parameter {
    struct slice name;
    uint32_t position; /* NONE after a * */
    bool is_golden;
};

struct helper {
    struct slice name, parent; /* the latter is the scope that defines it */
    VEC(struct parameter) parameters;
    bool has_golden;
    bool unclear;    /* it also checks a golden that is no parameter */
    uint32_t before; /* the previous function of this name, or NONE */
};

/* Zero it, then set the arena of `names`. */
struct helpers {
    VEC(struct helper) all;
    struct intern names;
    index_vec latest; /* by name */
};

/* Returns its index. */
uint32_t helpers_add(struct helpers *helpers, struct helper helper);
/* Notes that the function checks a golden, which is written as `argument`. */
void helper_checks(struct helper *helper, struct slice argument);
/* The function that the site's call surely runs, if its goldens are known; otherwise NULL. */
const struct helper *helpers_find(const struct helpers *helpers, const struct site *site);
/* Whether the argument with this keyword, or else the site's position, is one of them. */
bool helper_takes_golden(const struct helper *helper, const struct site *site,
                         struct slice keyword);
#endif
