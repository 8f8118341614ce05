//! Histograms: their grids, and their barycentres.

use crate::context::call;
use crate::convert::{c_options, optional_pointer, Convert};
use crate::matrix::View;
use crate::{ffi, Context, Error, Matrix, Output, Result};

/// Evenly spaced cells, from the origin on. A grid has 1 to 3 axes, and counts the last fastest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    /// How many there are.
    pub cells: usize,
    /// From one to the next. With 0, the axis runs from 0 to 1.
    pub spacing: f64,
}

pub(super) fn raw_grid(axes: &[Axis]) -> Result<ffi::sinkhorn_grid_t> {
    let mut raw = ffi::sinkhorn_grid_t {
        axes: axes.len().to_raw(),
        ..Default::default()
    };
    if !(1..=raw.cells.len()).contains(&axes.len()) {
        return Err(Error::invalid(format!(
            "a grid has 1 to {} axes, not {}",
            raw.cells.len(),
            axes.len()
        )));
    }
    for (i, axis) in axes.iter().enumerate() {
        (raw.cells[i], raw.spacings[i]) = (axis.cells.to_raw(), axis.spacing);
    }
    Ok(raw)
}

/// What the bins of a [`barycentre`]'s histograms are.
#[derive(Clone, Copy, Debug)]
pub enum Bins<'a> {
    /// The cells of a grid, at the squared distance.
    Grid(&'a [Axis]),
    /// The rows of a cost matrix, whose columns are the barycentre's bins.
    Cost(Matrix<'a>),
}

c_options! {
    /// Options for [`barycentre`].
    BarycentreOptions(sinkhorn_barycentre_options_t, sinkhorn_barycentre_options_init) {
        /// The weighted mean of the marginal errors. 0 is 1e-5, or 1e-3 if debiased.
        tolerance: f64,
        /// Passes over all the histograms.
        max_iterations: usize,
        /// Takes out the blur of ε. A cost matrix must then be symmetric.
        debias: bool,
    }
    by_pointer {
        /// One for each histogram. Empty is equal ones.
        weights: Vec<f64>,
    }
}

/// The histogram, with a sum of 1, that is nearest to the rows of `histograms` in entropic
/// transport. A [`MatrixMut`](crate::MatrixMut) is also written after
/// [`NotConverged`](crate::Status::NotConverged) and [`Cancelled`](crate::Status::Cancelled).
pub fn barycentre<O: Output>(
    context: &mut Context,
    bins: Bins,
    histograms: Matrix,
    epsilon: f64,
    options: &BarycentreOptions,
    barycentre: O,
) -> Result<O::Filled> {
    let (grid, cost, count) = match bins {
        Bins::Grid(axes) => (Some(raw_grid(axes)?), None, histograms.columns()),
        Bins::Cost(cost) => (None, Some(cost), cost.columns()),
    };
    let weights = (!options.weights.is_empty()).then(|| Matrix::vector(&options.weights));
    let options = ffi::sinkhorn_barycentre_options_t {
        weights: weights.raw(),
        ..options.raw_values()
    };
    let grid = optional_pointer(grid.as_ref());
    // SAFETY: the grid and the views are borrowed for the call.
    barycentre.fill((count, 1), |barycentre| unsafe {
        call!(
            context,
            sinkhorn_barycentre(
                grid,
                cost.raw(),
                histograms.raw(),
                epsilon,
                &options,
                barycentre.raw()
            )
        )
    })
}
