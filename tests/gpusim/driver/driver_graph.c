/* Graphs, and the running of work. An executable graph is a copy. */
#include "graph.h"

#include <stdlib.h>

void sim_add_node(CUgraph graph, Node node) {
    Work *work = &node.work;
    if (work->kind == WORK_KERNEL)
        work->launch.parameters = memcpy(sim_allocate(work->size), work->launch.parameters, work->size);
    *PUSH(graph->nodes) = node;
    if (node.member >= graph->branches) graph->branches = node.member + 1;
}

void sim_destroy_graph(void *object) {
    CUgraph graph = object;
    for (uint32_t index = 0; index < graph->nodes.count; index++)
        free(graph->nodes.items[index].work.launch.parameters);
    free(graph->last_launch.items);
    free(graph->nodes.items);
    free(graph);
}

bool sim_is_transfer(const Work *work) { return work->kind != WORK_KERNEL && work->kind != WORK_COLLECTIVE; }

CUresult sim_run_work(const Work *work, uint32_t track, const Frontier *frontier, bool captured) {
    static const char *const names[] = {[WORK_UPLOAD] = "an upload",
                                        [WORK_DOWNLOAD] = "a download",
                                        [WORK_COPY] = "a copy",
                                        [WORK_FILL] = "a fill",
                                        [WORK_COLLECTIVE] = "a collective"};
    Actor actor = {names[work->kind], sim_device()->order.context, track, frontier};
    if (work->kind == WORK_KERNEL) return sim_run_kernel(work, actor);
    if (work->kind == WORK_COLLECTIVE) {
        sim_run_collective(&work->collective, &actor);
        return CUDA_SUCCESS;
    }
    CUresult status = sim_check_transfer(work, captured);
    if (status == CUDA_SUCCESS) sim_run_transfer(work, &actor);
    return status;
}

/* A launch follows the stream's earlier work and the graph's last launch, in whichever stream that was. */
static CUresult run_graph(CUgraph graph, Queue *queue) {
    CUresult status = CUDA_SUCCESS;
    Frontier frontier = {0};
    graph->tracks[0] = queue->track;
    sim_join(&queue->frontier, &graph->last_launch);
    for (uint32_t index = 0; index < graph->nodes.count && status == CUDA_SUCCESS && !sim_device()->fault; index++) {
        const Node *node = &graph->nodes.items[index];
        sim_assign(&frontier, &queue->frontier);
        for (uint32_t member = 0; member < graph->branches; member++)
            sim_advance(&frontier, graph->tracks[member], node->progress.nodes[member]);
        status = sim_run_work(&node->work, graph->tracks[node->member], &frontier, true);
        sim_join(&graph->last_launch, &frontier);
    }
    sim_join(&queue->frontier, &graph->last_launch);
    sim_assign(&graph->last_launch, &queue->frontier);
    free(frontier.items);
    return status;
}

CUresult cuGraphGetNodes(CUgraph hGraph, CUgraphNode *nodes, size_t *numNodes) {
    ENTER(NEEDS_HEALTH);
    CUresult status = numNodes ? sim_require_handle(HANDLE_GRAPH, hGraph) : CUDA_ERROR_INVALID_VALUE;
    if (status != CUDA_SUCCESS) return status;
    for (size_t index = 0; nodes && index < *numNodes; index++)
        nodes[index] = index < hGraph->nodes.count ? &hGraph->nodes.items[index].work : NULL;
    if (!nodes || *numNodes > hGraph->nodes.count) *numNodes = hGraph->nodes.count;
    return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetType(CUgraphNode hNode, CUgraphNodeType *type) {
    ENTER(NEEDS_HEALTH);
    if (!hNode || !type) return CUDA_ERROR_INVALID_VALUE;
    *type = !sim_is_transfer(hNode)    ? CU_GRAPH_NODE_TYPE_KERNEL
            : hNode->kind == WORK_FILL ? CU_GRAPH_NODE_TYPE_MEMSET
                                       : CU_GRAPH_NODE_TYPE_MEMCPY;
    return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *phGraphExec, CUgraph hGraph, unsigned long long flags) {
    ENTER(NEEDS_HEALTH);
    (void)flags;
    CUresult status = phGraphExec ? sim_require_handle(HANDLE_GRAPH, hGraph) : CUDA_ERROR_INVALID_VALUE;
    if (status != CUDA_SUCCESS) return status;
    CUgraph copy = sim_allocate(sizeof *copy);
    for (uint32_t index = 0; index < hGraph->nodes.count; index++) sim_add_node(copy, hGraph->nodes.items[index]);
    for (uint32_t member = 1; member < copy->branches; member++)
        copy->tracks[member] = sim_new_track(&sim_device()->order);
    sim_counters.graph_nodes += copy->nodes.count;
    sim_add_handle(HANDLE_GRAPH_EXEC, copy, 0, sim_destroy_graph);
    *phGraphExec = (CUgraphExec)copy;
    return CUDA_SUCCESS;
}

CUresult cuGraphUpload(CUgraphExec hGraphExec, CUstream hStream) {
    ENTER(NEEDS_HEALTH);
    CUresult status = sim_require_handle(HANDLE_GRAPH_EXEC, hGraphExec);
    return status == CUDA_SUCCESS ? sim_use_idle_stream(hStream) : status;
}

CUresult cuGraphLaunch(CUgraphExec hGraphExec, CUstream hStream) {
    ENTER(NEEDS_HEALTH);
    CUresult status = sim_require_handle(HANDLE_GRAPH_EXEC, hGraphExec);
    if (status == CUDA_SUCCESS) status = sim_use_idle_stream(hStream);
    if (status != CUDA_SUCCESS) return status;
    sim_counters.graph_launches++;
    Queue *queue = sim_begin_on(hStream);
    status = run_graph((CUgraph)hGraphExec, queue);
    sim_end_on(queue);
    return status;
}

CUresult cuGraphDestroy(CUgraph hGraph) {
    ENTER(NEEDS_CONTEXT);
    return sim_destroy_handle(HANDLE_GRAPH, hGraph);
}

CUresult cuGraphExecDestroy(CUgraphExec hGraphExec) {
    ENTER(NEEDS_CONTEXT);
    return sim_destroy_handle(HANDLE_GRAPH_EXEC, hGraphExec);
}
