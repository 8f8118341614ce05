//! Bridges between a population and the same one shifted by 3.

mod support;

use sbdm::*;
use support::*;

const SIGMA: f64 = 0.5;

fn fitted(context: &mut Context, method: PlanMethod) -> Plan {
    let options = PlanOptions {
        method,
        sigma: Some(SIGMA),
        network: small_network(),
        ..Default::default()
    };
    let (source, target) = (bell(400, 0.0, 1.0), bell(400, 3.0, 1.0));
    let (source, target) = (Matrix::vector(&source), Matrix::vector(&target));
    let mut plan = Plan::new(context, &options).unwrap();
    plan.fit(context, source, target, Weights::default(), &steps(20))
        .unwrap();
    plan
}

#[test]
fn the_gaussian_drift_has_its_closed_form() {
    let context = &mut context();
    let plan = fitted(context, PlanMethod::Gaussian);
    // The ends have covariance c, so the drift at time 0 is E[Y | x] − x = 3 + (c − 1) x.
    let covariance = ((4.0 + SIGMA.powi(4)).sqrt() - SIGMA.powi(2)) / 2.0;
    let (points, mut drift) = (Matrix::vector(&[0.0, 2.0]), [0.0; 2]);
    plan.drift(
        context,
        Direction::Forward,
        0.0,
        points,
        MatrixMut::vector(&mut drift),
    )
    .unwrap();
    assert_near(drift[0], 3.0, 1e-4);
    assert_near(drift[1], 3.0 + 2.0 * (covariance - 1.0), 2e-3);
}

#[test]
fn the_flow_is_the_shift_in_both_directions() {
    let context = &mut context();
    let plan = fitted(context, PlanMethod::Gaussian);
    let mut options = TransportOptions {
        deterministic: true,
        ..Default::default()
    };
    assert_near(
        transport(context, &plan, &options, &[1.0]).unwrap()[0],
        4.0,
        0.01,
    );
    options.times = vec![1.0, 0.0];
    assert_near(
        transport(context, &plan, &options, &[4.0]).unwrap()[0],
        1.0,
        0.01,
    );
}

#[test]
fn the_energy_is_the_squared_shift() {
    let context = &mut context();
    let plan = fitted(context, PlanMethod::Gaussian);
    let (points, mut moved, mut energy) = (bell(500, 0.0, 1.0), [0.0f32; 500], [0.0; 500]);
    let (result, energies) = (
        MatrixMut::vector(&mut moved),
        MatrixMut::vector(&mut energy),
    );
    plan.transport(
        context,
        Matrix::vector(&points),
        &Default::default(),
        result,
        Some(energies),
    )
    .unwrap();
    assert_near(moments(&energy).0, 9.0, 0.1);
}

#[test]
fn a_round_refines_both_directions() {
    let context = &mut context();
    let mut plan = fitted(context, PlanMethod::Matching);
    let (source, target) = (bell(1000, 0.0, 1.0), bell(1000, 3.0, 1.0));
    let backward = TransportOptions {
        times: vec![1.0, 0.0],
        ..Default::default()
    };
    assert!(transport(context, &plan, &backward, &target).is_ok());

    let round = plan
        .refine(context, Round::Alternating, &steps(10))
        .unwrap();
    let report = plan.report(context).unwrap();
    assert_eq!(
        (report.rounds, report.has_backward, report.sigma),
        (1, true, SIGMA)
    );
    assert_eq!(report.target_distance, round.target_distance);
    assert_eq!(
        plan.training_report(context, Direction::Backward)
            .unwrap()
            .steps,
        10
    );
    assert_moments(
        &transport(context, &plan, &Default::default(), &source).unwrap(),
        3.0,
        1.0,
        0.15,
    );
    assert_moments(
        &transport(context, &plan, &backward, &target).unwrap(),
        0.0,
        1.0,
        0.15,
    );
}

#[test]
fn a_file_gives_the_same_paths() {
    let context = &mut context();
    let plan = fitted(context, PlanMethod::Matching);
    let path = format!("{}/plan.safetensors", env!("CARGO_TARGET_TMPDIR"));
    plan.save(context, &path).unwrap();
    let bytes = plan.to_bytes(context).unwrap();
    assert_eq!(FileKind::of_bytes(context, &bytes), Ok(FileKind::Plan));
    let points = bell(20, 0.0, 1.0);
    let options = TransportOptions {
        seed: 1,
        ..Default::default()
    };
    let expected = transport(context, &plan, &options, &points).unwrap();
    for loaded in [
        Plan::load(context, &path, None),
        Plan::from_bytes(context, &bytes, None),
    ] {
        assert_eq!(
            transport(context, &loaded.unwrap(), &options, &points).unwrap(),
            expected
        );
    }
}

#[test]
fn drawn_pairs_come_from_a_borrowed_closure() -> Result<()> {
    let (context, points, mut calls) = (&mut context(), normals(1, 1000, 1), 0);
    let options = PlanOptions {
        sigma: Some(SIGMA),
        network: small_network(),
        ..Default::default()
    };
    let mut plan = Plan::new(context, &options)?;
    let draw = |first: usize, source: &mut [f64], target: &mut [f64]| {
        calls += 1;
        for (pair, (source, target)) in (first..).zip(source.iter_mut().zip(target)) {
            *source = points[pair % 1000][0];
            *target = *source + 3.0;
        }
        Ok(())
    };
    plan.fit_drawn(context, 1, draw, &steps(20))?;
    assert!(calls > 1);
    let moved = plan.transport(context, points.view(), &Default::default(), New, None)?;
    assert_moments(moved.values(), 3.0, 1.0, 0.2);
    assert_eq!(plan.loss_curve(context, Direction::Forward)?[0][0], 0.0);
    let kept = plan.options(context)?;
    assert_eq!((kept.sigma, kept.network.width), (Some(SIGMA), 16));
    assert_fails(
        plan.fit_drawn(context, 1, |_, _, _| panic!("no pairs"), &steps(1)),
        Status::CallbackFailed,
        "panicked: no pairs",
    );
    Ok(())
}

#[test]
fn potentials_end_on_the_points_that_have_weight() -> Result<()> {
    let context = &mut context();
    let options = PlanOptions {
        method: PlanMethod::Potentials,
        sinkhorn: SinkhornOptions {
            tolerance: 1e-6,
            ..Default::default()
        },
        ..Default::default()
    };
    let mut plan = Plan::new(context, &options)?;
    assert_eq!(plan.options(context)?.sinkhorn.tolerance, 1e-6);
    let (source, target) = (bell(100, 0.0, 1.0), bell(100, 3.0, 1.0));
    let upper_half: Vec<_> = (0..100).map(|row| f64::from(row / 50)).collect();
    let weights = Weights {
        source: None,
        target: Some(Matrix::vector(&upper_half)),
    };
    plan.fit(
        context,
        Matrix::vector(&source),
        Matrix::vector(&target),
        weights,
        &steps(1),
    )?;
    let report = plan.report(context)?;
    assert!(report.coupling_error <= 1e-6 && report.partners > 1.0);
    assert_eq!(report.sigma_origin, SigmaOrigin::Assumed);
    let ends = transport(context, &plan, &Default::default(), &source)?;
    assert!(ends.iter().all(|&end| end > 3.0));
    let on_a_point = |end: &&f64| target.iter().any(|point| (point - *end).abs() < 1e-3);
    let landed = ends.iter().filter(on_a_point).count();
    assert!(landed > 50, "{landed}");
    let cost = Some(Cost::new(|_: &[f64], _: &[f64]| 0.0));
    let own_cost = PlanOptions {
        sinkhorn: SinkhornOptions {
            cost,
            ..Default::default()
        },
        ..options
    };
    assert_fails(
        Plan::new(context, &own_cost),
        Status::InvalidArgument,
        "cost",
    );
    Ok(())
}

#[test]
fn kept_pairs_cross_over() -> Result<()> {
    let context = &mut context();
    let options = PlanOptions {
        sigma: Some(SIGMA),
        network: small_network(),
        coupling: Coupling::Paired,
        keep_pairs: true,
        ..Default::default()
    };
    let (source, target) = (bell(400, 0.0, 1.0), bell(400, 3.0, -1.0));
    let mut plan = Plan::new(context, &options)?;
    plan.fit(
        context,
        Matrix::vector(&source),
        Matrix::vector(&target),
        Weights::default(),
        &steps(200),
    )?;
    let options = TransportOptions {
        seed: 1,
        draws: 50,
        steps: 20,
        ..Default::default()
    };
    let ends = plan.transport(context, Matrix::vector(&[1.0]), &options, New, None)?;
    assert_near(moments(ends.values()).0, 2.0, 0.3);
    Ok(())
}

#[test]
fn a_loaded_plan_is_refined_only_with_its_points() -> Result<()> {
    let (context, points) = (&mut context(), bell(100, 0.0, 1.0));
    let points = Matrix::vector(&points);
    let mut refined = |save_points| {
        let options = PlanOptions {
            network: small_network(),
            coupling: Coupling::Independent,
            save_points,
            ..Default::default()
        };
        let mut plan = Plan::new(context, &options)?;
        plan.fit(context, points, points, Weights::default(), &steps(2))?;
        let bytes = plan.to_bytes(context)?;
        Plan::from_bytes(context, &bytes, None)?.refine(context, Round::ForwardOnly, &steps(2))
    };
    assert_eq!(refined(false).unwrap_err().status(), Status::Unsupported);
    assert!(refined(true)?.coupling_change < 1.0);
    Ok(())
}
