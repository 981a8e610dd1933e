/* Applies the rules of a comparison, and records in it each rule that fires. All of these do
 * nothing in a comparison without rules. */
#ifndef RULES_APPLY_RULES_H
#define RULES_APPLY_RULES_H
#include "compare/result/diff.h"
#include "compare/rules/rules.h"
#include "read/graph/graph.h"

/* May point `source->text` to another text with the same lines, which lives in the diff. */
bool rules_scrub(struct diff *diff, struct source *source, struct error *err);
/* Those of the `printed` facets that the rules ignore. */
uint32_t rules_ignored_facets(struct diff *diff, uint32_t printed);
/* Replaces `*item`, a guard set or NULL, by a copy without the guards that the rules ignore. */
bool rules_drop_guards(struct diff *diff, const struct item **item, struct error *err);
/* Adds a change for each assertion that the graphs of `actual` break. */
void rules_check_assertions(struct diff *diff, const struct doc *actual);

/* What the files behind apply_rules.h share. */

static inline bool has_rules(const struct diff *diff)
{
    return diff->options.rules && !diff->options.exact;
}

static inline rule_vec rules_of(const struct diff *diff, enum rule_kind kind)
{
    return has_rules(diff) ? diff->options.rules->of_kind[kind] : (rule_vec){0};
}

/* Records it for the report. */
void rule_fire(struct diff *diff, const struct rule *rule, size_t times);

/* Whether a name in a rule stands under torch.ops. */
bool rule_names_operator(const char *name);
/* aten.add names every overload, aten.add.Tensor one, .add the method, and self.fc a module or
 * attribute. Sets the overload that `name` leaves open, with its dot. */
bool rule_names_form(const char *name, const struct form *form, struct slice *overload);
/* Applies the first alias that fits, once, and returns it; or NULL. */
const struct rule *rule_apply_alias(struct diff *diff, struct form *form);
#endif
