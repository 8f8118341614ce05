//! A standard normal parameter that is seen through standard normal noise.

mod support;

use sbdm::*;
use support::*;

#[test]
fn a_posterior_has_its_closed_form() -> Result<()> {
    let context = &mut context();
    let theta = bell(2000, 0.0, 1.0);
    let x: Vec<_> = (0..2000)
        .map(|i| theta[i] + theta[i * 733 % 2000])
        .collect();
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
