#include "compare/diff/scrubbed.h"

#include "compare/rules/apply_rules.h"

bool parse_scrubbed(struct diff *scrubs, struct run_files *files, struct error *err)
{
    VEC_EACH (struct source, source, files->sources)
        if (!rules_scrub(scrubs, source, err))
            return false;
    return run_files_parse(files, err);
}

void diff_begin_scrubbed(struct diff *diff, const struct diff *scrubs)
{
    *diff = (struct diff){.options = scrubs->options, .not_compared = scrubs->not_compared};
    for (size_t i = 0; i < scrubs->fired.len; i++)
        VEC_PUSH(&diff->arena, diff->fired, scrubs->fired.at[i]);
}
