//! Approximators that are written in Rust.

mod support;

use sbdm::*;
use std::panic::catch_unwind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::Arc;
use support::*;

/// The relative score of a unit normal whose mean is the condition: 2·mean·e^−t.
#[derive(Default)]
struct Shifted {
    gradient_calls: Arc<AtomicUsize>,
}

impl Approximator for Shifted {
    const HAS_INPUT_GRADIENT: bool = true;

    fn evaluate(&self, batch: &Batch, outputs: &mut [f32]) -> CallbackResult {
        for (row, output) in outputs.iter_mut().enumerate() {
            *output = 2.0 * batch.conditions[row] * (-batch.times[row]).exp();
        }
        Ok(())
    }

    fn input_gradient(
        &self,
        batch: &Batch,
        _: &[f32],
        outputs: &mut [f32],
        gradients: &mut [f32],
    ) -> CallbackResult {
        self.gradient_calls.fetch_add(1, Relaxed);
        gradients.fill(0.0);
        self.evaluate(batch, outputs)
    }
}

#[test]
fn a_pretrained_score_gives_its_law_and_density() {
    let (context, shifted) = (&mut context(), Shifted::default());
    let gradient_calls = shifted.gradient_calls.clone();
    let class = ApproximatorClass::pretrained(shifted);
    let model = Model::pretrained(context, &class, 1, 1, &Default::default()).unwrap();
    drop(class);

    let (mean, mut samples) = (Some(Matrix::vector(&[3.0])), [0.0; 2000]);
    model
        .sample(
            context,
            mean,
            &Default::default(),
            MatrixMut::vector(&mut samples),
        )
        .unwrap();
    assert_moments(&samples, 3.0, 1.0, 0.1);

    let (point, mut density, mut error) = (Matrix::vector(&[4.0]), [0.0], [1.0]);
    let (densities, errors) = (
        MatrixMut::vector(&mut density),
        MatrixMut::vector(&mut error),
    );
    model
        .log_density(
            context,
            point,
            mean,
            &Default::default(),
            densities,
            Some(errors),
        )
        .unwrap();
    assert_near(density[0], -0.5 - 0.5 * std::f64::consts::TAU.ln(), 0.01);
    assert_eq!(error, [0.0]);
    assert!(gradient_calls.load(Relaxed) > 0);
    drop(model);
    assert_eq!(Arc::strong_count(&gradient_calls), 1);
}

struct Broken(fn() -> CallbackResult);

impl Approximator for Broken {
    fn evaluate(&self, _: &Batch, _: &mut [f32]) -> CallbackResult {
        self.0()
    }
}

#[test]
fn errors_and_panics_come_back_from_the_pool() {
    let context = &mut context();
    for (broken, words) in [
        (
            Broken(|| Err("no weights".into())),
            "evaluate failed: no weights",
        ),
        (
            Broken(|| panic!("out of range")),
            "evaluate panicked: out of range",
        ),
        (
            Broken(|| std::panic::panic_any(7)),
            "evaluate panicked: no message",
        ),
    ] {
        let class = ApproximatorClass::pretrained(broken);
        let model = Model::pretrained(context, &class, 1, 0, &Default::default()).unwrap();
        assert_fails(
            draw(context, &model, &Default::default(), 1000),
            Status::CallbackFailed,
            words,
        );
    }
}

#[derive(Clone, Default)]
struct Settings {
    panics_in: &'static str,
    /// Its count of owners tells how many instances are alive.
    _witness: Arc<()>,
}

impl Settings {
    fn enter(&self, slot: &str) {
        assert!(self.panics_in != slot, "on purpose");
    }
}

/// Outputs the running mean of its targets.
struct Mean {
    value: f32,
    steps: f32,
    settings: Settings,
}

impl Approximator for Mean {
    const CONCURRENT: bool = false;

    fn evaluate(&self, _: &Batch, outputs: &mut [f32]) -> CallbackResult {
        outputs.fill(self.value);
        Ok(())
    }
}

impl Trainable for Mean {
    type Settings = Settings;

    fn create(settings: &Settings, shape: &Shape) -> CallbackResult<Self> {
        settings.enter("create");
        assert_eq!((shape.inputs, shape.outputs, shape.batch_rows), (1, 1, 32));
        Ok(Self {
            value: 0.0,
            steps: 0.0,
            settings: settings.clone(),
        })
    }

    fn train_step(&mut self, batch: &Batch, targets: &Targets) -> CallbackResult<f64> {
        self.settings.enter("train_step");
        assert_eq!(
            targets.weights.len(),
            batch.times.len() * targets.weight_columns
        );
        let misses: Vec<_> = targets
            .values
            .iter()
            .map(|target| f64::from(target - self.value))
            .collect();
        let (mean, deviation) = moments(&misses);
        self.steps += 1.0;
        self.value += mean as f32 / self.steps;
        Ok(mean * mean + deviation * deviation)
    }

    fn save(&self) -> CallbackResult<Vec<u8>> {
        self.settings.enter("save");
        Ok(self.value.to_le_bytes().into())
    }

    fn load(&mut self, state: &[u8]) -> CallbackResult {
        self.value = f32::from_le_bytes(state.try_into()?);
        Ok(())
    }
}

impl Drop for Mean {
    fn drop(&mut self) {
        self.settings.enter("drop");
    }
}

/// A constant denoiser sends every sample to the data's mean, which is 4.
fn fit_mean(context: &mut Context, class: &ApproximatorClass) -> Result<Model> {
    let options = ModelOptions {
        approximator: Some(class.clone()),
        form: Form::Denoised,
        scaling: Scaling::None,
        ..Default::default()
    };
    let mut model = Model::new(context, &options)?;
    model.fit(
        context,
        Matrix::vector(&bell(200, 4.0, 0.1)),
        None,
        &steps(30),
    )?;
    Ok(model)
}

#[test]
fn a_trainable_class_learns_and_is_saved() {
    let context = &mut context();
    let class = ApproximatorClass::trainable::<Mean>(Settings::default());
    let model = fit_mean(context, &class).unwrap();
    let samples = draw(context, &model, &seeded(), 10).unwrap();
    assert_moments(&samples, 4.0, 0.0, 0.05);

    let bytes = model.to_bytes(context).unwrap();
    let loaded = Model::from_bytes(context, &bytes, Some(&class)).unwrap();
    drop((class, model));
    assert_eq!(draw(context, &loaded, &seeded(), 10).unwrap(), samples);
}

#[test]
fn a_file_needs_a_class_that_can_load_it() {
    let context = &mut context();
    let class = ApproximatorClass::trainable::<Mean>(Settings::default());
    let bytes = fit_mean(context, &class)
        .unwrap()
        .to_bytes(context)
        .unwrap();
    let stateless = ApproximatorClass::pretrained(Shifted::default());
    for wrong in [None, Some(&stateless)] {
        assert_fails(
            Model::from_bytes(context, &bytes, wrong),
            Status::InvalidArgument,
            "approximator",
        );
    }
}

#[test]
fn a_panic_in_a_fit_is_an_error_and_leaks_nothing() {
    for panics_in in ["create", "train_step", "save"] {
        let witness = Arc::new(());
        let class = ApproximatorClass::trainable::<Mean>(Settings {
            panics_in,
            _witness: witness.clone(),
        });
        let words = format!("{panics_in} panicked: on purpose");
        assert_fails(
            fit_mean(&mut context(), &class),
            Status::CallbackFailed,
            &words,
        );
        drop(class);
        assert_eq!(Arc::strong_count(&witness), 1);
    }
}

#[test]
fn a_plan_owns_an_instance_for_each_direction() {
    let (context, witness) = (&mut context(), Arc::new(()));
    let settings = Settings {
        panics_in: "drop",
        _witness: witness.clone(),
    };
    let options = PlanOptions {
        approximator: Some(ApproximatorClass::trainable::<Mean>(settings)),
        both_directions: true,
        ..Default::default()
    };
    let mut plan = Plan::new(context, &options).unwrap();
    drop(options);
    let before = Arc::strong_count(&witness);
    let points = bell(100, 0.0, 1.0);
    let points = Matrix::vector(&points);
    plan.fit(context, points, points, Weights::default(), &steps(5))
        .unwrap();
    assert_eq!(Arc::strong_count(&witness), before + 2);
    drop(plan);
    assert_eq!(Arc::strong_count(&witness), 1);
}

/// Outputs a constant row, which descends the gradient of whichever loss it gets.
struct Bias {
    values: Vec<f32>,
    row_losses: Arc<AtomicUsize>,
}

impl Approximator for Bias {
    fn evaluate(&self, _: &Batch, outputs: &mut [f32]) -> CallbackResult {
        for row in outputs.chunks_mut(self.values.len()) {
            row.copy_from_slice(&self.values);
        }
        Ok(())
    }
}

impl Trainable for Bias {
    type Settings = Arc<AtomicUsize>;
    const ANY_SHAPE: bool = true;
    const ROW_LOSS: bool = true;
    const SECOND_ORDER: bool = true;

    fn create(row_losses: &Self::Settings, shape: &Shape) -> CallbackResult<Self> {
        Ok(Self {
            values: vec![0.0; shape.outputs],
            row_losses: row_losses.clone(),
        })
    }

    fn train_step(&mut self, _: &Batch, _: &Targets) -> CallbackResult<f64> {
        Err("categories have a loss of their own".into())
    }

    fn train_step_with_loss(
        &mut self,
        batch: &Batch,
        _: &Targets,
        loss: &RowLoss,
    ) -> CallbackResult<f64> {
        self.row_losses.fetch_add(1, Relaxed);
        let (rows, before, mut total) = (batch.times.len(), self.values.clone(), 0.0);
        for row in 0..rows {
            let (mut gradient, mut nudged) = (before.clone(), before.clone());
            nudged[0] += 0.01;
            let value = loss.apply(row, &mut gradient);
            let slope = (loss.apply(row, &mut nudged) - value) / 0.01;
            assert_near(slope.into(), f64::from(gradient[0] + nudged[0]) / 2.0, 0.01);
            for (own, slope) in self.values.iter_mut().zip(gradient) {
                *own -= 0.1 * slope / rows as f32;
            }
            total += f64::from(value);
        }
        let refused = |row, width| catch_unwind(|| loss.apply(row, &mut vec![0.0; width])).is_err();
        if self.row_losses.load(Relaxed) == 1 {
            assert!(refused(rows, before.len()) && refused(0, before.len() - 1));
        }
        Ok(total / rows as f64)
    }

    fn save(&self) -> CallbackResult<Vec<u8>> {
        Ok(self
            .values
            .iter()
            .flat_map(|value| value.to_le_bytes())
            .collect())
    }

    fn load(&mut self, state: &[u8]) -> CallbackResult {
        for (value, bytes) in self.values.iter_mut().zip(state.chunks(4)) {
            *value = f32::from_le_bytes(bytes.try_into()?);
        }
        Ok(())
    }
}

#[test]
fn a_class_with_abilities_gets_the_loss_of_categories() -> Result<()> {
    let (context, row_losses) = (&mut context(), Arc::new(AtomicUsize::new(0)));
    let options = ModelOptions {
        approximator: Some(ApproximatorClass::trainable::<Bias>(row_losses.clone())),
        columns: [0, 1]
            .map(|index| Column::new(index, ColumnKind::Category))
            .into(),
        ..Default::default()
    };
    let data: Vec<_> = (0..600)
        .map(|row| [f64::from(row % 4 / 3), f64::from(row % 3)])
        .collect();
    let mut model = Model::new(context, &options)?;
    model.fit(context, (&data).into(), None, &steps(10))?;
    assert!(row_losses.load(Relaxed) >= 10);
    let samples = model.sample(context, None, &seeded(), 1000)?;
    assert_near(moments(&column(&samples, 0)).0, 0.25, 0.05);
    Ok(())
}
