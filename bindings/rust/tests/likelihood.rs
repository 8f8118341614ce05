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
        draws: 1000,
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
    assert_near(budget.fisher_information, energies[20] / 4.0, 1e-9);
    assert_near(
        budget.start_term,
        (-2.0 * budget.horizon).exp() * budget.entropy,
        1e-9,
    );
    assert_near(
        budget.total,
        budget.start_term + budget.score_term + budget.steps_term,
        1e-9,
    );
    assert_near(energies[20], 4.0 * (1.0 + 2.25), 0.5);
    Ok(())
}

#[test]
fn the_planner_meets_its_target_or_says_why_not() -> Result<()> {
    let (context, data) = (&mut context(), bell(500, 1.0, 2.0));
    let ((model, _), data) = (exact(context)?, Matrix::vector(&data));
    let known = BudgetOptions {
        score_error: 0.0,
        draws: 500,
        ..Default::default()
    };
    let plan = model.plan_grid(context, data, None, 0.1, 500, &known)?;
    assert!(plan.meets_target && plan.budget.total <= 0.1);
    assert_eq!(plan.budget.basis, Basis::GivenError);
    assert_eq!(plan.sampling.scheme, Scheme::Exponential);
    assert_eq!(plan.sampling.times.last(), Some(&plan.budget.end_time));
    assert_moments(
        model.sample(context, None, &plan.sampling, 2000)?.values(),
        1.0,
        2.0,
        0.25,
    );

    let unknown = model.plan_grid(
        context,
        data,
        None,
        0.1,
        500,
        &BudgetOptions {
            score_error: -1.0,
            ..known.clone()
        },
    )?;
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

/// The score of N(1, 2²) at each noising time, in one of its forms.
struct InForm(Form);

impl Approximator for InForm {
    fn evaluate(&self, batch: &Batch, outputs: &mut [f32]) -> CallbackResult {
        for (row, output) in outputs.iter_mut().enumerate() {
            let (y, a) = (
                f64::from(batch.inputs[row]),
                (-f64::from(batch.times[row])).exp(),
            );
            let (s, score) = ((1.0 - a * a).sqrt(), (a - y) / (1.0 + 3.0 * a * a));
            let denoised = 1.0 - 4.0 * a * score;
            *output = match self.0 {
                Form::Score => score,
                Form::Noise => -s * score,
                Form::Denoised => denoised,
                Form::Velocity => (denoised - a * y) / s,
                _ => 2.0 * (score + y),
            } as f32;
        }
        Ok(())
    }
}

#[test]
fn every_form_gives_the_same_score() -> Result<()> {
    let (context, point) = (&mut context(), Matrix::vector(&[4.0]));
    for form in [
        Form::Score,
        Form::Noise,
        Form::Denoised,
        Form::Velocity,
        Form::RelativeScore,
    ] {
        let class = ApproximatorClass::pretrained(InForm(form));
        let options = ModelOptions {
            form,
            horizon: 6.0,
            last_time: 0.01,
            ..Default::default()
        };
        let model = Model::pretrained(context, &class, 1, 0, &options)?;
        assert_near(
            model.score(context, point, None, 2f64.ln(), New)?[0][0],
            -2.0,
            1e-4,
        );
        let kept = model.options(context)?;
        assert_eq!(
            (kept.horizon, kept.last_time, model.dimension()),
            (6.0, 0.01, 1)
        );
    }
    Ok(())
}

#[test]
fn a_reference_may_have_another_form() -> Result<()> {
    let (context, data) = (&mut context(), bell(100, 1.0, 2.0));
    let options = BudgetOptions {
        reference: Some(ApproximatorClass::pretrained(InForm(Form::Score))),
        reference_form: Form::Score,
        draws: 100,
        ..Default::default()
    };
    let (model, data) = (exact(context)?.0, Matrix::vector(&data));
    let budget = model.error_budget(context, data, None, &[3.0, 1.0, 0.1], &options, None)?;
    assert_near(budget.score_term, 0.0, 1e-6);
    Ok(())
}

#[test]
fn probes_estimate_a_density_within_their_error() -> Result<()> {
    let context = &mut context();
    let covariance = [[2.0, 1.0, 1.0], [1.0, 2.0, 1.0], [1.0, 1.0, 2.0]];
    let mixture = Mixture::new(context, None, (&[[0.0; 3]]).into(), (&covariance).into())?;
    let class = mixture.approximator(context)?;
    let model = Model::pretrained(context, &class, 3, 0, &Default::default())?;
    let (points, mut errors) = (Matrix::from(&[[0.5; 3]; 50]), [0.0; 50]);
    let mut options = FlowOptions {
        seed: 1,
        first_sample: 0,
        tolerance: 1e-3,
        probes: 2,
    };
    let estimates = model.log_density(
        context,
        points,
        None,
        &options,
        New,
        Some(MatrixMut::vector(&mut errors)),
    )?;
    let (mean, deviation) = moments(estimates.values());
    assert!(deviation > 0.01 && moments(&errors).0 > 0.01);
    assert_near(
        mean,
        mixture.log_density(context, points, New)?[0][0],
        3.0 * deviation / 50f64.sqrt(),
    );
    options.first_sample = 49;
    let last = model.log_density(context, (&[[0.5; 3]]).into(), None, &options, New, None)?;
    assert_near(last[0][0], estimates[49][0], 0.01);
    Ok(())
}

#[test]
fn a_mixture_reports_each_iteration_that_it_is_allowed() -> Result<()> {
    let (context, (sender, seen)) = (&mut context(), std::sync::mpsc::channel());
    context.set_progress(move |progress| {
        sender.send(*progress).unwrap();
        std::ops::ControlFlow::Continue(())
    });
    let data = bell(200, 0.0, 1.0);
    let mut reports = |max_iterations| {
        let options = MixtureOptions {
            seed: 1,
            components: 3,
            max_iterations,
            tolerance: 1e-12,
        };
        Mixture::fit(context, Matrix::vector(&data), &options)?;
        Ok(seen.try_iter().collect::<Vec<_>>())
    };
    let (few, many): (Result<_>, _) = (reports(2), reports(6)?);
    assert!(few?.len() < many.len());
    assert!(many
        .iter()
        .all(|report| (0.0..=1.0).contains(&report.fraction)));
    Ok(())
}
