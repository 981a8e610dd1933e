#include "base/options.h"
#include "common/program.h"
#include "report/guard_json.h"

struct settings {
    struct selection selection;
    uint32_t format;
    bool help, version;
};

#define AT(field) offsetof(struct settings, field)

static const struct option_spec options[] = {
    {OPTION_TEXT, 0, "rank", "N", AT(selection.rank), "only this rank"},
    {OPTION_TEXT, 0, "compile-id", "ID", AT(selection.compile_id), "only this compile or frame"},
    {OPTION_CHOICE, 0, "format", "json", AT(format), "how to write it"},
    {OPTION_FLAG, 'h', "help", NULL, AT(help), "show this help"},
    {OPTION_FLAG, 0, "version", NULL, AT(version), "show the version"},
};
static const struct option_table table = {options, COUNT_OF(options)};

int main(int argc, char **argv)
{
    program_start("guardtree");
    struct arena arena = {0};
    struct settings settings = {0};
    operand_vec paths = {0};
    struct run run = {0};
    struct error err;
    enum status status = STATUS_OK;
    const bool parsed = options_parse(table, argc, argv, &settings, &arena, &paths, &err);
    if (parsed && settings.help) {
        options_help(table, stdout);
    } else if (parsed && settings.version) {
        program_print_version();
    } else if (parsed && selection_is_valid(&settings.selection, &err) &&
               run_read(&run, paths.at, paths.len, &settings.selection, &err)) {
        struct json_writer json = {.out = stdout};
        json_begin_object(&json, NULL);
        guard_json_fields(&json, &run);
        json_end_object(&json);
    } else {
        status = program_trouble(&err);
    }
    run_free(&run);
    arena_free(&arena);
    return program_finish(status);
}
