/* The policy, from a table: settings, the passes that it is shown, and what it must decide. */
#include "sinkhorn/solver/policy/policy.h"
#include "support.h"

static const sbi_settings_t SETTINGS = {.epsilon = 0.01,
                                        .tolerance = 1e-4,
                                        .max_iterations = 1000,
                                        .rows = 4096,
                                        .columns = 4096,
                                        .memory_bytes = 1 << 30,
                                        .range = 100,
                                        .typical_affinity = 8,
                                        .extrapolates = true,
                                        .newton = true,
                                        .single_fits = true};

enum {
    DEAR = 1, /* double_is_dear */
    WARM = 2,
    BRIEFLY = 4, /* 5 iterations at most */
    HALF_STEPS = 8,
    /* Of every pass: */
    SHARP = 16,
    CONFINED = 32,
    WORSENS = 64, /* extrapolated, with a falling dual */
    ROUNDS = 128, /* as much as the error, even in double */
};

typedef struct {
    const char *name;
    int64_t flags;
    double epsilon; /* to begin at */
    int passes;
    double error, ratio; /* of the first pass, and of each to the last */
    struct {
        sbi_iteration_status_t status;
        double epsilon;
        sbdm_type_t type;
        bool roll_back, sparse, finer, restarted;
    } then;
} row_t;

static const row_t TABLE[] = {
    {"goes on", 0, 0.16, 2, 0.5, 0.4, {SBI_RUNNING, 0.16, .type = SBDM_FLOAT32}},
    {"divides epsilon", 0, 0.16, 1, 0.01, 1, {SBI_RUNNING, 0.04, .type = SBDM_FLOAT32}},
    {"skips a near stage", 0, 0.05, 1, 0.01, 1, {SBI_RUNNING, 0.01, .type = SBDM_FLOAT32}},
    {"measures in double", 0, 0.01, 1, 5e-5, 1, {SBI_RUNNING, 0.01, .type = SBDM_FLOAT64}},
    {"finishes", 0, 0.01, 2, 5e-5, 1, {SBI_CONVERGED, 0.01, .type = SBDM_FLOAT64}},
    {"finishes in float32", DEAR, 0.01, 2, 5e-5, 1, {SBI_CONVERGED, 0.01, .type = SBDM_FLOAT32}},
    {"rolls back",
     WORSENS,
     0.01,
     2,
     0.1,
     0.4,
     {SBI_RUNNING, 0.01, SBDM_FLOAT32, .roll_back = true}},
    {"is quick though sharp", SHARP, 0.01, 3, 0.1, 0.3, {SBI_RUNNING, 0.01, .type = SBDM_FLOAT32}},
    {"is slow and sharp",
     SHARP,
     0.01,
     2,
     0.1,
     0.8,
     {SBI_RUNNING, 0.01, SBDM_FLOAT32, .sparse = true}},
    {"waits for a stall", 0, 0.01, 9, 0.1, 0.98, {SBI_RUNNING, 0.01, .type = SBDM_FLOAT32}},
    {"stalls",
     0,
     0.01,
     30,
     0.1,
     0.98,
     {SBI_RUNNING, 0.01, SBDM_FLOAT32, .sparse = true, .finer = true}},
    {"stays with half_steps",
     HALF_STEPS,
     0.01,
     15,
     0.1,
     0.98,
     {SBI_RUNNING, 0.01, .type = SBDM_FLOAT32}},
    {"leaves half_steps",
     HALF_STEPS,
     0.01,
     65,
     0.1,
     0.98,
     {SBI_RUNNING, 0.01, SBDM_FLOAT32, .sparse = true, .finer = true}},
    {"finds a gap", CONFINED, 0.01, 4, 0.1, 0.9, {SBI_RUNNING, 1, SBDM_FLOAT64, .restarted = true}},
    {"keeps a good start", WARM, 0.01, 1, 0.3, 1, {SBI_RUNNING, 0.01, .type = SBDM_FLOAT32}},
    {"drops a poor start", WARM, 0.01, 1, 1.5, 1, {SBI_RUNNING, 0.16, .type = SBDM_FLOAT32}},
    {"leaves a last pass", BRIEFLY, 0.01, 4, 0.1, 0.9, {SBI_STOPPED, 0.01, .type = SBDM_FLOAT32}},
};

static sbi_history_t play(const row_t *row, int64_t *first_groups) {
    sbi_settings_t settings = SETTINGS;
    settings.double_is_dear = row->flags & DEAR;
    settings.warm = row->flags & WARM;
    settings.max_iterations = row->flags & BRIEFLY ? 5 : settings.max_iterations;
    settings.sweep_in_half_steps = row->flags & HALF_STEPS ? 2 : 0;
    sbi_history_t h = sbi_policy_begin(&settings, row->epsilon);
    *first_groups = h.next.groups;
    for (int k = 0; k < row->passes && h.status == SBI_RUNNING; k++) {
        const double error = row->error * pow(row->ratio, k);
        const sbi_statistics_t statistics = {
            error,
            row->flags & WORSENS ? -k : k,
            .rounding = {1e-6, row->flags & ROUNDS ? error : 1e-15},
            .sharpness = row->flags & SHARP ? 0.9 : 0.1,
            .work = 4096.0 * 4096,
            .with_cost = h.next.with_cost,
            .extrapolated = k > 0,
            .confined = row->flags & CONFINED};
        h = sbi_policy_next(&settings, h, &statistics);
    }
    return h;
}

static void each_history_gets_its_decision(void **state) {
    (void)state;
    for (const row_t *row = TABLE; row < TABLE + COUNT(TABLE); row++) {
        int64_t groups;
        const sbi_history_t h = play(row, &groups);
        if (h.status != row->then.status || fabs(h.next.epsilon - row->then.epsilon) > 1e-12 ||
            h.next.type != row->then.type || h.roll_back != row->then.roll_back ||
            h.next.sparse != row->then.sparse || (h.next.groups > groups) != row->then.finer ||
            h.restarted != row->then.restarted)
            fail_msg("%s: status %d, epsilon %g, type %d, roll back %d, sparse %d, groups %d, "
                     "restarted %d",
                     row->name, h.status, h.next.epsilon, h.next.type, h.roll_back, h.next.sparse,
                     (int)h.next.groups, h.restarted);
    }
}

static void it_gives_up_long_before_the_limit_when_rounding_leaves_no_hope(void **state) {
    (void)state;
    const sbi_history_t h = play(&(row_t){"", ROUNDS, 0.01, 1000, 1e-3, 1, {0}}, &(int64_t){0});
    assert_int_equal(h.status, SBI_STOPPED);
    assert_between((double)h.iterations, 100, 500);
}

static void groups_stay_within_the_memory(void **state) {
    (void)state;
    sbi_settings_t settings = SETTINGS;
    for (settings.memory_bytes = 1 << 24; settings.memory_bytes < 1 << 28;
         settings.memory_bytes *= 2)
        assert_between(sbi_group_bytes(sbi_most_groups(&settings), settings.columns),
                       0.4 * (double)settings.memory_bytes, 0.5 * (double)settings.memory_bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_history_gets_its_decision),
        TEST(it_gives_up_long_before_the_limit_when_rounding_leaves_no_hope),
        TEST(groups_stay_within_the_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
