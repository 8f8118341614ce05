//! A cost of the user's own.

use crate::convert::{readable, writable, Convert};
use crate::guard::{Guard, Guarded};
use crate::{ffi, CallbackResult, Side};
use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;

/// Some points of each side, as contiguous rows.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tile<'a> {
    /// Rows of `source_columns`.
    pub source: &'a [f64],
    /// Rows of `target_columns`.
    pub target: &'a [f64],
    /// The width of a source point.
    pub source_columns: usize,
    /// The width of a target point.
    pub target_columns: usize,
}

impl<'a> Tile<'a> {
    /// Each source point with each target point, in the order of the costs.
    pub fn pairs(&self) -> impl Iterator<Item = (&'a [f64], &'a [f64])> {
        let targets = self.target.chunks(self.target_columns);
        self.source
            .chunks(self.source_columns)
            .flat_map(move |x| targets.clone().map(move |y| (x, y)))
    }
}

/// A cost that depends on the two points alone. The context's threads call it at once.
///
/// A closure from a source and a target point to their cost is one, with no gradient.
pub trait CostFunction: Send + Sync + 'static {
    /// Set this with [`gradient`](Self::gradient).
    const HAS_GRADIENT: bool = false;

    /// Writes a row of `costs` for each source point. They may be negative or +∞.
    fn costs(&self, tile: &Tile, costs: &mut [f64]) -> CallbackResult;

    /// Writes the gradient of Σ plan_ij C_ij in each point of `side`. `plan` is like the costs.
    #[allow(unused_variables)]
    fn gradient(
        &self,
        side: Side,
        tile: &Tile,
        plan: &[f64],
        gradient: &mut [f64],
    ) -> CallbackResult {
        Err("HAS_GRADIENT is set, but the method is not implemented".into())
    }
}

impl<F: Fn(&[f64], &[f64]) -> f64 + Send + Sync + 'static> CostFunction for F {
    fn costs(&self, tile: &Tile, costs: &mut [f64]) -> CallbackResult {
        for ((source, target), cost) in tile.pairs().zip(costs) {
            *cost = self(source, target);
        }
        Ok(())
    }
}

/// A [`CostFunction`] in the form that options take. A solver keeps it alive, and clones share it.
///
/// If two calls on one cost fail at once, one may get the other's text or a general one.
#[derive(Clone)]
pub struct Cost {
    pub(super) slots: ffi::sinkhorn_cost_t,
    pub(super) guard: Arc<Guard>,
    _user: Arc<dyn Send + Sync>,
}

// SAFETY: the only data pointer is to `_user`, which is Send and Sync.
unsafe impl Send for Cost {}
// SAFETY: likewise.
unsafe impl Sync for Cost {}

impl Cost {
    /// For [`SinkhornOptions::cost`](crate::SinkhornOptions::cost).
    pub fn new<C: CostFunction>(function: C) -> Self {
        let user = Arc::new(Guarded::new(function));
        let slots = ffi::sinkhorn_cost_t {
            tile: Some(costs::<C>),
            gradient: C::HAS_GRADIENT.then_some(gradient::<C>),
            user: user.user(),
            concurrent: 1,
            ..Default::default()
        };
        Self {
            slots,
            guard: user.guard.clone(),
            _user: user,
        }
    }
}

impl fmt::Debug for Cost {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Cost")
            .field("has_gradient", &self.slots.gradient.is_some())
            .finish_non_exhaustive()
    }
}

/// The view must be contiguous rows of f64, as all that the library gives a cost are.
unsafe fn values(view: &ffi::sbdm_input_t) -> &[f64] {
    // SAFETY: the caller's promise.
    unsafe { readable(view.data.cast(), view.rows * view.columns) }
}

/// Likewise.
unsafe fn tile<'a>(source: &'a ffi::sbdm_input_t, target: &'a ffi::sbdm_input_t) -> Tile<'a> {
    // SAFETY: the caller's promise.
    unsafe {
        Tile {
            source: values(source),
            target: values(target),
            source_columns: usize::from_raw(source.columns),
            target_columns: usize::from_raw(target.columns),
        }
    }
}

unsafe extern "C" fn costs<C: CostFunction>(
    user: *mut c_void,
    source: *const ffi::sbdm_input_t,
    target: *const ffi::sbdm_input_t,
    output: *const ffi::sbdm_output_t,
) -> ffi::sbdm_status_t {
    // SAFETY: the solver keeps the C behind `user`, and the views are the library's.
    unsafe {
        Guarded::<C>::run(user, "the cost", |function| {
            let output = writable((*output).data.cast(), (*output).rows * (*output).columns);
            function.costs(&tile(&*source, &*target), output)
        })
    }
}

unsafe extern "C" fn gradient<C: CostFunction>(
    user: *mut c_void,
    side: ffi::sinkhorn_side_t,
    source: *const ffi::sbdm_input_t,
    target: *const ffi::sbdm_input_t,
    plan: *const ffi::sbdm_input_t,
    output: *const ffi::sbdm_output_t,
) -> ffi::sbdm_status_t {
    let side = if side == ffi::SINKHORN_SOURCE {
        Side::Source
    } else {
        Side::Target
    };
    // SAFETY: the solver keeps the C behind `user`, and the views are the library's.
    unsafe {
        Guarded::<C>::run(user, "the cost's gradient", |function| {
            let output = writable((*output).data.cast(), (*output).rows * (*output).columns);
            function.gradient(side, &tile(&*source, &*target), values(&*plan), output)
        })
    }
}
