/* Any text as the log of a test run. Each message is tried against its own golden side. */
#include "goldens/testlog/testlog.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct slice golden_side(struct arena *arena, const struct mismatch *mismatch)
{
    const size_t width = mismatch->form == MISMATCH_NDIFF ? 2 : 1;
    struct buf golden = {.arena = arena};
    for (struct slice rest = mismatch->body, line; slice_next_line(&rest, &line);) {
        if ((slice_starts(line, " ") || slice_starts(line, "-")) && !slice_starts(line, "--- ")) {
            buf_add(&golden, slice_from(line, width));
            buf_byte(&golden, '\n');
        }
    }
    return buf_slice(&golden);
}

static void check(struct arena *arena, const struct mismatch *mismatch, struct slice golden)
{
    struct buf actual = {.arena = arena};
    patch_is_applied(mismatch, golden);
    if (!patch_apply(mismatch, golden, &actual) || mismatch->form != MISMATCH_NDIFF)
        return;
    /* Such a message holds the whole golden, so it fits no longer one. */
    assert(!patch_apply(mismatch, arena_printf(arena, "%.*s!", SLICE_ARGS(golden)), &actual));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct slice log = {(const char *)data, size};
    log = slice_upto(log, slice_find_byte(log, '\0'));
    struct arena arena = {0};
    const mismatch_vec mismatches = testlog_read(&arena, log);
    for (size_t i = 0; i < mismatches.len; i++) {
        const struct mismatch *mismatch = &mismatches.at[i];
        assert(mismatch->log_line >= 1 && mismatch->log_line <= slice_count_byte(log, '\n') + 1);
        const struct slice golden = golden_side(&arena, mismatch);
        struct slice older, newer;
        if (texts_from_message(&arena, mismatch, &older, &newer))
            check(&arena, mismatch, older);
        check(&arena, mismatch, golden);
        check(&arena, mismatch, slice_upto(golden, golden.len - 1));
    }
    arena_free(&arena);
    return 0;
}
