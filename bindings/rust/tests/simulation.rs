//! Noise, processes, samplers, Langevin and distances, against closed forms.

mod support;

use sbdm::*;
use support::*;

#[test]
fn noise_has_its_law_and_can_be_split() -> Result<()> {
    let (context, whole) = (&mut context(), normals(1, 2000, 2));
    assert_moments(whole.values(), 0.0, 1.0, 0.05);
    let options = NoiseOptions {
        seed: 1,
        first_sample: 1999,
        ..Default::default()
    };
    assert_eq!(normal_noise(context, &options, (1, 2))?[0], whole[1999]);
    let uniform = uniform_noise(context, &options, (4000, 1))?;
    assert_moments(uniform.values(), 0.5, 12f64.sqrt().recip(), 0.02);
    Ok(())
}

#[test]
fn processes_have_their_moments() -> Result<()> {
    let context = &mut context();
    let (start, end) = (Matrix::vector(&[2.0; 4000]), Matrix::vector(&[4.0; 4000]));
    let mut options = ProcessOptions {
        seed: 1,
        ..Default::default()
    };
    let noised = ornstein_uhlenbeck(context, start, &[0.0, 2f64.ln()], &options, New)?;
    assert_moments(noised.values(), 1.0, 0.75f64.sqrt(), 0.05);

    let mut drifts = [0.0; 4000];
    let between = interpolant(
        context,
        start,
        end,
        1.0,
        Matrix::vector(&[0.5]),
        &options,
        New,
        Some(MatrixMut::vector(&mut drifts)),
    )?;
    assert_moments(between.values(), 3.0, 0.5, 0.03);
    assert_near(drifts[0], 2.0 * (4.0 - between[0][0]), 1e-9);

    options.keep = Keep::Path;
    let paths = brownian_bridge(context, start, end, 1.0, &[0.0, 0.5, 1.0], &options, New)?;
    let middles: Vec<_> = paths.values().chunks(3).map(|path| path[1]).collect();
    assert_moments(&middles, 3.0, 0.5, 0.03);
    assert_eq!((paths[0][0], paths[2][0]), (2.0, 4.0));
    Ok(())
}

#[test]
fn a_sampler_follows_a_borrowed_field() -> Result<()> {
    let (context, mean, options) = (&mut context(), vec![3.0f64], &SamplerOptions::default());
    let times = Grid::NoiseLevel.times(context, 8.0, 1e-3, 50)?;
    let steps = score_steps(context, Scheme::SecondOrderSde, &times)?;
    let score = |batch: &FieldBatch, values: &mut [f32]| {
        values.fill((2.0 * mean[0] * (-batch.time).exp()) as f32);
        Ok(())
    };
    let samples = run_sampler(context, score, &steps, None, options, (4000, 1))?;
    assert_moments(samples.values(), 3.0, 1.0, 0.06);

    let (steps, start) = (
        drift_steps(context, 0.0, &[0.0, 0.5, 1.0])?,
        Some(Matrix::vector(&[4.0])),
    );
    let growth = |batch: &FieldBatch, values: &mut [f32]| {
        values.copy_from_slice(batch.points);
        Ok(())
    };
    assert_eq!(
        run_sampler(context, growth, &steps, start, options, (1, 1))?.values(),
        [9.0]
    );
    assert_fails(
        run_sampler(
            context,
            |_, _| panic!("lost"),
            &steps,
            None,
            options,
            (1000, 1),
        ),
        Status::CallbackFailed,
        "the field panicked: lost",
    );
    assert_fails(
        drift_steps(context, 1.0, &[]),
        Status::InvalidArgument,
        "time",
    );
    Ok(())
}

#[test]
fn langevin_draws_from_its_potential() -> Result<()> {
    let (context, start) = (&mut context(), Matrix::vector(&[0.0; 16]));
    let options = LangevinOptions {
        seed: 1,
        warm_up: 200,
        ..Default::default()
    };
    let potential = |batch: &PotentialBatch, values: &mut [f64], gradients: &mut [f64]| {
        for (row, x) in batch.points.iter().enumerate() {
            (values[row], gradients[row]) = ((x - 3.0).powi(2) / 8.0, (x - 3.0) / 4.0);
        }
        Ok(())
    };
    let (draws, report) = langevin(context, potential, start, &options, 16 * 500)?;
    assert_moments(draws.values(), 3.0, 2.0, 0.12);
    assert_near(report.acceptance, 0.574, 0.1);
    assert_near(report.r_hat, 1.0, 0.02);
    assert_fails(
        langevin(context, |_, _, _| Err("steep".into()), start, &options, 16),
        Status::CallbackFailed,
        "the potential failed: steep",
    );
    Ok(())
}

#[test]
fn distances_have_their_closed_form() -> Result<()> {
    let (context, x, y) = (
        &mut context(),
        Matrix::vector(&[0.0, 1.0]),
        Matrix::vector(&[5.0, 6.0]),
    );
    assert_near(energy_distance(context, x, y)?, 2.0 * 5.0 - 1.0 - 1.0, 1e-5);
    assert_near(sliced_wasserstein(context, x, y, 4, 1)?, 5.0, 1e-5);
    Ok(())
}
