/* Any rules file loads whole, or fails with a message that names it. */
#include "compare/rules/rules.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct slice text = {(const char *)data, size};
    struct rules rules = {0};
    struct error err = {""};
    const bool loaded = rules_parse(&rules, "rules", text, &err);
    if (!loaded && !slice_starts(slice_of(err.text), "rules:"))
        abort();
    for (size_t i = 0; loaded && i < rules.of_kind[RULE_SCRUB].len; i++) {
        const struct rule *rule = &rules.of_kind[RULE_SCRUB].at[i];
        struct buf out = {.arena = &rules.arena};
        size_t matches = 0;
        if (pattern_replace(rule->pattern, SLICE("add_1 = x + 1"), place_at("input", 1),
                            rule->other, &out, &matches, &err) &&
            matches == 0 && !slice_is(buf_slice(&out), "add_1 = x + 1"))
            abort();
    }
    rules_free(&rules);
    return 0;
}
