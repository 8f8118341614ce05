#include "sinkhorn/solver/steps/laplacian.h"
#include "support.h"

/* A ring with chords, whose weights span twelve decades. */
static void a_known_solution_is_recovered(void **state) {
    sbdm_context_t *context = *state;
    for (int32_t nodes = 2; nodes < 3000; nodes *= 10) {
        const sbi_graph_t graph = {nodes, 3 * (int64_t)nodes,
                                   memory(3 * (int64_t)nodes, sizeof(sbi_edge_t)), doubles(nodes)};
        double *truth = normal_doubles(nodes), *side = doubles(nodes), *got = doubles(nodes);
        graph.ground[0] = 1;
        side[0] = truth[0];
        for (int32_t k = 0; k < graph.count; k++) {
            const int32_t from = k % nodes,
                          to = (from + 1 + (k < nodes ? 0 : (int32_t)(uniform() * (nodes - 1)))) %
                               nodes;
            graph.edges[k] =
                (sbi_edge_t){{from, to}, pow(10, k < nodes ? -3 * uniform() : -12 * uniform())};
            side[from] += graph.edges[k].weight * (truth[from] - truth[to]);
            side[to] -= graph.edges[k].weight * (truth[from] - truth[to]);
        }
        assert_ok(sbi_laplacian_solve(context, &context->scratch, &graph, side, 1e-9, got));
        for (int32_t i = 0; i < nodes; i++)
            assert_near(got[i], truth[i], 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_known_solution_is_recovered)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
