//! Contexts, their allocators and progress, and defaults.

mod support;

use sbdm::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{mpsc, Arc};
use std::time::Duration;
use support::*;

fn fit(context: &mut Context) -> (Model, Result<()>) {
    let options = ModelOptions {
        network: small_network(),
        ..Default::default()
    };
    let mut model = Model::new(context, &options).unwrap();
    let data = bell(200, 0.0, 1.0);
    let result = model.fit(context, Matrix::vector(&data), None, &steps(20));
    (model, result)
}

#[test]
fn options_reach_the_context() {
    let mut options = ContextOptions {
        threads: 3,
        isa: Isa::Portable,
    };
    let context = Context::new(&options).unwrap();
    assert_eq!((context.threads(), context.isa()), (3, Isa::Portable));
    assert!(format!("{context:?}").contains("threads: 3"));
    // As 32 bits, this would be 1.
    options.threads = (1 << 32) + 1;
    assert_fails(Context::new(&options), Status::InvalidArgument, "threads");
}

#[test]
fn defaults_are_the_documented_ones() {
    assert_eq!(TrainingOptions::default().batch_rows, 0);
    assert_eq!(SampleOptions::default().steps, 0);
    assert_eq!(TransportOptions::default().draws, 1);
    assert_eq!(SinkhornOptions::default().source_penalty, f64::INFINITY);
    assert_eq!(TransportOptions::default().seed, SEED_NEXT);
    assert!(NetworkOptions::default().weight_decay < 0.0);
}

#[test]
fn progress_cancels_and_the_checkpoint_stays() {
    let mut context = context();
    let (sender, seen) = mpsc::channel();
    context.set_progress(move |progress| {
        sender.send((progress.stage, progress.done)).unwrap();
        match (progress.stage, progress.done) {
            (Stage::Training, 3) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    });
    // A context may move between threads, with its closure.
    let run = std::thread::spawn(move || (fit(&mut context), context));
    let ((model, result), mut context) = run.join().unwrap();
    assert_fails(result, Status::Cancelled, "cancelled");
    let seen: Vec<_> = seen.try_iter().collect();
    assert_eq!(seen[0].0, Stage::Table);
    assert!(seen
        .into_iter()
        .skip_while(|&(stage, _)| stage == Stage::Table)
        .eq([1, 2, 3].map(|step| (Stage::Training, step))));
    let report = model.training_report(&mut context).unwrap();
    assert_eq!((report.stop, report.steps), (Stop::Cancelled, 3));
}

#[test]
fn an_interval_leaves_out_the_reports_within_it() {
    const PAUSE: Duration = Duration::from_millis(2);
    let mut context = context();
    let (sender, seen) = mpsc::channel();
    context.set_progress(move |progress| {
        sender.send((progress.stage, progress.done)).unwrap();
        std::thread::sleep(PAUSE);
        ControlFlow::Continue(())
    });
    let mut reports = |interval| {
        context.set_progress_interval(interval);
        fit(&mut context).1.unwrap();
        seen.try_iter().collect::<Vec<_>>()
    };
    assert_eq!(reports(Duration::MAX).len(), 1);
    // Each report outlasts these intervals, so the next is always due.
    for interval in [Duration::ZERO, PAUSE / 2] {
        let mut seen = reports(interval);
        seen.retain(|&(stage, _)| stage == Stage::Training);
        assert!(seen.iter().map(|&(_, step)| step).eq(1..=20));
    }
}

#[test]
fn a_panic_in_progress_is_an_error() {
    let mut context = context();
    let witness = Arc::new(7);
    let captured = witness.clone();
    context.set_progress(move |_| panic!("number {captured}"));
    assert_fails(
        fit(&mut context).1,
        Status::CallbackFailed,
        "panicked: number 7",
    );
    context.clear_progress();
    assert_eq!(Arc::strong_count(&witness), 1);
    assert_eq!(fit(&mut context).1, Ok(()));
}

#[test]
fn names_come_from_the_library() {
    assert_eq!(version(), env!("CARGO_PKG_VERSION"));
    assert!(!blas_name().is_empty());
    assert_eq!(
        format!("{} {} {}", Isa::Avx2, Stage::Training, ColumnKind::Category),
        "avx2 training category"
    );
    assert_ne!(Stop::Steps.to_string(), Stop::Seconds.to_string());
    assert_ne!(Status::Unknown.to_string(), Status::BadFile.to_string());
}

#[test]
fn an_unknown_value_is_refused() {
    let options = ModelOptions {
        form: Form::Unknown,
        ..Default::default()
    };
    assert_fails(
        Model::new(&mut context(), &options),
        Status::InvalidArgument,
        "form",
    );
}

/// Counts its live bytes, and refuses a block over its limit.
struct Counting {
    live: AtomicUsize,
    limit: AtomicUsize,
}

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > self.limit.load(Relaxed) {
            return std::ptr::null_mut();
        }
        self.live.fetch_add(layout.size(), Relaxed);
        System.alloc(layout)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        self.live.fetch_sub(layout.size(), Relaxed);
        System.dealloc(block, layout)
    }
}

#[test]
fn an_allocator_gets_back_all_that_it_gave() {
    static COUNTING: Counting = Counting {
        live: AtomicUsize::new(0),
        limit: AtomicUsize::new(usize::MAX),
    };
    let options = ContextOptions {
        threads: 1,
        ..Default::default()
    };
    let mut context = Context::with_allocator(&options, &COUNTING).unwrap();
    let (model, result) = fit(&mut context);
    assert_eq!(result, Ok(()));
    COUNTING.limit.store(0, Relaxed);
    assert_eq!(
        Sinkhorn::new(&mut context).unwrap_err().status(),
        Status::OutOfMemory
    );
    drop(context);
    assert!(COUNTING.live.load(Relaxed) > 0);
    drop(model);
    assert_eq!(COUNTING.live.load(Relaxed), 0);
}

#[test]
fn an_error_has_its_place() {
    let rows = [[0.0, 1.0], [2.0, 3.0], [4.0, f64::NAN]];
    let error = energy_distance(
        &mut context(),
        Matrix::from(&rows[..2]),
        Matrix::from(&rows[..]),
    )
    .unwrap_err();
    assert_eq!(
        (error.place().row, error.place().column),
        (Some(2), Some(1))
    );
    assert_eq!(error.place().argument, "y");
    let error = Model::load(&mut context(), "no such file", None).unwrap_err();
    assert_eq!(error.status(), Status::SystemError);
    let cause = std::io::Error::from_raw_os_error(error.place().system_error.unwrap());
    assert_eq!(cause.kind(), std::io::ErrorKind::NotFound);
}
