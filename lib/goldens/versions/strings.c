/* Finds the goldens of a test file that are no argument of a call. */
#include "goldens/versions/versions.h"

struct finder {
    struct arena scratch;
    const struct pyfile *file;
    struct intern checked; /* "name" and "scope name", for the names in computed goldens */
};

bool site_is_candidate(const struct site *site)
{
    return site_may_be_golden(site) || site->style.triple || slice_contains(site->value, "\n");
}

bool site_is_computed(const struct site *site)
{
    return (site->known || site->passed) && site->problem && !site->style.quote;
}

struct slice variable_key(struct arena *arena, struct slice scope, struct slice name)
{
    return arena_join(arena, scope, " ", name);
}

static void gather_checked_names(struct finder *finder)
{
    VEC_EACH (const struct site, site, finder->file->sites) {
        if (!site_is_computed(site))
            continue;
        for (struct slice rest = site->source; rest.len > 0; rest = slice_from(rest, 1)) {
            const struct slice word = slice_take(&rest, is_word);
            if (word.len == 0)
                continue;
            intern_borrow(&finder->checked, word);
            intern_borrow(&finder->checked,
                          variable_key(&finder->scratch, site->owner->path, word));
        }
    }
}

static bool is_checked(struct finder *finder, const struct pystring *string)
{
    const struct slice key =
        string->scope->is_function
            ? variable_key(&finder->scratch, string->scope->path, string->assigned)
            : string->assigned;
    return intern_find(&finder->checked, key) != NONE;
}

void add_strings_outside_calls(struct arena *arena, const struct pyfile *file, site_vec *sites)
{
    struct finder finder = {.file = file};
    finder.checked.arena = &finder.scratch;
    const struct pyoutline *outline = &file->outline;
    gather_checked_names(&finder);
    site_vec taken = {0};
    VEC_EACH (const struct site, site, file->sites)
        VEC_PUSH(&finder.scratch, taken, site);
    VEC_SORT(taken, sites_by_position);

    for (size_t i = 0, next = 0; i < outline->strings.len; i++) {
        const struct pystring *string = &outline->strings.at[i];
        const struct pytoken *token = &outline->tokens.at[string->span.first];
        while (next < taken.len && slice_end(taken.at[next]->source) <= token->text.ptr)
            next++;
        if (next < taken.len && taken.at[next]->source.ptr <= token->text.ptr)
            continue;
        struct site site = {.callee = string->assigned,
                            .owner = string->scope,
                            .assigned = string->assigned,
                            .is_whole = string->is_whole,
                            .line = token->line,
                            .first_line = token->line,
                            .known = true};
        site_read(&site, arena, file, string->span);
        if (is_checked(&finder, string) || site_holds_item(&site))
            VEC_PUSH(arena, *sites, memcpy(ARENA_NEW(arena, struct site, 1), &site, sizeof site));
    }
    arena_free(&finder.scratch);
}
