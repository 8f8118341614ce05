//! Distances between two sets of samples.

use crate::context::call;
use crate::convert::{optional_array, Convert, Report};
use crate::matrix::View;
use crate::{Column, Context, Matrix, Quality, Result};

/// The unbiased estimate of 2 E|x − y| − E|x − x′| − E|y − y′|, which can be slightly negative.
pub fn energy_distance(context: &mut Context, x: Matrix, y: Matrix) -> Result<f64> {
    let mut distance = 0.0;
    // SAFETY: the views borrow their slices.
    unsafe {
        call!(
            context,
            sbdm_energy_distance(x.raw(), y.raw(), &mut distance)
        )
    }?;
    Ok(distance)
}

/// The root of the mean squared 2-Wasserstein distance along that many random directions.
pub fn sliced_wasserstein(
    context: &mut Context,
    x: Matrix,
    y: Matrix,
    directions: usize,
    seed: u64,
) -> Result<f64> {
    let (directions, mut distance) = (directions.to_raw(), 0.0);
    // SAFETY: the views borrow their slices.
    unsafe {
        call!(
            context,
            sbdm_sliced_wasserstein(x.raw(), y.raw(), directions, seed, &mut distance)
        )
    }?;
    Ok(distance)
}

/// A model's report on quality, for any two tables. `columns` says which are categories and dates.
/// NaN is a gap, and the figures that need training rows are NaN.
pub fn compare(
    context: &mut Context,
    real: Matrix,
    synthetic: Matrix,
    columns: &[Column],
) -> Result<Quality> {
    let columns: Vec<_> = columns.iter().map(Column::raw).collect();
    let (columns, count) = optional_array(&columns);
    // SAFETY: the views and the columns outlive the call, and the report has its size set.
    Quality::filled_by(|report| unsafe {
        call!(
            context,
            sbdm_compare(real.raw(), synthetic.raw(), columns, count, report)
        )
    })
}
