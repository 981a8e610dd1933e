#include "runs/gate/baseline.h"

#include "base/core/escape.h"
#include "runs/diagnose/problems.h"

#define GLOBAL_STATE "global_state"
#define SKIPPED "skipped"

/* Releases guard one thing in different ways, and a log without guards tells less than one with
 * them. So a baseline knows only what kind of thing changed, going by the reason's own words. These
 * words are stored. */
static const struct stored {
    uint64_t checks;
    const char *changed;
    const char *source; /* where the reason names none */
} stored[] = {
    {ON(NOT_PRINTED), "unknown"},
    {ON(SIZE) | ON(ZERO_ONE) | ON(SIZE_RANGE) | ON(EQUAL_SIZES) | ON(FIXED_SIZE) | ON(SIZE_BRANCH) |
         ON(DYNAMIC_MARK),
     "size"},
    {ON(STRIDE) | ON(LAYOUT), "stride"},
    {ON(DTYPE), "dtype"},
    {ON(RANK), "rank"},
    {ON(REQUIRES_GRAD), "requires_grad"},
    {ON(DISPATCH_KEYS) | ON(DEVICE), "dispatch_keys"},
    {ON(MISSING_ITEM) | ON(DICT_LENGTH) | ON(LENGTH) | ON(KEYS) | ON(MEMBERSHIP) | ON(DICT_VERSION),
     "contents"},
    {ON(NOW_ALIASED) | ON(NO_LONGER_ALIASED) | ON(OVERLAP), "aliasing"},
    {ON(GLOBAL_STATE), GLOBAL_STATE},
    {ON(GRAD_MODE), GLOBAL_STATE, "grad_mode"},
    {ON(DETERMINISM), GLOBAL_STATE, "deterministic_algorithms"},
    {ON(DEFAULT_DEVICE), GLOBAL_STATE, "default_device"},
    {ON(FUNCTION_MODE), GLOBAL_STATE, "torch_function_mode"},
    {ON(TRANSFORM), GLOBAL_STATE, "transform"},
    {ON(SAVED_TENSOR_HOOKS), GLOBAL_STATE, "saved_tensors_hooks"},
    {ON(BACKEND), GLOBAL_STATE, "backend"},
    {ON_ANY, "value"},
};

static struct slice printable(struct arena *arena, struct slice text)
{
    return escape_copy(arena, slice_trim(text), ESCAPE_TERMINAL);
}

/* Without the ids and counters in Dynamo's own names: ___stack0, __builtins_dict___3. */
static struct slice without_ids(struct arena *arena, struct slice text)
{
    enum { DIGITS_OF_AN_ID = 9 };
    struct buf out = {.arena = arena};
    while (text.len > 0) {
        struct slice word = slice_take(&text, is_word), rest = word;
        const bool is_address = slice_starts(word, "0x");
        const bool is_id = slice_take(&rest, is_digit).len >= DIGITS_OF_AN_ID;
        for (size_t i = 0; !is_address && !is_id && i < word.len; i++)
            if (!slice_starts(word, "__") || !is_digit(word.ptr[i]))
                buf_byte(&out, word.ptr[i]);
        buf_add(&out, slice_advance(&text, text.len > 0));
    }
    return printable(arena, buf_slice(&out));
}

static struct slice file_name(struct slice path)
{
    path = path_name(path);
    return slice_from(path, slice_find_last(path, "\\") + 1);
}

/* Generated code is numbered: <eval_with_key>.12, <ipython-input-3-5f2a>. */
static struct slice without_counter(struct slice file)
{
    for (size_t i = 0; slice_starts(file, "<") && i < file.len; i++)
        if (is_digit(file.ptr[i]))
            return slice_upto(file, i);
    return file;
}

/* The keys of "GLOBAL_STATE changed:". What some releases call autocast, others spell out as
 * autocast(cpu)_enabled and the like. */
static struct slice state_keys(struct arena *arena, struct slice listed)
{
    struct buf keys = {.arena = arena};
    for (struct slice last = SLICE(""); (listed = slice_trim_left(listed)).len > 0;) {
        struct slice word = slice_take(&listed, is_not_blank);
        const struct slice key =
            slice_starts(word, "autocast") ? SLICE("autocast") : slice_take(&word, is_word);
        if (key.len == 0 || slice_equal(key, last))
            continue;
        buf_text(&keys, keys.len > 0 ? " " : "");
        buf_add(&keys, last = key);
    }
    return buf_slice(&keys);
}

static struct known known_cause(struct arena *arena, const struct finding *finding)
{
    const struct slice function = function_resumed(finding->function->name);
    const struct reading plain = reason_read(finding->reason);
    const struct stored *row = stored;
    while (!(row->checks >> plain.check & 1))
        row++;
    const struct slice source = plain.check == CHECK_GLOBAL_STATE ? state_keys(arena, plain.detail)
                                : row->source                     ? slice_of(row->source)
                                                                  : finding->guarded;
    return (struct known){
        {printable(arena, function), without_ids(arena, source), slice_of(row->changed)},
        arena_printf(arena, "new recompile%s%.*s: %.*s", function.len ? " of " : "",
                     SLICE_ARGS(function), SLICE_ARGS(finding->headline)),
        arena_printf(arena, "%.*s%srecompiled", SLICE_ARGS(function), function.len ? " " : ""),
        .finding = finding,
        .times = 1};
}

/* A break is known by its code, since its reason is worded anew in each release. */
static struct known known_break(struct arena *arena, const struct graph_break *graph_break,
                                const struct user_line *at)
{
    const struct slice file = file_name(at->file);
    struct buf news = {.arena = arena};
    buf_text(&news, "new graph break");
    if (at->line > 0)
        buf_printf(&news, " at %.*s:%u", SLICE_ARGS(file), at->line);
    if (graph_break->trouble.reason.len > 0)
        buf_printf(&news, ": %.*s", SLICE_ARGS(graph_break->trouble.reason));
    return (struct known){{printable(arena, without_counter(file)), printable(arena, at->code)},
                          buf_slice(&news),
                          slice_from(buf_slice(&news), strlen("new "))};
}

/* A break in a library has an entry for each of the user's lines that reaches it. */
static void add_break(struct run *run, const struct graph_break *graph_break, known_vec *breaks)
{
    struct arena *arena = &run->arena;
    struct intern seen = {.arena = arena};
    for (size_t i = 0; i <= graph_break->calls.len; i++) {
        const struct call_site *call = i > 0 ? &graph_break->calls.at[i - 1] : NULL;
        const struct user_line *at = call ? &call->at : trouble_place(&graph_break->trouble);
        if (call && call->compile != NONE &&
            !selection_holds(&run->selection, &run->compiles.all.at[call->compile].origin))
            continue;
        const size_t known = seen.keys.len;
        if (intern_borrow(&seen, line_key(arena, *at)) == known)
            VEC_PUSH(arena, *breaks, known_break(arena, graph_break, at));
    }
}

static struct known known_failure(struct arena *arena, const struct frame_compile *compile)
{
    const struct slice function = function_resumed(compile->function.name);
    const bool skipped = compile->result == RESULT_SKIPPED;
    const struct slice name =
        function.len > 0 ? arena_printf(arena, "`%.*s`", SLICE_ARGS(function)) : SLICE("a compile");
    const struct slice why = compile_error(arena, compile);
    const struct slice error = function.len > 0 ? SLICE("")
                               : skipped        ? SLICE(SKIPPED)
                                                : compile->trouble.type;
    return (struct known){
        {printable(arena, function), printable(arena, error)},
        arena_printf(arena, "%.*s now fails: %.*s", SLICE_ARGS(name), SLICE_ARGS(why)),
        arena_printf(arena, "%.*s fails: %.*s", SLICE_ARGS(name), SLICE_ARGS(why)),
        !skipped};
}

/* Many functions are called forward, and one function may fail in many compiles and ranks. A log
 * does not name a function that is skipped, so its frame and its break tell it apart. */
static struct slice failure_key(struct arena *arena, const struct frame_compile *compile)
{
    const struct function *function = &compile->function;
    const struct user_line *at = trouble_place(&compile->trouble);
    if (compile->result != RESULT_SKIPPED && function->name.len > 0)
        return arena_printf(arena, "%.*s %.*s:%u", SLICE_ARGS(function->name),
                            SLICE_ARGS(function->file), function->line);
    return arena_printf(arena, "%.*s %.*s %.*s:%u",
                        SLICE_ARGS(compile_frame(compile->origin.compile_id)),
                        SLICE_ARGS(compile->trouble.type), SLICE_ARGS(at->file), at->line);
}

static void add_failures(struct run *run, known_vec *failures)
{
    struct intern seen = {.arena = &run->arena};
    VEC_EACH (const uint32_t, index, run->selected_compiles) {
        const struct frame_compile *compile = &run->compiles.all.at[*index];
        if (compile_failed(compile) &&
            intern_borrow(&seen, failure_key(&run->arena, compile)) == failures->len)
            VEC_PUSH(&run->arena, *failures, known_failure(&run->arena, compile));
    }
}

static void add_cuda_graphs(struct run *run, known_vec *list)
{
    struct arena *arena = &run->arena;
    const problem_vec problems = cuda_graph_problems(arena, run);
    VEC_EACH (const struct problem, problem, problems) {
        const struct user_line *at = &problem->trouble->at;
        const struct slice subject = cuda_graph_headline(arena, problem);
        VEC_PUSH(arena, *list,
                 (struct known){{printable(arena, without_counter(file_name(at->file))),
                                 printable(arena, at->code), slice_of(problem->cuda_graph->name)},
                                arena_printf(arena, "new: %.*s", SLICE_ARGS(subject)),
                                subject});
    }
}

int compare_known(const void *left, const void *right)
{
    const struct known *a = left, *b = right;
    int order = 0;
    for (size_t i = 0; order == 0 && i < KNOWN_FIELDS; i++)
        order = slice_compare(a->fields[i], b->fields[i]);
    return order;
}

/* Of equal causes, the first recompile speaks for all. */
static int compare_in_order(const void *left, const void *right)
{
    const struct known *a = left, *b = right;
    const int order = compare_known(a, b);
    return order ? order : ORDER((uintptr_t)a->finding, (uintptr_t)b->finding);
}

void baseline_sort(struct baseline *baseline)
{
    for (enum known_kind kind = 0; kind < KNOWN_KINDS; kind++) {
        known_vec *list = &baseline->lists[kind];
        sort_array(list->at, list->len, sizeof *list->at, compare_in_order);
        size_t kept = 0;
        for (size_t i = 0; i < list->len; i++)
            if (kind != KNOWN_CAUSE || kept == 0 ||
                compare_known(&list->at[kept - 1], &list->at[i]) != 0)
                list->at[kept++] = list->at[i];
            else
                list->at[kept - 1].times += list->at[i].times;
        list->len = kept;
    }
}

static bool has_fatal_compile(const struct run *run)
{
    VEC_EACH (const uint32_t, index, run->selected_compiles)
        if (run->compiles.all.at[*index].result == RESULT_UNFINISHED ||
            run->compiles.all.at[*index].result == RESULT_RAISED)
            return true;
    return false;
}

struct baseline baseline_of(const struct findings *findings)
{
    struct run *run = findings->run;
    struct arena *arena = &run->arena;
    struct baseline baseline = {most_recompiles(findings)};
    /* A recompile that only its compile id shows has no cause to compare. */
    VEC_EACH (const struct finding, finding, *findings)
        if (finding->recompile->report || finding->recompile->entry != NONE)
            VEC_PUSH(arena, baseline.lists[KNOWN_CAUSE], known_cause(arena, finding));
    VEC_EACH (const struct selected_break, each, run->selected_breaks)
        add_break(run, &run->compiles.breaks.at[each->index], &baseline.lists[KNOWN_BREAK]);
    add_failures(run, &baseline.lists[KNOWN_FAILURE]);
    add_cuda_graphs(run, &baseline.lists[KNOWN_CUDA_GRAPH]);
    for (size_t i = 0; i < run->files.count; i++)
        baseline.traces_cuda_graphs |= run->files.docs[i].traces_cuda_graphs;
    baseline.is_part = selection_narrows(&run->selection);
    baseline.crashes = run->compiles.crashes.len > 0;
    baseline.stops_early =
        baseline.crashes || (run->job_failure && *run->job_failure) || has_fatal_compile(run);
    baseline.resume = run_first_resume(run);
    baseline.unrecorded[KNOWN_CAUSE] = why_not_recorded(run, TOPIC_RECOMPILES);
    baseline.unrecorded[KNOWN_BREAK] = why_not_recorded(run, TOPIC_CALL_SITES);
    baseline.unrecorded[KNOWN_FAILURE] = why_not_recorded(run, TOPIC_FAILURES);
    baseline.unrecorded[KNOWN_CUDA_GRAPH] = why_not_recorded(run, TOPIC_CUDA_GRAPHS);
    baseline_sort(&baseline);
    return baseline;
}

/* The entries of `list` that `other` has not, or has fewer of. */
static known_vec lacking(struct arena *arena, const known_vec *list, const known_vec *other)
{
    known_vec result = {0};
    for (size_t i = 0, k = 0; i < list->len; i++) {
        while (k < other->len && compare_known(&other->at[k], &list->at[i]) < 0)
            k++;
        if (k < other->len && compare_known(&other->at[k], &list->at[i]) == 0)
            k++;
        else
            VEC_PUSH(arena, result, list->at[i]);
    }
    return result;
}

/* The fields of any kind. The last is the cause of a CUDA graph's problem. */
enum { PLACE, DETAIL, CHANGED };

/* Some traces do not quote a break's code, some releases do not say which global state changed, and
 * a log may name neither a skipped function nor one that recompiles. */
static bool is_vague(enum known_kind kind, const struct known *known)
{
    const struct slice *fields = known->fields;
    if (kind == KNOWN_FAILURE)
        return slice_is(fields[DETAIL], SKIPPED);
    if (kind != KNOWN_CAUSE)
        return fields[DETAIL].len == 0;
    return fields[DETAIL].len == 0 ? slice_is(fields[CHANGED], GLOBAL_STATE)
                                   : fields[PLACE].len == 0;
}

static bool stands_for(enum known_kind kind, const struct known *vague, const struct known *other)
{
    if (!is_vague(kind, vague))
        return false;
    if (kind == KNOWN_FAILURE)
        return other->fields[DETAIL].len == 0 && !other->is_error;
    const size_t named = vague->fields[DETAIL].len > 0 ? DETAIL : PLACE;
    return slice_equal(vague->fields[named], other->fields[named]) &&
           slice_equal(vague->fields[CHANGED], other->fields[CHANGED]);
}

/* Moves an entry like `*wanted` from `spare` to there. A cause is listed once however often it
 * occurs, so a vague one is never used up. */
static bool take_like(enum known_kind kind, known_vec *spare, struct known *wanted)
{
    for (size_t i = spare->len; i-- > 0;) {
        const bool covers = stands_for(kind, &spare->at[i], wanted);
        if (!covers && !stands_for(kind, wanted, &spare->at[i]))
            continue;
        *wanted = spare->at[i];
        if (!covers || kind != KNOWN_CAUSE)
            memmove(&spare->at[i], &spare->at[i + 1], (--spare->len - i) * sizeof *spare->at);
        return true;
    }
    return false;
}

known_vec baseline_beyond(struct arena *arena, enum known_kind kind, const struct baseline *a,
                          const struct baseline *b)
{
    if (kind == KNOWN_CUDA_GRAPH && b->omits_cuda_graphs)
        return (known_vec){0};
    const known_vec added = lacking(arena, &a->lists[kind], &b->lists[kind]);
    known_vec spare = lacking(arena, &b->lists[kind], &a->lists[kind]), result = {0};
    for (size_t i = 0; i < added.len; i++)
        if (!take_like(kind, &spare, &added.at[i]))
            VEC_PUSH(arena, result, added.at[i]);
    return result;
}

struct baseline baseline_keep_details(struct arena *arena, const struct baseline *older,
                                      const struct baseline *run)
{
    struct baseline kept = *run;
    for (enum known_kind kind = 0; kind < KNOWN_KINDS; kind++) {
        const known_vec added = lacking(arena, &run->lists[kind], &older->lists[kind]);
        known_vec spare = lacking(arena, &older->lists[kind], &run->lists[kind]);
        kept.lists[kind] = lacking(arena, &run->lists[kind], &added);
        VEC_EACH (const struct known, known, added) {
            struct known fuller = *known;
            if (is_vague(kind, known))
                take_like(kind, &spare, &fuller);
            VEC_PUSH(arena, kept.lists[kind], fuller);
            VEC_EACH (const struct known, more, spare)
                if (kind == KNOWN_CAUSE && stands_for(kind, known, more))
                    VEC_PUSH(arena, kept.lists[kind], *more);
        }
    }
    baseline_sort(&kept);
    return kept;
}

const char *baseline_cannot_show(const struct baseline *run, enum known_kind kind,
                                 const struct known *known)
{
    const bool is_traced = kind == KNOWN_CUDA_GRAPH && run->traces_cuda_graphs &&
                           !cuda_graph_cause_named(known->fields[CHANGED])->needs_log;
    return is_traced ? run->unrecorded[KNOWN_FAILURE] : run->unrecorded[kind];
}

/* Why `run` could have an entry of `older` that it does not show; or NULL. */
static const char *hidden_entry(enum known_kind kind, const struct baseline *older,
                                const struct baseline *run)
{
    struct arena scratch = {0};
    const known_vec lost = baseline_beyond(&scratch, kind, older, run);
    const char *why = NULL;
    for (size_t i = 0; !why && i < lost.len; i++)
        why = baseline_cannot_show(run, kind, &lost.at[i]);
    arena_free(&scratch);
    return why;
}

/* A program may catch an error and go on, so one that `older` knows is no sign of a stop. */
static const char *unreached_entry(const struct baseline *older, const struct baseline *run)
{
    struct arena scratch = {0};
    const bool stops =
        run->crashes ||
        (run->stops_early && baseline_beyond(&scratch, KNOWN_FAILURE, run, older).len > 0);
    arena_free(&scratch);
    return stops && !baseline_is_within(older, run)
               ? "the run stops at an error, perhaps before it reaches what the baseline lists"
               : NULL;
}

const char *baseline_unrecorded_loss(const struct baseline *older, const struct baseline *run)
{
    const char *why = run->recompiles < older->recompiles ? run->unrecorded[KNOWN_CAUSE] : NULL;
    for (enum known_kind kind = 0; !why && kind < KNOWN_KINDS; kind++)
        why = hidden_entry(kind, older, run);
    if (!why && run->is_part && !baseline_is_within(older, run))
        return "--rank and --compile-id leave out part of the run; accept all of it, or delete "
               "what is gone from the file";
    return why ? why : unreached_entry(older, run);
}

void baseline_check(struct arena *arena, const struct baseline *allowed, const struct baseline *run,
                    struct gate_verdict *verdict)
{
    breach_vec *breaches = &verdict->breaches;
    if (run->recompiles > allowed->recompiles)
        VEC_PUSH(arena, *breaches,
                 (struct breach){LIMIT_BASELINE,
                                 .message = arena_printf(arena, "recompiles %u → %u",
                                                         allowed->recompiles, run->recompiles)});
    for (enum known_kind kind = 0; kind < KNOWN_KINDS; kind++) {
        const known_vec added = baseline_beyond(arena, kind, run, allowed);
        VEC_EACH (const struct known, known, added)
            VEC_PUSH(arena, *breaches, (struct breach){LIMIT_BASELINE, .message = known->news});
    }
    if (run->resume && run->lists[KNOWN_BREAK].len + allowed->lists[KNOWN_BREAK].len == 0)
        VEC_PUSH(arena, *breaches, resume_breach(arena, LIMIT_BASELINE, run->resume));
    const char *why = hidden_entry(KNOWN_CUDA_GRAPH, allowed, run);
    why = why ? why : unreached_entry(allowed, run);
    if (why && !limit_is_broken(*breaches, LIMIT_BASELINE))
        VEC_PUSH(arena, verdict->doubts, (struct breach){LIMIT_BASELINE, .message = slice_of(why)});
}

bool baseline_is_within(const struct baseline *a, const struct baseline *b)
{
    struct arena scratch = {0};
    bool within = a->recompiles <= b->recompiles;
    for (enum known_kind kind = 0; within && kind < KNOWN_KINDS; kind++)
        within = baseline_beyond(&scratch, kind, a, b).len == 0;
    arena_free(&scratch);
    return within;
}
