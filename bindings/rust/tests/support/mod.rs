//! Data and assertions for the tests.

// Each test file uses a part of this.
#![allow(dead_code)]

use sbdm::*;

pub fn context() -> Context {
    Context::new(&ContextOptions {
        threads: 2,
        ..Default::default()
    })
    .unwrap()
}

pub fn steps(steps: usize) -> TrainingOptions {
    TrainingOptions {
        steps,
        batch_rows: 32,
        ..Default::default()
    }
}

pub fn small_network() -> NetworkOptions {
    NetworkOptions {
        width: 16,
        blocks: 1,
        ..Default::default()
    }
}

pub fn moments(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / count).sqrt())
}

/// A bell-shaped sample with exactly this mean and deviation.
pub fn bell(count: usize, mean: f64, deviation: f64) -> Vec<f64> {
    // Tukey's approximation to the normal quantile.
    let quantile = |share: f64| share.powf(0.14) - (1.0 - share).powf(0.14);
    let values: Vec<_> = (0..count)
        .map(|i| quantile((i as f64 + 0.5) / count as f64))
        .collect();
    let scale = deviation / moments(&values).1;
    values.iter().map(|value| mean + scale * value).collect()
}

pub fn seeded() -> SampleOptions {
    SampleOptions {
        seed: 1,
        ..Default::default()
    }
}

pub fn draw(
    context: &mut Context,
    model: &Model,
    options: &SampleOptions,
    rows: usize,
) -> Result<Vec<f64>> {
    Ok(model.sample(context, None, options, rows)?.into_values())
}

pub fn transport(
    context: &mut Context,
    plan: &Plan,
    options: &TransportOptions,
    points: &[f64],
) -> Result<Vec<f64>> {
    let mut moved = vec![0.0; points.len()];
    plan.transport(
        context,
        Matrix::vector(points),
        options,
        MatrixMut::vector(&mut moved),
        None,
    )?;
    Ok(moved)
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_moments(values: &[f64], mean: f64, deviation: f64, tolerance: f64) {
    assert_near(moments(values).0, mean, tolerance);
    assert_near(moments(values).1, deviation, tolerance);
}

#[track_caller]
pub fn assert_fails<T>(result: Result<T>, status: Status, words: &str) {
    let error = result.err().expect("the call succeeded");
    assert_eq!(error.status(), status, "{error}");
    assert!(error.message().contains(words), "{error}");
}

#[track_caller]
pub fn assert_all_near(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (&actual, &expected) in actual.iter().zip(expected) {
        assert_near(actual, expected, tolerance);
    }
}

pub fn normals(seed: u64, rows: usize, columns: usize) -> Array {
    let options = NoiseOptions {
        seed,
        ..Default::default()
    };
    normal_noise(&mut context(), &options, (rows, columns)).unwrap()
}

pub fn column(array: &Array, index: usize) -> Vec<f64> {
    array.iter().map(|row| row[index]).collect()
}
