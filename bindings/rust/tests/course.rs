//! Populations at the times 0, 1 and 3, with labels, conditions and growth.

mod support;

use sbdm::*;
use support::*;

const TIMES: [f64; 3] = [0.0, 1.0, 3.0];

/// Points, times and speeds. A point's speed is −1 or 1, and its mean is that times the time.
fn observed() -> [Vec<f64>; 3] {
    let [mut points, mut times, mut speeds] = [vec![], vec![], vec![]];
    for time in TIMES {
        for speed in [-1.0, 1.0] {
            points.extend(bell(150, speed * time, 0.3));
            times.extend([time; 150]);
            speeds.extend([speed; 150]);
        }
    }
    [points, times, speeds]
}

fn options() -> PlanOptions {
    PlanOptions {
        sigma: Some(0.2),
        network: small_network(),
        ..Default::default()
    }
}

fn plan_with_growth(context: &mut Context) -> Result<Plan> {
    let options = PlanOptions {
        growth: true,
        growth_penalty: 0.5,
        ..options()
    };
    Plan::new(context, &options)
}

#[test]
fn points_follow_their_label_or_condition() -> Result<()> {
    let (context, [points, times, speeds]) = (&mut context(), observed());
    let bare = Course::new(Matrix::vector(&points), Matrix::vector(&times));
    let (speeds, wanted) = (
        Some(Matrix::vector(&speeds)),
        Some(Matrix::vector(&[-1.0, 1.0])),
    );
    for (course, covariates) in [
        (
            Course {
                labels: speeds,
                ..bare
            },
            Covariates {
                labels: wanted,
                conditions: None,
            },
        ),
        (
            Course {
                conditions: speeds,
                ..bare
            },
            Covariates {
                labels: None,
                conditions: wanted,
            },
        ),
    ] {
        let mut plan = Plan::new(context, &options())?;
        plan.fit_course(context, course, &steps(200))?;
        assert_eq!(plan.times(context)?, TIMES);
        assert!(plan.quality(context, 1)?.worst_distance < 0.5);
        assert_fails(plan.quality(context, 2), Status::InvalidArgument, "segment");

        let paths = TransportOptions {
            seed: 1,
            draws: 50,
            keep: Keep::Path,
            times: TIMES.into(),
            ..Default::default()
        };
        let start = Matrix::vector(&[0.0, 0.0]);
        let moved =
            plan.transport_with(context, start, covariates, &paths, New, Default::default())?;
        let ends: Vec<_> = moved.values().chunks(3).map(|path| path[2]).collect();
        assert_near(moments(&ends[..50]).0, -3.0, 0.3);
        assert_near(moments(&ends[50..]).0, 3.0, 0.3);
        let centres = Matrix::vector(&[-2.0, 2.0]);
        let drift = plan.drift_with(
            context,
            Direction::Forward,
            2.0,
            centres,
            covariates,
            New,
            None,
        )?;
        assert_all_near(drift.values(), &[-1.0, 1.0], 0.3);
    }
    Ok(())
}

#[test]
fn mass_grows_with_the_totals() -> Result<()> {
    let (context, [points, times, _]) = (&mut context(), observed());
    let course = Course {
        totals: Some(Matrix::vector(&[1.0, 2.0, 8.0])),
        ..Course::new(Matrix::vector(&points), Matrix::vector(&times))
    };
    let mut plan = plan_with_growth(context)?;
    plan.fit_course(context, course, &steps(50))?;
    assert_eq!(plan.report(context)?.growth_penalty, 0.5);
    let (mut weights, mut rates) = ([0.0; 300], [0.0; 300]);
    let figures = PathFigures {
        weights: Some(MatrixMut::vector(&mut weights)),
        growth_rates: Some(MatrixMut::vector(&mut rates)),
        energy: None,
    };
    let start = Matrix::vector(&points[..300]);
    plan.transport_with(
        context,
        start,
        Default::default(),
        &Default::default(),
        New,
        figures,
    )?;
    assert_near(moments(&weights).0, 8.0, 1.0);
    assert_near(moments(&rates).0, 2f64.ln(), 0.2);
    Ok(())
}

#[test]
fn a_point_keeps_its_side() -> Result<()> {
    let (context, [points, times, speeds]) = (&mut context(), observed());
    let mut plan = Plan::new(context, &options())?;
    let course = Course::new(Matrix::vector(&points), Matrix::vector(&times));
    plan.fit_course(context, course, &steps(200))?;
    assert_eq!(plan.report(context)?.sigma_origin, SigmaOrigin::Given);
    let states: Vec<f64> = speeds[600..].iter().map(|speed| speed.max(0.0)).collect();
    let mut probabilities = Array::<f64>::zeros(2, 2)?;
    let (mut transitions, mut ancestors) = ([[0.0; 2]; 2], [[0.0; 2]; 2]);
    let fates = Fates {
        types: Some(Matrix::vector(&[1.0, 0.0])),
        draws: 40,
        transitions: Some((&mut transitions).into()),
        ancestors: Some((&mut ancestors).into()),
        probabilities: Some(probabilities.view_mut()),
        ..Fates::new(Matrix::vector(&points[600..]), Matrix::vector(&states))
    };
    let way = TransportOptions {
        times: vec![1.0, 3.0],
        ..Default::default()
    };
    plan.fates(
        context,
        Matrix::vector(&[-1.0, 1.0]),
        Default::default(),
        &way,
        fates,
    )?;
    assert_all_near(probabilities.values(), &[1.0, 0.0, 0.0, 1.0], 0.05);
    assert_all_near(&transitions.concat(), &[0.0, 1.0, 1.0, 0.0], 0.05);
    assert_all_near(&ancestors.concat(), &[1.0, 0.0, 0.0, 1.0], 0.05);
    Ok(())
}

#[test]
fn guessed_rates_set_the_growth() -> Result<()> {
    let (context, [points, times, _]) = (&mut context(), observed());
    let course = Course {
        growth_rates: Some(Matrix::vector(&[0.5; 900])),
        ..Course::new(Matrix::vector(&points), Matrix::vector(&times))
    };
    let mut plan = plan_with_growth(context)?;
    plan.fit_course(context, course, &steps(10))?;
    let (start, mut rates) = (Matrix::vector(&points[300..600]), [0.0; 300]);
    let written = Some(MatrixMut::vector(&mut rates));
    plan.drift_with(
        context,
        Direction::Forward,
        1.0,
        start,
        Default::default(),
        New,
        written,
    )?;
    assert_near(moments(&rates).0, 0.5, 0.1);
    Ok(())
}

#[test]
fn a_late_label_shares_the_past_of_its_parent() -> Result<()> {
    let (context, [mut points, mut times, mut labels]) = (&mut context(), observed());
    points.extend(bell(150, 5.0, 0.3));
    times.extend([3.0; 150]);
    labels.extend([2.0; 150]);
    let orphan = Course {
        labels: Some(Matrix::vector(&labels)),
        ..Course::new(Matrix::vector(&points), Matrix::vector(&times))
    };
    let mut plan = Plan::new(context, &options())?;
    assert_fails(
        plan.fit_course(context, orphan, &steps(1)),
        Status::InvalidArgument,
        "parent",
    );
    let parents = Some(Matrix::from(&[[2.0, 1.0]]));
    plan.fit_course(context, Course { parents, ..orphan }, &steps(20))?;
    assert_eq!(plan.report(context)?.labels, 3);
    let late = Covariates {
        labels: Some(Matrix::vector(&[2.0])),
        conditions: None,
    };
    let way = TransportOptions {
        seed: 1,
        draws: 50,
        keep: Keep::Path,
        times: TIMES.into(),
        ..Default::default()
    };
    let paths = plan.transport_with(
        context,
        Matrix::vector(&[0.0]),
        late,
        &way,
        New,
        Default::default(),
    )?;
    let paths = Array::new(paths.into_values(), 50, 3)?;
    assert_all_near(
        &[1, 2].map(|time| moments(&column(&paths, time)).0),
        &[1.0, 5.0],
        0.3,
    );
    Ok(())
}
