#include "goldens/batch/reports.h"

#include "compare/diff/proofs.h"
#include "compare/report/comparison.h"
#include "read/item/kinds.h"

/* Read anew, since options and rules may have kept items out of the comparison. */
static bool put_item_kinds(struct json_writer *json, const struct source *golden, struct error *err)
{
    struct doc doc = {0};
    const bool read = doc_read(&doc, golden, err);
    json_begin_array(json, "golden_items");
    for (size_t i = 0; read && i < doc.items.len; i++)
        json_put_text(json, NULL, doc.items.at[i].kind->name);
    json_end_array(json);
    doc_free(&doc);
    return read;
}

bool verdict_file_write(const char *path, const struct diff *diff, const struct source *golden,
                        struct error *err)
{
    struct json_writer json = {.out = fopen(path, "a")};
    if (!json.out)
        return error_from_errno(err, path, "open");
    json_begin_object(&json, NULL);
    json_put_number(&json, "renamed", diff->renamed);
    json_put_number(&json, "skipped_lines", diff->skipped_lines);
    if (diff_is_equal(diff) && diff_count(diff) > 0)
        report_json_harmless(&json, diff_harmless_kinds(diff));
    report_json_caveats(&json, diff->not_compared, diff->fired);
    const bool read = put_item_kinds(&json, golden, err);
    json_end_object(&json);
    return (fclose(json.out) == 0 || error_from_errno(err, path, "write")) && read;
}
