/* Times windows of iterations, and now and then one of them in the other way. */
#include "pace.h"

enum { SPACING = 32 }; /* after a trial, so many times its length pass before the next */

/* Threads always pay where a launch is longer than BRIEF on average. The other way must take less than this share of
 * the time. */
static const double WINDOW_SECONDS = 4e-3, BRIEF_SECONDS = 1e-4, WORTH_CHANGING = 0.95;

void tb_pace(TbPace *pace, double now) {
    if (!pace->iterations++) pace->began = now;
    double window = now - pace->began;
    if (window < WINDOW_SECONDS) return;
    double each = window / (pace->iterations - 1);
    bool is_brief = window < BRIEF_SECONDS * (double)pace->launches;
    if (pace->trying) {
        pace->alone ^= each > WORTH_CHANGING * pace->usual;
        pace->trying = false;
        pace->next_trial = now + SPACING * window;
    } else if ((pace->alone || is_brief) && pace->next_trial > 0 && now >= pace->next_trial) {
        pace->alone = !pace->alone;
        pace->trying = true;
        pace->usual = each;
    }
    if (pace->next_trial == 0) pace->next_trial = now; /* the first window has cold caches */
    pace->iterations = 1;
    pace->launches = 0;
    pace->began = now;
}
