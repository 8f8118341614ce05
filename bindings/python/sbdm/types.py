# Generated from the public headers by bindings/generate/run.py. Do not edit.
"""Options and results, with the names that the C library has."""

import math
from dataclasses import dataclass
from typing import Literal, TypedDict

import numpy as np

Seed = int | np.random.Generator | None
Status = Literal[
    "ok",
    "invalid_argument",
    "out_of_memory",
    "not_converged",
    "cancelled",
    "not_finite",
    "callback_failed",
    "unsupported",
    "not_ready",
    "system_error",
    "infeasible",
    "bad_file",
]
Isa = Literal[
    "best",
    "portable",
    "avx2",
    "avx512",
    "neon",
    "avx512_bf16",
]
Stage = Literal[
    "training",
    "sampling",
    "sinkhorn",
    "plan",
    "distance",
    "table",
]
Ability = Literal[
    "any_shape",
    "row_loss",
    "same_inputs",
    "second_order",
]
Optimizer = Literal[
    "default",
    "soap",
    "adamw",
]
Activation = Literal[
    "even",
    "silu",
]
Type = Literal[
    "float32",
    "float64",
]
Order = Literal[
    "row_major",
    "column_major",
]
Transition = Literal[
    "exact",
    "euler_maruyama",
]
Keep = Literal[
    "end",
    "path",
]
Grid = Literal[
    "default",
    "noise_level",
    "uniform",
]
Scheme = Literal[
    "second_order_sde",
    "second_order_ode",
    "exponential",
    "euler_maruyama",
    "default",
]
ColumnKind = Literal[
    "found",
    "continuous",
    "integer",
    "category",
    "date",
    "constant",
    "few_valued",
    "mixed",
    "derived",
]
RuleKind = Literal[
    "sum",
    "product",
    "lookup",
    "order",
    "one_hot",
]
Part = Literal[
    "value",
    "year",
    "month",
    "day",
    "weekday",
    "hour",
    "minute",
]
Clue = Literal[
    "none",
    "value",
    "last_digits",
    "day",
    "weekday",
    "hour",
    "minute",
    "difference",
    "sum",
    "product",
    "ratio",
]
Stop = Literal[
    "nothing_to_learn",
    "steps",
    "seconds",
    "no_improvement",
    "cancelled",
]
Form = Literal[
    "default",
    "velocity",
    "denoised",
    "noise",
    "score",
    "relative_score",
]
Scaling = Literal[
    "default",
    "whiten",
    "columns",
    "none",
]
TimeDraw = Literal[
    "adaptive",
    "uniform",
]
Basis = Literal[
    "model",
    "given_error",
    "reference",
    "density",
]
SinkhornSide = Literal[
    "source",
    "target",
]
SinkhornMethod = Literal[
    "accelerated",
    "plain_exact_source",
    "plain_exact_target",
]
SinkhornMetric = Literal[
    "squared",
    "euclidean",
    "manhattan",
    "cosine",
]
PlanMethod = Literal[
    "matching",
    "gaussian",
    "potentials",
]
PlanCoupling = Literal[
    "entropic",
    "independent",
    "paired",
]
PlanDirection = Literal[
    "forward",
    "backward",
]
PlanSigmaOrigin = Literal[
    "assumed",
    "given",
    "estimated",
]
PlanRound = Literal[
    "alternating",
    "forward_only",
]
Route = Literal[
    "chosen",
    "diffusion",
    "likelihood",
]
RouteReason = Literal[
    "held_out",
    "asked",
    "not_comparable",
    "no_likelihood",
]
FileKind = Literal[
    "model",
    "plan",
    "posterior",
]


class ContextOptions(TypedDict, total=False):
    threads: int
    """The calling thread included, at most 1024; 0 is every core allowed."""
    isa: Isa
    """The instruction set; by default, the best that the CPU runs."""


class NetworkOptions(TypedDict, total=False):
    width: int
    """At most 16384; 0 chooses from the shape."""
    blocks: int
    """At most 64; 0 chooses from the shape."""
    learning_rate: float
    """At its peak; 0 chooses from the width."""
    weight_decay: float
    """a step shrinks weights by rate × decay; −1 (default) chooses."""
    averaging: float
    """step k keeps (1 − 1/k)^averaging of it; default 17, and 0 is off."""
    optimizer: Optimizer
    """By default, chosen from the batch."""
    activation: Activation
    """Within each block."""


class ProcessOptions(TypedDict, total=False):
    seed: Seed
    """By default, a fresh one."""
    first_sample: int
    """The index of the first row, in a job that is split."""
    transition: Transition
    """How a step is taken."""
    keep: Keep
    """The end, or the whole path."""


class SamplerOptions(TypedDict, total=False):
    seed: Seed
    """By default, a fresh one."""
    first_sample: int
    """The index of the first row, in a job that is split."""
    keep: Keep
    """A path has step_count + 1 rows."""


class TrainingOptions(TypedDict, total=False):
    seed: Seed
    """Of the weights and the examples; default 0."""
    steps: int
    """The budget in steps. It is spent when either limit is reached. With both at 0, the steps
    are chosen from the size of the data. A fit repeats exactly unless it has a limit in
    seconds."""
    seconds: float
    """By the clock; 0 is no limit."""
    batch_rows: int
    """0, the default, chooses from 256 to 1024."""
    validation_share: float
    """The share of rows held out, from 0 to 0.5, but no more than 2048; default 0.1. They
    depend on the data alone. With none, the whole budget is spent and the last step is kept."""
    patience: float
    """Wind up after this share of the budget without a better validation loss, but not before
    step 500. Default 0.25; 1 spends the whole budget. The best checkpoint is kept either way:
    the last one whose loss is the least, or above it only by chance."""


class ModelOptions(TypedDict, total=False):
    form: Form
    """What the approximator returns."""
    scaling: Scaling
    """How the data is mapped to the model's units."""
    horizon: float
    """where sampling starts; 0 is ς = 20, or t = 10 in the data's own units."""
    last_time: float
    """the least positive time; 0 is ς = 0.01, or less for sharper data."""
    time_draw: TimeDraw
    """How training draws its noise levels."""
    least_people: int
    """A category or an exact value that fewer people have is kept out of samples and files. 0
    is 5, and 1 keeps all. Each row is a person, unless groups are given or found."""


class SampleOptions(TypedDict, total=False):
    seed: Seed
    """By default, a fresh one."""
    first_sample: int
    """The index of the first row, in a job that is split."""
    steps: int
    """One evaluation each; 0 is 64, or as many as `times` has."""
    scheme: Scheme
    """Default 'default'."""
    grid: Grid
    """Where the steps fall."""
    keep: Keep
    """A path has steps + 1 rows, each mapped to the data's units."""
    best_of: int
    """For imputation: above 1, each cell is the median of so many draws, or a category's most
    common. That is the best single value, and has less spread than the data."""


class BudgetOptions(TypedDict, total=False):
    seed: Seed
    """Of the noise on the rows; default 0."""
    draws: int
    """Noised points at each time, at least one for each row; default 4096."""
    score_error: float
    """For the planner without a reference: δ² at every time. −1, the default, is unknown."""
    reference_form: Form
    """Of what `reference` returns; 0 is the relative score."""


class SinkhornOptions(TypedDict, total=False):
    tolerance: float
    """The marginal error to reach. With 0, it is 1e-5 or as much less as it takes to get the
    cost and the objective to 1e-4 of their size, or of ε if that is larger."""
    max_iterations: int
    """At least 2, since the last one measures the plan; default 10000."""
    source_penalty: float
    """ρ, in the cost's units; the default, infinity, is a constraint."""
    target_penalty: float
    """The same for the target's marginal."""
    memory_bytes: int
    """For cached costs and second-order steps; default 1 GiB."""
    method: SinkhornMethod
    """The iteration."""
    relative_epsilon: int
    r"""True multiplies ε by the mean finite \|cost\|, unless that is 0."""
    warm_start: int
    """True starts from the last solution, if it has the same sizes and its points are near."""
    metric: SinkhornMetric
    """The cost between points."""
    gap: float
    """With ε = 0, asks for the exact limit: a sparse plan with exact marginals, whose cost is
    within this share of the least. It takes no penalty, and needs no tolerance."""
    mass: float
    """Not 0 asks for partial transport: the plan has this mass, and gives no point more than
    its weight. The totals may then differ. It takes no penalty."""


class SinkhornAlignOptions(TypedDict, total=False):
    alpha: float
    """With features, the weight of the distortion; default 0.5."""
    least_gain: float
    """Of a step, over the objective; default 1e-4."""
    max_steps: int
    """Default 1000."""


class SinkhornBarycentreOptions(TypedDict, total=False):
    tolerance: float
    """The weighted mean of the marginal errors. The default is 1e-5, or 1e-3 if debiased, since
    going further then mostly adds ripples."""
    max_iterations: int
    """Default 10000."""
    debias: int
    """True takes out the blur of ε, by minimising divergences. A cost matrix must then be
    symmetric."""


class PlanOptions(TypedDict, total=False):
    method: PlanMethod
    """Where the drift comes from."""
    coupling: PlanCoupling
    """How matching pairs the populations."""
    both_directions: int
    """An approximator with 'any_shape', as the built-in network is, learns both drifts at once.
    True has any other learn the backward one too, in a second instance."""
    save_points: int
    """True puts the points in the plan's file, so that it can be refined after loading."""
    growth: int
    """True lets mass grow and die on the way, so that moved points have weights. It needs
    matching, and the entropic coupling."""
    keep_pairs: int
    """True conditions the drift on the point at the first time, so that a point goes where its
    own partner did. It needs matching, and paired data without other conditions."""
    growth_penalty: float
    """The penalty ρ on growth, as a share of the two populations' variances, summed over the
    columns. With 0, it is the one that best predicts each inner time from its neighbours, or
    else 0.3."""


class PlanTransportOptions(TypedDict, total=False):
    seed: Seed
    """By default, a fresh one; legs from different times get independent noise."""
    first_sample: int
    """The index of the first draw, in a job that is split."""
    draws: int
    """For each point; default 1."""
    steps: int
    """Over a whole segment; the default, 0, is its own schedule."""
    keep: Keep
    """A path has a row for each of those times."""
    deterministic: int
    """True follows the flow with the same marginals, and no noise."""


class LangevinOptions(TypedDict, total=False):
    seed: Seed
    """By default, a fresh one."""
    first_sample: int
    """The index of the first chain, in a job that is split."""
    warm_up: int
    """Steps before the first draw; default 1000."""
    thinning: int
    """Steps from one draw to the next; default 1."""
    step_size: float
    """With 0, the warm-up finds the h that has `acceptance` over all chains, by adjusted steps.
    That takes 50 steps or more, and depends on the chains of the call, so a split job should
    give h."""
    acceptance: float
    """0 is 0.574, or 0.99 if unadjusted, which keeps that bias small."""
    unadjusted: int
    """True takes every step, with no Metropolis test, and is biased."""


class TemperingOptions(TypedDict, total=False):
    seed: Seed
    """By default, a fresh one."""


class PosteriorOptions(TypedDict, total=False):
    route: Route
    """For single observations; by default, the fit chooses."""


class InferenceOptions(TypedDict, total=False):
    seed: Seed
    """By default, a fresh one."""
    first_sample: int
    """The index of the first draw, in a job that is split by observation."""
    particles: int
    """For tempering; 0 is 1,536, or 256 in a calibration."""
    accept_outliers: int
    """True answers for an observation that no parameter explains."""


class FlowOptions(TypedDict, total=False):
    seed: Seed
    """Of the probes, and of the noise for states; default 0."""
    first_sample: int
    """The index of the first row, in a job that is split."""
    tolerance: float
    """The error allowed in one adaptive step, in nats or the model's units. 0 is 1e-5 for a
    map, 1e-4 for a density, and 1e-3 beside random probes."""
    probes: int
    """Random probes of the divergence, at least 2. With as many as the model has dimensions, it
    is exact instead. 0 is exact up to 16 dimensions, and 8 probes beyond."""


class MixtureOptions(TypedDict, total=False):
    seed: Seed
    """Of the first centres; default 0."""
    components: int
    """0 chooses up to 28, by the likelihood of held-out rows."""
    max_iterations: int
    """For each number of components; default 100."""
    tolerance: float
    """The gain in nats a row below which it stops; default 0.001."""


class NoiseOptions(TypedDict, total=False):
    seed: Seed
    """By default, a fresh one."""
    first_sample: int
    """The index of the first row."""
    stream: int
    """From 0 to 127; none of these is used by the library's own calls."""
    step: int
    """Below 2^24."""


@dataclass(frozen=True)
class Progress:
    stage: Stage
    done: int
    """Steps, iterations or samples so far in this stage."""
    fraction: float
    """Of the stage, from 0 to 1; a stage may end early."""
    error: float
    """As the stage says, or else 0."""


@dataclass(frozen=True)
class Shape:
    inputs: int
    conditions: int
    """May be 0."""
    outputs: int
    batch_rows: int
    """The most rows that a training step will bring."""
    training_rows: int
    """The size of the data set, as a hint for regularisation; 0: endless."""
    seed: int
    indicators: int
    """How many inputs are one-hot, which makes rows easy to learn by heart."""
    steps: int
    """About how many training will take, as a hint for size; 0: unknown."""
    weights: int = 0
    """About how many the training can fit well; 0: unknown."""
    rank: int = 0
    """How many of the outputs can vary independently; 0: unknown."""


@dataclass(frozen=True)
class Quality:
    rows: int
    """On each side: the held-out rows, up to 1,024; 0 if there were under 8."""
    worst_column: int
    """A column's distance is the largest gap between the two distribution functions."""
    worst_distance: float
    real_worst_distance: float
    dependence_error: float
    """The share of rows that a pair of columns puts in the wrong cell of a 4 × 4 table, beyond
    what each column alone does. It is a mean over pairs, which take in the condition."""
    real_dependence_error: float
    independent_dependence_error: float
    """Of columns that are drawn each alone."""
    near_copies: float
    """The share of rows within a third of the usual distance from the nearest training row."""
    real_near_copies: float
    learned_nothing: bool
    """True if training gained nothing on the columns' own laws and their correlations."""
    still_improving: bool
    """True if a larger budget is likely to do better."""
    membership_auc: float = math.nan
    """The chance that a training row has a higher density than a held-out one. At 0.5 the
    density does not tell who was in the data. NaN for a plan."""
    groups: int = 0
    """The people or other units that the rows belong to, whether named or found. It is the
    number of rows if each stands alone, and 0 in files before format version 3."""
    detection_auc: float = math.nan
    """How well boosted trees tell the two sets apart, on rows that they did not train on. They
    see the features of sbdm_clue_t. 0.5 is perfect, and it is NaN with under 64 rows."""
    clue: Clue = "none"
    """That served them most; none if they did no better than chance."""
    clue_column: int = 0
    clue_other: int = 0
    """The second column of a pair, or the first again."""


@dataclass(frozen=True)
class ColumnReport:
    kind: ColumnKind
    gaps: bool
    """True if samples have some."""
    levels: int
    """The values that have a mass of their own."""
    modes: int
    """The separate ranges of its other values."""
    lower: float
    """Samples stay within these two."""
    upper: float
    step: float
    """Of the grid that its values lie on, or 0."""
    distance: float
    """As in sbdm_quality_t."""
    pooled_code: float = math.nan
    """That stands for all of a category's rare codes, or NaN if it has none."""


@dataclass(frozen=True)
class TrainingReport:
    stop: Stop
    steps: int
    best_step: int
    """Whose weights were kept."""
    checkpoints: int
    """The rows of the loss curve."""
    training_rows: int
    """For a plan, pairs."""
    validation_rows: int
    """With none, the two losses below are on training rows."""
    first_loss: float
    """On validation rows, before any step."""
    best_loss: float
    """On validation rows, at best_step."""
    seconds: float


@dataclass(frozen=True)
class Budget:
    basis: Basis
    steps: int
    horizon: float
    end_time: float
    entropy: float
    """H, as a quarter of the integral of e."""
    fisher_information: float
    """I, a quarter of e at end_time."""
    start_term: float
    score_term: float
    """NaN if unknown."""
    steps_term: float
    known_total: float
    """The terms that are known; it is the bound only if all three are."""
    standard_error: float
    """Of that total, from the finite data and noise; NaN in a plan."""
    total: float
    """the bound: `known_total`, or +∞ if the score term is unknown."""
    default_steps: int
    """Apart from the bound: the default sampler's steps, and how far its samples end from those
    of a far finer grid. That is a root mean square, in units of the law's local spread."""
    default_error: float


@dataclass(frozen=True)
class Calibration:
    worst_column: int
    """A column's distance is the largest gap between its ranks' law and the uniform one."""
    worst_distance: float
    p_value: float
    """At most the chance of so large a distance in any column, for a right model."""
    coverage_50: float
    """The share of true values within the draws' central 50% and 90%. Less is overconfident."""
    coverage_90: float
    explained: float
    """The share of the true values' variance that the draws' means explain, averaged over
    columns. A model that ignores the observation has uniform ranks too, but gets 0 here."""


@dataclass(frozen=True)
class LangevinReport:
    step_size: float
    acceptance: float
    """After the warm-up; if unadjusted, what a test would have accepted."""
    r_hat: float
    """The largest split R-hat of a column. Above about 1.01, the chains have not mixed. NaN
    with fewer than four draws a chain."""
    impossible_moves: int
    """rejected after the warm-up because U or ∇U was not finite."""


@dataclass(frozen=True)
class TemperingReport:
    log_evidence: float
    """log ∫ exp(−U)."""
    effective_size: float
    """How many independent draws would give the worst column's mean as precisely. It is judged
    from the particles' descent, and cannot know of a mode that none found."""
    temperatures: int
    evaluations: int
    """Of the potential, in points."""


@dataclass(frozen=True)
class PosteriorReport:
    route: Route
    reason: RouteReason
    gain: float
    """The likelihood route's mean log-density at held-out parameters, less the diffusion's, and
    its standard error. They are NaN if the routes were not compared."""
    gain_error: float
    simulations: int
    failed: int
    prior_components: int
    """Of the Gaussian mixture over the parameters' normal scores."""
    likelihood_components: int


@dataclass(frozen=True)
class PlanReport:
    columns: int
    rounds: int
    has_backward: bool
    sigma_origin: PlanSigmaOrigin
    sigma: float
    coupling_error: float
    """The entropic plan's marginal error, and otherwise 0."""
    partners: float
    """How many partners a source point has in effect: the geometric mean of 1/Σp²."""
    target_distance: float
    gaussian_distance: float
    """The same for the Gaussian bridge."""
    times: int
    """Of the populations, so one more than the segments."""
    worst_segment: int
    """By its quality's worst distance, beyond that of real rows."""
    labels: int
    """Distinct ones."""
    condition_columns: int
    wild_rows: int
    """With a lone cell so far out that it was moved in."""
    growth_penalty: float
    """0 without growth."""
    effective_share: float
    """(Σw)²/(n Σw²) of the weights that n points get from the first time to the last. It is 1
    without growth, and NaN for growth in files before format version 3."""


@dataclass(frozen=True)
class PlanRoundReport:
    coupling_change: float
    """The root mean square move of the same paths' end points, over the target's spread."""
    marginal_change: float
    """The energy distance between the end points before and after."""
    target_distance: float
    """As in dfm_report_t."""
    source_distance: float
    """Its backward twin; NaN without a backward drift."""


@dataclass(frozen=True)
class SinkhornResult:
    source_count: int
    target_count: int
    columns: int
    """Of the points; 0 for a cost matrix."""
    iterations: int
    """Sweeps of the whole problem."""
    epsilon: float
    """In the cost's units."""
    tolerance: float
    """That the solve aimed for."""
    marginal_error: float
    r"""\|P1 − a\|₁ + \|Pᵀ1 − b\|₁ over the plan's mass; a penalised side has a·e^{−f/ρ} for
    a."""
    transport_cost: float
    """⟨P, C⟩."""
    objective: float
    mass: float
    """Of the plan."""
    lower_bound: float
    """In the exact limit, the least cost of any plan lies between these. Otherwise they are
    infinite."""
    upper_bound: float
    distortion: float
    """of an alignment's plan, Σ (A_ik − B_jl)² P_ij P_kl; otherwise 0."""


OPTIONS: dict[str, type] = {
    "sbdm_context_options_t": ContextOptions,
    "sbdm_network_options_t": NetworkOptions,
    "sbdm_process_options_t": ProcessOptions,
    "sbdm_sampler_options_t": SamplerOptions,
    "sbdm_training_options_t": TrainingOptions,
    "sbdm_model_options_t": ModelOptions,
    "sbdm_sample_options_t": SampleOptions,
    "sbdm_budget_options_t": BudgetOptions,
    "sinkhorn_options_t": SinkhornOptions,
    "sinkhorn_align_options_t": SinkhornAlignOptions,
    "sinkhorn_barycentre_options_t": SinkhornBarycentreOptions,
    "dfm_plan_options_t": PlanOptions,
    "dfm_transport_options_t": PlanTransportOptions,
    "sbdm_langevin_options_t": LangevinOptions,
    "sbdm_tempering_options_t": TemperingOptions,
    "sbdm_posterior_options_t": PosteriorOptions,
    "sbdm_inference_options_t": InferenceOptions,
    "sbdm_flow_options_t": FlowOptions,
    "sbdm_mixture_options_t": MixtureOptions,
    "sbdm_noise_options_t": NoiseOptions,
}
ENUMS: dict[str, dict[str, int]] = {
    "sbdm_status_t": {
        "ok": 0,
        "invalid_argument": 1,
        "out_of_memory": 2,
        "not_converged": 3,
        "cancelled": 4,
        "not_finite": 5,
        "callback_failed": 6,
        "unsupported": 7,
        "not_ready": 8,
        "system_error": 9,
        "infeasible": 10,
        "bad_file": 11,
    },
    "sbdm_isa_t": {
        "best": 0,
        "portable": 1,
        "avx2": 2,
        "avx512": 3,
        "neon": 4,
        "avx512_bf16": 5,
    },
    "sbdm_stage_t": {
        "training": 1,
        "sampling": 2,
        "sinkhorn": 3,
        "plan": 4,
        "distance": 5,
        "table": 6,
    },
    "sbdm_ability_t": {
        "any_shape": 1,
        "row_loss": 2,
        "same_inputs": 4,
        "second_order": 8,
    },
    "sbdm_optimizer_t": {
        "default": 0,
        "soap": 1,
        "adamw": 2,
    },
    "sbdm_activation_t": {
        "even": 0,
        "silu": 1,
    },
    "sbdm_type_t": {
        "float32": 1,
        "float64": 2,
    },
    "sbdm_order_t": {
        "row_major": 0,
        "column_major": 1,
    },
    "sbdm_transition_t": {
        "exact": 0,
        "euler_maruyama": 1,
    },
    "sbdm_keep_t": {
        "end": 0,
        "path": 1,
    },
    "sbdm_grid_t": {
        "default": 0,
        "noise_level": 1,
        "uniform": 2,
    },
    "sbdm_scheme_t": {
        "second_order_sde": 5,
        "second_order_ode": 1,
        "exponential": 2,
        "euler_maruyama": 3,
        "default": 4,
    },
    "sbdm_column_kind_t": {
        "found": 0,
        "continuous": 1,
        "integer": 2,
        "category": 3,
        "date": 8,
        "constant": 4,
        "few_valued": 5,
        "mixed": 6,
        "derived": 7,
    },
    "sbdm_rule_kind_t": {
        "sum": 0,
        "product": 1,
        "lookup": 2,
        "order": 3,
        "one_hot": 4,
    },
    "sbdm_part_t": {
        "value": 0,
        "year": 1,
        "month": 2,
        "day": 3,
        "weekday": 4,
        "hour": 5,
        "minute": 6,
    },
    "sbdm_clue_t": {
        "none": 0,
        "value": 1,
        "last_digits": 2,
        "day": 3,
        "weekday": 4,
        "hour": 5,
        "minute": 6,
        "difference": 7,
        "sum": 8,
        "product": 9,
        "ratio": 10,
    },
    "sbdm_stop_t": {
        "nothing_to_learn": 0,
        "steps": 1,
        "seconds": 2,
        "no_improvement": 3,
        "cancelled": 4,
    },
    "sbdm_form_t": {
        "default": 0,
        "velocity": 1,
        "denoised": 2,
        "noise": 3,
        "score": 4,
        "relative_score": 5,
    },
    "sbdm_scaling_t": {
        "default": 0,
        "whiten": 1,
        "columns": 2,
        "none": 3,
    },
    "sbdm_time_draw_t": {
        "adaptive": 0,
        "uniform": 1,
    },
    "sbdm_basis_t": {
        "model": 1,
        "given_error": 2,
        "reference": 3,
        "density": 4,
    },
    "sinkhorn_side_t": {
        "source": 0,
        "target": 1,
    },
    "sinkhorn_method_t": {
        "accelerated": 0,
        "plain_exact_source": 1,
        "plain_exact_target": 2,
    },
    "sinkhorn_metric_t": {
        "squared": 0,
        "euclidean": 1,
        "manhattan": 2,
        "cosine": 3,
    },
    "dfm_method_t": {
        "matching": 0,
        "gaussian": 1,
        "potentials": 2,
    },
    "dfm_coupling_t": {
        "entropic": 0,
        "independent": 1,
        "paired": 2,
    },
    "dfm_direction_t": {
        "forward": 0,
        "backward": 1,
    },
    "dfm_sigma_origin_t": {
        "assumed": 0,
        "given": 1,
        "estimated": 2,
    },
    "dfm_round_t": {
        "alternating": 0,
        "forward_only": 1,
    },
    "sbdm_route_t": {
        "chosen": 0,
        "diffusion": 1,
        "likelihood": 2,
    },
    "sbdm_route_reason_t": {
        "held_out": 0,
        "asked": 1,
        "not_comparable": 2,
        "no_likelihood": 3,
    },
    "sbdm_file_kind_t": {
        "model": 1,
        "plan": 2,
        "posterior": 3,
    },
}
