//! The posterior of a simulator's parameters.

use crate::context::call;
use crate::convert::{c_enum, c_options, c_report, optional_pointer, Convert, Report};
use crate::files::c_path;
use crate::guard::{Guard, Guarded};
use crate::langevin::{raw_potential, without_gradient, Potential};
use crate::matrix::View;
use crate::{
    ffi, AnyRows, ApproximatorClass, Calibration, CallbackResult, Context, Error, Heading, Matrix,
    MatrixMut, Model, ModelOptions, Output, PotentialBatch, Result, TrainingOptions,
};
use std::fmt;
use std::path::Path;
use std::ptr::null_mut;
use std::sync::Arc;

/// Minus the log-density of a prior, up to a constant.
#[derive(Clone)]
pub struct Prior(Arc<Guarded<Potential<'static>>>);

// SAFETY: `new` takes only closures that are Send and Sync.
unsafe impl Send for Prior {}
// SAFETY: likewise.
unsafe impl Sync for Prior {}

impl Prior {
    /// `potential(batch, values)` runs on the context's threads. +∞ marks a point as impossible.
    #[allow(unknown_lints, clippy::arc_with_non_send_sync)]
    pub fn new(
        potential: impl Fn(&PotentialBatch, &mut [f64]) -> CallbackResult + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(without_gradient(potential)))
    }
}

impl fmt::Debug for Prior {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad("Prior")
    }
}

c_enum! {
    /// How draws are made.
    Route {
        /// By the fit.
        Chosen = SBDM_ROUTE_CHOSEN,
        /// A conditional diffusion.
        Diffusion = SBDM_ROUTE_DIFFUSION,
        /// Tempering, over the prior and a learned likelihood.
        Likelihood = SBDM_ROUTE_LIKELIHOOD,
    }
}

c_enum! {
    /// Why a fit took its route.
    RouteReason {
        /// The sign of the report's gain.
        HeldOut = SBDM_REASON_HELD_OUT,
        /// The options named it.
        Asked = SBDM_REASON_ASKED,
        /// Too few simulations are held out, or a parameter has point masses or follows from others.
        NotComparable = SBDM_REASON_NOT_COMPARABLE,
        /// The fit was cancelled, no column varies, or the outputs are too many.
        NoLikelihood = SBDM_REASON_NO_LIKELIHOOD,
    }
}

c_options! {
    /// Options for [`Posterior::new`].
    PosteriorOptions(sbdm_posterior_options_t, sbdm_posterior_options_init) {
        /// The fit chooses by default.
        route: Route,
    }
    by_pointer {
        /// For the diffusion, whose columns are the parameters and whose condition is the outputs.
        model: ModelOptions,
        /// With `None`, the prior is the law of the simulations' parameters.
        prior: Option<Prior>,
    }
}

c_options! {
    /// Options for a posterior's draws, densities and calibration.
    InferenceOptions(sbdm_inference_options_t, sbdm_inference_options_init) {
        /// The same seed and index give the same draws.
        seed: u64,
        /// The index of the first draw, in a job that is split by observation.
        first_sample: usize,
        /// The rows that make one observation, as independent trials. 0 is 1.
        trials: usize,
        /// For tempering. 0 chooses.
        particles: usize,
        /// Draws wider than the posterior, for a next round.
        proposal: bool,
        /// Answers for an observation that no parameter explains.
        accept_outliers: bool,
    }
}

c_report! {
    /// Which route a fit took, and why.
    PosteriorReport(sbdm_posterior_report_t) {
        /// For single observations.
        route: Route,
        /// For that route.
        reason: RouteReason,
        /// The likelihood's mean held-out log-density less the diffusion's, or NaN.
        gain: f64,
        /// Its standard error.
        gain_error: f64,
        /// In all rounds.
        simulations: usize,
        /// Of those.
        failed: usize,
        /// Of the prior's Gaussian mixture.
        prior_components: usize,
        /// Of the likelihood's.
        likelihood_components: usize,
    }
}

/// The law of a simulator's parameters given its outputs, learned from simulations.
#[derive(Debug)]
pub struct Posterior {
    pub(crate) raw: *mut ffi::sbdm_posterior_t,
    // Its handle is the posterior's own, or NULL, and is never destroyed from here.
    diffusion: Model,
    prior: Option<Prior>,
}

// SAFETY: a handle belongs to no thread, and its callbacks are Send.
unsafe impl Send for Posterior {}
// SAFETY: `&self` makes only calls that take the handle as const, and its callbacks are Sync.
unsafe impl Sync for Posterior {}

impl Posterior {
    /// `make(slots, prior, handle)` creates the C handle, which borrows both from the result.
    fn around(
        class: Option<&ApproximatorClass>,
        prior: Option<&Prior>,
        make: impl FnOnce(
            *const ffi::sbdm_approximator_t,
            *const ffi::sbdm_potential_t,
            &mut *mut ffi::sbdm_posterior_t,
        ) -> Result<()>,
    ) -> Result<Self> {
        let (potential, mut raw) = (prior.map(|prior| raw_potential(&prior.0)), null_mut());
        make(
            ApproximatorClass::slots(class),
            optional_pointer(potential.as_ref()),
            &mut raw,
        )?;
        Ok(Self {
            raw,
            diffusion: Model {
                // SAFETY: the handle is live.
                raw: unsafe { ffi::sbdm_posterior_model(raw) },
                class: class.cloned(),
            },
            prior: prior.cloned(),
        })
    }

    /// An empty posterior, to be fitted.
    pub fn new(context: &mut Context, options: &PosteriorOptions) -> Result<Self> {
        Self::around(
            options.model.approximator.as_ref(),
            options.prior.as_ref(),
            |_, prior, raw| {
                options.model.with_raw(|model| {
                    let options = ffi::sbdm_posterior_options_t {
                        model,
                        prior,
                        ..options.raw_values()
                    };
                    // SAFETY: the library copies the options.
                    unsafe { call!(context, sbdm_posterior_create(&options, raw)) }
                })
            },
        )
    }

    /// Loads a file. One that was saved with a user's approximator or prior needs it again.
    pub fn load(
        context: &mut Context,
        path: impl AsRef<Path>,
        class: Option<&ApproximatorClass>,
        prior: Option<&Prior>,
    ) -> Result<Self> {
        let (path, guard) = (c_path(path.as_ref())?, ApproximatorClass::guard(class));
        // SAFETY: the path ends in NUL.
        Self::around(class, prior, |slots, prior, raw| unsafe {
            call!(
                context,
                sbdm_posterior_load(path.as_ptr(), slots, prior, raw),
                guard
            )
        })
    }

    /// The same, from memory.
    pub fn from_bytes(
        context: &mut Context,
        bytes: &[u8],
        class: Option<&ApproximatorClass>,
        prior: Option<&Prior>,
    ) -> Result<Self> {
        let (start, guard) = (bytes.as_ptr().cast(), ApproximatorClass::guard(class));
        // SAFETY: the length is the slice's.
        Self::around(class, prior, |slots, prior, raw| unsafe {
            call!(
                context,
                sbdm_posterior_deserialize(start, bytes.len(), slots, prior, raw),
                guard
            )
        })
    }

    /// Learns from simulations, in place of any earlier fit. One has failed if an output is not
    /// finite. The first `prior_rows` were drawn from the prior, and `None` is all. The rest are
    /// later rounds, from any laws. If it is cancelled, the posterior holds the diffusion alone,
    /// if that had begun to train.
    pub fn fit(
        &mut self,
        context: &mut Context,
        parameters: Matrix,
        outputs: Matrix,
        prior_rows: Option<usize>,
        options: &TrainingOptions,
    ) -> Result<()> {
        if prior_rows == Some(0) {
            return Err(Error::invalid(
                "prior_rows is 0, but some rows must come from the prior",
            ));
        }
        let (rows, options) = (prior_rows.unwrap_or(0).to_raw(), options.raw_values());
        // SAFETY: the handle is ours alone, and the views borrow their slices.
        let outcome = unsafe {
            call!(
                context,
                sbdm_posterior_fit(self.raw, parameters.raw(), outputs.raw(), rows, &options),
                self.guard()
            )
        };
        // SAFETY: the handle is live. Even a fit that failed may have replaced the diffusion.
        self.diffusion.raw = unsafe { ffi::sbdm_posterior_model(self.raw) };
        outcome
    }

    /// The conditional diffusion, for its widths, reports and headings. It is `None` before a fit.
    pub fn model(&self) -> Option<&Model> {
        (!self.diffusion.raw.is_null()).then_some(&self.diffusion)
    }

    /// Gives a fitted posterior a heading for each parameter, and then for each output. Its files
    /// keep them, and [`model`](Self::model) reads them.
    pub fn set_headings(&mut self, context: &mut Context, headings: &[Heading]) -> Result<()> {
        // Before a fit, this gives the error that the posterior's other calls do.
        self.report(context)?;
        self.diffusion.set_headings(context, headings)
    }

    /// Which route the fit took, and why.
    pub fn report(&self, context: &mut Context) -> Result<PosteriorReport> {
        // SAFETY: the report has its size set.
        PosteriorReport::filled_by(|report| unsafe {
            call!(context, sbdm_posterior_report(self.raw, report))
        })
    }

    /// The number of parameters, or 0 before a fit.
    pub fn columns(&self) -> usize {
        self.diffusion.columns()
    }

    /// Fills `samples` with an equal run of draws for each observation. `log_evidence` gets each
    /// observation's log-density under the prior and the learned likelihood.
    pub fn sample<O: Output<AnyRows>>(
        &self,
        context: &mut Context,
        observations: Matrix,
        options: &InferenceOptions,
        samples: O,
        log_evidence: Option<MatrixMut>,
    ) -> Result<O::Filled> {
        let options = ffi::sbdm_inference_options_t {
            log_evidence: log_evidence.raw(),
            ..options.raw_values()
        };
        let columns = self.columns();
        // SAFETY: the views borrow their slices.
        samples.fill(AnyRows { columns }, |samples| unsafe {
            call!(
                context,
                sbdm_posterior_sample(self.raw, observations.raw(), &options, samples.raw()),
                self.guard()
            )
        })
    }

    /// For an equal run of `parameters` for each observation.
    pub fn log_density<O: Output>(
        &self,
        context: &mut Context,
        parameters: Matrix,
        observations: Matrix,
        options: &InferenceOptions,
        log_density: O,
    ) -> Result<O::Filled> {
        let options = options.raw_values();
        // SAFETY: the views borrow their slices.
        log_density.fill((parameters.rows(), 1), |values| unsafe {
            call!(
                context,
                sbdm_posterior_log_density(
                    self.raw,
                    parameters.raw(),
                    observations.raw(),
                    &options,
                    values.raw()
                ),
                self.guard()
            )
        })
    }

    /// As [`Model::calibration`](crate::Model::calibration), with an observation for each truth.
    pub fn calibration(
        &self,
        context: &mut Context,
        truths: Matrix,
        observations: Matrix,
        draws: usize,
        options: &InferenceOptions,
        ranks: Option<MatrixMut>,
    ) -> Result<Calibration> {
        let (draws, options) = (draws.to_raw(), options.raw_values());
        // SAFETY: the views borrow their slices, and the report has its size set.
        Calibration::filled_by(|report| unsafe {
            call!(
                context,
                sbdm_posterior_calibration(
                    self.raw,
                    truths.raw(),
                    observations.raw(),
                    draws,
                    &options,
                    ranks.raw(),
                    report
                ),
                self.guard()
            )
        })
    }

    pub(crate) fn guard(&self) -> impl Iterator<Item = &Guard> {
        let prior = self.prior.as_ref().map(|prior| &*prior.0.guard);
        self.diffusion.guard().into_iter().chain(prior)
    }
}

impl Drop for Posterior {
    fn drop(&mut self) {
        self.diffusion.raw = null_mut();
        // SAFETY: this is the only owner, and the callbacks are dropped afterwards.
        unsafe { ffi::sbdm_posterior_destroy(self.raw) }
    }
}
