//! Declared columns, weights and groups, and what a fit says back.

mod support;

use sbdm::{ColumnKind::*, *};
use support::*;

const COUNT: usize = 2000;

fn declared(context: &mut Context, columns: &[Column], conditions: &[Column]) -> Model {
    let options = ModelOptions {
        network: small_network(),
        columns: columns.to_vec(),
        condition_columns: conditions.to_vec(),
        ..Default::default()
    };
    Model::new(context, &options).unwrap()
}

/// Evenly spread over [0, 1), and independent for different primes.
fn uniform(row: usize, prime: f64) -> f64 {
    ((row + 1) as f64 * prime.sqrt()).fract()
}

/// A code that is 70 in half of the rows, a count below 100, and a share with a quarter missing.
fn fitted_table(context: &mut Context) -> Model {
    let row = |i| {
        [
            [70.0, 70.0, -3.0, 0.5][(4.0 * uniform(i, 2.0)) as usize],
            (100.0 * uniform(i, 3.0)).floor(),
            if uniform(i, 5.0) < 0.25 {
                f64::NAN
            } else {
                uniform(i, 7.0)
            },
        ]
    };
    let data: Vec<_> = (0..COUNT).flat_map(row).collect();
    let columns = [
        Column::new(2, Continuous).within(0.0, 1.0).with_gaps(),
        Column::new(0, Category),
        Column::new(1, Integer).within(0.0, 99.0),
    ];
    let mut model = declared(context, &columns, &[]);
    let data = Matrix::new(&data, COUNT, 3).unwrap();
    model.fit(context, data, None, &steps(100)).unwrap();
    model
}

#[test]
fn samples_keep_to_their_declarations() {
    let context = &mut context();
    let model = fitted_table(context);
    let mut samples = vec![0.0f64; 3 * COUNT];
    let view = MatrixMut::new(&mut samples, COUNT, 3).unwrap();
    model.sample(context, None, &seeded(), view).unwrap();
    for row in samples.chunks(3) {
        assert!([70.0, -3.0, 0.5].contains(&row[0]), "{row:?}");
        assert!(
            row[1].fract() == 0.0 && (0.0..=99.0).contains(&row[1]),
            "{row:?}"
        );
        assert!(row[2].is_nan() || (0.0..=1.0).contains(&row[2]), "{row:?}");
    }
    let share =
        |test: fn(&&[f64]) -> bool| samples.chunks(3).filter(test).count() as f64 / COUNT as f64;
    assert_near(share(|row| row[0] == 70.0), 0.5, 0.05);
    assert_near(share(|row| row[2].is_nan()), 0.25, 0.05);

    let points = Matrix::new(&[70.0, 50.0, 0.5, 71.0, 50.0, 0.5], 2, 3).unwrap();
    let mut densities = [0.0f64; 2];
    let view = MatrixMut::vector(&mut densities);
    model
        .log_density(context, points, None, &Default::default(), view, None)
        .unwrap();
    assert_near(densities[0], f64::ln(0.5 * 0.01 * 0.75), 0.3);
    assert_eq!(densities[1], f64::NEG_INFINITY);
}

#[test]
fn reports_describe_the_fit() {
    let context = &mut context();
    let unfitted = declared(context, &[], &[]).quality(context);
    assert_eq!(unfitted.unwrap_err().status(), Status::NotReady);

    let model = fitted_table(context);
    let reports = [0, 1, 2].map(|column| model.column_report(context, column).unwrap());
    let [code, count, share] = reports;
    assert_eq!((code.kind, code.levels, code.gaps), (Category, 3, false));
    assert_eq!((count.kind, count.step), (Integer, 1.0));
    assert_eq!((count.lower, count.upper), (0.0, 99.0));
    assert_eq!((share.kind, share.gaps), (Mixed, true));
    assert_fails(
        model.column_report(context, 3),
        Status::InvalidArgument,
        "column",
    );

    let quality = model.quality(context).unwrap();
    let held_out = model.training_report(context).unwrap().validation_rows;
    assert!((8..=held_out).contains(&quality.rows));
    assert_eq!(
        quality.worst_distance,
        reports[quality.worst_column].distance
    );
    assert!(reports
        .iter()
        .all(|report| report.distance <= quality.worst_distance));
    // Two samples of one law pass this Kolmogorov–Smirnov bound 999 times in 1000.
    assert!(quality.worst_distance < 1.95 * (2.0 / quality.rows as f64).sqrt());
}

#[test]
fn a_category_in_the_condition_has_no_order() {
    let context = &mut context();
    let means = [0.0, 10.0, 5.0];
    let codes: Vec<_> = (0..COUNT).map(|i| (i % 3) as f64).collect();
    let data: Vec<_> = (0..COUNT)
        .map(|i| means[i % 3] + uniform(i, 2.0) - 0.5)
        .collect();
    let mut model = declared(context, &[], &[Column::new(0, Category)]);
    let codes = Some(Matrix::vector(&codes));
    model
        .fit(context, Matrix::vector(&data), codes, &steps(300))
        .unwrap();

    let mut mean_at = |code: f64| {
        let (code, mut samples) = ([code], [0.0; 200]);
        let view = MatrixMut::vector(&mut samples);
        model.sample(context, Some(Matrix::vector(&code)), &seeded(), view)?;
        Ok(moments(&samples).0)
    };
    for (code, mean) in means.into_iter().enumerate() {
        assert_near(mean_at(code as f64).unwrap(), mean, 0.5);
    }
    assert_fails(mean_at(0.5), Status::InvalidArgument, "0.5");
}

#[test]
fn weights_set_the_shares() {
    let context = &mut context();
    let data: Vec<_> = (0..COUNT).map(|i| (i % 3) as f64).collect();
    let weights: Vec<f32> = (0..COUNT).map(|i| [1.0, 4.0, 0.0][i % 3]).collect();
    let rows = Rows {
        weights: Some(Matrix::vector(&weights)),
        ..Default::default()
    };
    let mut model = declared(context, &[Column::new(0, Category)], &[]);
    model
        .fit_with_rows(context, Matrix::vector(&data), None, rows, &steps(100))
        .unwrap();
    let samples = draw(context, &model, &seeded(), COUNT).unwrap();
    assert!(!samples.contains(&2.0));
    assert_near(moments(&samples).0, 0.8, 0.05);
}

#[test]
fn groups_are_held_out_whole() {
    let context = &mut context();
    let data: Vec<_> = (0..1010).map(|i| uniform(i, 2.0)).collect();
    let (data, ids): (_, Vec<_>) = (Matrix::vector(&data), (0..1010).map(|i| i % 10).collect());
    let grouped = |ids| Rows {
        groups: Some(ids),
        ..Default::default()
    };
    let options = TrainingOptions {
        validation_share: 0.25,
        ..steps(5)
    };
    let mut model = declared(context, &[], &[]);
    let assert_whole = |model: &Model, context: &mut Context| {
        let held_out = model.training_report(context).unwrap().validation_rows;
        assert!(held_out > 0 && held_out % 101 == 0, "{held_out}");
    };
    model
        .fit_with_rows(context, data, None, grouped(&ids), &options)
        .unwrap();
    assert_whole(&model, context);
    model
        .resume_with_rows(context, data, None, None, grouped(&ids), &options)
        .unwrap();
    assert_whole(&model, context);
    for short in [&ids[1..], &[]] {
        let result = model.fit_with_rows(context, data, None, grouped(short), &options);
        assert_fails(result, Status::InvalidArgument, "1010 rows");
    }
}

#[test]
fn rules_and_headings_are_kept_and_tables_compared() {
    let context = &mut context();
    let row = |i| {
        let (net, tax) = (uniform(i, 2.0), uniform(i, 3.0));
        [net, tax, net + tax, (2.0 * uniform(i, 5.0)).floor()]
    };
    let cells: Vec<_> = (0..2 * COUNT).flat_map(row).collect();
    let (first, second) = cells.split_at(4 * COUNT);
    let [data, other] = [first, second].map(|half| Matrix::new(half, COUNT, 4).unwrap());
    let options = ModelOptions {
        network: small_network(),
        columns: vec![Column::new(3, Category)],
        rules: vec![Rule::new(RuleKind::Sum, 2, [0, 1])],
        ..Default::default()
    };
    let mut model = Model::new(context, &options).unwrap();
    model.fit(context, data, None, &steps(2)).unwrap();
    assert_eq!(model.options(context).unwrap().rules, options.rules);
    assert_eq!(model.rules(context).unwrap()[0], options.rules[0]);
    assert_eq!(model.heading(context, 0).unwrap(), None);

    let mut headings = ["net", "tax", "gross", "plan"].map(|name| Heading {
        name: name.into(),
        ..Default::default()
    });
    headings[3].labels = vec!["basic".into(), "größer".into()];
    model.set_headings(context, &headings).unwrap();
    assert_eq!(model.heading(context, 3).unwrap().unwrap(), headings[3]);
    assert_eq!(model.rule_text(context, 0).unwrap(), "gross = net + tax");
    assert!(
        compare(context, data, other, &options.columns)
            .unwrap()
            .detection_auc
            < 0.55
    );
}

#[test]
fn a_rule_is_found_unless_it_is_forbidden() -> Result<()> {
    let context = &mut context();
    let row = |i| {
        let (price, amount) = (1.0 + uniform(i, 2.0), 1.0 + uniform(i, 3.0));
        [price, amount, price * amount, 7.0]
    };
    let data: Vec<_> = (0..300).map(row).collect();
    let mut fitted = |rules| {
        let mut model = Model::new(
            context,
            &ModelOptions {
                network: small_network(),
                rules,
                ..Default::default()
            },
        )?;
        model.fit(context, (&data).into(), None, &steps(2))?;
        assert_eq!(model.column_report(context, 3)?.kind, Constant);
        model.rules(context)
    };
    let found = &fitted(vec![])?[0];
    assert_eq!(
        (found.kind, found.terms.len(), found.exceptions),
        (RuleKind::Product, 2, 0.0)
    );
    assert!(found.terms.iter().all(|term| term.factor.abs() == 1.0));
    let left = fitted(vec![Rule::new(RuleKind::Product, 2, [0, 1]).forbid()])?;
    assert!(left.iter().all(|rule| rule.kind != RuleKind::Product));
    Ok(())
}

#[test]
fn a_rule_reads_a_part_of_a_date() -> Result<()> {
    let context = &mut context();
    // 1970 began on a Thursday.
    let twice_the_weekday =
        |seconds: f64| 2.0 * ((seconds / 86400.0).floor() + 3.0).rem_euclid(7.0);
    let date = |i| 86400.0 * (18000.0 + 2000.0 * uniform(i, 2.0)).floor();
    let data: Vec<_> = (0..300)
        .map(date)
        .map(|date| [date, twice_the_weekday(date)])
        .collect();
    let term = Term {
        column: 0,
        factor: 2.0,
        part: Part::Weekday,
    };
    let options = ModelOptions {
        network: small_network(),
        columns: vec![Column::new(0, Date)],
        rules: vec![Rule::new(RuleKind::Sum, 1, [term])],
        ..Default::default()
    };
    let mut model = Model::new(context, &options)?;
    model.fit(context, (&data).into(), None, &steps(2))?;
    assert_eq!(model.rules(context)?[0].terms, [term]);
    let samples = model.sample(context, None, &seeded(), 50)?;
    assert!(samples
        .iter()
        .all(|row| row[1] == twice_the_weekday(row[0])));
    Ok(())
}

#[test]
fn rare_codes_are_pooled_unless_all_are_kept() -> Result<()> {
    let context = &mut context();
    let data: Vec<_> = (0..300)
        .map(|i| f64::from(if i < 10 { 10 + i / 2 } else { i % 2 }))
        .collect();
    for (least_people, levels) in [(0, 3), (1, 7)] {
        let options = ModelOptions {
            network: small_network(),
            columns: vec![Column::new(0, Category)],
            least_people,
            ..Default::default()
        };
        let mut model = Model::new(context, &options)?;
        model.fit(context, Matrix::vector(&data), None, &steps(2))?;
        let report = model.column_report(context, 0)?;
        assert_eq!(
            (report.levels, report.pooled_code.is_nan()),
            (levels, least_people == 1)
        );
    }
    Ok(())
}

#[test]
fn a_comparison_names_the_column_that_differs() -> Result<()> {
    let (real, mut shifted) = (normals(1, 300, 3), normals(2, 300, 3));
    (0..300).for_each(|row| shifted[row][1] += 20.0);
    let quality = compare(&mut context(), real.view(), shifted.view(), &[])?;
    assert_eq!((quality.worst_column, quality.worst_distance), (1, 1.0));
    assert!(quality.clue != Clue::None && [quality.clue_column, quality.clue_other].contains(&1));
    assert!(quality.detection_auc > 0.99 && quality.membership_auc.is_nan());
    Ok(())
}
