//! Many problems in one call.

use crate::convert::{optional_array, Convert, Report};
use crate::matrix::View;
use crate::{
    ffi, Context, Error, Matrix, Result, Sinkhorn, SinkhornOptions, SinkhornResult, Status,
};

/// Problems between clouds of any sizes. Each slice has an element for each, or is empty.
#[derive(Debug, Default)]
pub struct Problems<'a> {
    /// The source's points.
    pub sources: &'a [Matrix<'a>],
    /// The target's.
    pub targets: &'a [Matrix<'a>],
    /// Empty for equal ones.
    pub source_weights: &'a [Matrix<'a>],
    /// Likewise.
    pub target_weights: &'a [Matrix<'a>],
    /// They get the solutions.
    pub solvers: &'a mut [Sinkhorn],
    /// They get the divergences.
    pub divergences: &'a mut [f64],
}

/// Solves each problem as [`Sinkhorn::solve_points`] would, and spreads them over the threads.
///
/// After [`Status::NotConverged`], the message names the first problem that failed. The `solvers`
/// and `divergences` of all are still written, so pass solvers to keep the results.
pub fn solve_many(
    context: &mut Context,
    problems: Problems,
    epsilon: f64,
    options: &SinkhornOptions,
) -> Result<Vec<SinkhornResult>> {
    let Problems {
        sources,
        targets,
        source_weights,
        target_weights,
        solvers,
        divergences,
    } = problems;
    let count = sources.len();
    let lengths = [
        targets.len(),
        source_weights.len(),
        target_weights.len(),
        solvers.len(),
        divergences.len(),
    ];
    if let Some(length) = lengths.iter().find(|length| ![0, count].contains(length)) {
        let message = format!("there are {count} sources, but another slice has {length} elements");
        return Err(Error::new(Status::InvalidArgument, message));
    }
    let views = [sources, targets, source_weights, target_weights].map(|matrices| {
        // SAFETY: each pointer is to the matrix's own view.
        Vec::from_iter(matrices.iter().map(|matrix| unsafe { *matrix.raw() }))
    });
    solvers
        .iter_mut()
        .for_each(|solver| solver.keep_cost(options));
    let handles = Vec::from_iter(solvers.iter().map(|solver| solver.raw));
    let batch = ffi::sinkhorn_batch_t {
        count: count.to_raw(),
        sources: optional_array(&views[0]).0,
        targets: optional_array(&views[1]).0,
        source_weights: optional_array(&views[2]).0,
        target_weights: optional_array(&views[3]).0,
        solvers: optional_array(&handles).0 as *mut _,
        ..Default::default()
    };
    let mut results = vec![ffi::sinkhorn_result_t::default(); count];
    let divergences = if divergences.is_empty() {
        std::ptr::null_mut()
    } else {
        divergences.as_mut_ptr()
    };
    options.with_raw(|raw| {
        // SAFETY: every array has `count` elements, and the solvers are ours alone.
        context.call(
            options.cost.iter().map(|cost| &*cost.guard),
            |context| unsafe {
                ffi::sinkhorn_solve_many(
                    context,
                    &batch,
                    epsilon,
                    raw,
                    results.as_mut_ptr(),
                    divergences,
                )
            },
        )
    })?;
    for solver in solvers {
        solver.costs = options.cost.iter().cloned().collect();
    }
    Ok(results.iter().map(SinkhornResult::from_raw).collect())
}
