/* Infers a simulator's parameters from its output, and checks the answer on held-out simulations.
 * The simulator is a two-link arm with unknown angles, of which only the hand is seen.
 *
 *     posterior picture.png [training steps]
 */
#include "example.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SIMULATIONS = 10000,
    HELD_OUT = 200,
    OBSERVATIONS = 3,
    DRAWS = 1500,
    RANK_DRAWS = 100,
    BINS = 10,
    PANEL = 240,
};

static const double REACH = 3, BLUR = 0.04; /* the angles' limit, and the noise in the hand */
static const uint32_t BLUE = 0x2f7ed8, ORANGE = 0xd9480f, GREY = 0xb0b0b0;

static double angles[SIMULATIONS + HELD_OUT][2], hands[SIMULATIONS + HELD_OUT][2];
static double drawn[OBSERVATIONS][DRAWS][2], ranks[HELD_OUT][2];

static void simulate(sbdm_context_t *context) {
    const sbdm_output_t prior = sbdm_output_f64(angles[0], SIMULATIONS + HELD_OUT, 2);
    const sbdm_output_t noise = sbdm_output_f64(hands[0], SIMULATIONS + HELD_OUT, 2);
    check(context, sbdm_noise_uniform(context, NULL, &prior));
    check(context, sbdm_noise_normal(context, NULL, &noise));
    for (int i = 0; i < SIMULATIONS + HELD_OUT; i++) {
        const double shoulder = angles[i][0] = REACH * (2 * angles[i][0] - 1);
        const double elbow = angles[i][1] = REACH * (2 * angles[i][1] - 1);
        hands[i][0] = cos(shoulder) + 0.7 * cos(shoulder + elbow) + BLUR * hands[i][0];
        hands[i][1] = sin(shoulder) + 0.7 * sin(shoulder + elbow) + BLUR * hands[i][1];
    }
}

static void draw_posterior(picture_t picture, int k) {
    const plot_t plot = {picture, (k + 0.5) * PANEL, 0.5 * PANEL, 0.45 * PANEL / REACH};
    const double corners[][2] = {
        {-REACH, -REACH}, {-REACH, REACH}, {REACH, REACH}, {REACH, -REACH}};
    for (int side = 0; side < 4; side++)
        plot_line(plot, corners[side], corners[(side + 1) % 4], GREY, 1);
    for (int i = 0; i < DRAWS; i++)
        plot_dot(plot, drawn[k][i], BLUE);
    const double *truth = angles[SIMULATIONS + k];
    plot_line(plot, (double[]){truth[0], -REACH}, (double[]){truth[0], REACH}, ORANGE, 0.6);
    plot_line(plot, (double[]){-REACH, truth[1]}, (double[]){REACH, truth[1]}, ORANGE, 0.6);
}

static void draw_ranks(picture_t picture, int column) {
    const int left = OBSERVATIONS * PANEL + PANEL / 12, bar = PANEL / 12,
              bottom = (column + 1) * PANEL / 2 - PANEL / 20, expected = PANEL / 4;
    int counts[BINS] = {0};
    for (int i = 0; i < HELD_OUT; i++)
        counts[(int)(ranks[i][column] * BINS)]++;
    for (int x = 0; x < BINS * bar; x++) {
        for (int y = 0; x % bar > 0 && y < counts[x / bar] * BINS * expected / HELD_OUT; y++)
            picture_blend(picture, left + x, bottom - y, BLUE, 0.7);
        picture_blend(picture, left + x, bottom - expected, ORANGE, 1);
    }
}

int main(int count, char **words) {
    if (count < 2) {
        (void)fputs("usage: posterior picture.png [training steps]\n", stderr);
        return EXIT_FAILURE;
    }
    sbdm_context_t *context = start_context();
    simulate(context);
    const sbdm_input_t parameters = sbdm_input_f64(angles[0], SIMULATIONS, 2),
                       outputs = sbdm_input_f64(hands[0], SIMULATIONS, 2);
    const sbdm_training_options_t training = {sizeof training,
                                              .steps = count > 2 ? strtoll(words[2], NULL, 10) : 0};
    sbdm_posterior_t *posterior;
    check(context, sbdm_posterior_create(context, NULL, &posterior));
    check(context, sbdm_posterior_fit(context, posterior, &parameters, &outputs, 0, &training));

    /* One call draws for every observation. */
    const sbdm_input_t observed = sbdm_input_f64(hands[SIMULATIONS], OBSERVATIONS, 2);
    const sbdm_output_t posteriors = sbdm_output_f64(drawn[0][0], (int64_t)OBSERVATIONS * DRAWS, 2);
    check(context, sbdm_posterior_sample(context, posterior, &observed, NULL, &posteriors));

    const sbdm_input_t truths = sbdm_input_f64(angles[SIMULATIONS], HELD_OUT, 2),
                       seen = sbdm_input_f64(hands[SIMULATIONS], HELD_OUT, 2);
    const sbdm_output_t ranked = sbdm_output_f64(ranks[0], HELD_OUT, 2);
    sbdm_calibration_t c = {.size = sizeof c};
    check(context, sbdm_posterior_calibration(context, posterior, &truths, &seen, RANK_DRAWS, NULL,
                                              &ranked, &c));
    printf(
        "The central 50%% and 90%% of the posteriors hold %.1f%% and %.1f%% of the true angles.\n"
        "A right model's ranks would be this uneven with a chance of up to %.2f.\n",
        100 * c.coverage_50, 100 * c.coverage_90, c.p_value);

    const picture_t picture = picture_new((OBSERVATIONS + 1) * PANEL, PANEL);
    for (int k = 0; k < OBSERVATIONS; k++)
        draw_posterior(picture, k);
    for (int column = 0; column < 2; column++)
        draw_ranks(picture, column);
    picture_finish(picture, words[1]);
    printf("Three posteriors with their true angles, and the ranks: %s\n", words[1]);
    sbdm_posterior_destroy(posterior);
    sbdm_context_destroy(context);
    return EXIT_SUCCESS;
}
