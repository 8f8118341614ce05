//! Models with the built-in network.

mod support;

use sbdm::*;
use support::*;

fn options() -> ModelOptions {
    ModelOptions {
        network: small_network(),
        ..Default::default()
    }
}

fn fitted(options: &ModelOptions) -> Model {
    let context = &mut context();
    let mut model = Model::new(context, options).unwrap();
    let data = bell(1000, 5.0, 2.0);
    model
        .fit(context, Matrix::vector(&data), None, &steps(40))
        .unwrap();
    model
}

#[test]
fn it_learns_a_gaussian() {
    let (context, model) = (&mut context(), fitted(&options()));
    let report = model.training_report(context).unwrap();
    assert_eq!((report.stop, report.steps), (Stop::Steps, 40));
    assert_eq!(report.training_rows + report.validation_rows, 1000);
    assert_moments(
        &draw(context, &model, &Default::default(), 2000).unwrap(),
        5.0,
        2.0,
        0.2,
    );
}

#[test]
fn samples_follow_their_condition() {
    let context = &mut context();
    let labels: Vec<f32> = (0..400).map(|row| (row % 2) as f32).collect();
    let mut data = bell(400, 0.0, 0.1);
    data.iter_mut()
        .skip(1)
        .step_by(2)
        .for_each(|value| *value += 10.0);
    let mut model = Model::new(context, &options()).unwrap();
    let labels = Some(Matrix::vector(&labels));
    model
        .fit(context, Matrix::vector(&data), labels, &steps(20))
        .unwrap();
    assert_eq!((model.columns(), model.condition_columns()), (1, 1));

    let (wanted, mut samples) = (Some(Matrix::vector(&[1.0, 0.0])), [0.0f32; 2]);
    model
        .sample(
            context,
            wanted,
            &Default::default(),
            MatrixMut::vector(&mut samples),
        )
        .unwrap();
    assert_near(samples[0].into(), 10.0, 0.5);
    assert_near(samples[1].into(), 0.0, 0.5);
}

#[test]
fn samples_stay_in_their_domain() {
    let context = &mut context();
    let domains = vec![Domain {
        lower: 0.0,
        upper: 2.0,
        integer: true,
    }];
    let mut model = Model::new(
        context,
        &ModelOptions {
            domains,
            ..options()
        },
    )
    .unwrap();
    let data: Vec<_> = (0..300).map(|row| f64::from(row % 3)).collect();
    model
        .fit(context, Matrix::vector(&data), None, &steps(10))
        .unwrap();
    let samples = draw(context, &model, &Default::default(), 100).unwrap();
    assert!(samples
        .iter()
        .all(|sample| [0.0, 1.0, 2.0].contains(sample)));
}

#[test]
fn threads_split_a_job_on_one_model() {
    let model = fitted(&options());
    let part = |first_sample, rows| {
        let options = SampleOptions {
            first_sample,
            ..Default::default()
        };
        draw(&mut context(), &model, &options, rows).unwrap()
    };
    let parts = std::thread::scope(|scope| {
        [scope.spawn(|| part(0, 30)), scope.spawn(|| part(30, 70))].map(|run| run.join().unwrap())
    });
    assert_eq!(parts.concat(), part(0, 100));
}

#[test]
fn a_named_scheme_takes_64_steps() {
    let (context, model) = (&mut context(), fitted(&options()));
    let counted = SampleOptions {
        steps: 64,
        ..seeded()
    };
    let expected = draw(context, &model, &counted, 5).unwrap();
    let named = SampleOptions {
        scheme: sbdm::Scheme::SecondOrderSde,
        ..seeded()
    };
    assert_eq!(draw(context, &model, &named, 5).unwrap(), expected);
    assert_ne!(draw(context, &model, &seeded(), 5).unwrap(), expected);
}

#[test]
fn given_times_set_the_steps() {
    let (context, model) = (&mut context(), fitted(&options()));
    let mut options = SampleOptions {
        times: vec![2.0, 1.0, 0.0],
        steps: 9,
        ..seeded()
    };
    let end = draw(context, &model, &options, 1).unwrap();
    options.keep = Keep::Path;
    assert_eq!(draw(context, &model, &options, 3).unwrap()[2], end[0]);
    options.times = vec![2.0];
    assert_fails(
        draw(context, &model, &options, 3),
        Status::InvalidArgument,
        "time_count",
    );
}

#[test]
fn failures_carry_their_cause() {
    let context = &mut context();
    let mut model = Model::new(context, &options()).unwrap();
    assert_fails(
        draw(context, &model, &Default::default(), 1),
        Status::NotReady,
        "not been fitted",
    );
    let data = Matrix::vector(&[1.0, f64::NAN, 2.0]);
    assert_fails(
        model.fit(context, data, None, &steps(1)),
        Status::InvalidArgument,
        "NaN",
    );
}

#[test]
fn a_file_gives_the_same_samples() {
    let (context, model) = (&mut context(), fitted(&options()));
    let path = format!("{}/model.safetensors", env!("CARGO_TARGET_TMPDIR"));
    model.save(context, &path).unwrap();
    let bytes = model.to_bytes(context).unwrap();
    assert_eq!(std::fs::read(&path).unwrap(), bytes);

    let expected = draw(context, &model, &seeded(), 20);
    for loaded in [
        Model::load(context, &path, None),
        Model::from_bytes(context, &bytes, None),
    ] {
        assert_eq!(draw(context, &loaded.unwrap(), &seeded(), 20), expected);
    }
    assert_eq!(FileKind::of_file(context, &path), Ok(FileKind::Model));
    let truncated = Model::from_bytes(context, &bytes[..bytes.len() - 1], None);
    assert_eq!(truncated.unwrap_err().status(), Status::BadFile);
    assert_eq!(
        Plan::load(context, &path, None).unwrap_err().status(),
        Status::BadFile
    );
    assert_fails(model.save(context, "a\0b"), Status::InvalidArgument, "NUL");
}

#[test]
fn it_resumes_with_a_new_budget() {
    let (context, mut model) = (&mut context(), fitted(&options()));
    let data = bell(1000, 5.0, 2.0);
    model
        .resume(context, Matrix::vector(&data), None, &steps(7))
        .unwrap();
    assert_eq!(model.training_report(context).unwrap().steps, 7);
    assert_moments(
        &draw(context, &model, &Default::default(), 2000).unwrap(),
        5.0,
        2.0,
        0.2,
    );
}

#[test]
fn it_gives_back_its_options_and_its_curve() -> Result<()> {
    let declared = Column::new(0, ColumnKind::Continuous).within(-20.0, 30.0);
    let options = ModelOptions {
        columns: vec![declared],
        training_times: vec![0.5, 1.0],
        ..options()
    };
    let (context, model) = (&mut context(), fitted(&options));
    let kept = model.options(context)?;
    assert_eq!((kept.form, kept.network.width), (Form::Velocity, 16));
    assert_eq!(
        (kept.columns, kept.training_times),
        (options.columns, options.training_times)
    );
    let (curve, report) = (model.loss_curve(context)?, model.training_report(context)?);
    assert_eq!(curve[0], [0.0, report.first_loss, report.first_loss]);
    assert_eq!(curve[curve.rows() - 1][0], 40.0);
    assert!(model.default_steps() > 0);
    Ok(())
}

#[test]
fn an_imputer_follows_the_known_cells() -> Result<()> {
    let (context, noise) = (&mut context(), normals(1, 1000, 2));
    let mut data: Vec<_> = noise.iter().map(|z| [z[0], z[0] + 0.3 * z[1]]).collect();
    let (mut missing, mut held_out) = (vec![false; 2000], vec![false; 1000]);
    (data[3][1], missing[7]) = (f64::INFINITY, true);
    held_out[900..].fill(true);
    let rows = Rows {
        held_out: Some(&held_out),
        ..Default::default()
    };
    let (data, mut model) = (Matrix::from(&data), Model::new(context, &options())?);
    model.fit_imputer(context, data, Some(&missing), None, rows, &steps(300))?;
    model.resume_with_rows(context, data, Some(&missing), None, rows, &steps(300))?;
    assert_eq!(model.training_report(context)?.validation_rows, 100);

    let row = Matrix::from(&[[1.0, f64::NAN]]);
    let filled = model.impute(context, row, &[false, true], None, &seeded(), 300)?;
    assert!(filled.iter().all(|row| row[0] == 1.0));
    let drawn: Vec<_> = filled.iter().map(|row| row[1]).collect();
    assert_moments(&drawn, 1.0, 0.3, 0.25);
    let medians = SampleOptions {
        best_of: 9,
        ..seeded()
    };
    let best = model.impute(context, row, &[false, true], None, &medians, 50)?;
    assert!(moments(&column(&best, 1)).1 < 0.6 * moments(&drawn).1);

    assert_fails(
        model.impute(context, row, &[true], None, &seeded(), 1),
        Status::InvalidArgument,
        "missing has 1 values",
    );
    let short = Rows {
        held_out: Some(&[true]),
        ..Default::default()
    };
    assert_fails(
        model.fit_with_rows(context, data, None, short, &steps(1)),
        Status::InvalidArgument,
        "held_out has 1 values",
    );
    Ok(())
}

#[test]
fn each_choice_is_kept_and_changes_the_fit() -> Result<()> {
    let (context, noise) = (&mut context(), normals(1, 200, 2));
    let data: Vec<_> = noise
        .iter()
        .map(|z| [z[0], z[0].abs() + 0.1 * z[1]])
        .collect();
    let changes: [fn(&mut ModelOptions); 10] = [
        |_| (),
        |options| options.scaling = Scaling::Columns,
        |options| options.time_draw = TimeDraw::Uniform,
        |options| options.horizon = 2.0,
        |options| options.last_time = 0.01,
        |options| options.network.optimizer = Optimizer::Soap,
        |options| options.network.activation = Activation::Silu,
        |options| options.network.learning_rate = 1e-4,
        |options| options.network.weight_decay = 5.0,
        |options| options.network.averaging = 0.0,
    ];
    let mut seen = Vec::new();
    for change in changes {
        let mut options = ModelOptions {
            scaling: Scaling::Whiten,
            form: Form::Velocity,
            ..options()
        };
        options.network.optimizer = Optimizer::Adamw;
        change(&mut options);
        let mut model = Model::new(context, &options)?;
        let whole = TrainingOptions {
            validation_share: 0.0,
            ..steps(4)
        };
        model.fit(context, (&data).into(), None, &whole)?;
        let kept = model.options(context)?;
        assert_eq!(
            (kept.scaling, kept.time_draw),
            (options.scaling, options.time_draw)
        );
        assert_eq!(
            format!("{:?}", kept.network),
            format!("{:?}", options.network)
        );
        let score = model.score(context, (&data[..1]).into(), None, 0.5, New)?;
        assert!(!seen.contains(&score), "{options:?}");
        seen.push(score);
    }
    Ok(())
}

#[test]
fn training_stops_at_its_first_limit() -> Result<()> {
    let (context, data) = (&mut context(), normals(1, 200, 1));
    let mut model = Model::new(context, &options())?;
    let mut report = |options| {
        model.fit(context, data.view(), None, &options)?;
        model.training_report(context)
    };
    assert_eq!(
        report(TrainingOptions {
            seconds: 1e-3,
            ..steps(1 << 30)
        })?
        .stop,
        Stop::Seconds
    );
    // Normal data leaves the network nothing to gain.
    let impatient = report(TrainingOptions {
        patience: 0.01,
        ..steps(2000)
    })?;
    assert_eq!(impatient.stop, Stop::NoImprovement);
    assert!(impatient.best_step <= impatient.steps && impatient.steps < 2000);
    Ok(())
}
