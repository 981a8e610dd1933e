#include "base/input/source.h"

#include "base/core/thread.h"
#include "base/input/gzip.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <unistr.h>

enum { BLOCK = 64 * 1024, WORTH_MAPPING = 256 * 1024 };
enum { UNITS_AT_ONCE = 2048, MOST_BYTES_PER_UNIT = 3 };

bool source_too_large(struct error *err, const char *name)
{
    return error_set(err, place_at(name, 0), "the input is larger than the limit of 4 GiB");
}

bool source_line_too_long(struct error *err, struct place place)
{
    return error_set(err, place, "the line is longer than the limit of 64 MiB");
}

bool source_is_binary(struct error *err, struct place place)
{
    return error_set(err, place, "binary data (a NUL byte), not text");
}

bool source_has_nul(struct error *err, struct place place, enum encoding encoding)
{
    return encoding < ENCODING_UTF16_LE
               ? source_is_binary(err, place)
               : error_set(err, place, "not UTF-16 text (half of a surrogate pair, or a NUL)");
}

static struct place place_of(const struct source *source, struct slice text, size_t offset)
{
    return place_at(source->name, 1 + (uint32_t)slice_count_byte(slice_upto(text, offset), '\n'));
}

static bool unpack_gzip(struct source *source, struct error *err)
{
    struct gunzip gunzip = {0};
    struct buf out = {.arena = &source->arena};
    bool unpacked = true;
    for (struct slice rest = source->text; unpacked && rest.len > 0;)
        unpacked = gunzip_some(&gunzip, &rest, &out, source->name, err) &&
                   (out.len <= MAX_INPUT_BYTES || source_too_large(err, source->name));
    const bool cut_off = gunzip.in_member;
    gunzip_free(&gunzip);
    source->text = buf_slice(&out);
    source->compressed = true;
    return unpacked &&
           (!cut_off || error_set(err, place_at(source->name, 0), "the gzip data is cut off"));
}

static uint16_t utf16_unit(const char *at, enum encoding encoding)
{
    const uint32_t first = (unsigned char)at[0], second = (unsigned char)at[1];
    return (uint16_t)(encoding == ENCODING_UTF16_LE ? second << 8 | first : first << 8 | second);
}

enum encoding source_take_bom(struct slice *text)
{
    if (slice_eat(text, "\xef\xbb\xbf"))
        return ENCODING_UTF8_BOM;
    if (slice_eat(text, "\xff\xfe"))
        return ENCODING_UTF16_LE;
    return slice_eat(text, "\xfe\xff") ? ENCODING_UTF16_BE : ENCODING_BYTES;
}

size_t source_decode_utf16(struct buf *out, struct slice in, enum encoding encoding, bool is_last)
{
    uint16_t units[UNITS_AT_ONCE];
    size_t used = 0;
    while (in.len - used >= 2) {
        size_t count = 0;
        for (; count < UNITS_AT_ONCE && used + 2 * count + 1 < in.len; count++)
            units[count] = utf16_unit(in.ptr + used + 2 * count, encoding);
        const uint16_t *fault = u16_check(units, count);
        const size_t valid = fault ? (size_t)(fault - units) : count;
        size_t len = MOST_BYTES_PER_UNIT * valid + 1;
        VEC_RESERVE(out->arena, *out, out->len + len);
        if (!u16_to_u8(units, valid, (uint8_t *)out->at + out->len, &len))
            out_of_memory();
        out->len += len;
        used += 2 * valid;
        if (valid > 0)
            continue;
        /* The first half of a pair waits for more, or is where the text was cut off. */
        if (count == 1 && (!is_last || (units[0] & 0xfc00) == 0xd800))
            break;
        buf_byte(out, '\0');
        return in.len;
    }
    return used;
}

static bool decode_utf16(struct source *source, struct error *err)
{
    const struct slice in = source->text;
    struct buf out = {.arena = &source->arena};
    const size_t used = source_decode_utf16(&out, in, source->encoding, true);
    source->text = buf_slice(&out);
    return used == in.len || error_set(err, place_of(source, source->text, out.len),
                                       "the UTF-16 text ends in the middle of a character");
}

static bool decode(struct source *source, struct error *err)
{
    source->text = source->bytes;
    if (gzip_starts(source->text) && !unpack_gzip(source, err))
        return false;
    source->encoding = source_take_bom(&source->text);
    if (source->encoding >= ENCODING_UTF16_LE && !decode_utf16(source, err))
        return false;
    const size_t nul = slice_find_byte(source->text, '\0');
    return nul == NOT_FOUND ||
           source_has_nul(err, place_of(source, source->text, nul), source->encoding);
}

/* Stops early at an endless device such as /dev/zero. */
static bool read_all(struct source *source, int fd, size_t size_hint, struct error *err)
{
    struct buf in = {.arena = &source->arena};
    VEC_RESERVE(in.arena, in, size_hint + 1);
    for (size_t line_start = 0;;) {
        if (in.len == in.cap)
            VEC_RESERVE(in.arena, in, in.len + BLOCK);
        const ssize_t got = read(fd, in.at + in.len, in.cap - in.len);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return error_from_errno(err, source->name, "read");
        source->bytes = buf_slice(&in);
        if (got == 0)
            return true;
        in.len += (size_t)got;
        if (memchr(in.at + in.len - got, '\n', (size_t)got))
            line_start = in.len;
        if (in.len > MAX_INPUT_BYTES)
            return source_too_large(err, source->name);
        if (in.len - line_start > 2 * (size_t)MAX_LINE_BYTES)
            return source_line_too_long(err, place_of(source, source->bytes, line_start));
    }
}

static bool load(struct source *source, int fd, struct error *err)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return error_from_errno(err, source->name, "read");
    if (S_ISDIR(status.st_mode))
        return error_set(err, place_at(source->name, 0), "is a directory, not a file");
    if (!S_ISREG(status.st_mode))
        return read_all(source, fd, 0, err);
    if ((uint64_t)status.st_size > MAX_INPUT_BYTES)
        return source_too_large(err, source->name);

    const size_t size = (size_t)status.st_size;
    if (size >= WORTH_MAPPING && fd != STDIN_FILENO) {
        /* Not MAP_POPULATE, which would keep the thread of the other input waiting. */
        const char *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
        source->mapped = start != MAP_FAILED;
        if (source->mapped)
            source->bytes = (struct slice){start, size};
    }
    return source->mapped || read_all(source, fd, size, err);
}

bool source_open(struct source *source, const char *path, struct error *err)
{
    *source = (struct source){.name = path, .first_line = 1};
    const bool is_stdin = strcmp(path, "-") == 0;
    const int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_from_errno(err, path, "open");
    const bool loaded = load(source, fd, err);
    if (!is_stdin)
        close(fd);
    return loaded && decode(source, err);
}

struct opening {
    struct source *source;
    const char *path;
    bool done;
    struct error err;
};

static void *open_one(void *argument)
{
    struct opening *opening = argument;
    opening->done = source_open(opening->source, opening->path, &opening->err);
    return NULL;
}

/* Anything else may block or be refused, and an error in the first input should not wait for it. */
static bool is_large_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size >= WORTH_MAPPING &&
           (uint64_t)status.st_size <= MAX_INPUT_BYTES;
}

bool source_open_both(struct source sources[2], const char *const paths[2], struct error *err)
{
    struct opening first = {&sources[0], paths[0]}, second = {&sources[1], paths[1]};
    if (!is_large_file(paths[0]) || !is_large_file(paths[1])) {
        sources[1] = (struct source){0};
        return source_open(&sources[0], paths[0], err) && source_open(&sources[1], paths[1], err);
    }
    run_on_both(open_one, &first, &second, true);
    if (!first.done || !second.done)
        *err = first.done ? second.err : first.err;
    return first.done && second.done;
}

bool source_from_bytes(struct source *source, const char *name, struct slice bytes,
                       struct error *err)
{
    *source = (struct source){.name = name, .bytes = bytes, .first_line = 1};
    return decode(source, err);
}

void source_close(struct source *source)
{
    if (source->mapped)
        munmap((void *)source->bytes.ptr, source->bytes.len);
    arena_free(&source->arena);
    *source = (struct source){.name = source->name};
}

static void put_utf16_unit(struct buf *out, uint32_t unit, enum encoding encoding)
{
    const char low = (char)(unit & 0xff), high = (char)(unit >> 8);
    const char pair[] = {low, high, low};
    buf_add(out, (struct slice){pair + (encoding == ENCODING_UTF16_BE), 2});
}

bool source_encode(struct buf *out, struct slice text, enum encoding encoding)
{
    if (encoding < ENCODING_UTF16_LE) {
        buf_text(out, encoding == ENCODING_UTF8_BOM ? "\xef\xbb\xbf" : "");
        buf_add(out, text);
        return true;
    }
    size_t count = 0;
    uint16_t *units = u8_to_u16((const uint8_t *)text.ptr, text.len, NULL, &count);
    if (!units && errno == ENOMEM)
        out_of_memory();
    if (!units)
        return false;
    put_utf16_unit(out, 0xfeff, encoding);
    for (size_t i = 0; i < count; i++)
        put_utf16_unit(out, units[i], encoding);
    free(units);
    return true;
}
