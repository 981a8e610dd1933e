#include "runs/ui/terminal.h"

#include "base/core/thread.h"

#if HAVE_CURSES
#include "base/core/utf8.h"
#include "runs/ui/internal.h"

#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>
#define NCURSES_WIDECHAR 1
#define NCURSES_NOMACROS 1
#include <curses.h>

/* Curses may not be called from a signal handler, so what it would do is prepared here. A handler
 * can only reach a global. */
static struct {
    volatile sig_atomic_t needed;
    struct termios modes;
    char text[256];
} rescue;

static const int fatal_signals[] = {SIGHUP, SIGINT,  SIGQUIT, SIGTERM, SIGPIPE, SIGABRT,
                                    SIGFPE, SIGSEGV, SIGUSR1, SIGUSR2, SIGALRM};

static void restore_terminal(void)
{
    if (rescue.needed && write(STDOUT_FILENO, rescue.text, strlen(rescue.text)) >= 0)
        tcsetattr(STDOUT_FILENO, TCSANOW, &rescue.modes);
    rescue.needed = false;
}

static void die_of(int signal_number)
{
    restore_terminal();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* Curses itself takes care of a suspend and a resize. */
static void prepare_rescue(bool with_interrupt)
{
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    size_t len = (size_t)snprintf(rescue.text, sizeof rescue.text, "%s",
                                  has_mouse() ? "\033[?1006;1000l" : "");
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        const char *text = tigetstr(capabilities[i]);
        const size_t without_padding = text ? strcspn(text, "$") : 0;
        if (text && len + without_padding < sizeof rescue.text)
            len += (size_t)snprintf(rescue.text + len, without_padding + 1, "%s", text);
    }
    rescue.needed = true;
    atexit(restore_terminal);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        if ((with_interrupt || fatal_signals[i] != SIGINT) &&
            signal(fatal_signals[i], die_of) == SIG_IGN)
            signal(fatal_signals[i], SIG_IGN);
}

/* For a terminal that is not in UTF-8. Each stand-in is as wide as its character. */
static void paint_ascii(struct slice text)
{
    static const wchar_t symbols[] = L"─━▸▾▶✗→←↓↑×…";
    static const char stand_ins[] = "-=+->X><v^x~";
    uint32_t code = 0;
    for (size_t len = 0; (len = utf8_decode(text, &code)) > 0; text = slice_from(text, len)) {
        const wchar_t *symbol = wcschr(symbols, (wchar_t)code);
        for (unsigned width = utf8_code_width(code); width > 0; width--)
            waddch(stdscr, code < 0x80 ? code : symbol ? (chtype)stand_ins[symbol - symbols] : '?');
    }
}

static void paint(struct browser *browser, bool colour)
{
    static const attr_t looks[STYLES] = {A_NORMAL, A_DIM, A_BOLD, A_BOLD, A_NORMAL, A_NORMAL};
    const bool is_utf8 = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    struct arena arena = {0};
    struct sheet screen = {&arena};
    browser_resize(browser, (size_t)getmaxx(stdscr), (size_t)getmaxy(stdscr));
    browser_draw(browser, &screen);
    werase(stdscr);
    for (size_t row = 0; row < screen.lines.len; row++) {
        const struct sheet_line *line = &screen.lines.at[row];
        wmove(stdscr, (int)row, 0);
        for (size_t i = 0; i < line->pieces.len; i++) {
            const struct piece *piece = &line->pieces.at[i];
            const bool coloured = colour && piece->style >= STYLE_BAD && !line->inverted;
            wattr_set(stdscr, line->inverted ? A_REVERSE : looks[piece->style],
                      (short)(coloured ? piece->style : 0), NULL);
            if (is_utf8)
                waddnstr(stdscr, piece->text.ptr, (int)piece->text.len);
            else
                paint_ascii(piece->text);
        }
    }
    wrefresh(stdscr);
    arena_free(&arena);
}

static void read_mouse(struct browser *browser)
{
    MEVENT event;
    if (getmouse(&event) != OK)
        return;
    if (event.bstate & BUTTON4_PRESSED)
        browser_mouse(browser, MOUSE_WHEEL_UP, (size_t)event.y);
    else if (event.bstate & BUTTON5_PRESSED)
        browser_mouse(browser, MOUSE_WHEEL_DOWN, (size_t)event.y);
    else if (event.bstate & BUTTON1_PRESSED)
        browser_mouse(browser, MOUSE_CLICK, (size_t)event.y);
}

/* False if no key came. */
static bool read_key(struct browser *browser)
{
    static const uint32_t keys[][2] = {{KEY_UP, PRESS_UP},         {KEY_DOWN, PRESS_DOWN},
                                       {KEY_LEFT, PRESS_LEFT},     {KEY_RIGHT, PRESS_RIGHT},
                                       {KEY_PPAGE, PRESS_PAGE_UP}, {KEY_NPAGE, PRESS_PAGE_DOWN},
                                       {KEY_HOME, PRESS_HOME},     {KEY_BACKSPACE, PRESS_BACKSPACE},
                                       {KEY_END, PRESS_END},       {KEY_BTAB, PRESS_BACK_TAB},
                                       {KEY_ENTER, '\n'}};
    wint_t key = 0;
    errno = 0;
    const int kind = wget_wch(stdscr, &key);
    if (kind == ERR) /* the terminal is gone, unless a signal or a stray byte came */
        browser->done = errno != EINTR && errno != EILSEQ && !is_nodelay(stdscr);
    else if (kind == OK)
        browser_key(browser, key == 0x7f || key == '\b' ? PRESS_BACKSPACE : key);
    else if (key == KEY_MOUSE)
        read_mouse(browser);
    for (size_t i = 0; kind == KEY_CODE_YES && i < COUNT_OF(keys); i++)
        if (keys[i][0] == (uint32_t)key)
            browser_key(browser, keys[i][1]);
    return kind != ERR;
}

/* The editor's name is the user's own shell command. The path and the line are only arguments. */
static void run_editor(struct browser *browser, int keyboard, struct follow *follow)
{
    static const char script[] =
        "editor=${VISUAL:-${EDITOR:-vi}}; name=${editor%% *}; case ${name##*/} in "
        "code|codium|cursor) eval \"$editor\" '-g \"$1:$2\"';; "
        "subl|zed|hx) eval \"$editor\" '\"$1:$2\"';; "
        "*) eval \"$editor\" '\"+$2\" \"$1\"';; esac";
    char line[16];
    snprintf(line, sizeof line, "%u", browser->to_edit.line);
    browser->to_edit.line = 0;
    endwin();
    rescue.needed = false;
    const pid_t child = fork();
    if (child == 0) {
        dup2(keyboard, STDIN_FILENO);
        execl("/bin/sh", "sh", "-c", script, "sh", browser->to_edit.file.ptr, line, (char *)NULL);
        _exit(127);
    }
    static const int the_editors[] = {SIGINT, SIGQUIT, SIGTSTP};
    struct sigaction before[COUNT_OF(the_editors)];
    for (size_t i = 0; i < COUNT_OF(the_editors); i++)
        sigaction(the_editors[i],
                  &(struct sigaction){.sa_handler = the_editors[i] == SIGTSTP ? SIG_DFL : SIG_IGN},
                  &before[i]);
    int status = -1;
    /* A job that writes into a pipe would stall if nothing read it. */
    pid_t waited = 0;
    while (child > 0 && follow && !follow->ended && !(waited = waitpid(child, &status, WNOHANG)))
        follow_step(follow, -1);
    while (child > 0 && waited <= 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    for (size_t i = 0; i < COUNT_OF(the_editors); i++)
        sigaction(the_editors[i], &before[i], NULL);
    rescue.needed = true;
    if (status != 0)
        browser_say(browser, "The editor failed; check $VISUAL and $EDITOR.");
}

static bool start_colours(void)
{
    if (!has_colors() || start_color() != OK)
        return false;
    const short background = use_default_colors() == OK ? -1 : COLOR_BLACK;
    init_pair(STYLE_BAD, COLOR_RED, background);
    init_pair(STYLE_GOOD, COLOR_GREEN, background);
    init_pair(STYLE_INFO, COLOR_CYAN, background);
    return true;
}

static void browse(const struct browsing *browsing, FILE *keyboard)
{
    struct browser browser;
    browser_open(&browser, browsing->findings, browsing->filter);
    while (!browser.done) {
        paint(&browser, browsing->colour);
        read_key(&browser);
        if (browser.to_edit.line > 0)
            run_editor(&browser, fileno(keyboard), NULL);
    }
    browser_close(&browser);
}

/* What is there already decides the first screen, unless reading it takes long. */
static void catch_up(struct follow *follow)
{
    enum { MOST_MILLISECONDS = 300 };
    const uint64_t end = clock_milliseconds() + MOST_MILLISECONDS;
    while (follow->is_behind && !follow->ended && clock_milliseconds() < end)
        follow_step(follow, -1);
}

/* News shows at once. The lists take time for the whole run, so they get a fixed share of it. */
static bool refresh_lists(struct live_browser *live, uint64_t *not_before)
{
    enum { SHARE = 10, LEAST_MILLISECONDS = 50 };
    const uint64_t start = clock_milliseconds();
    if (live->version == live->browser.follow->version || start < *not_before)
        return false;
    live_browser_update(live);
    *not_before = start + LEAST_MILLISECONDS + (clock_milliseconds() - start) * SHARE;
    return true;
}

static void browse_live(const struct browsing *browsing, FILE *keyboard)
{
    struct follow *follow = browsing->follow;
    struct live_browser live;
    struct browser *browser = &live.browser;
    catch_up(follow);
    live_browser_open(&live, follow, browsing->filter);
    nodelay(stdscr, true);
    uint64_t next_refresh = 0;
    for (bool changed = true; !browser->done && !follow->failed && !browsing->stops(follow);) {
        if (changed)
            paint(browser, browsing->colour);
        const size_t news = follow->news_list.all.len;
        const bool had_ended = follow->ended;
        changed = read_key(browser);
        if (browser->to_edit.line > 0)
            run_editor(browser, fileno(keyboard), follow);
        if (!changed)
            follow_step(follow, fileno(keyboard));
        changed |= refresh_lists(&live, &next_refresh) || follow->news_list.all.len != news ||
                   follow->ended != had_ended;
    }
    live_browser_close(&live);
}

static void set_modes(void)
{
    cbreak();
    noecho();
    keypad(stdscr, true);
    set_escdelay(25);
    curs_set(0);
    mouseinterval(0);
    mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
}

bool terminal_browse(struct browsing browsing)
{
    FILE *keyboard = tcgetattr(STDOUT_FILENO, &rescue.modes) == 0 ? fopen("/dev/tty", "re") : NULL;
    if (!keyboard)
        return false;
    setlocale(LC_CTYPE, "");
    SCREEN *screen = newterm(NULL, stdout, keyboard);
    const bool can_browse = screen && tigetstr("cup");
    if (can_browse) {
        set_modes();
        prepare_rescue(!browsing.follow);
        browsing.colour = browsing.colour && start_colours();
        (browsing.follow ? browse_live : browse)(&browsing, keyboard);
    }
    if (screen) {
        endwin();
        rescue.needed = false;
        delscreen(screen);
    }
    fclose(keyboard);
    return can_browse;
}
#else
bool terminal_browse(struct browsing browsing)
{
    (void)browsing;
    return false;
}
#endif
