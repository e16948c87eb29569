/* What streams and graphs share: a capture makes the one from the other. */
#ifndef GPUSIM_GRAPH_H
#define GPUSIM_GRAPH_H

#include "driver.h"

enum { MAX_MEMBERS = 64 };

/* For each stream of a capture, how many of its nodes come before this point. */
typedef struct {
    uint32_t nodes[MAX_MEMBERS];
} Progress;

typedef struct {
    Work work;
    uint32_t member;
    Progress progress; /* itself included */
} Node;

/* Each stream of the capture is a branch. The origin's runs on the track of the stream that launches the graph. */
struct CUgraph_st {
    LIST(Node) nodes;
    uint32_t branches;
    uint32_t tracks[MAX_MEMBERS]; /* this and the next are an executable graph's */
    Frontier last_launch;
};

/* ---- driver_graph.c ---- */

void sim_add_node(CUgraph graph, Node node); /* copies a kernel's parameters */
void sim_destroy_graph(void *object);
bool sim_is_transfer(const Work *work);

/* Runs the piece of `track` that `frontier` ends with. */
CUresult sim_run_work(const Work *work, uint32_t track, const Frontier *frontier, bool captured);

/* ---- driver_stream.c ---- */

CUresult sim_use_idle_stream(CUstream stream); /* fails unless it is live and not capturing */

/* sim_begin_action and sim_end_action, for a stream of the current device. */
Queue *sim_begin_on(CUstream stream);
void sim_end_on(const Queue *queue);

#endif
