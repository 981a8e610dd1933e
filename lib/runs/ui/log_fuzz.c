/* A log through all of guardtree: the reader, the links, each report, and the browser, with the
 * data's last bytes as keys. */
#include "base/core/utf8.h"
#include "runs/diagnose/testing.h"
#include "runs/explain/report.h"
#include "runs/ui/browser.h"

#include <assert.h>
#include <jansson.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_printable(struct slice text)
{
    for (size_t len = 0; text.len > 0; text = slice_from(text, len)) {
        uint32_t code = 0;
        len = utf8_decode(text, &code);
        assert(len > 0 && (code >= ' ' || code == '\n' || code == '\t') &&
               !(code >= 0x7f && code < 0xa0));
    }
}

static void check_links(const struct history *history)
{
    for (size_t i = 0; i < history->misses.len; i++) {
        const struct miss *miss = &history->misses.at[i];
        if (miss->guard == NONE)
            continue;
        const struct guard_set *set = history->entries.at[miss->entry].set;
        assert(set->at[miss->guard].role == GUARD_LEAF &&
               set->at[miss->guard].parent == miss->manager);
        assert(set->line < miss->failure->line && "a failure links to an earlier set");
    }
}

static void check_reports(const struct findings *findings, const struct guard_filter *filter)
{
    char *text = NULL;
    size_t len = 0;
    FILE *out = open_memstream(&text, &len);
    const struct gate_verdict verdict = {
        limits_check(findings, &(struct limits){0, 3, NONE, true}, filter)};
    explain_json(out, findings,
                 &(struct run_views){.stats = true, .filter = filter, .verdict = &verdict});
    fflush(out);
    json_t *report = json_loadb(text, len, JSON_ALLOW_NUL, NULL);
    assert(report && "the JSON is valid");
    json_decref(report);
    explain_html(out, findings, filter);
    fclose(out);
    check_printable((struct slice){text, len});
    free(text);
}

static void check_browser(const struct findings *findings, struct slice data)
{
    enum { KEYS = 12 };
    static const char keys[] = "jkG\tlh\n-f]co/nvpardwsbJ";
    struct browser browser;
    browser_open(&browser, findings, &(struct guard_filter){0});
    browser_resize(&browser, data.len % 90, data.len % 31);
    for (size_t i = 0; i < KEYS && i < data.len; i++) {
        browser_key(&browser,
                    (uint32_t)keys[(unsigned char)data.ptr[data.len - 1 - i] % (sizeof keys - 1)]);
        struct arena arena = {0};
        struct sheet screen = {&arena};
        browser_draw(&browser, &screen);
        assert(screen.lines.len == browser.height);
        for (size_t row = 0; row < screen.lines.len; row++) {
            assert(screen.lines.at[row].width <= browser.width);
            for (size_t j = 0; j < screen.lines.at[row].pieces.len; j++)
                check_printable(screen.lines.at[row].pieces.at[j].text);
        }
        arena_free(&arena);
    }
    browser_close(&browser);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct slice text = {(const char *)data, size};
    struct sample sample;
    if (sample_read(&sample, text)) {
        check_links(&sample.run.history);
        check_reports(&sample.findings, &(struct guard_filter){.internal = size & 1});
        check_browser(&sample.findings, text);
    }
    run_free(&sample.run);
    return 0;
}
