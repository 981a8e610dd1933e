#include "base/render/style.h"

#include "base/core/escape.h"
#include "base/core/utf8.h"

#define SELECT(number) "\033[" #number "m"

static const char *const sequences[] = {
    [STYLE_PLAIN] = "",
    [STYLE_DIM] = SELECT(2),
    [STYLE_BOLD] = SELECT(1),
    [STYLE_BAD] = SELECT(1) SELECT(31),
    [STYLE_GOOD] = SELECT(32),
    [STYLE_INFO] = SELECT(36),
    [STYLE_REMOVED] = SELECT(31),
    [STYLE_WARN] = SELECT(33),
    [STYLE_PROMPT] = SELECT(1) SELECT(34),
};
_Static_assert(COUNT_OF(sequences) == STYLES, "one sequence per style");
static const char reverse[] = SELECT(7), reset[] = SELECT(0);

void style_write_piece(FILE *out, bool colour, struct piece piece)
{
    const bool styled = colour && (piece.marked || piece.style != STYLE_PLAIN);
    if (styled) {
        fputs(piece.marked ? reverse : "", out);
        fputs(sequences[piece.style], out);
    }
    escape_write(out, piece.text, ESCAPE_TERMINAL);
    if (styled)
        fputs(reset, out);
}

void style_write(FILE *out, bool colour, enum style style, struct slice text)
{
    style_write_piece(out, colour, (struct piece){style, text});
}

void style_carets(struct buf *out, struct piece piece)
{
    for (struct slice rest = escape_copy(out->arena, piece.text, ESCAPE_TERMINAL); rest.len > 0;) {
        const struct slice run = slice_upto(rest, slice_find_byte(rest, '\t'));
        for (size_t width = utf8_width(run); width > 0; width--)
            buf_byte(out, piece.marked ? '^' : ' ');
        buf_text(out, run.len < rest.len ? "\t" : "");
        rest = slice_from(rest, run.len + 1);
    }
}
