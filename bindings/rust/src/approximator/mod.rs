//! The traits for a user's own approximator.

mod class;
mod network;

pub use class::{ApproximatorClass, RowLoss};
pub use network::Network;

use crate::convert::c_report;
use crate::CallbackResult;

c_report! {
    /// The problem that an instance is made for.
    Shape(sbdm_shape_t) {
        /// The columns of an input.
        inputs: usize,
        /// The columns of a condition, which may be 0.
        conditions: usize,
        /// The columns of an output.
        outputs: usize,
        /// The most rows that a training step will bring.
        batch_rows: usize,
        /// The size of the data set, as a hint for regularisation. 0 is endless.
        training_rows: usize,
        /// For the initial weights.
        seed: u64,
        /// How many inputs are one-hot, which makes rows easy to learn by heart.
        indicators: usize,
        /// About how many steps training will take, as a hint for size. 0 is unknown.
        steps: usize,
        /// About how many weights the training can fit well. 0 is unknown.
        weights: usize,
        /// How many of the outputs can vary independently. 0 is unknown.
        rank: usize,
    }
}

impl Shape {
    /// A shape for a [`Network`], with a seed of 0 and no hints.
    pub fn new(inputs: usize, conditions: usize, outputs: usize, batch_rows: usize) -> Self {
        Self {
            inputs,
            conditions,
            outputs,
            batch_rows,
            training_rows: 0,
            seed: 0,
            indicators: 0,
            steps: 0,
            weights: 0,
            rank: 0,
        }
    }
}

/// Contiguous rows at which to evaluate or train.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    /// One for each row.
    pub times: &'a [f32],
    /// Rows of `input_columns`.
    pub inputs: &'a [f32],
    /// Rows of `condition_columns`.
    pub conditions: &'a [f32],
    /// The width of an input.
    pub input_columns: usize,
    /// The width of a condition, which may be 0.
    pub condition_columns: usize,
    /// The width of an output.
    pub output_columns: usize,
}

/// What a step regresses. The loss is the mean over all elements of weight · (output − target)².
#[derive(Clone, Copy, Debug)]
pub struct Targets<'a> {
    /// Rows of [`Batch::output_columns`].
    pub values: &'a [f32],
    /// Rows of `weight_columns`.
    pub weights: &'a [f32],
    /// 0 for no weights, 1 for one a row, or else one for each element.
    pub weight_columns: usize,
    /// From 0 to 1 over a fit, for a schedule.
    pub budget_spent: f64,
}

/// A map from (time, input, condition) to a vector.
///
/// It is `Sync` even without [`CONCURRENT`](Self::CONCURRENT), because threads may share a handle.
pub trait Approximator: Send + Sync + 'static {
    /// Lets the context's threads evaluate at once, on about a hundred rows each. Otherwise the
    /// calling thread evaluates, on up to 1024 rows.
    const CONCURRENT: bool = true;

    /// Set this with [`input_gradient`](Self::input_gradient). Without it, densities use finite
    /// differences.
    const HAS_INPUT_GRADIENT: bool = false;

    /// Writes a row of `outputs` for each row of the batch.
    fn evaluate(&self, batch: &Batch, outputs: &mut [f32]) -> CallbackResult;

    /// Evaluates, and writes each row's cotangentᵀ · ∂output/∂input to `gradients`.
    #[allow(unused_variables)]
    fn input_gradient(
        &self,
        batch: &Batch,
        cotangents: &[f32],
        outputs: &mut [f32],
        gradients: &mut [f32],
    ) -> CallbackResult {
        Err("HAS_INPUT_GRADIENT is set, but the method is not implemented".into())
    }
}

/// An approximator that learns. The library makes one for each fit, direction and round.
pub trait Trainable: Approximator + Sized {
    /// What all instances are made from, such as a width or a learning rate.
    type Settings: Send + Sync + 'static;

    /// Set this if `create` takes any widths, whatever they mean. It then gets Fourier features, a
    /// model's discrete states and both directions of a bridge, as the built-in network does.
    const ANY_SHAPE: bool = false;

    /// Set this if its optimiser does best with fewer and larger batches.
    const SECOND_ORDER: bool = false;

    /// Set this with [`train_step_with_loss`](Self::train_step_with_loss). Without it, a loss other
    /// than squares comes as weighted targets with the same gradient, at one more evaluation a step.
    const ROW_LOSS: bool = false;

    /// An untrained instance.
    fn create(settings: &Self::Settings, shape: &Shape) -> CallbackResult<Self>;

    /// Makes one update, and returns the batch's loss from before it.
    fn train_step(&mut self, batch: &Batch, targets: &Targets) -> CallbackResult<f64>;

    /// The same, on the mean of `loss` over the rows, as for a table's categories. The values and
    /// weights in `targets` then mean something to that loss alone.
    #[allow(unused_variables)]
    fn train_step_with_loss(
        &mut self,
        batch: &Batch,
        targets: &Targets,
        loss: &RowLoss,
    ) -> CallbackResult<f64> {
        Err("ROW_LOSS is set, but the method is not implemented".into())
    }

    /// The whole state, for checkpoints and files. Its length must not change without an update.
    fn save(&self) -> CallbackResult<Vec<u8>>;

    /// Restores what `save` gave. The bytes may come from a file, so check them.
    fn load(&mut self, state: &[u8]) -> CallbackResult;
}
