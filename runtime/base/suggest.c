/* Suggestions by edit distance. */
#include <tabula/suggest.h>

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NAME = 63 };

static int smaller(int first, int second) { return first < second ? first : second; }

/* Case is ignored, and swapping two neighbours is one edit. */
static int distance(const char *typed, const char *known) {
    int rows = (int)strnlen(typed, LONGEST_NAME), columns = (int)strnlen(known, LONGEST_NAME);
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            int best = i + j;
            if (i && j) {
                best = cost[i - 1][j - 1] + (strncasecmp(typed + i - 1, known + j - 1, 1) != 0);
                best = smaller(best, 1 + smaller(cost[i - 1][j], cost[i][j - 1]));
            }
            if (i > 1 && j > 1 && typed[i - 1] == known[j - 2] && typed[i - 2] == known[j - 1])
                best = smaller(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[rows][columns];
}

void tb_suggestion_offer(TbSuggestion *suggestion, const char *candidate) {
    const char *name = suggestion->name;
    int length = (int)strlen(name), limit = 1 + length / 3, edits = distance(name, candidate);
    bool contained = length >= 3 && strlen(candidate) >= 3 && (strstr(candidate, name) || strstr(name, candidate));
    if (contained) edits = smaller(edits, limit);
    if (edits > (suggestion->nearest ? suggestion->edits : limit)) return;
    if (suggestion->nearest && edits == suggestion->edits && strcmp(candidate, suggestion->nearest) >= 0) return;
    suggestion->nearest = candidate;
    suggestion->edits = edits;
    snprintf(suggestion->hint, sizeof suggestion->hint, " (did you mean '%.100s'?)", candidate);
}
