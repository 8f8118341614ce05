//! Counter-based noise.

use crate::context::call;
use crate::convert::c_options;
use crate::matrix::View;
use crate::{AnyShape, Context, Output, Result};

c_options! {
    /// A draw is a pure function of these and its row, so a job can be split.
    NoiseOptions(sbdm_noise_options_t, sbdm_noise_options_init) {
        /// The default is [`SEED_NEXT`](crate::SEED_NEXT).
        seed: u64,
        /// The index of the first row.
        first_sample: usize,
        /// From 0 to 127. The library's own calls use none of these.
        stream: usize,
        /// Below 2^24.
        step: usize,
    }
}

/// Standard normal draws. They have `f32` precision in either type.
pub fn normal_noise<O: Output<AnyShape>>(
    context: &mut Context,
    options: &NoiseOptions,
    noise: O,
) -> Result<O::Filled> {
    // SAFETY: the view borrows its slice.
    noise.fill(AnyShape, |noise| unsafe {
        call!(
            context,
            sbdm_noise_normal(&options.raw_values(), noise.raw())
        )
    })
}

/// Uniform draws, strictly between 0 and 1.
pub fn uniform_noise<O: Output<AnyShape>>(
    context: &mut Context,
    options: &NoiseOptions,
    noise: O,
) -> Result<O::Filled> {
    // SAFETY: the view borrows its slice.
    noise.fill(AnyShape, |noise| unsafe {
        call!(
            context,
            sbdm_noise_uniform(&options.raw_values(), noise.raw())
        )
    })
}
