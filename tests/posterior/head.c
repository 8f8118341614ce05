/* A likelihood's head is a density, and its loss has the gradient that it writes. */
#include "support.h"

#include "posterior/head.h"

static float *some_outputs(const sbi_head_t *head) {
    float *outputs = floats(sbi_head_width(head));
    for (int64_t k = 0; k < sbi_head_width(head); k++)
        outputs[k] = (float)(0.3 * normal());
    return outputs;
}

static void failure_and_the_density_total_one(void **state) {
    (void)state;
    enum {
        SIDE = 300
    };
    const sbi_head_t head = {2, SBI_MOST_HEAD_COMPONENTS, true, 0.2};
    const float centre[2] = {0}, step = 0.08f;
    sbi_law_t law;
    sbi_read_law(&head, some_outputs(&head), &law);
    double total = exp(law.log_failure), sum = 0;
    float(*points)[2] = (void *)floats((int64_t)2 * SIDE * SIDE);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int cell[2] = {i / SIDE - SIDE / 2, i % SIDE - SIDE / 2};
        for (int k = 0; k < 2; k++)
            points[i][k] = step * (float)cell[k];
        const double value = sbi_law_log_density(&law, 1, points[i], centre);
        total += exp(value) * step * step;
        sum += value;
    }
    assert_near(total, 1, 1e-4);
    assert_near(sbi_law_log_density(&law, (int64_t)SIDE * SIDE, points[0], centre) / sum, 1, 1e-9);
}

static void the_gradient_matches_differences(void **state) {
    (void)state;
    for (int kind = 0; kind < 8; kind++) {
        const sbi_head_t head = {3, kind % 2 ? SBI_MOST_HEAD_COMPONENTS : 1, kind / 2 % 2, 0.1};
        const size_t width = (size_t)sbi_head_width(&head), bytes = width * sizeof(float);
        const float targets[] = {0.7f, -1.2f, 0.4f, kind < 4 ? 0 : 1},
                    *outputs = some_outputs(&head), h = 0.01f;
        float *gradient = memcpy(some_outputs(&head), outputs, bytes), *moved = some_outputs(&head);
        sbi_head_loss(&head, targets, gradient);
        for (size_t k = 0; k < width; k++) {
            double losses[2];
            for (int side = 0; side < 2; side++) {
                memcpy(moved, outputs, bytes);
                moved[k] += side ? h : -h;
                losses[side] = sbi_head_loss(&head, targets, moved);
            }
            assert_near(gradient[k], (losses[1] - losses[0]) / (2 * h), 2e-3);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(failure_and_the_density_total_one),
                                       TEST(the_gradient_matches_differences)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
