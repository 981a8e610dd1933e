/* Pairs the strings of two versions of a test file. */
#include "goldens/versions/versions.h"

#include "base/core/seqdiff.h"
#include "compare/result/diff.h"

void version_gather(struct arena *arena, struct version *version)
{
    version->helpers.arena = arena;
    VEC_EACH (const struct site, site, version->file->sites) {
        VEC_PUSH(arena, version->sites, site);
        if (site->known && site->problem)
            intern_borrow(&version->helpers, site->owner->name);
    }
    add_strings_outside_calls(arena, version->file, &version->sites);
    version->partner = arena_nones(arena, version->sites.len);
    version->holders = find_holders(arena, version->sites);
    version->is_covered = ARENA_NEW(arena, bool, version->sites.len);
}

/* The sites of one function that may be goldens. */
struct scope {
    index_vec sites[SIDES];
};

static struct slice content_of(const struct site *site)
{
    return site->problem ? site->source : site->value;
}

const struct site *version_string(const struct version *version, uint32_t site)
{
    const uint32_t holder = version->holders[site].site;
    return version->sites.at[holder == NONE ? site : holder];
}

void versions_pair(struct version *versions, uint32_t older, uint32_t newer)
{
    versions[EXPECTED].partner[older] = newer;
    versions[ACTUAL].partner[newer] = older;
}

/* By position while the calls are the same. Otherwise the unchanged goldens anchor the rest. */
static void pair_scope(struct intern *texts, struct version *versions, const struct scope *scope)
{
    const size_t count = scope->sites[EXPECTED].len, new_count = scope->sites[ACTUAL].len;
    if (count == 0 || new_count == 0)
        return;
    index_vec callees[SIDES] = {0}, values[SIDES] = {0};
    for (int side = 0; side < SIDES; side++)
        VEC_EACH (const uint32_t, site, scope->sites[side])
            VEC_PUSH(texts->arena, callees[side],
                     intern_borrow(texts, versions[side].sites.at[*site]->callee));
    uint32_t *anchor = arena_nones(texts->arena, count), *in_gap = arena_nones(texts->arena, count);
    if (!slice_equal(VEC_BYTES(callees[EXPECTED]), VEC_BYTES(callees[ACTUAL]))) {
        for (int side = 0; side < SIDES; side++)
            VEC_EACH (const uint32_t, site, scope->sites[side])
                VEC_PUSH(texts->arena, values[side],
                         intern_borrow(texts, content_of(version_string(&versions[side], *site))));
        seqdiff(values[EXPECTED].at, count, values[ACTUAL].at, new_count, anchor);
    }
    for (size_t older = 0, newer = 0; older < count;) {
        size_t end = older;
        while (end < count && anchor[end] == NONE)
            end++;
        const size_t new_end = end < count ? anchor[end] : new_count;
        seqdiff(callees[EXPECTED].at + older, end - older, callees[ACTUAL].at + newer,
                new_end - newer, in_gap + older);
        for (; older < end; older++)
            anchor[older] = in_gap[older] == NONE ? NONE : in_gap[older] + (uint32_t)newer;
        older = end + 1;
        newer = new_end + 1;
    }
    for (size_t i = 0; i < count; i++)
        if (anchor[i] != NONE)
            versions_pair(versions, scope->sites[EXPECTED].at[i],
                          scope->sites[ACTUAL].at[anchor[i]]);
}

void versions_pair_by_test(struct arena *arena, struct version *versions)
{
    struct intern names = {.arena = arena}, texts = {.arena = arena};
    VEC(struct scope) scopes = {0};
    for (int side = 0; side < SIDES; side++) {
        for (uint32_t i = 0; i < versions[side].sites.len; i++) {
            const struct site *site = versions[side].sites.at[i];
            if (!site_is_candidate(site))
                continue;
            /* A check stands for the string of its variable, so those strings pair apart. */
            const uint32_t id =
                2 * intern_borrow(&names, site->owner->path) + (site->assigned.len > 0);
            while (id >= scopes.len)
                VEC_PUSH(arena, scopes, (struct scope){0});
            VEC_PUSH(arena, scopes.at[id].sites[side], i);
        }
    }
    for (size_t i = 0; i < scopes.len; i++)
        pair_scope(&texts, versions, &scopes.at[i]);
}

bool version_is_unpaired(const struct version *version, uint32_t site)
{
    return version->partner[site] == NONE && !version->is_covered[site] &&
           site_is_candidate(version->sites.at[site]);
}

/* A test that was renamed or moved keeps the text of its goldens. */
static void pair_leftovers(struct arena *arena, struct version *versions)
{
    struct intern texts = {.arena = arena};
    const size_t count = versions[ACTUAL].sites.len;
    uint32_t *latest = arena_nones(arena, count), *earlier = arena_nones(arena, count);
    for (uint32_t i = (uint32_t)count; i-- > 0;) {
        const struct site *site = versions[ACTUAL].sites.at[i];
        if (!version_is_unpaired(&versions[ACTUAL], i))
            continue;
        const uint32_t id = intern_borrow(&texts, content_of(site));
        earlier[i] = latest[id];
        latest[id] = i;
    }
    for (uint32_t i = 0; i < versions[EXPECTED].sites.len; i++) {
        const struct site *site = versions[EXPECTED].sites.at[i];
        const uint32_t id = intern_find(&texts, content_of(site));
        if (!version_is_unpaired(&versions[EXPECTED], i) || id == NONE || latest[id] == NONE)
            continue;
        versions_pair(versions, i, latest[id]);
        latest[id] = earlier[latest[id]];
    }
}

/* The graph that a test gives to a helper of another file may move into a variable, or out. */
static void pair_moved_graphs(struct arena *arena, struct version *versions)
{
    struct intern names = {.arena = arena};
    VEC(struct scope) scopes = {0};
    for (int side = 0; side < SIDES; side++)
        for (uint32_t i = 0; i < versions[side].sites.len; i++) {
            const struct site *site = versions[side].sites.at[i];
            if (!version_is_unpaired(&versions[side], i) || !site->owner->is_function ||
                !site_holds_item(site))
                continue;
            const uint32_t id = intern_borrow(&names, site->owner->path);
            if (id == scopes.len)
                VEC_PUSH(arena, scopes, (struct scope){0});
            VEC_PUSH(arena, scopes.at[id].sites[side], i);
        }
    for (size_t i = 0; i < scopes.len; i++) {
        const index_vec *sites = scopes.at[i].sites;
        if (sites[EXPECTED].len != 1 || sites[ACTUAL].len != 1)
            continue;
        const uint32_t older = sites[EXPECTED].at[0], newer = sites[ACTUAL].at[0];
        if (versions[EXPECTED].sites.at[older]->assigned.len ||
            versions[ACTUAL].sites.at[newer]->assigned.len)
            versions_pair(versions, older, newer);
    }
}

void versions_pair_rest(struct arena *arena, struct version *versions)
{
    pair_leftovers(arena, versions);
    pair_moved_graphs(arena, versions);
}
