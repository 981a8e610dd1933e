#include "goldens/versions/versions.h"

/* The test; outside one, the variable. */
static const char *name_of(struct arena *arena, const struct site *site)
{
    const struct slice scope = site->owner->path;
    if (site->owner->is_function || site->assigned.len == 0)
        return arena_copy(arena, scope).ptr;
    return arena_printf(arena, "%.*s%s%.*s", SLICE_ARGS(scope), scope.len ? "." : "",
                        SLICE_ARGS(site->assigned))
        .ptr;
}

static bool is_golden(const struct version *version, const struct site *site)
{
    if (!site || !site_is_candidate(site))
        return false;
    const bool to_helper = site->wrapped || intern_find(&version->helpers, site->callee) != NONE;
    return site->known || (to_helper && (site->is_last || keyword_names_golden(site->keyword))) ||
           site_holds_item(site);
}

static void add_golden(struct batch *batch, const char *path, struct version *versions,
                       const struct site *older, const struct site *newer)
{
    const struct site *either = older ? older : newer;
    if (!either ||
        (!is_golden(&versions[EXPECTED], older) && !is_golden(&versions[ACTUAL], newer)) ||
        (older && newer && either->problem && slice_equal(older->source, newer->source)))
        return;
    const struct pyfile *file = versions[older ? EXPECTED : ACTUAL].file;
    struct golden *golden =
        batch_add(batch, golden_inline(either->call ? path : NULL, file, either, &batch->options));
    golden->name = name_of(&batch->arena, either);
    if (!older || !newer) {
        golden->verdict = older ? VERDICT_REMOVED : VERDICT_ADDED;
        golden->reason = older ? "only the old file has it" : "only the new file has it";
        golden->path = NULL;
        return;
    }
    golden->texts[ACTUAL] = (struct text){TEXT_DECODED, versions[ACTUAL].file->name, newer->value,
                                          site_value_line(newer)};
    golden->filters &= newer->filters;
    if (older->problem || newer->problem) {
        golden->verdict = VERDICT_UNKNOWN;
        golden->reason = arena_printf(&batch->arena, "the %sgolden is not a plain literal but %s",
                                      older->problem ? "" : "new ",
                                      older->problem ? older->problem : newer->problem)
                             .ptr;
        return;
    }
    VEC_PUSH(&batch->arena, versions[EXPECTED].masked, older);
    VEC_PUSH(&batch->arena, versions[ACTUAL].masked, newer);
}

/* Compares what two checks get, where a variable holds it for one of them or for both. */
static void follow_variable(struct batch *batch, const char *path, struct version *versions,
                            const uint32_t checks[SIDES])
{
    const struct site *sites[SIDES], *strings[SIDES];
    uint32_t held[SIDES];
    bool certain = true;
    for (int side = 0; side < SIDES; side++) {
        const struct holder holder = versions[side].holders[checks[side]];
        sites[side] = versions[side].sites.at[checks[side]];
        strings[side] = version_string(&versions[side], checks[side]);
        held[side] = holder.site;
        certain &= holder.site == NONE || holder.certain;
    }
    if ((held[EXPECTED] == NONE && held[ACTUAL] == NONE) || strings[EXPECTED]->problem ||
        strings[ACTUAL]->problem)
        return;
    const bool both_held = held[EXPECTED] != NONE && held[ACTUAL] != NONE;
    if (both_held && version_is_unpaired(&versions[EXPECTED], held[EXPECTED]) &&
        version_is_unpaired(&versions[ACTUAL], held[ACTUAL]))
        versions_pair(versions, held[EXPECTED], held[ACTUAL]);
    /* Two holders that are partners have a verdict of their own. */
    const bool has_verdict =
        both_held && versions[EXPECTED].partner[held[EXPECTED]] == held[ACTUAL];
    if (slice_equal(sites[EXPECTED]->source, sites[ACTUAL]->source) || (has_verdict && !certain))
        return;
    for (int side = 0; side < SIDES; side++) {
        versions[side].is_covered[checks[side]] = true;
        if (held[side] != NONE && versions[side].partner[held[side]] == NONE)
            versions[side].is_covered[held[side]] = true;
    }
    const size_t count = batch->goldens.len;
    if (!has_verdict)
        add_golden(batch, path, versions, strings[EXPECTED], strings[ACTUAL]);
    if (batch->goldens.len > count && !certain) {
        struct golden *golden = &VEC_LAST(batch->goldens);
        golden->path = NULL;
        golden->is_partial = true;
        golden->reason = "compared as the string of its variable, which the test's code may change";
    }
}

static struct lines masked_lines(struct arena *arena, struct version *version)
{
    VEC_SORT(version->masked, sites_by_position);
    VEC(struct line) lines = {0};
    struct slice rest = version->file->text;
    size_t next = 0;
    for (uint32_t number = 1; rest.len > 0; number++) {
        struct buf text = {.arena = arena};
        const uint32_t first = number;
        struct slice line = {0};
        while (slice_next_line(&rest, &line) && next < version->masked.len &&
               version->masked.at[next]->source.ptr < rest.ptr) {
            const struct slice literal = version->masked.at[next++]->source;
            /* Several goldens may share the string of a variable. */
            while (next < version->masked.len &&
                   version->masked.at[next]->source.ptr == literal.ptr)
                next++;
            buf_add(&text, slice_between(line.ptr, literal.ptr));
            buf_text(&text, "…");
            number += (uint32_t)slice_count_byte(literal, '\n');
            rest = slice_between(slice_end(literal), slice_end(version->file->text));
        }
        buf_add(&text, slice_between(line.ptr, rest.ptr));
        VEC_PUSH(arena, lines, (struct line){buf_slice(&text), first});
    }
    return (struct lines){version->file->name, lines.at, lines.len};
}

static int by_line(const void *a, const void *b)
{
    const struct golden *x = a, *y = b;
    return x->line != y->line ? ORDER(x->line, y->line) : sites_by_position(&x->site, &y->site);
}

bool batch_add_versions(struct batch *batch, const char *const paths[SIDES],
                        const char *const names[SIDES], struct lines code[SIDES], struct error *err)
{
    struct version versions[SIDES] = {0};
    for (int side = 0; side < SIDES; side++) {
        if (!batch_read_python(batch, paths[side], names[side], &versions[side].file, err))
            return false;
        version_gather(&batch->arena, &versions[side]);
    }
    versions_pair_by_test(&batch->arena, versions);
    const struct version *older = &versions[EXPECTED], *newer = &versions[ACTUAL];
    for (uint32_t i = 0; i < older->sites.len; i++)
        if (older->partner[i] != NONE)
            follow_variable(batch, paths[EXPECTED], versions, (uint32_t[]){i, older->partner[i]});
    versions_pair_rest(&batch->arena, versions);
    batch->title = names[ACTUAL];

    for (size_t i = 0; i < older->sites.len; i++) {
        const uint32_t partner = versions[EXPECTED].partner[i];
        if (!older->is_covered[i])
            add_golden(batch, paths[EXPECTED], versions, older->sites.at[i],
                       partner == NONE ? NULL : newer->sites.at[partner]);
    }
    VEC_SORT(batch->goldens, by_line);
    for (size_t i = 0; i < newer->sites.len; i++)
        if (newer->partner[i] == NONE && !newer->is_covered[i])
            add_golden(batch, NULL, versions, NULL, newer->sites.at[i]);
    for (int side = 0; code && side < SIDES; side++)
        code[side] = masked_lines(&batch->arena, &versions[side]);
    return true;
}
