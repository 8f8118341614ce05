//! Mixtures, and a model with the exact score of N(1, 2²): its density, budget and calibration.

mod support;

use sbdm::*;
use support::*;

fn exact(context: &mut Context) -> Result<(Model, ApproximatorClass)> {
    let mixture = Mixture::new(
        context,
        None,
        Matrix::vector(&[1.0]),
        Matrix::vector(&[4.0]),
    )?;
    let class = mixture.approximator(context)?;
    Ok((
        Model::pretrained(context, &class, 1, 0, &Default::default())?,
        class,
    ))
}

#[test]
fn a_mixture_finds_its_components() -> Result<()> {
    let context = &mut context();
    let data = [bell(300, -10.0, 1.0), bell(100, 10.0, 2.0)].concat();
    let options = MixtureOptions {
        components: 2,
        ..Default::default()
    };
    let mixture = Mixture::fit(context, Matrix::vector(&data), &options)?;
    assert_eq!((mixture.components(), mixture.columns()), (2, 1));
    let found = mixture.parameters(context)?;
    let right = usize::from(found.means[1][0] > 0.0);
    assert_near(found.weights[right][0], 0.25, 1e-3);
    assert_near(found.means[right][0], 10.0, 1e-3);
    assert_near(found.covariances[right][0], 4.0, 0.05);
    let density = mixture.log_density(context, Matrix::vector(&[10.0]), New)?;
    assert_near(
        density[0][0],
        (0.25 / (4.0 * std::f64::consts::TAU).sqrt()).ln(),
        0.01,
    );
    Ok(())
}

#[test]
fn the_score_and_the_flow_have_their_closed_form() -> Result<()> {
    let context = &mut context();
    let (model, _) = exact(context)?;
    let (points, options) = (Matrix::vector(&[3.0, -3.0]), &FlowOptions::default());
    assert_all_near(
        model.score(context, points, None, 0.0, New)?.values(),
        &[-0.5, 1.0],
        1e-3,
    );
    let noise = model.encode(context, points, None, options, New)?;
    assert_all_near(noise.values(), &[1.0, -2.0], 0.01);
    assert_all_near(
        model
            .decode(context, noise.view(), None, options, New)?
            .values(),
        &[3.0, -3.0],
        0.01,
    );
    let density = model.log_density(context, points, None, options, New, None)?;
    assert_near(density[0][0] - density[1][0], 1.5, 0.01);
    Ok(())
}

#[test]
fn sampling_starts_where_it_is_told() -> Result<()> {
    let context = &mut context();
    let (model, _) = exact(context)?;
    let options = SampleOptions {
        scheme: Scheme::SecondOrderOde,
        start: Some(Array::new(vec![0.0, 1.0], 2, 1)?),
        ..Default::default()
    };
    assert_all_near(
        model.sample(context, None, &options, 2)?.values(),
        &[1.0, 3.0],
        0.05,
    );
    Ok(())
}

#[test]
fn the_budget_has_the_entropy_of_the_data() -> Result<()> {
    let (context, data) = (&mut context(), bell(500, 1.0, 2.0));
    let ((model, class), data) = (exact(context)?, Matrix::vector(&data));
    let options = BudgetOptions {
        reference: Some(class),
        ..Default::default()
    };
    let times = model.energy_grid(context, data, None, 20, &options)?;
    assert_eq!((times.len(), times[20]), (21, 0.0));
    let mut energies = [0.0; 21];
    let budget = model.error_budget(
        context,
        data,
        None,
        &times,
        &options,
        Some(MatrixMut::vector(&mut energies)),
    )?;
    assert_eq!((budget.basis, budget.steps), (Basis::Reference, 20));
    assert_near(budget.entropy, 2.0 - 2f64.ln(), 0.1);
    assert_near(budget.score_term, 0.0, 1e-6);
    assert_near(energies[20], 4.0 * (1.0 + 2.25), 0.5);
    Ok(())
}

#[test]
fn the_planner_meets_its_target_or_says_why_not() -> Result<()> {
    let (context, data) = (&mut context(), bell(500, 1.0, 2.0));
    let ((model, _), data) = (exact(context)?, Matrix::vector(&data));
    let known = BudgetOptions {
        score_error: 0.0,
        ..Default::default()
    };
    let plan = model.plan_grid(context, data, None, 0.1, 500, &known)?;
    assert!(plan.meets_target && plan.budget.total <= 0.1);
    assert_eq!(plan.sampling.scheme, Scheme::Exponential);
    assert_eq!(plan.sampling.times.last(), Some(&plan.budget.end_time));
    assert_moments(
        model.sample(context, None, &plan.sampling, 2000)?.values(),
        1.0,
        2.0,
        0.25,
    );

    let unknown = model.plan_grid(context, data, None, 0.1, 500, &Default::default())?;
    assert!(!unknown.meets_target && unknown.budget.known_total <= 0.1);
    assert_eq!(unknown.budget.total, f64::INFINITY);
    assert_fails(
        model.plan_grid(context, data, None, 0.1, 2, &known),
        Status::Infeasible,
        "steps",
    );
    assert_fails(
        model.plan_grid(context, data, None, 0.1, usize::MAX, &known),
        Status::OutOfMemory,
        "no room",
    );
    Ok(())
}

#[test]
fn calibration_tells_a_right_model_from_a_narrow_one() -> Result<()> {
    let context = &mut context();
    let (model, _) = exact(context)?;
    let (truths, mut ranks) = (bell(200, 1.0, 2.0), [0.0; 200]);
    let right = model.calibration(
        context,
        Matrix::vector(&truths),
        None,
        50,
        &seeded(),
        Some(MatrixMut::vector(&mut ranks)),
    )?;
    assert_near(right.coverage_90, 0.9, 0.06);
    assert_moments(&ranks, 0.5, 12f64.sqrt().recip(), 0.03);
    let truths = bell(200, 1.0, 6.0);
    let narrow = model.calibration(context, Matrix::vector(&truths), None, 50, &seeded(), None)?;
    assert!(right.p_value > 0.05 && narrow.p_value < 1e-3);
    Ok(())
}

#[test]
fn a_mixture_serves_only_its_own_width() -> Result<()> {
    let context = &mut context();
    let (_, class) = exact(context)?;
    let wide = Model::pretrained(context, &class, 3, 0, &Default::default());
    let samples = wide.and_then(|model| model.sample(context, None, &seeded(), 5));
    assert_eq!(samples.unwrap_err().status(), Status::InvalidArgument);
    Ok(())
}
