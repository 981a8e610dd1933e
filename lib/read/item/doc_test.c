#include "read/item/doc.h"

#include "base/core/testing.h"
#include "read/item/kinds.h"

#define LOG "V0101 00:00:01.5 6916 a.py:5] "
#define RECORD(type) LOG "{" type ", \"rank\": 1, \"has_payload\": \"0\"}\n"
#define ARTIFACT(name) RECORD("\"artifact\": {\"name\": \"" name "\"}")
#define GRAPH(front) front "def forward(self, x):\n" front "    return x\n"

static struct doc read_doc(const char *text)
{
    const struct source source = {.name = "a.log", .text = slice_of(text), .first_line = 1};
    struct doc doc;
    struct error err;
    assert_true(doc_read(&doc, &source, &err));
    return doc;
}

/* Each item as "kind FIRST-LAST ". */
static void assert_items(const char *text, const char *expected)
{
    struct doc doc = read_doc(text);
    struct buf found = {.arena = &doc.arena};
    for (size_t i = 0; i < doc.items.len; i++) {
        const struct lines lines = doc.items.at[i].lines;
        buf_printf(&found, "%s %u-%u ", doc.items.at[i].kind->name, lines.at[0].number,
                   lines.at[lines.len - 1].number);
    }
    assert_slice(buf_slice(&found), expected);
    doc_free(&doc);
}

TEST(text_is_kept_outside_a_log)
{
    assert_items("a\n" GRAPH("") "GUARDS:\nb\n", "text 1-1 graph 2-3 text 4-5 ");
    assert_items("a\n" GRAPH(LOG) "b\n", "graph 2-3 ");
    assert_items("before " LOG "\n" GRAPH(""), "text 1-1 graph 2-3 ");
}

TEST(writers_that_take_turns_keep_their_items)
{
    assert_items("[rank0]:" LOG "GUARDS:\n[rank1]:" LOG "GUARDS:\n"
                 "[rank0]:" LOG "a == 1\n[rank1]:" LOG "a == 2\n",
                 "guards 1-3 guards 2-4 ");
}

TEST(a_heading_in_a_guard_opens_no_graph)
{
    assert_items(LOG "[__guards] | +- ID_MATCH: x  # def forward(self, x):\n", "guards 1-1 ");
}

TEST(each_record_of_the_table_gives_its_item)
{
    assert_items(ARTIFACT("fx_graph_runnable") "\timport torch\n" GRAPH("\t"), "graph 3-4 ");
    assert_items(ARTIFACT("my_graph") "\tnote\n" GRAPH("\t"), "graph 3-4 ");
    assert_items(RECORD("\"dynamo_cpp_guards_str\": {}") "\t+- RootGuardManager\n", "guards 2-2 ");
    assert_items(ARTIFACT("recompile_reasons") "\t[\n\t\"a\",\n\t\"b\"\n\t]\n", "failure 3-4 ");
    assert_items(ARTIFACT("recompile_reasons") "\t[\n\t\n\t]\n", "");
}

TEST(a_list_holds_whatever_its_entries_look_like)
{
    assert_items(ARTIFACT("recompile_reasons") "\t> 1\n", "failure 2-2 ");
    struct doc doc = read_doc(
        RECORD("\"dynamo_guards\": {}") "\t[\n\t{\"code\": \"GUARDS:\"},\n"
                                        "\t{\"code\": \"TREE_GUARD_MANAGER:\"},\n\t{\"code\": "
                                        "\"x\"}\n\t]\n");
    assert_int_equal(doc.items.len, 1);
    const struct guard_set *set = doc.items.at[0].guards;
    assert_true(set->flat && !set->cut_off);
    assert_int_equal(set->leaves, 3);
    assert_int_equal(set->origin.rank, 1);
    doc_free(&doc);
}

TEST(a_graph_is_found_whatever_its_record_is_called)
{
    assert_items(ARTIFACT("trace_joint_graph") GRAPH("\t"), "graph 2-3 ");
    assert_items(ARTIFACT("trace_result") GRAPH("\t"), "graph 2-3 ");
    assert_items(LOG "[__trace_source] def forward(self, x):\n", "text 1-1 ");
}

TEST(an_item_printed_after_a_payload_is_no_part_of_it)
{
    assert_items(RECORD("\"chromium_event\": {}") "\t{}\n" GRAPH(""), "graph 3-4 ");
    assert_items(ARTIFACT("code") "\timport a\nstep 1\n" GRAPH("\t"), "");
}

TEST(an_item_has_the_time_of_its_first_line_or_record)
{
    struct doc doc =
        read_doc(GRAPH(LOG) ARTIFACT("a") GRAPH("\t") ARTIFACT("recompile_reasons") "\tb");
    assert_int_equal(doc.items.len, 3);
    for (size_t i = 0; i < doc.items.len; i++)
        assert_int_equal(doc.items.at[i].time, 86401500000);
    doc_free(&doc);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_kept_outside_a_log),
        cmocka_unit_test(writers_that_take_turns_keep_their_items),
        cmocka_unit_test(a_heading_in_a_guard_opens_no_graph),
        cmocka_unit_test(each_record_of_the_table_gives_its_item),
        cmocka_unit_test(a_list_holds_whatever_its_entries_look_like),
        cmocka_unit_test(a_graph_is_found_whatever_its_record_is_called),
        cmocka_unit_test(an_item_printed_after_a_payload_is_no_part_of_it),
        cmocka_unit_test(an_item_has_the_time_of_its_first_line_or_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
