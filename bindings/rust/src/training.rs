//! How an approximator is trained, and the record that training leaves.

use crate::convert::{c_display, c_enum, c_options, c_report};

c_enum! {
    /// How the built-in network's weights follow their gradients.
    Optimizer {
        /// SOAP, unless batches are too small to pay for it.
        Default = SBDM_OPTIMIZER_DEFAULT,
        /// AdamW in the eigenbases of each matrix's gradients.
        Soap = SBDM_OPTIMIZER_SOAP,
        /// Cheaper steps, but more of them.
        Adamw = SBDM_OPTIMIZER_ADAMW,
    }
}

c_enum! {
    /// The built-in network's nonlinearity.
    Activation {
        /// x·tanh(x/2).
        Even = SBDM_ACTIVATION_EVEN,
        /// x·sigmoid(x).
        Silu = SBDM_ACTIVATION_SILU,
    }
}

c_options! {
    /// The built-in residual network.
    NetworkOptions(sbdm_network_options_t, sbdm_network_options_init) {
        /// 0 chooses from the shape.
        width: usize,
        /// 0 chooses from the shape.
        blocks: usize,
        /// At its peak. 0 chooses from the width.
        learning_rate: f64,
        /// A step shrinks weights by rate × decay. A negative one is chosen.
        weight_decay: f64,
        /// Step k keeps (1 − 1/k)^averaging of the weights' average. 0 turns that off.
        averaging: f64,
        /// How weights follow their gradients.
        optimizer: Optimizer,
        /// Between the two products of a block.
        activation: Activation,
    }
}

c_options! {
    /// A fit's budget, spent at either limit. With neither, the steps follow from the data's size.
    TrainingOptions(sbdm_training_options_t, sbdm_training_options_init) {
        /// A fit repeats exactly, unless it has a limit in seconds.
        seed: u64,
        /// 0 is no limit.
        steps: usize,
        /// 0 is no limit.
        seconds: f64,
        /// The rows of one step. 0 chooses.
        batch_rows: usize,
        /// The share of the rows to hold out, up to 2048 of them.
        validation_share: f64,
        /// Winds up after this share of the budget without a better validation loss.
        patience: f64,
    }
}

c_enum! {
    /// Why training stopped.
    Stop {
        /// The data left nothing to learn.
        NothingToLearn = SBDM_STOP_NOTHING_TO_LEARN,
        /// The steps were spent.
        Steps = SBDM_STOP_STEPS,
        /// The seconds were spent.
        Seconds = SBDM_STOP_SECONDS,
        /// Patience ran out.
        NoImprovement = SBDM_STOP_NO_IMPROVEMENT,
        /// The progress closure asked.
        Cancelled = SBDM_STOP_CANCELLED,
    }
}

c_display!(Stop, sbdm_stop_string);

c_report! {
    /// The record of a fit.
    TrainingReport(sbdm_training_report_t) {
        /// Why it ended.
        stop: Stop,
        /// The steps taken.
        steps: usize,
        /// The step whose weights were kept.
        best_step: usize,
        /// How often the validation loss was taken.
        checkpoints: usize,
        /// The rows trained on.
        training_rows: usize,
        /// With none, the two losses are on training rows.
        validation_rows: usize,
        /// The validation loss before any step.
        first_loss: f64,
        /// The validation loss at `best_step`.
        best_loss: f64,
        /// The time taken.
        seconds: f64,
    }
}
