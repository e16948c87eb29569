/* Times windows of iterations, and now and then one of them in the other way. */
#include "pace.h"

enum { SPACING = 32 }; /* one window in so many is a trial */

/* Threads always pay for an iteration longer than BRIEF. The other way must take less than this share of the time. */
static const double WINDOW_SECONDS = 4e-3, BRIEF_SECONDS = 1e-3, WORTH_CHANGING = 0.95;

void tb_pace(TbPace *pace, double now) {
    if (!pace->iterations++) pace->began = now;
    if (now - pace->began < WINDOW_SECONDS) return;
    double each = (now - pace->began) / (pace->iterations - 1);
    if (pace->trying) {
        pace->alone ^= each > WORTH_CHANGING * pace->usual;
        pace->trying = false;
    } else if (each > BRIEF_SECONDS) {
        pace->alone = false;
    } else if (++pace->windows % SPACING == 2) {
        pace->alone = !pace->alone;
        pace->trying = true;
        pace->usual = each;
    }
    pace->iterations = 1;
    pace->began = now;
}
