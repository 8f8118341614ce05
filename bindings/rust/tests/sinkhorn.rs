//! Transport from the points 0 and 1 to the same two, shifted by 2.

mod support;

use sbdm::*;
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
        "pairs",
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
