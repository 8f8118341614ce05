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

#[test]
fn each_stream_and_step_has_its_own_noise() -> Result<()> {
    let (context, first) = (&mut context(), normals(1, 2000, 1));
    for (stream, step) in [(1, 0), (0, 1)] {
        let options = NoiseOptions {
            seed: 1,
            first_sample: 0,
            stream,
            step,
        };
        let other = normal_noise(context, &options, (2000, 1))?;
        let sums: Vec<_> = (0..2000).map(|row| first[row][0] + other[row][0]).collect();
        assert_moments(&sums, 0.0, 2f64.sqrt(), 0.1);
    }
    Ok(())
}

#[test]
fn an_euler_step_has_its_own_moments_and_can_be_split() -> Result<()> {
    let (context, start, times) = (&mut context(), [2.0; 4000], [0.0, 0.5]);
    let mut options = ProcessOptions {
        seed: 1,
        transition: Transition::EulerMaruyama,
        ..Default::default()
    };
    let whole = ornstein_uhlenbeck(context, Matrix::vector(&start), &times, &options, New)?;
    assert_moments(whole.values(), 1.0, 1.0, 0.05);
    options.first_sample = 7;
    assert_eq!(
        ornstein_uhlenbeck(context, Matrix::vector(&[2.0]), &times, &options, New)?[0],
        whole[7]
    );
    Ok(())
}

#[test]
fn a_table_of_steps_is_taken_as_it_is_written() -> Result<()> {
    let context = &mut context();
    assert_all_near(
        &Grid::Uniform.times(context, 2.0, 0.01, 2)?,
        &[2.0, 1.0, 0.0],
        1e-12,
    );
    let first = Step {
        time: 1.0,
        state: 2.0,
        field: 1.0,
        ..Default::default()
    };
    let steps = [
        first,
        Step {
            time: 2.0,
            previous_field: -3.0,
            ..first
        },
    ];
    let field = |batch: &FieldBatch, values: &mut [f32]| {
        for (row, value) in (batch.first_row..).zip(values) {
            *value = row as f32 * batch.time as f32;
        }
        Ok(())
    };
    let options = SamplerOptions {
        keep: Keep::Path,
        ..Default::default()
    };
    let start = Some(Matrix::vector(&[1.0; 1000]));
    let paths = run_sampler(context, field, &steps, start, &options, (3000, 1))?;
    assert_eq!(paths.values()[2997..], [1.0, 1001.0, 1003.0]);
    Ok(())
}

#[test]
fn unadjusted_langevin_has_its_known_bias() -> Result<()> {
    let (context, start) = (&mut context(), Matrix::vector(&[0.5; 8]));
    let half_normal = |lower: f64| {
        move |batch: &PotentialBatch, values: &mut [f64], gradients: &mut [f64]| {
            for (row, &x) in batch.points.iter().enumerate() {
                (values[row], gradients[row]) = (
                    if x < lower {
                        f64::INFINITY
                    } else {
                        x * x / 2.0
                    },
                    x,
                );
            }
            Ok(())
        }
    };
    let mut options = LangevinOptions {
        seed: 1,
        warm_up: 10,
        step_size: 1.0,
        unadjusted: true,
        ..Default::default()
    };
    // The stationary variance is 1/(1 − h/2).
    let (draws, report) = langevin(context, half_normal(f64::MIN), start, &options, 8 * 400)?;
    assert_moments(draws.values(), 0.0, 2f64.sqrt(), 0.08);
    assert_eq!((report.step_size, report.impossible_moves), (1.0, 0));
    options.thinning = 2;
    let (thinned, _) = langevin(context, half_normal(f64::MIN), start, &options, 8 * 3)?;
    assert_eq!(thinned[2], draws[5]);

    options.unadjusted = false;
    let (draws, report) = langevin(context, half_normal(0.0), start, &options, 8 * 200)?;
    assert!(report.impossible_moves > 0);
    assert_near(
        moments(draws.values()).0,
        (2.0 / std::f64::consts::PI).sqrt(),
        0.08,
    );
    Ok(())
}
