//! A standard normal parameter that is seen through standard normal noise.

mod support;

use sbdm::*;
use std::ops::ControlFlow;
use support::*;

/// Parameters, and the output of each.
fn simulations() -> (Vec<f64>, Vec<f64>) {
    let theta = bell(2000, 0.0, 1.0);
    let x = (0..2000)
        .map(|i| theta[i] + theta[i * 733 % 2000])
        .collect();
    (theta, x)
}

fn small_model() -> ModelOptions {
    ModelOptions {
        network: small_network(),
        ..Default::default()
    }
}

#[test]
fn a_posterior_has_its_closed_form() -> Result<()> {
    let (context, (theta, x)) = (&mut context(), simulations());
    let (theta, x) = (Matrix::vector(&theta), Matrix::vector(&x));
    let prior = Prior::new(|batch, values| {
        for (value, point) in values.iter_mut().zip(batch.points) {
            *value = point * point / 2.0;
        }
        Ok(())
    });
    let options = PosteriorOptions {
        route: Route::Likelihood,
        prior: Some(prior.clone()),
        ..Default::default()
    };
    let mut posterior = Posterior::new(context, &options)?;
    posterior.fit(context, theta, x, None, &steps(20))?;
    assert_eq!(posterior.report(context)?.reason, RouteReason::Asked);

    let path = std::env::temp_dir().join(format!("sbdm-posterior-{}", std::process::id()));
    posterior.save(context, &path)?;
    let bytes = Posterior::load(context, &path, None, Some(&prior))?.to_bytes(context)?;
    std::fs::remove_file(path).unwrap();
    assert_eq!(FileKind::of_bytes(context, &bytes)?, FileKind::Posterior);
    let posterior = Posterior::from_bytes(context, &bytes, None, Some(&prior))?;

    let (seen, plain, mut evidence) = (Matrix::vector(&[1.0]), InferenceOptions::default(), [0.0]);
    let drawn = posterior.sample(
        context,
        seen,
        &plain,
        2000,
        Some(MatrixMut::vector(&mut evidence)),
    )?;
    assert_near(moments(drawn.values()).0, 0.5, 0.1);
    assert_near(
        evidence[0],
        -0.25 - (4.0 * std::f64::consts::PI).ln() / 2.0,
        0.1,
    );
    let density = posterior.log_density(context, Matrix::vector(&[0.5]), seen, &plain, New)?;
    assert_near(density.values()[0], -std::f64::consts::PI.ln() / 2.0, 0.1);
    let halves = Matrix::vector(&[-1.0, 1.0]);
    let check = posterior.calibration(
        context,
        halves,
        Matrix::vector(&[-2.0, 2.0]),
        200,
        &plain,
        None,
    )?;
    assert_eq!(check.coverage_50, 1.0);

    let mut drawn = |seen: &[f64], options: InferenceOptions| {
        let options = InferenceOptions {
            seed: 1,
            particles: 512,
            ..options
        };
        posterior
            .sample(context, Matrix::vector(seen), &options, 1000, None)
            .map(Array::into_values)
    };
    let three = InferenceOptions { trials: 3, ..plain };
    assert_moments(&drawn(&[0.0, 1.0, 2.0], three)?, 0.75, 0.5, 0.1);
    let wide = drawn(
        &[1.0],
        InferenceOptions {
            proposal: true,
            ..plain
        },
    )?;
    assert!(moments(&wide).1 > 0.8);
    assert_eq!(
        drawn(&[12.0], plain.clone()).unwrap_err().status(),
        Status::InvalidArgument
    );
    let far = drawn(
        &[12.0],
        InferenceOptions {
            accept_outliers: true,
            ..plain
        },
    )?;
    assert!(moments(&far).0 > 1.5);
    Ok(())
}

#[test]
fn a_posterior_lends_its_diffusion_and_keeps_headings() -> Result<()> {
    let (context, (theta, mut x)) = (&mut context(), simulations());
    x.iter_mut()
        .step_by(100)
        .for_each(|output| *output = f64::NAN);
    let (theta, x) = (Matrix::vector(&theta), Matrix::vector(&x));
    let options = PosteriorOptions {
        route: Route::Diffusion,
        model: small_model(),
        prior: None,
    };
    let mut posterior = Posterior::new(context, &options)?;
    let headings = ["theta", "x"].map(|name| Heading {
        name: name.into(),
        type_name: "float64".into(),
        labels: vec![],
    });
    assert!(posterior.model().is_none() && posterior.columns() == 0);
    assert_fails(
        posterior.set_headings(context, &headings),
        Status::NotReady,
        "posterior",
    );
    assert_fails(
        posterior.fit(context, theta, x, Some(0), &steps(5)),
        Status::InvalidArgument,
        "prior_rows",
    );
    assert_fails(
        posterior.fit(context, theta, x, Some(2001), &steps(5)),
        Status::InvalidArgument,
        "prior_rows",
    );

    posterior.fit(context, theta, x, Some(2000), &steps(5))?;
    let report = posterior.report(context)?;
    assert_eq!(
        (report.route, report.simulations, report.failed),
        (Route::Diffusion, 2000, 20)
    );
    posterior.set_headings(context, &headings)?;
    let bytes = posterior.to_bytes(context)?;
    let loaded = Posterior::from_bytes(context, &bytes, None, None)?;
    let model = loaded.model().unwrap();
    assert_eq!((model.columns(), model.condition_columns()), (1, 1));
    assert_eq!(model.heading(context, 1)?.as_ref(), Some(&headings[1]));
    assert_eq!(model.options(context)?.network.width, 16);

    // A cancelled fit replaces the diffusion too.
    context.set_progress(|progress| match progress.stage {
        Stage::Training if progress.done == 30 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    let cancelled = posterior.fit(context, theta, x, None, &steps(50));
    assert_eq!(cancelled.unwrap_err().status(), Status::Cancelled);
    assert_eq!(posterior.report(context)?.reason, RouteReason::NoLikelihood);
    assert_eq!(
        posterior.model().unwrap().training_report(context)?.stop,
        Stop::Cancelled
    );
    Ok(())
}

#[test]
fn tempering_integrates_a_potential() -> Result<()> {
    let potential = |batch: &PotentialBatch, values: &mut [f64]| {
        for (value, point) in values.iter_mut().zip(batch.points) {
            *value = (point - 2.0).abs();
        }
        Ok(())
    };
    let start = bell(100, 0.0, 5.0);
    let (drawn, report) = tempering(
        &mut context(),
        &potential,
        None,
        Matrix::vector(&start),
        &Default::default(),
        2000,
    )?;
    assert_near(moments(drawn.values()).0, 2.0, 0.15);
    assert_near(report.log_evidence, 2f64.ln(), 0.1);
    Ok(())
}

#[test]
fn tempering_from_its_own_target_takes_one_temperature() -> Result<()> {
    let normal = |batch: &PotentialBatch, values: &mut [f64]| {
        for (value, point) in values.iter_mut().zip(batch.points) {
            *value = (point * point + std::f64::consts::TAU.ln()) / 2.0;
        }
        Ok(())
    };
    let (context, start, options) = (
        &mut context(),
        normals(1, 200, 1),
        TemperingOptions { seed: 1 },
    );
    let (_, report) = tempering(context, &normal, Some(&normal), start.view(), &options, 10)?;
    assert_near(report.log_evidence, 0.0, 1e-9);
    assert!(
        report.temperatures == 1 && report.evaluations >= 200 && report.effective_size <= 10.0,
        "{report:?}"
    );
    assert_fails(
        tempering(
            context,
            &normal,
            Some(&|_, _| Err("no reference".into())),
            start.view(),
            &options,
            10,
        ),
        Status::CallbackFailed,
        "no reference",
    );
    Ok(())
}
