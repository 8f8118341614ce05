//! Integrators over any field: a time grid and a scheme give a table of steps.

use crate::array::buffer;
use crate::context::call;
use crate::convert::{c_enum, c_options, readable, writable, Convert};
use crate::guard::Guarded;
use crate::matrix::View;
use crate::{ffi, AnyShape, CallbackResult, Context, Keep, Matrix, Output, Result};
use std::ffi::c_void;

c_enum! {
    /// A way to undo the noising, with one evaluation a step.
    Scheme {
        /// Second order, with noise.
        SecondOrderSde = SBDM_SCHEME_SECOND_ORDER_SDE,
        /// Second order, on the probability flow.
        SecondOrderOde = SBDM_SCHEME_SECOND_ORDER_ODE,
        /// Freezes the relative score over a step, and solves the rest exactly.
        Exponential = SBDM_SCHEME_EXPONENTIAL,
        /// First order.
        EulerMaruyama = SBDM_SCHEME_EULER_MARUYAMA,
        /// The second-order SDE, unless the model has its own sampler and nothing else is named.
        Default = SBDM_SCHEME_DEFAULT,
    }
}

c_enum! {
    /// A grid of noising times, from the horizon to 0.
    Grid {
        /// The energy grid for a fitted model's exponential scheme, and otherwise by noise level.
        Default = SBDM_GRID_DEFAULT,
        /// Uniform in the seventh root of the noise level.
        NoiseLevel = SBDM_GRID_NOISE_LEVEL,
        /// Uniform in time.
        Uniform = SBDM_GRID_UNIFORM,
    }
}

impl Grid {
    /// Its `steps + 1` times, from `horizon`, which is at most 40, to 0.
    pub fn times(
        self,
        context: &mut Context,
        horizon: f64,
        last_time: f64,
        steps: usize,
    ) -> Result<Vec<f64>> {
        let mut times = buffer(steps.saturating_add(1), 1)?;
        // SAFETY: there is room for the times.
        unsafe {
            call!(
                context,
                sbdm_time_grid(
                    self.to_raw(),
                    horizon,
                    last_time,
                    steps.to_raw(),
                    times.as_mut_ptr()
                )
            )
        }?;
        Ok(times)
    }
}

/// X ← `state`·X + `field`·v + `previous_field`·v′ + `noise`·Z.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Step {
    /// At which the field is evaluated.
    pub time: f64,
    /// The factor of X.
    pub state: f64,
    /// That of v, the field at X.
    pub field: f64,
    /// That of its value a step earlier. It is 0 in the first step.
    pub previous_field: f64,
    /// That of a standard normal Z.
    pub noise: f64,
}

impl Convert<ffi::sbdm_step_t> for Step {
    fn from_raw(raw: ffi::sbdm_step_t) -> Self {
        let ffi::sbdm_step_t {
            time,
            state,
            field,
            previous_field,
            noise,
        } = raw;
        Self {
            time,
            state,
            field,
            previous_field,
            noise,
        }
    }

    fn to_raw(&self) -> ffi::sbdm_step_t {
        let Self {
            time,
            state,
            field,
            previous_field,
            noise,
        } = *self;
        ffi::sbdm_step_t {
            time,
            state,
            field,
            previous_field,
            noise,
        }
    }
}

/// The steps that undo the noising over decreasing `times`. Their field is the relative score,
/// 2∇log p_t + 2x.
pub fn score_steps(context: &mut Context, scheme: Scheme, times: &[f64]) -> Result<Vec<Step>> {
    // SAFETY: there is room for the steps.
    steps_between(times, |steps| unsafe {
        call!(
            context,
            sbdm_score_steps(scheme.to_raw(), times.as_ptr(), times.len().to_raw(), steps)
        )
    })
}

/// The Euler–Maruyama steps of dX = v dt + σ dB, over increasing `times`.
pub fn drift_steps(context: &mut Context, sigma: f64, times: &[f64]) -> Result<Vec<Step>> {
    // SAFETY: there is room for the steps.
    steps_between(times, |steps| unsafe {
        call!(
            context,
            sbdm_drift_steps(sigma, times.as_ptr(), times.len().to_raw(), steps)
        )
    })
}

fn steps_between(
    times: &[f64],
    write: impl FnOnce(*mut ffi::sbdm_step_t) -> Result<()>,
) -> Result<Vec<Step>> {
    let mut steps = buffer(times.len().saturating_sub(1), 1)?;
    write(steps.as_mut_ptr())?;
    Ok(steps.into_iter().map(Step::from_raw).collect())
}

c_options! {
    /// Options for [`run_sampler`].
    SamplerOptions(sbdm_sampler_options_t, sbdm_sampler_options_init) {
        /// The same seed and index give the same sample.
        seed: u64,
        /// The index of the first row, in a job that is split.
        first_sample: usize,
        /// A path has a row more than there are steps.
        keep: Keep,
    }
}

/// Contiguous rows at which to evaluate a field.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FieldBatch<'a> {
    /// Rows of `columns`.
    pub points: &'a [f32],
    /// The width of a point.
    pub columns: usize,
    /// Where the batch starts among the call's samples.
    pub first_row: usize,
    /// That of the step.
    pub time: f64,
}

type Field<'a> = &'a (dyn Fn(&FieldBatch, &mut [f32]) -> CallbackResult + Sync);

unsafe extern "C" fn evaluate(
    user: *mut c_void,
    raw: *const ffi::sbdm_field_batch_t,
) -> ffi::sbdm_status_t {
    // SAFETY: the run borrows its field, and the batch has both arrays.
    unsafe {
        Guarded::<Field>::run(user, "the field", |field| {
            let (raw, length) = (&*raw, (*raw).rows * (*raw).columns);
            let batch = FieldBatch {
                points: readable(raw.points, length),
                columns: usize::from_raw(raw.columns),
                first_row: usize::from_raw(raw.first_row),
                time: raw.time,
            };
            field(&batch, writable(raw.values, length))
        })
    }
}

/// Takes the steps from each row of `start`, or from standard normal noise. `field` writes a row
/// for each of its batch, on the context's threads. The state is `f32`.
pub fn run_sampler<O: Output<AnyShape>>(
    context: &mut Context,
    field: impl Fn(&FieldBatch, &mut [f32]) -> CallbackResult + Sync,
    steps: &[Step],
    start: Option<Matrix>,
    options: &SamplerOptions,
    result: O,
) -> Result<O::Filled> {
    let field = Guarded::<Field>::new(&field);
    let raw = ffi::sbdm_field_t {
        evaluate: Some(evaluate),
        user: field.user(),
        concurrent: 1,
        ..Default::default()
    };
    let steps: Vec<_> = steps.iter().map(Step::to_raw).collect();
    let (count, options) = (steps.len().to_raw(), options.raw_values());
    // SAFETY: all is borrowed for the call, and the field is Sync.
    result.fill(AnyShape, |result| unsafe {
        call!(
            context,
            sbdm_sampler_run(
                &raw,
                steps.as_ptr(),
                count,
                start.raw(),
                &options,
                result.raw()
            ),
            Some(&*field.guard)
        )
    })
}
