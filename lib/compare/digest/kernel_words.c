/* The edits of output code in a kernel writer's terms. No summary holds a generated name, so that
 * it is the same for every repeat. */
#include "compare/digest/kernels.h"

#include "base/syntax/dotted.h"

#include <stdlib.h>

enum { MOST_NAMED = 4, MOST_SUSPECTS = 32 };

/* "fused(add, relu)", "extern mm" or "aten.cummax". */
static struct slice name_of_work(struct arena *arena, const struct section *section,
                                 const struct step *step, enum side side)
{
    struct buf out = {.arena = arena};
    struct slice callee = step_code_line(section, step, side)->callee;
    buf_text(&out, slice_eat(&callee, "extern_kernels.") ? "extern " : "");
    slice_eat(&callee, "torch.ops.");
    if (step_kernel(section, step, side))
        kernel_describe(&out, step_kernel(section, step, side));
    else
        phrase_operator(&out, callee);
    return buf_slice(&out);
}

/* "a, 2× b and c" */
static void put_names(struct buf *out, slice_list names)
{
    struct intern distinct = {.arena = out->arena};
    uint32_t *times = ARENA_NEW(out->arena, uint32_t, names.len);
    VEC_EACH (const struct slice, name, names)
        times[intern_borrow(&distinct, *name)]++;
    size_t left = names.len;
    for (size_t i = 0; i < distinct.keys.len && i < MOST_NAMED; left -= times[i++]) {
        buf_text(out, i == 0 ? "" : i + 1 == distinct.keys.len ? " and " : ", ");
        if (times[i] > 1)
            buf_printf(out, "%u× ", times[i]);
        buf_add(out, distinct.keys.at[i]);
    }
    if (left > 0)
        buf_printf(out, " and %zu more", left);
}

static void start_clause(struct buf *out)
{
    buf_text(out, out->len > 0 ? "; " : "");
}

/* Nothing if there are no names. */
static void put_clause(struct buf *out, const char *before, slice_list names, const char *after)
{
    if (names.len == 0)
        return;
    start_clause(out);
    buf_text(out, before);
    put_names(out, names);
    buf_text(out, after);
}

/* A clause on the names of `own` that `all` lacks on the other side: "removed a", "added b" or
 * "a → b". */
static void put_exchange(struct buf *out, const slice_list own[SIDES], const slice_list all[SIDES])
{
    const slice_list gone = missing_from(out->arena, own[EXPECTED], all[ACTUAL]),
                     come = missing_from(out->arena, own[ACTUAL], all[EXPECTED]);
    if (gone.len + come.len == 0)
        return;
    start_clause(out);
    buf_text(out, !gone.len == !come.len ? "" : gone.len > 0 ? "removed " : "added ");
    put_names(out, gone);
    buf_text(out, gone.len > 0 && come.len > 0 ? " → " : "");
    put_names(out, come);
}

/* What one side does in a stretch. */
struct work {
    slice_list kernels, externs, fallbacks;
    slice_list fused, operators; /* of the kernels, and of the calls as well */
    size_t loop_nests;
};

static struct work work_in(struct arena *arena, const struct section *section,
                           struct stretch stretch, enum side side)
{
    struct work work = {0};
    for (uint32_t i = stretch.first; i < stretch.end; i++) {
        const struct code_line *line = step_code_line(section, &section->steps.at[i], side);
        if (!line || !action_computes(line->action))
            continue;
        const struct kernel *kernel = step_kernel(section, &section->steps.at[i], side);
        const struct slice name = name_of_work(arena, section, &section->steps.at[i], side);
        const slice_list fused = kernel ? kernel_operators(arena, kernel) : (slice_list){0};
        work.loop_nests += kernel ? kernel->loop_nests : 0;
        VEC_EACH (const struct slice, each, fused) {
            VEC_PUSH(arena, work.fused, *each);
            VEC_PUSH(arena, work.operators, *each);
        }
        VEC_PUSH(arena, work.operators, path_last(name));
        slice_list *list = line->action == ACTION_LAUNCH   ? &work.kernels
                           : line->action == ACTION_EXTERN ? &work.externs
                                                           : &work.fallbacks;
        VEC_PUSH(arena, *list, name);
    }
    return work;
}

/* On the CPU one function holds several loop nests, so a lost fusion can keep every name. */
static void put_loop_nests(struct buf *out, const struct slice names[SIDES],
                           const size_t nests[SIDES])
{
    if (slice_equal(names[EXPECTED], names[ACTUAL]))
        buf_printf(out, "in %.*s: fusion %s, ", SLICE_ARGS(names[ACTUAL]),
                   nests[ACTUAL] > nests[EXPECTED] ? "lost" : "won");
    else
        buf_printf(out, "%.*s → %.*s: ", SLICE_ARGS(names[EXPECTED]), SLICE_ARGS(names[ACTUAL]));
    buf_printf(out, "loop nests %zu → %zu", nests[EXPECTED], nests[ACTUAL]);
}

/* Kernels without an operator in common replace each other, and no fusion is lost or won. */
static bool may_share_operators(struct arena *arena, const struct work *older,
                                const struct work *newer)
{
    return older->fused.len == 0 || newer->fused.len == 0 ||
           missing_from(arena, older->fused, newer->fused).len <
               missing_from(arena, older->fused, (slice_list){0}).len;
}

static void put_kernels(struct buf *out, const struct work *older, const struct work *newer)
{
    const slice_list gone = older->kernels, come = newer->kernels;
    if (gone.len == 0 || come.len == 0) {
        put_clause(out, come.len > 1 ? "new kernels " : "new kernel ", come, "");
        put_clause(out, gone.len > 1 ? "kernels " : "kernel ", gone, " gone");
    } else if (come.len > gone.len && newer->fallbacks.len > 0) {
        buf_text(out, ", and splits ");
        put_names(out, gone);
        put_exchange(out, (slice_list[]){older->fused, newer->fused},
                     (slice_list[]){older->operators, newer->operators});
    } else if (come.len == 1 && gone.len == 1 && older->loop_nests != newer->loop_nests) {
        start_clause(out);
        put_loop_nests(out, (struct slice[]){gone.at[0], come.at[0]},
                       (size_t[]){older->loop_nests, newer->loop_nests});
    } else {
        const bool is_fusion =
            come.len != gone.len && may_share_operators(out->arena, older, newer);
        put_clause(out,
                   !is_fusion            ? ""
                   : come.len > gone.len ? "fusion lost: "
                                         : "fusion won: ",
                   gone, " → ");
        put_names(out, come);
    }
}

static const char *const departure_words[] = {[DEPARTURE_UNEXPLAINED] = "is unexplained",
                                              [DEPARTURE_REWORDED] = "is unexplained",
                                              [DEPARTURE_INDEXED] = "has another index",
                                              [DEPARTURE_REWIRED] = "reads other values",
                                              [DEPARTURE_SWAPPED] = "has its operands swapped"};

/* "; line 40 has another index; check also lines 31,33 and old line 37" */
static void put_suspects(struct buf *out, departure_vec suspects)
{
    struct intern seen = {.arena = out->arena};
    index_vec lines[SIDES] = {0};
    size_t named = 0;
    for (int departs = 2; departs-- > 0;) {
        VEC_EACH (const struct departure, suspect, suspects) {
            const uint32_t key[] = {suspect->side, suspect->origin.line};
            const size_t count = seen.keys.len;
            if (departs != (suspect->kind != DEPARTURE_SUSPECT) ||
                intern_copy(&seen, BYTES_OF(key)) < count)
                continue;
            if (departs && named++ < MOST_NAMED)
                buf_printf(out, "; %sline %u %s", suspect->side == EXPECTED ? "old " : "",
                           suspect->origin.line, departure_words[suspect->kind]);
            else
                VEC_PUSH(out->arena, lines[suspect->side], suspect->origin.line);
        }
    }
    for (int side = SIDES; side-- > 0;) {
        if (lines[side].len == 0)
            continue;
        VEC_SORT(lines[side], compare_numbers);
        buf_printf(out, "%s %sline%s ",
                   side == EXPECTED && lines[ACTUAL].len > 0 ? " and" : "; check also",
                   side == EXPECTED ? "old " : "", lines[side].len > 1 ? "s" : "");
        ranges_print(out, lines[side].at, lines[side].len, MOST_SUSPECTS);
    }
}

static void summarise_stretch(const struct digest *digest, uint32_t leader, struct buf *out)
{
    const struct section *section = change_section(digest, leader);
    const struct stretch stretch = stretch_around(digest, leader);
    const struct work older = work_in(out->arena, section, stretch, EXPECTED),
                      newer = work_in(out->arena, section, stretch, ACTUAL);
    put_clause(out, "", older.fallbacks,
               older.fallbacks.len > 1 ? " no longer fall back" : " no longer falls back");
    put_clause(out, "", newer.fallbacks,
               newer.fallbacks.len > 1 ? " now fall back" : " now falls back");
    put_kernels(out, &older, &newer);
    put_clause(out, "new call of ", newer.externs, "");
    put_clause(out, "call of ", older.externs, " gone");
}

static void put_line_change(const struct section *section, const struct step *step, struct buf *out)
{
    const struct substitutions found = step_substitutions(out->arena, section, step);
    const struct slice older = step_pattern(out->arena, section, step, EXPECTED),
                       newer = step_pattern(out->arena, section, step, ACTUAL);
    const bool rewired = step_reads_other_values(section, step);
    if (step->kind != STEP_CHANGE) {
        lines_describe_verb(step, step->kind == STEP_DELETE ? older : newer, out);
    } else if (substitutions_are_plain(&found)) {
        substitutions_describe(&found, out);
    } else if (!slice_equal(older, newer)) {
        phrase_change(out, older, newer);
    } else {
        if (!action_computes(step_code_line(section, step, ACTUAL)->action)) {
            phrase_value(out, newer);
            buf_byte(out, ' ');
        }
        buf_text(out, rewired                              ? "reads other values"
                      : step_kernel(section, step, ACTUAL) ? "runs another kernel"
                                                           : "has another name or indentation");
        return;
    }
    buf_text(out, rewired ? ", and reads other values" : "");
}

/* How many more lines of that action the actual side has. */
static long surplus_of(const struct digest *digest, const struct instance *instance,
                       enum action action)
{
    long surplus = 0;
    VEC_EACH (const uint32_t, change, instance->changes) {
        const struct step *step = change_step(digest, *change);
        surplus += (step_action(instance_section(digest, instance), step, ACTUAL) == action) -
                   (step_action(instance_section(digest, instance), step, EXPECTED) == action);
    }
    return surplus;
}

/* The first row that applies is the summary: a lost reuse brings an allocation and a `del`. */
static void summarise_chore(const struct digest *digest, const struct instance *instance,
                            enum chore chore, struct buf *out)
{
    static const struct {
        enum action action;
        const char *noun, *fewer, *more;
    } counts[] = {{ACTION_REUSE, "buffer", "no longer reused", "now reused"},
                  {ACTION_ALLOCATE, "buffer", "no longer allocated", "now allocated"},
                  {ACTION_FREE, "buffer", "no longer freed", "now freed"},
                  {ACTION_CHECK, "tensor check", "gone", "new"},
                  {ACTION_INPUT, "argument", "gone", "new"}};
    static const char *const otherwise[CHORES] = {
        [CHORE_ARGUMENTS] = "takes other arguments",
        [CHORE_BUFFERS] = "buffers are allocated, reused or freed differently",
        [CHORE_CHECKS] = "tensors are checked differently"};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const long surplus = surplus_of(digest, instance, counts[i].action);
        if (surplus == 0)
            continue;
        if (labs(surplus) == 1)
            buf_printf(out, "%s %s is ", counts[i].noun[0] == 'a' ? "an" : "a", counts[i].noun);
        else
            buf_printf(out, "%ld %ss are ", labs(surplus), counts[i].noun);
        buf_text(out, surplus < 0 ? counts[i].fewer : counts[i].more);
        return;
    }
    buf_text(out, otherwise[chore]);
}

static void summarise_wrapper_line(const struct section *section, const struct step *step,
                                   struct buf *out)
{
    const enum side side = step_side(step);
    const struct code_line *line = step_code_line(section, step, side);
    if (step->kind == STEP_CHANGE && slice_starts(line->text, "return (") &&
        !step_changes_numbers(section, step)) {
        buf_text(out, "returns other values");
        return;
    }
    if (action_computes(line->action))
        buf_printf(out, "%s of %.*s: ", line->action == ACTION_LAUNCH ? "launch" : "call",
                   SLICE_ARGS(name_of_work(out->arena, section, step, side)));
    else if (step->kind == STEP_CHANGE && line->action == ACTION_ALLOCATE)
        buf_text(out, "allocation: ");
    else if (step->kind == STEP_CHANGE && line->action == ACTION_CHECK)
        buf_text(out, "check of a tensor: ");
    if (action_computes(line->action) && step->kind == STEP_MOVE)
        buf_text(out, "moved");
    else
        put_line_change(section, step, out);
    buf_text(out, graph_also_moves(graphs_of(section), step) ? "; it also moved" : "");
}

static void put_line_count(const struct instance *instance, struct buf *out)
{
    if (instance->changes.len > 1)
        buf_printf(out, ", in %u lines", instance->changes.len);
}

/* As where a vectorised loop and its tail both hold a constant. */
static bool repeats_one_change(const struct digest *digest, const struct instance *instance,
                               struct arena *arena)
{
    struct buf first = {.arena = arena}, other = first;
    for (size_t i = 0; i < instance->changes.len; i++) {
        other.len = 0;
        step_key(arena, instance_section(digest, instance),
                 change_step(digest, instance->changes.at[i]), i == 0 ? &first : &other);
        if (i > 0 && !slice_equal(buf_slice(&first), buf_slice(&other)))
            return false;
    }
    return true;
}

/* How the code runs, where that changed. */
static void put_traits(struct buf *out, const struct kernel *const kernels[SIDES])
{
    static const struct {
        const char *sign, *words;
    } traits[] = {{"at::vec::", "vectorised"},
                  {"#pragma omp parallel", "parallel"},
                  {"transpose_mxn", "tiled in two dimensions"},
                  {"YBLOCK", "tiled in two dimensions"},
                  {"heuristics.persistent_reduction(", "a persistent reduction"},
                  {"atomic_add(", "adding atomically"},
                  {"in_out_ptr", "in place"}};
    for (size_t i = 0; i < COUNT_OF(traits); i++) {
        const bool now = kernel_mentions(kernels[ACTUAL], traits[i].sign);
        if (now == kernel_mentions(kernels[EXPECTED], traits[i].sign))
            continue;
        start_clause(out);
        buf_printf(out, "%s %s", now ? "now" : "no longer", traits[i].words);
    }
}

/* A body's first changes are mostly its header and its parameters, which say the least. */
static const struct step *telling_step(const struct digest *digest, const struct instance *instance)
{
    const struct section *section = instance_section(digest, instance);
    for (size_t i = 0; i < instance->changes.len; i++) {
        const struct step *step = change_step(digest, instance->changes.at[i]);
        if (step_makes_value(section, step, step_side(step)))
            return step;
    }
    return change_step(digest, instance->changes.at[0]);
}

static struct slice right_side(struct slice pattern)
{
    struct slice target;
    if (slice_starts(pattern, "auto _ = ") || slice_starts(pattern, "_ = "))
        slice_cut(pattern, " = ", &target, &pattern);
    return slice_trim_endings(pattern, ";");
}

static void put_departure(const struct section *section, const struct step *step,
                          const struct kernel_news *news, struct buf *out)
{
    const enum side side = news->departure.side;
    struct slice texts[SIDES];
    texts[side] = right_side(step_pattern(out->arena, section, step, side));
    texts[!side] = right_side(news->like);
    if (news->like.len > 0 && !slice_equal(texts[EXPECTED], texts[ACTUAL])) {
        phrase_change(out, texts[EXPECTED], texts[ACTUAL]);
        return;
    }
    buf_text(out, side == EXPECTED ? "the old " : "");
    phrase_value(out, texts[side]);
    buf_printf(out, " %s", departure_words[news->departure.kind]);
}

static void summarise_body(const struct digest *digest, const struct instance *instance,
                           struct buf *out)
{
    const struct section *section = instance_section(digest, instance);
    const struct kernel *const *kernels = kernels_of(section);
    struct buf names[SIDES] = {{.arena = out->arena}, {.arena = out->arena}};
    size_t nests[SIDES] = {0};
    slice_list operators[SIDES] = {0};
    for (int side = 0; side < SIDES; side++) {
        if (!kernels[side])
            continue;
        kernel_describe(&names[side], kernels[side]);
        nests[side] = kernels[side]->loop_nests;
        operators[side] = kernel_operators(out->arena, kernels[side]);
    }
    const struct slice older = buf_slice(&names[EXPECTED]), newer = buf_slice(&names[ACTUAL]);
    const struct step *step = telling_step(digest, instance);
    const bool is_one = repeats_one_change(digest, instance, out->arena);
    const bool only_numbers = is_one && step_changes_numbers(section, step);
    const struct kernel_news *news = &digest->news[instance->changes.at[0]];
    if (news->departure.kind != DEPARTURE_NONE) {
        buf_printf(out, "in %.*s: ", SLICE_ARGS(news->departure.side == ACTUAL ? newer : older));
        put_departure(section, change_step(digest, instance->changes.at[0]), news, out);
        if (news->departure.kind == DEPARTURE_UNEXPLAINED)
            lines_describe_rest(instance, out);
        return;
    }
    if (!kernels[EXPECTED] || !kernels[ACTUAL]) {
        buf_printf(out, kernels[ACTUAL] ? "new kernel %.*s" : "kernel %.*s gone",
                   SLICE_ARGS(kernels[ACTUAL] ? newer : older));
        return;
    }
    if (!only_numbers && nests[EXPECTED] != nests[ACTUAL]) {
        put_loop_nests(out, (struct slice[]){older, newer}, nests);
        return;
    }
    buf_printf(out, "in %.*s: ", SLICE_ARGS(only_numbers ? newer : older));
    /* A mere setting can change the operators in a name, so one changed line speaks for itself. */
    struct buf words = {.arena = out->arena};
    if (!is_one || step->kind != STEP_CHANGE) {
        if (operators[EXPECTED].len > 0 && operators[ACTUAL].len > 0)
            put_exchange(&words, operators, operators);
        put_traits(&words, kernels);
    }
    if (words.len > 0) {
        buf_add(out, buf_slice(&words));
        if (!is_one)
            put_line_count(instance, out);
        return;
    }
    put_line_change(section, step, out);
    if (!is_one)
        lines_describe_rest(instance, out);
}

void kernels_summary(const struct digest *digest, const struct instance *instance, struct buf *out)
{
    const struct section *section = instance_section(digest, instance);
    const uint32_t first = instance->changes.at[0];
    const struct step *step = change_step(digest, first);
    if (section->depth > 0) {
        summarise_body(digest, instance, out);
    } else if (digest->news[first].regroups) {
        summarise_stretch(digest, first, out);
    } else if (step_chore(section, step) != CHORE_NONE) {
        summarise_chore(digest, instance, step_chore(section, step), out);
        put_line_count(instance, out);
    } else {
        summarise_wrapper_line(section, step, out);
        lines_describe_rest(instance, out);
    }
    put_suspects(out, digest->news[first].suspects);
}

static void key_change(const struct digest *digest, uint32_t change, struct instance_key *key)
{
    step_key(&key->scratch, change_section(digest, change), change_step(digest, change),
             &key->rest);
}

/* Two new kernels of the same operators are one edit only if their code is the same too. */
static void key_bodies(const struct digest *digest, uint32_t leader, struct instance_key *key)
{
    const struct section *section = change_section(digest, leader);
    const struct stretch stretch = stretch_around(digest, leader);
    for (uint32_t i = stretch.first; i < stretch.end; i++) {
        const struct step *step = &section->steps.at[i];
        const uint32_t body = step_body(section, step, step_side(step));
        if (body == NONE)
            continue;
        for (uint32_t k = digest->first_change[body]; k < digest->first_change[body + 1]; k++)
            if (digest->changes.at[k].cause != NONE)
                key_change(digest, k, key);
    }
}

void kernels_key(const struct digest *digest, const struct instance *instance,
                 struct instance_key *key)
{
    const uint32_t first = instance->changes.at[0];
    struct buf summary = {.arena = &key->scratch};
    kernels_summary(digest, instance, &summary);
    key_text(&key->rest, buf_slice(&summary));
    const struct substitutions found = step_substitutions(
        &key->scratch, change_section(digest, first), change_step(digest, first));
    if (found.len == 0 || !repeats_one_change(digest, instance, &key->scratch))
        VEC_EACH (const uint32_t, change, instance->changes)
            key_change(digest, *change, key);
    if (digest->news[first].regroups)
        key_bodies(digest, first, key);
}

struct slice kernels_place(const struct digest *digest, const struct instance *instance)
{
    const struct section *section = instance_section(digest, instance);
    const struct kernel *const *kernels = kernels_of(section);
    if (section->depth > 0)
        return provenance_place(kernels[kernels[ACTUAL] ? ACTUAL : EXPECTED]->provenance);
    struct slice place = SLICE("");
    for (size_t i = 0; place.len == 0 && i < instance->changes.len; i++) {
        const struct step *step = change_step(digest, instance->changes.at[i]);
        place = provenance_place(step_line(section, step)->provenance);
    }
    return place;
}
