/* Guard sets, and the reports of their failures. */
#include "read/item/kinds.h"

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

const struct item_kind failure_kind = {
    .name = "failure",
    .noun = "failure report",
    .element = "line",
    .only = 2,
    .readers = {{failure_opens, SPLIT_ALL | SPLIT_GUARDS}, {failure_fragment_opens, SPLIT_GUARDS}},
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
};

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

const struct item_kind guards_kind = {
    .name = "guards",
    .noun = "guard set",
    .element = "line",
    .only = 2,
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
};
