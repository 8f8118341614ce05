//! The C vtable over the approximator traits.
//!
//! The library passes each slot an instance of its own class. It calls the slots that change one
//! only during calls that have the handle alone.

use crate::convert::{optional_array, readable, writable, Convert, Report};
use crate::guard::{Guard, Guarded};
use crate::{ffi, Approximator, Batch, Shape, Targets, Trainable};
use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;

/// An approximator in the form that handles take. They keep it alive, and clones share it.
///
/// Calls on one class share the place for a failure's text. If two fail at once, both get
/// [`CallbackFailed`](crate::Status::CallbackFailed), but one may get the other's text or a general
/// one. A panic in the `Drop` of a trained instance is stopped and ignored.
#[derive(Clone)]
pub struct ApproximatorClass {
    slots: ffi::sbdm_approximator_t,
    guard: Arc<Guard>,
    _user: Arc<dyn Send + Sync>,
}

// SAFETY: the only data pointer is to `_user`, which is Send and Sync.
unsafe impl Send for ApproximatorClass {}
// SAFETY: likewise.
unsafe impl Sync for ApproximatorClass {}

impl ApproximatorClass {
    /// One that already knows the score, for [`Model::pretrained`](crate::Model::pretrained).
    pub fn pretrained<A: Approximator>(approximator: A) -> Self {
        Self::with_user::<A, A>(approximator)
    }

    /// One that a model or plan trains in place of the built-in network.
    pub fn trainable<A: Trainable>(settings: A::Settings) -> Self {
        let mut class = Self::with_user::<A, A::Settings>(settings);
        class.slots.create = Some(create::<A>);
        class.slots.destroy = Some(destroy::<A>);
        class.slots.train_step = Some(train_step::<A>);
        class.slots.state_size = Some(state_size::<A>);
        class.slots.save = Some(save::<A>);
        class.slots.load = Some(load::<A>);
        class.slots.abilities = i64::from(A::ANY_SHAPE) * i64::from(ffi::SBDM_ABILITY_ANY_SHAPE)
            + i64::from(A::ROW_LOSS) * i64::from(ffi::SBDM_ABILITY_ROW_LOSS)
            + i64::from(A::SECOND_ORDER) * i64::from(ffi::SBDM_ABILITY_SECOND_ORDER);
        class
    }

    fn with_user<A: Approximator, User: Send + Sync + 'static>(value: User) -> Self {
        let user = Arc::new(Guarded::new(value));
        let slots = ffi::sbdm_approximator_t {
            user: user.user(),
            concurrent: A::CONCURRENT.to_raw(),
            evaluate: Some(evaluate::<A>),
            input_gradient: A::HAS_INPUT_GRADIENT.then_some(input_gradient::<A>),
            ..Default::default()
        };
        Self {
            slots,
            guard: user.guard.clone(),
            _user: user,
        }
    }

    /// A class of the library's own, whose slots borrow from `owner`.
    pub(crate) fn built_in(slots: ffi::sbdm_approximator_t, owner: Arc<dyn Send + Sync>) -> Self {
        Self {
            slots,
            guard: Arc::default(),
            _user: owner,
        }
    }

    pub(crate) fn slots(class: Option<&Self>) -> *const ffi::sbdm_approximator_t {
        class.map_or(std::ptr::null(), |class| &class.slots)
    }

    pub(crate) fn guard(class: Option<&Self>) -> Option<&Guard> {
        class.map(|class| &*class.guard)
    }
}

impl fmt::Debug for ApproximatorClass {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("ApproximatorClass")
            .field("trainable", &self.slots.train_step.is_some())
            .finish_non_exhaustive()
    }
}

/// A step's loss in place of squares, for [`Trainable::train_step_with_loss`].
pub struct RowLoss<'a> {
    function: unsafe extern "C" fn(*const c_void, *const f32, *const f32, *mut f32) -> f32,
    user: *const c_void,
    targets: Targets<'a>,
    columns: usize,
}

// SAFETY: the library lets many threads call a batch's loss at once.
unsafe impl Sync for RowLoss<'_> {}

impl RowLoss<'_> {
    /// The loss of one row of the batch at `outputs`, which it replaces with its gradient in them.
    ///
    /// # Panics
    ///
    /// If the batch has no such row, or `outputs` is not one row wide.
    pub fn apply(&self, row: usize, outputs: &mut [f32]) -> f32 {
        let rows = self.targets.values.len() / self.columns;
        assert!(row < rows, "no row {row} among {rows}");
        assert_eq!(outputs.len(), self.columns, "the width of the outputs");
        let targets = &self.targets.values[row * self.columns..];
        let weights = &self.targets.weights[row * self.targets.weight_columns..];
        // SAFETY: these are the batch's own rows, and the outputs have its width.
        unsafe {
            (self.function)(
                self.user,
                targets.as_ptr(),
                optional_array(weights).0,
                outputs.as_mut_ptr(),
            )
        }
    }
}

impl fmt::Debug for RowLoss<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad("RowLoss")
    }
}

/// `raw` must be a batch from the library.
unsafe fn read_batch(raw: &ffi::sbdm_batch_t) -> Batch<'_> {
    // SAFETY: every batch has these arrays.
    unsafe {
        Batch {
            times: readable(raw.times, raw.rows),
            inputs: readable(raw.inputs, raw.rows * raw.input_columns),
            conditions: readable(raw.conditions, raw.rows * raw.condition_columns),
            input_columns: usize::from_raw(raw.input_columns),
            condition_columns: usize::from_raw(raw.condition_columns),
            output_columns: usize::from_raw(raw.output_columns),
        }
    }
}

unsafe extern "C" fn evaluate<A: Approximator>(
    instance: *const c_void,
    raw: *const ffi::sbdm_batch_t,
) -> ffi::sbdm_status_t {
    // SAFETY: the instance is an A, and this slot's batch has outputs.
    unsafe {
        let raw = &*raw;
        Guarded::<A>::run(instance, "the approximator's evaluate", |value| {
            let outputs = writable(raw.outputs, raw.rows * raw.output_columns);
            value.evaluate(&read_batch(raw), outputs)
        })
    }
}

unsafe extern "C" fn input_gradient<A: Approximator>(
    instance: *const c_void,
    raw: *const ffi::sbdm_batch_t,
) -> ffi::sbdm_status_t {
    // SAFETY: the instance is an A, and this slot's batch has these three arrays.
    unsafe {
        let raw = &*raw;
        Guarded::<A>::run(instance, "the approximator's input_gradient", |value| {
            value.input_gradient(
                &read_batch(raw),
                readable(raw.cotangents, raw.rows * raw.output_columns),
                writable(raw.outputs, raw.rows * raw.output_columns),
                writable(raw.input_gradients, raw.rows * raw.input_columns),
            )
        })
    }
}

unsafe extern "C" fn create<A: Trainable>(
    _: *mut ffi::sbdm_context_t,
    user: *mut c_void,
    shape: *const ffi::sbdm_shape_t,
    instance: *mut *mut c_void,
) -> ffi::sbdm_status_t {
    // SAFETY: a trainable class has its settings as `user`.
    let (settings, shape) = unsafe { (&*user.cast::<Guarded<A::Settings>>(), &*shape) };
    settings.guard.run("the approximator's create", || {
        let made = Box::new(Guarded {
            value: A::create(&settings.value, &Shape::from_raw(shape))?,
            guard: settings.guard.clone(),
        });
        // SAFETY: the library gives a place for the pointer.
        unsafe { instance.write(Box::into_raw(made).cast()) };
        Ok(())
    })
}

unsafe extern "C" fn destroy<A: Trainable>(instance: *mut c_void) {
    // SAFETY: `create` made this box, and the library is done with it.
    let instance = unsafe { Box::from_raw(instance.cast::<Guarded<A>>()) };
    // This slot has no status, so a panic is stopped and goes no further.
    Guard::default().run("the approximator's drop", || {
        drop(instance);
        Ok(())
    });
}

unsafe extern "C" fn train_step<A: Trainable>(
    _: *mut ffi::sbdm_context_t,
    instance: *mut c_void,
    raw: *const ffi::sbdm_batch_t,
    loss: *mut f64,
) -> ffi::sbdm_status_t {
    // SAFETY: the instance is an A with no other user, and this slot's batch has targets.
    unsafe {
        let Guarded { value, guard } = &mut *instance.cast::<Guarded<A>>();
        let raw = &*raw;
        guard.run("the approximator's train_step", || {
            let targets = Targets {
                values: readable(raw.targets, raw.rows * raw.output_columns),
                weights: readable(raw.weights, raw.rows * raw.weight_columns),
                weight_columns: usize::from_raw(raw.weight_columns),
                budget_spent: raw.budget_spent,
            };
            let batch = read_batch(raw);
            loss.write(match raw.row_loss {
                None => value.train_step(&batch, &targets)?,
                Some(function) => {
                    let row_loss = RowLoss {
                        function,
                        user: raw.loss_user,
                        targets,
                        columns: batch.output_columns,
                    };
                    value.train_step_with_loss(&batch, &targets, &row_loss)?
                }
            });
            Ok(())
        })
    }
}

unsafe extern "C" fn state_size<A: Trainable>(
    instance: *const c_void,
    bytes: *mut usize,
) -> ffi::sbdm_status_t {
    // SAFETY: the instance is an A, and the library gives a place for the size.
    unsafe {
        Guarded::<A>::run(instance, "the approximator's save", |value| {
            bytes.write(value.save()?.len());
            Ok(())
        })
    }
}

unsafe extern "C" fn save<A: Trainable>(
    instance: *const c_void,
    state: *mut c_void,
    bytes: usize,
) -> ffi::sbdm_status_t {
    // SAFETY: the instance is an A.
    let Guarded { value, guard } = unsafe { &*instance.cast::<Guarded<A>>() };
    guard.run("the approximator's save", || {
        let saved = value.save()?;
        if saved.len() != bytes {
            return Err(format!("it gave {bytes} bytes, and then {}", saved.len()).into());
        }
        if bytes > 0 {
            // SAFETY: `state` has room for that many.
            unsafe { saved.as_ptr().copy_to(state.cast(), bytes) };
        }
        Ok(())
    })
}

unsafe extern "C" fn load<A: Trainable>(
    instance: *mut c_void,
    state: *const c_void,
    bytes: usize,
) -> ffi::sbdm_status_t {
    // SAFETY: the instance is an A with no other user, and `state` has that many bytes.
    unsafe {
        let Guarded { value, guard } = &mut *instance.cast::<Guarded<A>>();
        guard.run("the approximator's load", || {
            value.load(readable(state.cast(), bytes.to_raw()))
        })
    }
}
