//! The built-in network on its own.

mod support;

use sbdm::*;
use support::*;

const ROWS: usize = 64;

fn batch(inputs: &[f32]) -> Batch<'_> {
    Batch {
        times: &[0.0; ROWS][..inputs.len()],
        inputs,
        conditions: &[],
        input_columns: 1,
        condition_columns: 0,
        output_columns: 1,
    }
}

fn untrained(context: &mut Context) -> Result<Network> {
    Network::new(context, &small_network(), &Shape::new(1, 0, 1, ROWS))
}

#[test]
fn it_learns_a_line_and_its_slope() -> Result<()> {
    let context = &mut context();
    let inputs: Vec<_> = bell(ROWS, 0.0, 1.0).iter().map(|&x| x as f32).collect();
    let values: Vec<_> = inputs.iter().map(|x| -0.5 * x).collect();
    let mut network = untrained(context)?;
    for step in 0..400 {
        let targets = Targets {
            values: &values,
            weights: &[],
            weight_columns: 0,
            budget_spent: f64::from(step) / 400.0,
        };
        let loss = network.train_step(context, &batch(&inputs), &targets)?;
        if step == 0 {
            assert_near(loss, 0.25, 1e-3);
        }
    }
    let (outputs, gradients) = network.input_gradient(context, &batch(&[0.6]), &[2.0])?;
    assert_near(outputs[0].into(), -0.3, 0.03);
    assert_near(gradients[0].into(), -1.0, 0.15);

    let (mut copy, state) = (untrained(context)?, network.save(context)?);
    copy.load(context, &state)?;
    assert_eq!(
        copy.evaluate(context, &batch(&inputs))?,
        network.evaluate(context, &batch(&inputs))?
    );
    assert!(copy.load(context, &state[1..]).is_err());
    Ok(())
}

#[test]
fn a_batch_must_have_the_lengths_that_it_claims() -> Result<()> {
    let (context, good) = (&mut context(), batch(&[1.0, 2.0]));
    let mut network = untrained(context)?;
    assert_fails(
        network.evaluate(
            context,
            &Batch {
                inputs: &[1.0],
                ..good
            },
        ),
        Status::InvalidArgument,
        "inputs has 1",
    );
    assert_fails(
        network.evaluate(
            context,
            &Batch {
                output_columns: 2,
                ..good
            },
        ),
        Status::InvalidArgument,
        "widths",
    );
    let ragged = Targets {
        values: &[0.0; 2],
        weights: &[1.0; 4],
        weight_columns: 2,
        budget_spent: 0.0,
    };
    assert_fails(
        network.train_step(context, &good, &ragged),
        Status::InvalidArgument,
        "weight",
    );
    assert_fails(
        network.evaluate(context, &batch(&[])),
        Status::InvalidArgument,
        "rows",
    );
    assert_fails(
        network.input_gradient(context, &good, &[]),
        Status::InvalidArgument,
        "cotangents",
    );
    let targets = Targets {
        values: &[0.0; 2],
        weights: &[],
        weight_columns: 1,
        budget_spent: 0.0,
    };
    assert_fails(
        network.train_step(context, &good, &targets),
        Status::InvalidArgument,
        "weights",
    );
    Ok(())
}

#[test]
fn the_absolute_loss_finds_the_median() -> Result<()> {
    let (context, batch) = (&mut context(), batch(&[1.0; 5]));
    let mut network = untrained(context)?;
    let mut targets = Targets {
        values: &[0.3, 0.4, 0.5, 0.6, 9.0],
        weights: &[],
        weight_columns: 0,
        budget_spent: 0.0,
    };
    let absolute = |targets: &[f32], _: &[f32], outputs: &mut [f32]| {
        let miss = outputs[0] - targets[0];
        outputs[0] = miss.signum();
        miss.abs()
    };
    for step in 0..400 {
        targets.budget_spent = f64::from(step) / 400.0;
        network.train_step_with_loss(context, &batch, &targets, absolute)?;
    }
    assert_near(network.evaluate(context, &batch)?[0].into(), 0.5, 0.1);

    let before = network.save(context)?;
    assert_fails(
        network.train_step_with_loss(context, &batch, &targets, |_, _, _| panic!("no loss")),
        Status::CallbackFailed,
        "the loss panicked: no loss",
    );
    assert_eq!(network.save(context)?, before);
    Ok(())
}
