//! The built-in network on its own, outside any model or plan.

use crate::array::buffer;
use crate::context::call;
use crate::convert::{optional_array, readable, Convert};
use crate::guard::Guarded;
use crate::matrix::check_length;
use crate::{ffi, Batch, Context, Error, NetworkOptions, Result, Shape, Status, Targets};
use std::ffi::c_void;
use std::fmt;
use std::iter::empty;
use std::ptr::null_mut;

/// An instance of the built-in residual network. It expects times, inputs and targets of order 1.
pub struct Network {
    slots: ffi::sbdm_approximator_t,
    instance: *mut c_void,
    shape: Shape,
}

// SAFETY: an instance belongs to no thread.
unsafe impl Send for Network {}
// SAFETY: `&self` runs only the const slots, which are safe from many threads.
unsafe impl Sync for Network {}

#[derive(Clone, Default)]
#[repr(C, align(64))]
struct ScratchLine([u64; 8]);

struct RowLoss<'a> {
    loss: &'a LossFunction<'a>,
    outputs: usize,
    weights: i64,
}

type LossFunction<'a> = dyn Fn(&[f32], &[f32], &mut [f32]) -> f32 + Sync + 'a;

unsafe extern "C" fn row_loss(
    user: *const c_void,
    targets: *const f32,
    weights: *const f32,
    outputs: *mut f32,
) -> f32 {
    // After a panic this stays, so the step fails and changes nothing.
    let mut value = f32::NAN;
    // SAFETY: the step borrows its loss, and the rows have the widths of its batch.
    unsafe {
        Guarded::<RowLoss>::run(user, "the loss", |row| {
            let outputs = std::slice::from_raw_parts_mut(outputs, row.outputs);
            let targets = readable(targets, row.outputs.to_raw());
            value = (row.loss)(targets, readable(weights, row.weights), outputs);
            Ok(())
        });
    }
    value
}

/// Runs a slot. Among its arguments, `context` is the C one.
macro_rules! slot {
    ($context:ident, $slots:expr, $slot:ident($($argument:expr),*)) => {
        match $slots.$slot {
            Some(slot) => $context.call(empty(), |#[allow(unused_variables)] $context| slot($($argument),*)),
            None => Err(Error::new(Status::Unsupported, concat!("no slot ", stringify!($slot)))),
        }
    };
}

impl Network {
    /// An untrained network, whose outputs are all 0.
    pub fn new(context: &mut Context, options: &NetworkOptions, shape: &Shape) -> Result<Self> {
        let raw = ffi::sbdm_shape_t {
            inputs: shape.inputs.to_raw(),
            conditions: shape.conditions.to_raw(),
            outputs: shape.outputs.to_raw(),
            batch_rows: shape.batch_rows.to_raw(),
            training_rows: shape.training_rows.to_raw(),
            seed: shape.seed,
            indicators: shape.indicators.to_raw(),
            steps: shape.steps.to_raw(),
            weights: shape.weights.to_raw(),
            rank: shape.rank.to_raw(),
            ..Default::default()
        };
        let (options, mut instance) = (options.raw_values(), null_mut());
        let mut slots = ffi::sbdm_approximator_t::default();
        // SAFETY: the slots borrow the options for `create` alone.
        unsafe {
            call!(context, sbdm_network_approximator(&options, &mut slots))?;
            slot!(
                context,
                slots,
                create(context, slots.user, &raw, &mut instance)
            )?;
        }
        Ok(Self {
            slots,
            instance,
            shape: *shape,
        })
    }

    /// A row of outputs for each row of the batch, from the running average of the weights.
    pub fn evaluate(&self, context: &mut Context, batch: &Batch) -> Result<Vec<f32>> {
        let mut outputs = buffer(batch.times.len(), self.shape.outputs)?;
        let mut scratch = self.scratch(context, batch)?;
        let raw = ffi::sbdm_batch_t {
            outputs: outputs.as_mut_ptr(),
            scratch: scratch.as_mut_ptr().cast(),
            ..self.raw_batch(batch)?
        };
        // SAFETY: each array has the length that the batch says.
        unsafe {
            slot!(
                context,
                self.slots,
                evaluate(self.instance, &ffi::sbdm_batch_t { context, ..raw })
            )
        }?;
        Ok(outputs)
    }

    /// The outputs, and each row's cotangentᵀ · ∂output/∂input.
    pub fn input_gradient(
        &self,
        context: &mut Context,
        batch: &Batch,
        cotangents: &[f32],
    ) -> Result<(Vec<f32>, Vec<f32>)> {
        let rows = batch.times.len();
        check_length("cotangents", cotangents.len(), rows, self.shape.outputs)?;
        let (mut outputs, mut gradients) = (
            buffer(rows, self.shape.outputs)?,
            buffer(rows, self.shape.inputs)?,
        );
        let mut scratch = self.scratch(context, batch)?;
        let raw = ffi::sbdm_batch_t {
            outputs: outputs.as_mut_ptr(),
            scratch: scratch.as_mut_ptr().cast(),
            cotangents: cotangents.as_ptr(),
            input_gradients: gradients.as_mut_ptr(),
            ..self.raw_batch(batch)?
        };
        // SAFETY: each array has the length that the batch says.
        unsafe {
            slot!(
                context,
                self.slots,
                input_gradient(self.instance, &ffi::sbdm_batch_t { context, ..raw })
            )
        }?;
        Ok((outputs, gradients))
    }

    /// Makes one update, and returns the batch's loss from before it.
    pub fn train_step(
        &mut self,
        context: &mut Context,
        batch: &Batch,
        targets: &Targets,
    ) -> Result<f64> {
        let raw = self.training_batch(batch, targets)?;
        // SAFETY: the batch was checked, and its arrays are still borrowed.
        unsafe { self.train(context, &raw) }
    }

    /// The same, with the mean of `loss(targets, weights, outputs)` in place of squares. That gets
    /// one row of each, on the context's threads, and replaces the outputs with its gradient.
    pub fn train_step_with_loss(
        &mut self,
        context: &mut Context,
        batch: &Batch,
        targets: &Targets,
        loss: impl Fn(&[f32], &[f32], &mut [f32]) -> f32 + Sync,
    ) -> Result<f64> {
        let mut raw = self.training_batch(batch, targets)?;
        let user = Guarded::new(RowLoss {
            loss: &loss,
            outputs: self.shape.outputs,
            weights: raw.weight_columns,
        });
        raw.row_loss = Some(row_loss);
        raw.loss_user = user.user();
        // SAFETY: likewise, and the loss is Sync.
        let outcome = unsafe { self.train(context, &raw) };
        user.guard.take_error().map_or(outcome, Err)
    }

    /// Its whole state.
    pub fn save(&self, context: &mut Context) -> Result<Vec<u8>> {
        let mut length = 0;
        // SAFETY: the instance is live.
        unsafe { slot!(context, self.slots, state_size(self.instance, &mut length)) }?;
        let mut state = buffer::<u8>(length, 1)?;
        // SAFETY: the buffer has that length.
        unsafe {
            slot!(
                context,
                self.slots,
                save(self.instance, state.as_mut_ptr().cast(), length)
            )
        }?;
        Ok(state)
    }

    /// Restores what a network of the same options and shape saved.
    pub fn load(&mut self, context: &mut Context, state: &[u8]) -> Result<()> {
        // SAFETY: the instance is ours alone, and the length is the slice's.
        let outcome = unsafe {
            slot!(
                context,
                self.slots,
                load(self.instance, state.as_ptr().cast(), state.len())
            )
        };
        // This slot has no context to leave a message in.
        outcome.map_err(|error| {
            Error::new(
                error.status(),
                "the state is not of a network like this one",
            )
        })
    }

    fn scratch(&self, context: &mut Context, batch: &Batch) -> Result<Vec<ScratchLine>> {
        let (rows, mut bytes) = (batch.times.len(), 0);
        // SAFETY: the instance is live.
        unsafe {
            slot!(
                context,
                self.slots,
                scratch_size(self.instance, rows.to_raw(), &mut bytes)
            )
        }
        .map_err(|error| {
            Error::new(
                error.status(),
                format!("the network cannot take {rows} rows at once"),
            )
        })?;
        buffer(bytes / std::mem::size_of::<ScratchLine>() + 1, 1)
    }

    /// Each array of `raw` must have the length that it says.
    unsafe fn train(&mut self, context: &mut Context, raw: &ffi::sbdm_batch_t) -> Result<f64> {
        let mut loss = 0.0;
        // SAFETY: the caller's promise, and the instance is ours alone.
        unsafe {
            slot!(
                context,
                self.slots,
                train_step(context, self.instance, raw, &mut loss)
            )
        }?;
        Ok(loss)
    }

    /// The result points into `batch` and `targets`.
    fn training_batch(&self, batch: &Batch, targets: &Targets) -> Result<ffi::sbdm_batch_t> {
        let rows = batch.times.len();
        check_length("targets", targets.values.len(), rows, self.shape.outputs)?;
        check_length(
            "weights",
            targets.weights.len(),
            rows,
            targets.weight_columns,
        )?;
        Ok(ffi::sbdm_batch_t {
            targets: targets.values.as_ptr(),
            weights: optional_array(targets.weights).0,
            weight_columns: targets.weight_columns.to_raw(),
            budget_spent: targets.budget_spent,
            ..self.raw_batch(batch)?
        })
    }

    /// The result points into `batch`.
    fn raw_batch(&self, batch: &Batch) -> Result<ffi::sbdm_batch_t> {
        let given = (
            batch.input_columns,
            batch.condition_columns,
            batch.output_columns,
        );
        let own = (self.shape.inputs, self.shape.conditions, self.shape.outputs);
        if given != own {
            return Err(Error::invalid(format!(
                "the batch has the widths {given:?}, but the network {own:?}"
            )));
        }
        let rows = batch.times.len();
        check_length("inputs", batch.inputs.len(), rows, batch.input_columns)?;
        check_length(
            "conditions",
            batch.conditions.len(),
            rows,
            batch.condition_columns,
        )?;
        Ok(ffi::sbdm_batch_t {
            rows: rows.to_raw(),
            input_columns: batch.input_columns.to_raw(),
            condition_columns: batch.condition_columns.to_raw(),
            output_columns: batch.output_columns.to_raw(),
            times: batch.times.as_ptr(),
            inputs: batch.inputs.as_ptr(),
            conditions: optional_array(batch.conditions).0,
            ..Default::default()
        })
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Network")
            .field("shape", &self.shape)
            .finish_non_exhaustive()
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        if let Some(destroy) = self.slots.destroy {
            // SAFETY: this is the only owner.
            unsafe { destroy(self.instance) }
        }
    }
}
