/* Finds the string that a golden in a variable stands for. */
#include "goldens/versions/versions.h"

/* The strings that one scope assigns to one name. */
struct variable {
    size_t strings;
    VEC(struct sort_entry) goldens; /* the sites that may be one, by where they start */
};

struct variables {
    struct arena scratch;
    site_vec sites;
    struct intern keys;
    VEC(struct variable) all; /* by key */
};

static void gather(struct variables *variables)
{
    struct arena *scratch = &variables->scratch;
    for (uint32_t i = 0; i < variables->sites.len; i++) {
        const struct site *site = variables->sites.at[i];
        if (site->assigned.len == 0 || !site->style.quote)
            continue;
        const uint32_t id = intern_borrow(&variables->keys,
                                          variable_key(scratch, site->owner->path, site->assigned));
        if (id == variables->all.len)
            VEC_PUSH(scratch, variables->all, (struct variable){0});
        variables->all.at[id].strings++;
        if (site_is_candidate(site))
            VEC_PUSH(scratch, variables->all.at[id].goldens,
                     (struct sort_entry){(uintptr_t)site->source.ptr, i});
    }
    VEC_EACH (struct variable, variable, variables->all)
        VEC_SORT(variable->goldens, compare_sort_entries);
}

/* The last string above the check, or else the first: a module may assign it below its tests. */
static uint32_t nearest(const struct variable *variable, const struct site *check)
{
    size_t low = 0;
    BISECT(low, variable->goldens.len,
           variable->goldens.at[low].key < (uintptr_t)check->source.ptr);
    return variable->goldens.at[low > 0 ? low - 1 : 0].index;
}

static struct holder look_up(struct variables *variables, const struct site *check,
                             struct slice name)
{
    for (const struct pyscope *scope = check->owner; scope; scope = scope->parent) {
        const uint32_t id =
            intern_find(&variables->keys, variable_key(&variables->scratch, scope->path, name));
        if (id == NONE)
            continue;
        const struct variable *variable = &variables->all.at[id];
        if (variable->goldens.len == 0)
            break;
        const uint32_t site = nearest(variable, check);
        const bool is_whole = variables->sites.at[site]->is_whole;
        /* Which entry of a table is checked, only running the test would tell. */
        if (!is_whole && variable->goldens.len > 1)
            break;
        return (struct holder){site, is_whole && variable->strings == 1};
    }
    return (struct holder){NONE};
}

static struct holder holder_of(struct variables *variables, const struct site *check)
{
    struct slice name = check->source;
    slice_eat(&name, "self.");
    struct holder found = {NONE};
    for (struct slice rest = name; rest.len > 0; rest = slice_from(rest, 1)) {
        const struct slice word = slice_take(&rest, is_word);
        const struct holder named = word.len ? look_up(variables, check, word) : found;
        if (named.site == NONE || named.site == found.site)
            continue;
        if (found.site != NONE)
            return (struct holder){NONE};
        found = (struct holder){named.site, named.certain && word.len == name.len};
    }
    return found;
}

struct holder *find_holders(struct arena *arena, site_vec sites)
{
    struct variables variables = {.sites = sites};
    variables.keys.arena = &variables.scratch;
    gather(&variables);
    struct holder *holders = ARENA_NEW(arena, struct holder, sites.len);
    for (size_t i = 0; i < sites.len; i++)
        holders[i] = site_is_computed(sites.at[i]) ? holder_of(&variables, sites.at[i])
                                                   : (struct holder){NONE};
    arena_free(&variables.scratch);
    return holders;
}
