//! Transport from the points 0 and 1 to the same two, shifted by 2.

mod support;

use sbdm::*;
use std::sync::{mpsc, Arc};
use support::*;

const EPSILON: f64 = 0.5;
const COST: [f64; 4] = [4.0, 9.0, 1.0, 4.0];

fn tight() -> SinkhornOptions {
    SinkhornOptions {
        tolerance: 1e-10,
        ..Default::default()
    }
}

fn solved(context: &mut Context) -> Sinkhorn {
    let (source, target) = (
        Matrix::vector(&[0.0f32, 1.0]),
        Matrix::vector(&[2.0f64, 3.0]),
    );
    let mut solver = Sinkhorn::new(context).unwrap();
    solver
        .solve_points(
            context,
            source,
            target,
            Weights::default(),
            EPSILON,
            &tight(),
        )
        .unwrap();
    solver
}

/// The mass off the diagonal, from P₀₀P₁₁ / (P₀₁P₁₀) = e^{2/ε}.
fn crossing() -> f64 {
    1.0 / (1.0 + (1.0 / EPSILON).exp())
}

#[test]
fn the_plan_and_potentials_have_their_closed_form() {
    let context = &mut context();
    let solver = solved(context);
    assert_near(
        solver.result(context).unwrap().transport_cost,
        4.0 + crossing(),
        1e-8,
    );
    let (mut f, mut g, mut row) = ([0.0; 2], [0.0; 2], [0.0; 2]);
    solver
        .potential(context, Side::Source, MatrixMut::vector(&mut f))
        .unwrap();
    solver
        .potential(context, Side::Target, MatrixMut::vector(&mut g))
        .unwrap();
    solver
        .plan(context, 1, MatrixMut::new(&mut row, 1, 2).unwrap())
        .unwrap();
    assert_near(row[0], crossing() / 2.0, 1e-8);
    assert_near(
        row[1],
        ((f[1] + g[1] - COST[3]) / EPSILON).exp() / 4.0,
        1e-8,
    );
}

#[test]
fn a_cost_matrix_gets_the_given_marginals() {
    let context = &mut context();
    let weights = Weights {
        source: Some(Matrix::vector(&[0.2, 0.8])),
        target: Some(Matrix::vector(&[0.7, 0.3])),
    };
    let options = SinkhornOptions {
        initial_target_potential: vec![1.0, 2.0],
        ..tight()
    };
    let mut solver = Sinkhorn::new(context).unwrap();
    solver
        .solve_cost(
            context,
            Matrix::new(&COST, 2, 2).unwrap(),
            weights,
            EPSILON,
            &options,
        )
        .unwrap();
    for (side, first) in [(Side::Source, 0.2), (Side::Target, 0.7)] {
        let (ones, mut sums) = (Matrix::vector(&[1.0; 2]), [0.0; 2]);
        solver
            .apply(context, side, ones, MatrixMut::vector(&mut sums))
            .unwrap();
        assert_near(sums[0], first, 1e-8);
    }
    assert_eq!(
        solver.divergence(context).unwrap_err().status(),
        Status::Unsupported
    );
}

#[test]
fn pairs_follow_the_plan() {
    let context = &mut context();
    let solver = solved(context);
    let pairs = solver.draw_pairs(context, 1, 10_000).unwrap();
    let crossed = pairs
        .iter()
        .filter(|(source, target)| source != target)
        .count();
    assert_near(crossed as f64 / 1e4, crossing(), 0.015);
    assert_fails(
        solver.draw_pairs(context, 1, usize::MAX),
        Status::OutOfMemory,
        "no room",
    );
}

#[test]
fn the_gradient_pulls_a_point_to_its_partners() {
    let context = &mut context();
    let mut gradient = [0.0; 2];
    solved(context)
        .gradient(
            context,
            Side::Source,
            Some(MatrixMut::vector(&mut gradient)),
            None,
        )
        .unwrap();
    assert_near(gradient[0], -2.0 - crossing(), 1e-7);
    assert_near(gradient[1], -2.0 + crossing(), 1e-7);
}

#[test]
fn the_divergence_of_a_shift_is_its_square() {
    let context = &mut context();
    let (mut solver, mut gradient) = (solved(context), [0.0; 2]);
    assert_near(solver.divergence(context).unwrap(), 4.0, 1e-7);
    solver
        .divergence_gradient(
            context,
            Side::Target,
            Some(MatrixMut::vector(&mut gradient)),
            None,
        )
        .unwrap();
    assert_near(gradient[0], 2.0, 1e-7);
    assert_near(gradient[1], 2.0, 1e-7);
}

fn solve(
    solver: &mut Sinkhorn,
    context: &mut Context,
    epsilon: f64,
    options: &SinkhornOptions,
) -> Result<()> {
    let (source, target) = (Matrix::vector(&[0.0, 1.0]), Matrix::vector(&[2.0, 3.0]));
    solver.solve_points(
        context,
        source,
        target,
        Weights::default(),
        epsilon,
        options,
    )
}

#[test]
fn partners_and_the_map_follow_the_plan() -> Result<()> {
    let context = &mut context();
    let (solver, mut shares) = (solved(context), [[0.0; 2]; 2]);
    let best = solver.best_partners(context, Side::Source, 2, Some((&mut shares).into()))?;
    assert_eq!(best[1], [Some(1), Some(0)]);
    assert_all_near(&shares[1], &[1.0 - crossing(), crossing()], 1e-6);
    let drawn = solver.draw_partners(context, Side::Target, 1, 5000)?;
    let crossed = drawn[0].iter().filter(|&&partner| partner == Some(1));
    assert_near(crossed.count() as f64 / 5e3, crossing(), 0.02);
    let own = solver.extend(context, Side::Source, None, New, None)?;
    assert_all_near(own.values(), &[2.0 + crossing(), 3.0 - crossing()], 1e-6);
    let middle = solver.extend(
        context,
        Side::Source,
        Some(Matrix::vector(&[0.5])),
        New,
        None,
    )?;
    assert_all_near(middle.values(), &[2.5], 1e-6);
    Ok(())
}

#[test]
fn entries_are_those_of_the_dense_plan() -> Result<()> {
    let context = &mut context();
    let (source, target) = (
        Matrix::vector(&[0.0, 0.5, 1.0]),
        Matrix::vector(&[0.0, 0.2, 0.4, 0.9]),
    );
    let mut solver = Sinkhorn::new(context)?;
    solver.solve_points(context, source, target, Weights::default(), 1.0, &tight())?;
    let (entries, dense) = (solver.entries(context, 0.0)?, solver.plan(context, 0, 3)?);
    assert_eq!(entries.len(), 12);
    for entry in entries {
        assert_near(entry.mass, dense[entry.source][entry.target], 1e-9);
    }
    assert_eq!(solver.potential(context, Side::Target, New)?.rows(), 4);
    let sums = solver.apply(context, Side::Target, Matrix::vector(&[1.0; 3]), New)?;
    assert_all_near(sums.values(), &[0.25; 4], 1e-8);
    Ok(())
}

#[test]
fn the_exact_limit_matches_in_order() -> Result<()> {
    let context = &mut context();
    let mut solver = Sinkhorn::new(context)?;
    solve(
        &mut solver,
        context,
        0.0,
        &SinkhornOptions {
            gap: 1e-6,
            ..Default::default()
        },
    )?;
    let result = solver.result(context)?;
    assert_all_near(&[result.lower_bound, result.upper_bound], &[4.0; 2], 1e-5);
    let pairs = solver.entries(context, 0.1)?;
    assert!(pairs
        .iter()
        .map(|entry| (entry.source, entry.target))
        .eq([(0, 0), (1, 1)]));
    solve(
        &mut solver,
        context,
        EPSILON,
        &SinkhornOptions {
            metric: Metric::Manhattan,
            ..tight()
        },
    )?;
    assert_near(solver.result(context)?.transport_cost, 2.0, 1e-8);
    Ok(())
}

/// The squared distance on a line. The count of the Arc's owners tells whether it is alive.
struct Squared {
    _witness: Arc<()>,
}

impl CostFunction for Squared {
    const HAS_GRADIENT: bool = true;

    fn costs(&self, tile: &Tile, costs: &mut [f64]) -> CallbackResult {
        for ((x, y), cost) in tile.pairs().zip(costs) {
            *cost = (x[0] - y[0]).powi(2);
        }
        Ok(())
    }

    fn gradient(
        &self,
        side: Side,
        tile: &Tile,
        plan: &[f64],
        gradient: &mut [f64],
    ) -> CallbackResult {
        for (pair, (x, y)) in tile.pairs().enumerate() {
            let pull = 2.0 * plan[pair] * (x[0] - y[0]);
            match side {
                Side::Source => gradient[pair / tile.target.len()] += pull,
                Side::Target => gradient[pair % tile.target.len()] -= pull,
            }
        }
        Ok(())
    }
}

fn costing(function: impl CostFunction) -> SinkhornOptions {
    SinkhornOptions {
        cost: Some(Cost::new(function)),
        ..tight()
    }
}

#[test]
fn a_solver_keeps_a_cost_for_as_long_as_it_needs_it() -> Result<()> {
    let (context, witness) = (&mut context(), Arc::new(()));
    let mut solver = Sinkhorn::new(context)?;
    solve(
        &mut solver,
        context,
        EPSILON,
        &costing(Squared {
            _witness: witness.clone(),
        }),
    )?;
    let broken = costing(|_: &[f64], _: &[f64]| panic!("too far"));
    assert_fails(
        solve(&mut solver, context, EPSILON, &broken),
        Status::CallbackFailed,
        "the cost panicked: too far",
    );
    assert_eq!(Arc::strong_count(&witness), 2);

    let mut gradient = [0.0; 2];
    solver.gradient(
        context,
        Side::Target,
        Some(MatrixMut::vector(&mut gradient)),
        None,
    )?;
    assert_all_near(&gradient, &[2.0 - crossing(), 2.0 + crossing()], 1e-7);
    assert_near(solver.divergence(context)?, 4.0, 1e-7);

    let doubled = costing(|x: &[f64], y: &[f64]| 2.0 * (x[0] - y[0]).powi(2));
    solve(&mut solver, context, EPSILON, &doubled)?;
    assert_eq!(Arc::strong_count(&witness), 1);
    assert_near(solver.divergence(context)?, 8.0, 1e-6);
    Ok(())
}

#[test]
fn histograms_move_along_their_grid() -> Result<()> {
    let context = &mut context();
    let grid = [Axis {
        cells: 5,
        spacing: 1.0,
    }];
    let ends = [[1.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 1.0]];
    let weights = Weights {
        source: Some(Matrix::vector(&ends[0])),
        target: Some(Matrix::vector(&ends[1])),
    };
    let mut solver = Sinkhorn::new(context)?;
    solver.solve_grid(context, &grid, weights, EPSILON, &tight())?;
    assert_near(solver.result(context)?.transport_cost, 16.0, 1e-6);
    assert_fails(
        solver.solve_grid(context, &[grid[0]; 4], weights, EPSILON, &tight()),
        Status::InvalidArgument,
        "axes",
    );

    let options = BarycentreOptions {
        weights: vec![0.75, 0.25],
        ..Default::default()
    };
    let costs: Vec<_> = (0..25)
        .map(|pair| f64::from(pair / 5 - pair % 5).powi(2))
        .collect();
    for bins in [Bins::Grid(&grid), Bins::Cost(Matrix::new(&costs, 5, 5)?)] {
        let between = barycentre(context, bins, (&ends).into(), 0.1, &options, New)?;
        assert_all_near(between.values(), &[0.0, 1.0, 0.0, 0.0, 0.0], 1e-3);
    }
    Ok(())
}

#[test]
fn two_ranks_reach_the_same_solution() {
    let ((to_0, from_1), (to_1, from_0)) = (mpsc::channel(), mpsc::channel());
    let ranks = [(0, to_1, from_1), (1, to_0, from_0)].map(|(rank, send, receive)| {
        std::thread::spawn(move || {
            let (context, sums) = (&mut context(), Arc::new(()));
            let witness = sums.clone();
            let sum = move |values: &mut [f64]| {
                let _ = &witness;
                send.send(values.to_vec())?;
                let others: Vec<f64> = receive.recv()?;
                values
                    .iter_mut()
                    .zip(others)
                    .for_each(|(own, other)| *own += other);
                Ok(())
            };
            context.set_ranks(rank, 2, sum).unwrap();
            let shared = solved(context).result(context).unwrap();
            context.clear_ranks().unwrap();
            assert_eq!(Arc::strong_count(&sums), 1);
            shared.transport_cost
        })
    });
    for rank in ranks {
        assert_near(rank.join().unwrap(), 4.0 + crossing(), 1e-8);
    }
}

#[test]
fn a_failed_sum_over_ranks_ends_the_solve() -> Result<()> {
    let context = &mut context();
    let mut solver = Sinkhorn::new(context)?;
    context.set_ranks(0, 2, |_| Err("no peer".into()))?;
    assert_fails(
        solve(&mut solver, context, EPSILON, &tight()),
        Status::CallbackFailed,
        "no peer",
    );
    context.clear_ranks()?;
    solve(&mut solver, context, EPSILON, &tight())
}

#[test]
fn many_shifts_cost_their_squares() {
    let context = &mut context();
    let (x, y, z) = ([0.0, 1.0], [2.0, 3.0], [3.0, 4.0]);
    let (mut solvers, mut divergences) = ([(); 2].map(|()| solved(context)), [0.0; 2]);
    let problems = Problems {
        sources: &[Matrix::vector(&x); 2],
        targets: &[Matrix::vector(&y), Matrix::vector(&z)],
        solvers: &mut solvers,
        divergences: &mut divergences,
        ..Default::default()
    };
    let results = solve_many(context, problems, EPSILON, &tight()).unwrap();
    assert_near(results[1].transport_cost, 9.0 + crossing(), 1e-8);
    assert_near(divergences[0], 4.0, 1e-8);
    assert_eq!(solvers[1].result(context).unwrap(), results[1]);
}

#[test]
fn a_mirror_image_is_aligned_and_half_of_it_can_be_moved() {
    let context = &mut context();
    let (x, y) = (
        Matrix::vector(&[0.0, 1.0, 3.0]),
        Matrix::vector(&[9.0, 8.0, 6.0]),
    );
    let mut solver = Sinkhorn::new(context).unwrap();
    solver
        .align_points(context, x.into(), y.into(), 0.0, &AlignOptions::default())
        .unwrap();
    assert_near(solver.result(context).unwrap().distortion, 0.0, 1e-10);
    let partial = SinkhornOptions {
        gap: 1e-9,
        mass: 0.5,
        ..Default::default()
    };
    solver
        .solve_points(context, x, y, Weights::default(), 0.0, &partial)
        .unwrap();
    assert_near(
        solver.result(context).unwrap().transport_cost,
        (9.0 + 25.0 + 25.0) / 6.0,
        1e-8,
    );
}

#[test]
fn each_metric_has_its_formula() -> Result<()> {
    let (context, x, y) = (&mut context(), [[3.0, 0.0]], [[0.0, 4.0]]);
    let mut solver = Sinkhorn::new(context)?;
    for (metric, cost) in [
        (Metric::Squared, 25.0),
        (Metric::Euclidean, 5.0),
        (Metric::Manhattan, 7.0),
        (Metric::Cosine, 1.0),
    ] {
        let options = SinkhornOptions {
            metric,
            relative_epsilon: true,
            memory_bytes: 1 << 20,
            ..tight()
        };
        solver.solve_points(
            context,
            (&x).into(),
            (&y).into(),
            Weights::default(),
            0.1,
            &options,
        )?;
        let result = solver.result(context)?;
        assert_all_near(
            &[
                result.transport_cost,
                result.objective,
                10.0 * result.epsilon,
            ],
            &[cost; 3],
            1e-5,
        );
    }
    Ok(())
}

#[test]
fn a_penalised_side_gives_up_mass() -> Result<()> {
    let (context, cost) = (&mut context(), Matrix::vector(&[2.0]));
    let mut solver = Sinkhorn::new(context)?;
    let options = SinkhornOptions {
        source_penalty: 1.0,
        target_penalty: 2.5,
        ..tight()
    };
    solver.solve_cost(context, cost, Weights::default(), EPSILON, &options)?;
    // Between two points, C + (ε + ρ₁ + ρ₂) ln m = 0.
    let mass = (-0.5f64).exp();
    assert_near(solver.result(context)?.mass, mass, 1e-7);
    let mut slope = [0.0];
    solver.gradient(
        context,
        Side::Target,
        None,
        Some(MatrixMut::vector(&mut slope)),
    )?;
    assert_near(slope[0], (EPSILON + 2.5) * (1.0 - mass), 1e-6);
    Ok(())
}

#[test]
fn an_unfinished_solve_is_readable_and_a_warm_one_is_shorter() -> Result<()> {
    let (context, x, y) = (&mut context(), normals(1, 20, 2), normals(2, 30, 2));
    let (x, y, mut solver) = (x.view(), y.view(), Sinkhorn::new(context)?);
    for (method, side, other) in [
        (SinkhornMethod::PlainExactSource, Side::Source, 30),
        (SinkhornMethod::PlainExactTarget, Side::Target, 20),
    ] {
        let options = SinkhornOptions {
            method,
            max_iterations: 3,
            ..tight()
        };
        let outcome = solver.solve_points(context, x, y, Weights::default(), EPSILON, &options);
        assert_eq!(outcome.unwrap_err().status(), Status::NotConverged);
        let result = solver.result(context)?;
        assert_eq!(
            (result.source_count, result.target_count, result.iterations),
            (20, 30, 3)
        );
        assert!(result.marginal_error > result.tolerance);
        let sums = solver.apply(context, side, Matrix::vector(&vec![1.0; other]), New)?;
        assert_moments(sums.values(), 1.0 / sums.rows() as f64, 0.0, 1e-7);
    }
    let mut iterations = |warm_start| {
        let options = SinkhornOptions {
            warm_start,
            ..tight()
        };
        solver.solve_points(context, x, y, Weights::default(), EPSILON, &options)?;
        solver.result(context).map(|result| result.iterations)
    };
    let (cold, warm) = (iterations(false)?, iterations(true)?);
    assert!(warm < cold, "{warm} against {cold}");
    Ok(())
}

#[test]
fn a_point_extends_to_its_own_potential() -> Result<()> {
    let (context, mut extended) = (&mut context(), [0.0]);
    let (solver, point) = (solved(context), Some(Matrix::vector(&[3.0])));
    solver.extend(
        context,
        Side::Target,
        point,
        New,
        Some(MatrixMut::vector(&mut extended)),
    )?;
    assert_near(
        extended[0],
        solver.potential(context, Side::Target, New)?[1][0],
        1e-6,
    );
    Ok(())
}

#[test]
fn many_problems_take_weights_and_outlast_a_failure() -> Result<()> {
    let context = &mut context();
    let (x, y) = ([Matrix::vector(&[0.0, 1.0])], [Matrix::vector(&[2.0, 3.0])]);
    let (a, b) = ([Matrix::vector(&[0.2, 0.8])], [Matrix::vector(&[0.7, 0.3])]);
    let mut solvers = [Sinkhorn::new(context)?];
    let problems = Problems {
        sources: &x,
        targets: &y,
        source_weights: &a,
        target_weights: &b,
        solvers: &mut solvers,
        ..Default::default()
    };
    let short = SinkhornOptions {
        method: SinkhornMethod::PlainExactTarget,
        max_iterations: 2,
        ..tight()
    };
    assert_eq!(
        solve_many(context, problems, EPSILON, &short)
            .unwrap_err()
            .status(),
        Status::NotConverged
    );
    let sums = solvers[0].apply(context, Side::Target, Matrix::vector(&[1.0; 2]), New)?;
    assert_all_near(sums.values(), &[0.7, 0.3], 1e-7);
    for targets in [&[y[0]; 2][..], &[]] {
        let uneven = Problems {
            sources: &x,
            targets,
            ..Default::default()
        };
        assert_eq!(
            solve_many(context, uneven, EPSILON, &tight())
                .unwrap_err()
                .status(),
            Status::InvalidArgument
        );
    }
    Ok(())
}

#[test]
fn features_choose_between_two_equal_alignments() -> Result<()> {
    let (context, distances) = (&mut context(), [[0.0, 1.0], [1.0, 0.0]]);
    let space = |features| Space {
        structure: (&distances).into(),
        weights: Some(Matrix::vector(&[0.5, 0.5])),
        features: Some(Matrix::vector::<f64>(features)),
    };
    let options = AlignOptions {
        alpha: 0.25,
        least_gain: 1e-6,
        max_steps: 50,
        ..Default::default()
    };
    let mut solver = Sinkhorn::new(context)?;
    for (features, partner) in [(&[1.0, 6.0], 0), (&[6.0, 1.0], 1)] {
        solver.align_costs(context, space(&[0.0, 5.0]), space(features), 0.0, &options)?;
        assert_eq!(
            solver.best_partners(context, Side::Source, 1, None)?[0],
            [Some(partner)]
        );
        // No distortion, and features that are 1 apart.
        assert_near(
            solver.result(context)?.transport_cost,
            1.0 - options.alpha,
            1e-5,
        );
    }
    Ok(())
}

#[test]
fn a_debiased_barycentre_of_one_histogram_is_that_histogram() -> Result<()> {
    let (context, histogram) = (&mut context(), [[0.05, 0.2, 0.5, 0.2, 0.05]]);
    let grid = [Axis {
        cells: 5,
        spacing: 1.0,
    }];
    let mut middle = |debias, max_iterations| {
        let options = BarycentreOptions {
            debias,
            max_iterations,
            tolerance: 1e-5,
            weights: vec![],
        };
        barycentre(
            context,
            Bins::Grid(&grid),
            (&histogram).into(),
            1.0,
            &options,
            New,
        )
        .map(|found| found[2][0])
    };
    assert_near(middle(true, 1000)?, 0.5, 1e-3);
    assert!(middle(false, 1000)? < 0.45);
    assert_eq!(middle(true, 2).unwrap_err().status(), Status::NotConverged);
    Ok(())
}
