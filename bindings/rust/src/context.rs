//! Threads, scratch memory and progress, and the one place where a status becomes a `Result`.

use crate::convert::{c_display, c_enum, c_options, c_report, text, Convert, Report};
use crate::guard::{Guard, Guarded};
use crate::{allocator, ffi, CallbackResult, Error, Result, Status};
use std::alloc::GlobalAlloc;
use std::cell::RefCell;
use std::ffi::c_void;
use std::fmt;
use std::ops::ControlFlow;
use std::ptr::null_mut;
use std::rc::Rc;
use std::time::Duration;

/// Makes a C call that takes the context first. The guards are those of callbacks that it may run.
macro_rules! call {
    ($context:expr, $function:ident($($argument:expr),* $(,)?) $(, $guard:expr)* $(,)?) => {
        $context.call(std::iter::empty()$(.chain($guard))*, |context| {
            $crate::ffi::$function(context, $($argument),*)
        })
    };
}
pub(crate) use call;

/// The version of the library that is loaded, as "major.minor.patch".
pub fn version() -> String {
    // SAFETY: the string is static.
    unsafe { text(ffi::sbdm_version()) }
}

/// The name and version of the BLAS that the library was built against.
pub fn blas_name() -> String {
    // SAFETY: the string is static.
    unsafe { text(ffi::sbdm_blas_name()) }
}

/// As a seed, this takes the context's next, so that two calls differ and two runs of a program
/// agree. It is the default of every draw.
pub const SEED_NEXT: u64 = ffi::SBDM_SEED_NEXT;

c_enum! {
    /// An instruction set for the kernels.
    Isa {
        /// The fastest that this CPU runs.
        Best = SBDM_ISA_BEST,
        /// Plain C, with dense products through CBLAS.
        Portable = SBDM_ISA_PORTABLE,
        /// AVX2 with FMA.
        Avx2 = SBDM_ISA_AVX2,
        /// AVX-512.
        Avx512 = SBDM_ISA_AVX512,
        /// Arm's NEON.
        Neon = SBDM_ISA_NEON,
        /// AVX-512, with training and default sampling in bfloat16.
        Avx512Bf16 = SBDM_ISA_AVX512_BF16,
    }
}

c_display!(Isa, sbdm_isa_name);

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
        Training = SBDM_STAGE_TRAINING,
        /// After each tile of samples that the calling thread finishes.
        Sampling = SBDM_STAGE_SAMPLING,
        /// After each iteration. The error is the marginal error.
        Sinkhorn = SBDM_STAGE_SINKHORN,
        /// After each block of a transport plan's rows.
        Plan = SBDM_STAGE_PLAN,
        /// During a distance between sets of samples.
        Distance = SBDM_STAGE_DISTANCE,
        /// While a fit examines the columns and rows.
        Table = SBDM_STAGE_TABLE,
    }
}

c_display!(Stage, sbdm_stage_name);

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

type Watcher = RefCell<Box<dyn FnMut(&Progress) -> ControlFlow<()> + Send>>;
type Reducer = RefCell<Box<dyn FnMut(&mut [f64]) -> CallbackResult + Send>>;

unsafe extern "C" fn report_progress(user: *mut c_void, raw: *const ffi::sbdm_progress_t) -> i32 {
    let mut goes_on = false;
    // SAFETY: the context keeps its watcher for as long as the library has this pointer.
    unsafe {
        Guarded::<Watcher>::run(user, "the progress closure", |watcher| {
            goes_on = watcher.borrow_mut()(&Progress::from_raw(&*raw)).is_continue();
            Ok(())
        });
    }
    (!goes_on).into()
}

unsafe extern "C" fn reduce(user: *mut c_void, values: *mut f64, count: i64) -> ffi::sbdm_status_t {
    // SAFETY: the context keeps its reducer likewise, and the library lends that many values.
    unsafe {
        Guarded::<Reducer>::run(user, "the sum over ranks", |reducer| {
            reducer.borrow_mut()(match usize::from_raw(count) {
                0 => &mut [],
                count => std::slice::from_raw_parts_mut(values, count),
            })
        })
    }
}

/// A pool of threads, with scratch memory. Handles may outlive the context that made them.
pub struct Context {
    raw: *mut ffi::sbdm_context_t,
    // Never cloned. Moving a Box would claim sole access, and so void the library's pointer.
    watcher: Option<Rc<Guarded<Watcher>>>,
    reducer: Option<Rc<Guarded<Reducer>>>,
}

// SAFETY: any one thread may use a context, the closures are Send, and no Rc has another owner.
unsafe impl Send for Context {}

impl Context {
    /// Starts the threads.
    pub fn new(options: &ContextOptions) -> Result<Self> {
        Self::create(&options.raw_values())
    }

    /// The same, with `allocator` for its memory and that of the handles that it makes.
    pub fn with_allocator<A: GlobalAlloc + Sync>(
        options: &ContextOptions,
        allocator: &'static A,
    ) -> Result<Self> {
        Self::create(&ffi::sbdm_context_options_t {
            allocate: Some(allocator::allocate::<A>),
            release: Some(allocator::release::<A>),
            allocator_data: allocator as *const A as *mut c_void,
            ..options.raw_values()
        })
    }

    fn create(options: &ffi::sbdm_context_options_t) -> Result<Self> {
        let mut raw = null_mut();
        // SAFETY: any allocator in the options is static.
        match unsafe { ffi::sbdm_context_create(options, &mut raw) } {
            ffi::SBDM_OK => Ok(Self {
                raw,
                watcher: None,
                reducer: None,
            }),
            status => Err(Error::new(
                Status::from_raw(status),
                format!(
                    "cannot make a context with {:?}",
                    ContextOptions::from_raw_values(options)
                ),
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
        let watcher = Rc::new(Guarded::<Watcher>::new(RefCell::new(Box::new(closure))));
        // SAFETY: the watcher is kept until the callback is replaced.
        unsafe { ffi::sbdm_context_set_progress(self.raw, Some(report_progress), watcher.user()) };
        self.watcher = Some(watcher);
    }

    /// Leaves out the reports that come within `interval` of the last, which may be an earlier
    /// call's. The default is zero.
    pub fn set_progress_interval(&mut self, interval: Duration) {
        // SAFETY: the context is live.
        unsafe { ffi::sbdm_context_set_progress_interval(self.raw, interval.as_secs_f64()) };
    }

    /// Turns reports off, and drops the closure.
    pub fn clear_progress(&mut self) {
        // SAFETY: the context is live.
        unsafe { ffi::sbdm_context_set_progress(self.raw, None, null_mut()) };
        self.watcher = None;
    }

    /// Makes the context one of `ranks`, counted from 0, which share the work of each Sinkhorn
    /// solve. `sum` replaces each value with its sum over all ranks, as `MPI_Allreduce` does. Every
    /// rank then makes the same calls with the same data, and gets the whole solution.
    pub fn set_ranks(
        &mut self,
        rank: usize,
        ranks: usize,
        sum: impl FnMut(&mut [f64]) -> CallbackResult + Send + 'static,
    ) -> Result<()> {
        let reducer = Rc::new(Guarded::<Reducer>::new(RefCell::new(Box::new(sum))));
        let (rank, ranks, user) = (rank.to_raw(), ranks.to_raw(), reducer.user());
        // SAFETY: the reducer is kept until the callback is replaced.
        unsafe {
            call!(
                self,
                sbdm_context_set_ranks(rank, ranks, Some(reduce), user)
            )
        }?;
        self.reducer = Some(reducer);
        Ok(())
    }

    /// Has the context work alone again, and drops the closure.
    pub fn clear_ranks(&mut self) -> Result<()> {
        // SAFETY: the context is live.
        unsafe { call!(self, sbdm_context_set_ranks(0, 1, None, null_mut())) }?;
        self.reducer = None;
        Ok(())
    }

    /// The body of `call!`.
    pub(crate) fn call<'a>(
        &mut self,
        mut guards: impl Iterator<Item = &'a Guard>,
        function: impl FnOnce(*mut ffi::sbdm_context_t) -> ffi::sbdm_status_t,
    ) -> Result<()> {
        let status = function(self.raw);
        let watcher = self.watcher.as_ref().and_then(|own| own.guard.take_error());
        let reducer = self.reducer.as_ref().and_then(|own| own.guard.take_error());
        if let Some(error) = watcher.or(reducer) {
            return Err(error);
        }
        let from_callback = match status {
            ffi::SBDM_OK => return Ok(()),
            ffi::SBDM_CALLBACK_FAILED => guards.find_map(Guard::take_error),
            _ => None,
        };
        Err(from_callback.unwrap_or_else(|| self.last_error(status)))
    }

    fn last_error(&self, status: ffi::sbdm_status_t) -> Error {
        let mut raw = ffi::sbdm_place_t::default();
        // SAFETY: the struct has its size set. The strings last until the next call, and are copied.
        let (message, argument) = unsafe {
            ffi::sbdm_context_place(self.raw, &mut raw);
            (
                text(ffi::sbdm_context_message(self.raw)),
                text(raw.argument),
            )
        };
        let mut error = Error::new(Status::from_raw(status), message);
        error.place = crate::Place {
            argument,
            row: raw.row.try_into().ok(),
            column: raw.column.try_into().ok(),
            system_error: raw.system_error.try_into().ok().filter(|&code| code != 0),
        };
        error
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Context")
            .field("threads", &self.threads())
            .field("isa", &self.isa())
            .finish_non_exhaustive()
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe { ffi::sbdm_context_destroy(self.raw) }
    }
}
