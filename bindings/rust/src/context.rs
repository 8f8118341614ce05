//! Threads, scratch memory and progress, and the one place where a status becomes a `Result`.

use crate::convert::{c_enum, c_options, c_report, Convert, Report};
use crate::guard::Guard;
use crate::{ffi, ApproximatorClass, Error, Result, Status};
use std::cell::RefCell;
use std::ffi::{c_void, CStr};
use std::ops::ControlFlow;
use std::ptr::null_mut;
use std::rc::Rc;

/// As a seed, this takes the context's next, so that two calls differ and two runs of a program
/// agree. It is the default of every draw.
pub const SEED_NEXT: u64 = 0x5eed_5eed_5eed_5eed;

c_enum! {
    /// An instruction set for the kernels.
    Isa {
        /// The fastest that this CPU runs.
        Best = 0,
        /// Plain C, with dense products through CBLAS.
        Portable = 1,
        /// AVX2 with FMA.
        Avx2 = 2,
        /// AVX-512.
        Avx512 = 3,
        /// Arm's NEON.
        Neon = 4,
        /// AVX-512, with training and default sampling in bfloat16.
        Avx512Bf16 = 5,
    }
}

c_options! {
    /// Options for [`Context::new`].
    ContextOptions(sbdm_context_options_t, sbdm_context_options_init) {
        /// The calling thread included. 0 is every core allowed.
        threads: usize,
        /// The kernels to use.
        isa: Isa,
    }
}

c_enum! {
    /// The work that a [`Progress`] is about.
    Stage {
        /// After each step. The error is the batch's loss.
        Training = 1,
        /// After each tile of samples that the calling thread finishes.
        Sampling = 2,
        /// After each iteration. The error is the marginal error.
        Sinkhorn = 3,
        /// After each block of a transport plan's rows.
        Plan = 4,
        /// During a distance between sets of samples.
        Distance = 5,
        /// While a fit examines the columns and rows.
        Table = 6,
    }
}

c_report! {
    /// How far the running call has come.
    Progress(sbdm_progress_t) {
        /// What it is doing.
        stage: Stage,
        /// Steps, iterations or samples so far in this stage.
        done: usize,
        /// Of the stage, from 0 to 1. A stage may end early.
        fraction: f64,
        /// As the stage says, or else 0.
        error: f64,
    }
}

type ProgressClosure = dyn FnMut(&Progress) -> ControlFlow<()> + Send;

struct Watcher {
    closure: RefCell<Box<ProgressClosure>>,
    guard: Guard,
}

unsafe extern "C" fn report_progress(user: *mut c_void, raw: &ffi::sbdm_progress_t) -> i32 {
    // SAFETY: the context keeps its watcher for as long as the library has this pointer.
    let watcher = unsafe { &*user.cast::<Watcher>() };
    let mut goes_on = false;
    watcher.guard.run("the progress closure", || {
        goes_on = watcher.closure.borrow_mut()(&Progress::from_raw(raw)).is_continue();
        Ok(())
    });
    (!goes_on).into()
}

/// A pool of threads, with scratch memory. Handles may outlive the context that made them.
pub struct Context {
    raw: *mut ffi::sbdm_context_t,
    // Never cloned. Moving a Box would claim sole access, and so void the library's pointer.
    watcher: Option<Rc<Watcher>>,
}

// SAFETY: any one thread may use a context, the closure is Send, and the Rc has no other owner.
unsafe impl Send for Context {}

impl Context {
    /// Starts the threads.
    pub fn new(options: &ContextOptions) -> Result<Self> {
        let mut raw = null_mut();
        // SAFETY: the options hold no pointers.
        match unsafe { ffi::sbdm_context_create(&options.raw_values(), &mut raw) } {
            ffi::SBDM_OK => Ok(Self { raw, watcher: None }),
            status => Err(Error::new(
                Status::from_raw(status),
                format!("cannot make a context with {options:?}"),
            )),
        }
    }

    /// How many threads it has, the calling one included.
    pub fn threads(&self) -> usize {
        // SAFETY: the context is live.
        usize::from_raw(unsafe { ffi::sbdm_context_threads(self.raw) })
    }

    /// The instruction set that it chose.
    pub fn isa(&self) -> Isa {
        // SAFETY: the context is live.
        Isa::from_raw(unsafe { ffi::sbdm_context_isa(self.raw) })
    }

    /// Runs `closure` on the calling thread during long calls, up to thousands of times a second.
    ///
    /// `Break` ends the call with [`Status::Cancelled`]. A panic cancels it in the same way, but is
    /// reported as [`Status::CallbackFailed`].
    pub fn set_progress(
        &mut self,
        closure: impl FnMut(&Progress) -> ControlFlow<()> + Send + 'static,
    ) {
        let watcher = Rc::new(Watcher {
            closure: RefCell::new(Box::new(closure)),
            guard: Guard::default(),
        });
        let user = Rc::as_ptr(&watcher) as *mut c_void;
        // SAFETY: the watcher is kept until the callback is replaced.
        unsafe { ffi::sbdm_context_set_progress(self.raw, Some(report_progress), user) };
        self.watcher = Some(watcher);
    }

    /// Turns reports off, and drops the closure.
    pub fn clear_progress(&mut self) {
        // SAFETY: the context is live.
        unsafe { ffi::sbdm_context_set_progress(self.raw, None, null_mut()) };
        self.watcher = None;
    }

    /// Makes a C call, which may run the approximators of `class`.
    pub(crate) fn call(
        &mut self,
        class: Option<&ApproximatorClass>,
        function: impl FnOnce(*mut ffi::sbdm_context_t) -> ffi::sbdm_status_t,
    ) -> Result<()> {
        let status = function(self.raw);
        if let Some(panic) = self
            .watcher
            .as_ref()
            .and_then(|watcher| watcher.guard.take_error())
        {
            return Err(panic);
        }
        if status == ffi::SBDM_OK {
            return Ok(());
        }
        let status = Status::from_raw(status);
        let from_approximator = class
            .filter(|_| status == Status::CallbackFailed)
            .and_then(ApproximatorClass::take_error);
        Err(from_approximator.unwrap_or_else(|| Error::new(status, self.message())))
    }

    fn message(&self) -> String {
        // SAFETY: the string lasts until the next call, and is copied at once.
        let message = unsafe { CStr::from_ptr(ffi::sbdm_context_message(self.raw)) };
        message.to_string_lossy().into_owned()
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe { ffi::sbdm_context_destroy(self.raw) }
    }
}
