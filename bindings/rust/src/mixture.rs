//! Gaussian mixtures.

use crate::context::call;
use crate::convert::{c_options, Convert};
use crate::matrix::View;
use crate::{ffi, ApproximatorClass, Array, Context, Matrix, Output, Result};
use std::ptr::null_mut;
use std::sync::Arc;

c_options! {
    /// Options for [`Mixture::fit`].
    MixtureOptions(sbdm_mixture_options_t, sbdm_mixture_options_init) {
        /// For the first guess.
        seed: u64,
        /// 0 chooses up to 28, by the likelihood of held-out rows.
        components: usize,
        /// For each number of components.
        max_iterations: usize,
        /// The gain in nats a row below which it stops.
        tolerance: f64,
    }
}

/// A mixture of k components in d dimensions, as [`Mixture::new`] takes it.
#[derive(Clone, Debug, PartialEq)]
pub struct MixtureParameters {
    /// k × 1.
    pub weights: Array,
    /// k × d.
    pub means: Array,
    /// k·d × d, with the matrices one under another.
    pub covariances: Array,
}

#[derive(Debug)]
struct Handle(*mut ffi::sbdm_mixture_t);

// SAFETY: a handle belongs to no thread.
unsafe impl Send for Handle {}
// SAFETY: no call changes a mixture.
unsafe impl Sync for Handle {}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: this is the only owner, and NULL is accepted.
        unsafe { ffi::sbdm_mixture_destroy(self.0) }
    }
}

/// A Gaussian mixture, whose score is known exactly at every noising time. Clones share it.
#[derive(Clone, Debug)]
pub struct Mixture {
    handle: Arc<Handle>,
}

impl Mixture {
    /// The shapes are those of [`MixtureParameters`]. Weights have any scale, and `None` is equal.
    pub fn new(
        context: &mut Context,
        weights: Option<Matrix>,
        means: Matrix,
        covariances: Matrix,
    ) -> Result<Self> {
        let mut handle = Handle(null_mut());
        // SAFETY: the views borrow their slices.
        unsafe {
            call!(
                context,
                sbdm_mixture_create(weights.raw(), means.raw(), covariances.raw(), &mut handle.0)
            )
        }?;
        Ok(Self {
            handle: handle.into(),
        })
    }

    /// Fits full covariances by EM.
    pub fn fit(context: &mut Context, data: Matrix, options: &MixtureOptions) -> Result<Self> {
        let (mut handle, options) = (Handle(null_mut()), options.raw_values());
        // SAFETY: the view borrows its slice.
        unsafe {
            call!(
                context,
                sbdm_mixture_fit(data.raw(), &options, &mut handle.0)
            )
        }?;
        Ok(Self {
            handle: handle.into(),
        })
    }

    /// How many Gaussians it has.
    pub fn components(&self) -> usize {
        // SAFETY: the handle is live.
        usize::from_raw(unsafe { ffi::sbdm_mixture_components(self.handle.0) })
    }

    /// The width of a point.
    pub fn columns(&self) -> usize {
        // SAFETY: the handle is live.
        usize::from_raw(unsafe { ffi::sbdm_mixture_columns(self.handle.0) })
    }

    /// Its weights, means and covariances.
    pub fn parameters(&self, context: &mut Context) -> Result<MixtureParameters> {
        let (components, columns) = (self.components(), self.columns());
        let mut all = MixtureParameters {
            weights: Array::zeros(components, 1)?,
            means: Array::zeros(components, columns)?,
            covariances: Array::zeros(components * columns, columns)?,
        };
        let [weights, means, covariances] =
            [&mut all.weights, &mut all.means, &mut all.covariances].map(Array::view_mut);
        // SAFETY: the views borrow their arrays.
        unsafe {
            call!(
                context,
                sbdm_mixture_parameters(
                    self.handle.0,
                    weights.raw(),
                    means.raw(),
                    covariances.raw()
                )
            )
        }?;
        Ok(all)
    }

    /// The log-density of each row.
    pub fn log_density<O: Output>(
        &self,
        context: &mut Context,
        points: Matrix,
        log_density: O,
    ) -> Result<O::Filled> {
        // SAFETY: the views borrow their slices.
        log_density.fill((points.rows(), 1), |values| unsafe {
            call!(
                context,
                sbdm_mixture_log_density(self.handle.0, points.raw(), values.raw())
            )
        })
    }

    /// Its relative score, for [`Model::pretrained`](crate::Model::pretrained) or as a budget's
    /// reference. The class keeps the mixture alive.
    pub fn approximator(&self, context: &mut Context) -> Result<ApproximatorClass> {
        let mut slots = Default::default();
        // SAFETY: the struct has its size set.
        unsafe {
            call!(
                context,
                sbdm_mixture_approximator(self.handle.0, &mut slots)
            )
        }?;
        Ok(ApproximatorClass::built_in(slots, self.handle.clone()))
    }
}
