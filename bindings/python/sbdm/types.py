# Generated from the public headers by bindings/generate/run.py. Do not edit.
"""Options and results, with the fields that the C headers describe."""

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
    isa: Isa


class NetworkOptions(TypedDict, total=False):
    width: int
    blocks: int
    learning_rate: float
    weight_decay: float
    averaging: float
    optimizer: Optimizer
    activation: Activation


class ProcessOptions(TypedDict, total=False):
    seed: Seed
    first_sample: int
    transition: Transition
    keep: Keep


class SamplerOptions(TypedDict, total=False):
    seed: Seed
    first_sample: int
    keep: Keep


class TrainingOptions(TypedDict, total=False):
    seed: Seed
    steps: int
    seconds: float
    batch_rows: int
    validation_share: float
    patience: float


class ModelOptions(TypedDict, total=False):
    form: Form
    scaling: Scaling
    horizon: float
    last_time: float
    time_draw: TimeDraw
    least_people: int


class SampleOptions(TypedDict, total=False):
    seed: Seed
    first_sample: int
    steps: int
    scheme: Scheme
    grid: Grid
    keep: Keep
    best_of: int


class BudgetOptions(TypedDict, total=False):
    seed: Seed
    draws: int
    score_error: float
    reference_form: Form


class SinkhornOptions(TypedDict, total=False):
    tolerance: float
    max_iterations: int
    source_penalty: float
    target_penalty: float
    memory_bytes: int
    method: SinkhornMethod
    relative_epsilon: int
    warm_start: int
    metric: SinkhornMetric
    gap: float
    mass: float


class SinkhornAlignOptions(TypedDict, total=False):
    alpha: float
    least_gain: float
    max_steps: int


class SinkhornBarycentreOptions(TypedDict, total=False):
    tolerance: float
    max_iterations: int
    debias: int


class PlanOptions(TypedDict, total=False):
    method: PlanMethod
    coupling: PlanCoupling
    both_directions: int
    save_points: int
    growth: int
    keep_pairs: int
    growth_penalty: float


class PlanTransportOptions(TypedDict, total=False):
    seed: Seed
    first_sample: int
    draws: int
    steps: int
    keep: Keep
    deterministic: int


class LangevinOptions(TypedDict, total=False):
    seed: Seed
    first_sample: int
    warm_up: int
    thinning: int
    step_size: float
    acceptance: float
    unadjusted: int


class TemperingOptions(TypedDict, total=False):
    seed: Seed


class PosteriorOptions(TypedDict, total=False):
    route: Route


class InferenceOptions(TypedDict, total=False):
    seed: Seed
    first_sample: int
    particles: int
    accept_outliers: int


class FlowOptions(TypedDict, total=False):
    seed: Seed
    first_sample: int
    tolerance: float
    probes: int


class MixtureOptions(TypedDict, total=False):
    seed: Seed
    components: int
    max_iterations: int
    tolerance: float


class NoiseOptions(TypedDict, total=False):
    seed: Seed
    first_sample: int
    stream: int
    step: int


@dataclass(frozen=True)
class Progress:
    stage: Stage
    done: int
    fraction: float
    error: float


@dataclass(frozen=True)
class Shape:
    inputs: int
    conditions: int
    outputs: int
    batch_rows: int
    training_rows: int
    seed: int
    indicators: int
    steps: int
    weights: int = 0
    rank: int = 0


@dataclass(frozen=True)
class Quality:
    rows: int
    worst_column: int
    worst_distance: float
    real_worst_distance: float
    dependence_error: float
    real_dependence_error: float
    independent_dependence_error: float
    near_copies: float
    real_near_copies: float
    learned_nothing: bool
    still_improving: bool
    membership_auc: float = math.nan
    groups: int = 0
    detection_auc: float = math.nan
    clue: Clue = "none"
    clue_column: int = 0
    clue_other: int = 0


@dataclass(frozen=True)
class ColumnReport:
    kind: ColumnKind
    gaps: bool
    levels: int
    modes: int
    lower: float
    upper: float
    step: float
    distance: float
    pooled_code: float = math.nan


@dataclass(frozen=True)
class TrainingReport:
    stop: Stop
    steps: int
    best_step: int
    checkpoints: int
    training_rows: int
    validation_rows: int
    first_loss: float
    best_loss: float
    seconds: float


@dataclass(frozen=True)
class Budget:
    basis: Basis
    steps: int
    horizon: float
    end_time: float
    entropy: float
    fisher_information: float
    start_term: float
    score_term: float
    steps_term: float
    known_total: float
    standard_error: float
    total: float
    default_steps: int
    default_error: float


@dataclass(frozen=True)
class Calibration:
    worst_column: int
    worst_distance: float
    p_value: float
    coverage_50: float
    coverage_90: float
    explained: float


@dataclass(frozen=True)
class LangevinReport:
    step_size: float
    acceptance: float
    r_hat: float
    impossible_moves: int


@dataclass(frozen=True)
class TemperingReport:
    log_evidence: float
    effective_size: float
    temperatures: int
    evaluations: int


@dataclass(frozen=True)
class PosteriorReport:
    route: Route
    reason: RouteReason
    gain: float
    gain_error: float
    simulations: int
    failed: int
    prior_components: int
    likelihood_components: int


@dataclass(frozen=True)
class PlanReport:
    columns: int
    rounds: int
    has_backward: bool
    sigma_origin: PlanSigmaOrigin
    sigma: float
    coupling_error: float
    partners: float
    target_distance: float
    gaussian_distance: float
    times: int
    worst_segment: int
    labels: int
    condition_columns: int
    wild_rows: int
    growth_penalty: float
    effective_share: float


@dataclass(frozen=True)
class PlanRoundReport:
    coupling_change: float
    marginal_change: float
    target_distance: float
    source_distance: float


@dataclass(frozen=True)
class SinkhornResult:
    source_count: int
    target_count: int
    columns: int
    iterations: int
    epsilon: float
    tolerance: float
    marginal_error: float
    transport_cost: float
    objective: float
    mass: float
    lower_bound: float
    upper_bound: float
    distortion: float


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
