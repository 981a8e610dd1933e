#include "read/item/kinds.h"

#include "read/dialect/extent.h"
#include "read/guard/extent.h"

static bool parse_failure(struct arena *arena, struct item *item, struct error *err)
{
    item->report = ARENA_NEW(arena, struct failure_report, 1);
    return failure_report_parse(arena, item->lines, &item->origin, item->report, err);
}

static void describe_failure(const struct item *item, struct buf *out)
{
    const struct slice function = item->report->function.name;
    buf_printf(out, ", %.*s%s", SLICE_ARGS(function), function.len ? ", " : "");
    buf_count(out, item->report->failures.len, "reason");
}

static void write_failure(const struct item *item, struct json_writer *json)
{
    json_put_optional(json, "function", item->report->function.name);
    json_put_number(json, "reasons", item->report->failures.len);
}

static bool parse_guards(struct arena *arena, struct item *item, struct error *err)
{
    const struct lines lines = item->lines, entries = {lines.file, lines.at + 1, lines.len - 1};
    item->guards = ARENA_NEW(arena, struct guard_set, 1);
    if (item->listed)
        return guard_list_parse(arena, lines.at[0].number, entries, &item->origin, item->unfinished,
                                item->guards, err);
    return guard_set_parse(arena, lines, &item->origin, item->unfinished, item->guards, err);
}

static void describe_guards(const struct item *item, struct buf *out)
{
    buf_text(out, item->guards->flat ? ", flat, " : ", tree, ");
    buf_count(out, item->guards->leaves, "guard");
    buf_text(out, item->guards->cut_off ? "; cut off" : "");
}

static void write_guards(const struct item *item, struct json_writer *json)
{
    json_put_number(json, "guards", item->guards->leaves);
    json_put_number(json, "unparsed_lines", item->guards->unparsed_lines);
}

static bool parse_graph(struct arena *arena, struct item *item, struct error *err)
{
    return program_parse(arena, item->lines, &item->program, err);
}

static bool parse_kernels(struct arena *arena, struct item *item, struct error *err)
{
    (void)err;
    item->code = output_code_parse(arena, item->lines);
    item->lines = item->code->wrapper.program.lines;
    output_code_add_provenance(arena, item->code, item->notes);
    return true;
}

static void describe_text(const struct item *item, struct buf *out)
{
    buf_text(out, ", ");
    buf_count(out, item->lines.len, "line");
}

const struct item_type item_types[] = {
    [ITEM_FAILURE] =
        {
            .name = "failure",
            .noun = "failure report",
            .element = "line",
            .only = 2,
            /* Recompiling, [__recompiles], hit config. GuardDebugInfo has the mark of guards. */
            .marks = {{"ecom"}, {"hit "}},
            .readers = {{failure_opens, SPLIT_ALL | SPLIT_GUARDS},
                        {failure_fragment_opens, SPLIT_GUARDS}},
            .headings = {"Recompiling function ", "GuardDebugInfo("},
            .continues = failure_continues,
            .awaits = failure_awaits,
            .one_record = true,
            /* The start of a warning is no failure to compare, but it is worth showing. */
            .sure_modes = SPLIT_GUARDS,
            .records = {{"recompile_reasons", PAYLOAD_LIST}},
            .parse = parse_failure,
            .describe = describe_failure,
            .write_json = write_failure,
        },
    [ITEM_GUARDS] =
        {
            .name = "guards",
            .noun = "guard set",
            .element = "line",
            .only = 2,
            .marks = {{"uard", .any_case = true}},
            .readers = {{guards_open, SPLIT_ALL | SPLIT_GUARDS},
                        {guards_logged_fragment_opens, SPLIT_ALL},
                        {guards_fragment_opens, SPLIT_GUARDS}},
            .headings = {"TREE_GUARD_MANAGER:", "+- RootGuardManager", "GUARDS:"},
            .continues = guards_continue,
            .awaits = guards_await,
            .flush_left = true,
            .records = {{"dynamo_cpp_guards_str", PAYLOAD_TEXT},
                        {"dynamo_guards", PAYLOAD_LIST, .key = "code", .title = "GUARDS:"}},
            .parse = parse_guards,
            .describe = describe_guards,
            .write_json = write_guards,
        },
    [ITEM_KERNELS] =
        {
            .name = "kernels",
            .noun = "output code",
            .element = "line",
            .only = 4,
            .readers = {{output_code_opens, SPLIT_ALL, .comment = "AOT ID: "}},
            .continues = output_code_continues,
            .awaits = output_code_awaits,
            .one_record = true,
            .flush_left = true,
            .is_long_code = true,
            .facet_in_log = FACET_KERNELS,
            .records = {{"inductor_output_code", PAYLOAD_TEXT, .is_exclusive = true},
                        {"inductor_provenance_tracking_node_mappings", PAYLOAD_NOTE},
                        {"inductor_provenance_tracking_kernel_stack_traces", PAYLOAD_NOTE}},
            .parse = parse_kernels,
        },
    [ITEM_GRAPH] =
        {
            .name = "graph",
            .noun = "graph",
            .element = "node",
            .only = 1,
            .readers = {{graph_opens, SPLIT_ALL},
                        {graph_opens_after_label, SPLIT_ALL, graph_label_length},
                        {graph_function_opens, SPLIT_ALL, .name = graph_function_name},
                        {graph_signature_opens, SPLIT_ALL, .comment = "inputs"}},
            .continues = graph_continues,
            .one_record = true,
            .is_long_code = true,
            .records = {{"*_graph", PAYLOAD_TEXT}, {"fx_graph_runnable", PAYLOAD_TEXT}},
            .parse = parse_graph,
        },
    [ITEM_TEXT] = {.name = "text", .noun = "text", .element = "line", .describe = describe_text},
};

const struct item_type *const fx_graph_type = &item_types[ITEM_GRAPH];

static inline bool is_mark(const char *at, const struct mark *mark)
{
    const char fold = mark->any_case ? 'a' ^ 'A' : 0, *bytes = mark->bytes;
    return (bytes[0] != 0) & ((at[0] | fold) == bytes[0]) & ((at[1] | fold) == bytes[1]) &
           (!bytes[2] | ((at[2] | fold) == bytes[2])) & (!bytes[3] | ((at[3] | fold) == bytes[3]));
}

/* It stands beside the table so that the marks become constants. Unrolled, the loop over a block
 * has no branch, and the compiler vectorises it; memmem for each mark is five times slower. */
__attribute__((always_inline)) static inline bool has_mark(const char *block)
{
    /* Bytes from a trace's record, and from the words that start an event or a cost: Graph break,
     * Break Reason, WON'T CONVERT, (most recent call, _dynamo.exc., C/C++ extension, backend='x'
     * raised, cudagraph, Runtimes (s), __output_code. */
    static const struct mark others[] = {{TRACE_MARK},  {"h b"}, {"k R"}, {"N'"},
                                         {"(mos"},      {"xc."}, {"++"},  {"' r"},
                                         {"agr", true}, {"(s)"}, {"__ou"}};
    unsigned char found = 0;
    for (size_t i = 0; i < MARK_BLOCK; i++) {
        bool here = false;
#pragma GCC unroll 64
        for (size_t slot = 0; slot < COUNT_OF(others); slot++)
            here |= is_mark(block + i, &others[slot]);
#pragma GCC unroll 64
        for (size_t slot = 0; slot < (size_t)ITEM_KINDS * MOST_MARKS; slot++)
            here |= is_mark(block + i, &item_types[slot / MOST_MARKS].marks[slot % MOST_MARKS]);
        found |= here;
    }
    return found;
}

__attribute__((always_inline)) static inline size_t skip_unmarked(struct slice text)
{
    size_t len = 0;
    while (len + MARK_BLOCK + MARK_BYTES <= text.len && !has_mark(text.ptr + len))
        len += MARK_BLOCK;
    return len;
}

#ifdef __x86_64__
#if __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#endif
/* The builtin asks the processor at every start, which a virtual machine is slow to answer. */
#ifndef CPU_FEATURE_ACTIVE
#define HAS_AVX2 __builtin_cpu_supports("avx2")
#else
#define HAS_AVX2 CPU_FEATURE_ACTIVE(AVX2)
#endif

/* The same code with vectors twice as wide. */
__attribute__((target("avx2"))) static size_t skip_unmarked_avx2(struct slice text)
{
    return skip_unmarked(text);
}
#endif

size_t unmarked_length(struct slice text)
{
#ifdef __x86_64__
    if (HAS_AVX2)
        return skip_unmarked_avx2(text);
#endif
    return skip_unmarked(text);
}
