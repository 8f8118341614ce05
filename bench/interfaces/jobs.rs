//! The jobs of compare.py, in Rust.

use sbdm::*;
use std::time::Instant;

const GRID_EPSILON: f64 = 0.002;
/// The points in each of many problems.
const PART: usize = 30;

/// Options with these fields, and defaults for the rest.
macro_rules! with {
    ($options:ident { $($field:ident: $value:expr),* }) => {
        &$options { $($field: $value,)* ..Default::default() }
    };
}

struct Normal;

impl Approximator for Normal {
    fn evaluate(&self, batch: &Batch, outputs: &mut [f32]) -> CallbackResult {
        for (score, point) in outputs.iter_mut().zip(batch.inputs) {
            *score = -point;
        }
        Ok(())
    }
}

fn chebyshev(a: &[f64], b: &[f64]) -> f64 {
    let gaps = a.iter().zip(b).map(|(p, q)| (p - q).abs());
    gaps.fold(0.0, |most, gap| if gap > most { gap } else { most })
}

fn heights(batch: &PotentialBatch, values: &mut [f64]) -> CallbackResult {
    for (value, point) in values.iter_mut().zip(batch.points.chunks(batch.columns)) {
        *value = point.iter().map(|p| p * p).sum::<f64>() / 2.0;
    }
    Ok(())
}

fn bowl(batch: &PotentialBatch, values: &mut [f64], gradients: &mut [f64]) -> CallbackResult {
    gradients.copy_from_slice(batch.points);
    heights(batch, values)
}

/// Each whole run of `rows` rows.
fn runs(array: &Array, rows: usize) -> Result<Vec<Matrix<'_>>> {
    let parts = array.values().chunks_exact(rows * array.columns());
    parts
        .map(|part| Matrix::new(part, rows, array.columns()))
        .collect()
}

struct Jobs {
    context: Context,
    arrays: [Array; 7],
    missing: Vec<bool>,
    model: Model,
    normal: Model,
    plan: Plan,
    posterior: Posterior,
    solver: Sinkhorn,
    mixture: Option<Mixture>,
    bytes: Vec<u8>,
}

impl Jobs {
    fn new(folder: &str, n: usize, d: usize) -> Result<Self> {
        let load = |name: &str, rows: usize| {
            let bytes = std::fs::read(format!("{folder}/{name}")).expect(name);
            let number = |bytes: &[u8]| f64::from_ne_bytes(bytes.try_into().unwrap());
            let values = bytes.chunks(8).map(number).collect();
            Array::new(values, rows, bytes.len() / 8 / rows).expect(name)
        };
        let arrays = ["x", "y", "holes", "times", "blurred", "cost", "images"]
            .map(|name| load(name, if name == "images" { 2 } else { n }));
        let mut context = Context::new(&Default::default())?;
        let (c, class) = (&mut context, ApproximatorClass::pretrained(Normal));
        Ok(Self {
            missing: arrays[2].values().iter().map(|v| v.is_nan()).collect(),
            model: Model::new(c, &Default::default())?,
            normal: Model::pretrained(c, &class, d, 0, with!(ModelOptions { form: Form::Score }))?,
            plan: Plan::new(c, &Default::default())?,
            posterior: Posterior::new(
                c,
                with!(PosteriorOptions {
                    route: Route::Likelihood
                }),
            )?,
            solver: Sinkhorn::new(c)?,
            mixture: None,
            bytes: Vec::new(),
            arrays,
            context,
        })
    }

    fn of_model(&mut self, job: &str) -> Result<f64> {
        let (c, model, missing) = (&mut self.context, &mut self.model, &self.missing[..]);
        let [x, y, holes] = [0, 1, 2].map(|index| self.arrays[index].view());
        let (n, flow) = (x.rows(), &Default::default());
        let training = with!(TrainingOptions { steps: 200 });
        let sampling = with!(SampleOptions { seed: 0 });
        Ok(match job {
            "fit" | "fit_given" => {
                model.fit(c, x, (job == "fit_given").then_some(y), training)?;
                model.training_report(c)?.best_loss
            }
            "fit_imputer" => {
                model.fit_imputer(c, holes, Some(missing), None, Rows::default(), training)?;
                model.training_report(c)?.best_loss
            }
            "sample" => model.sample(c, None, sampling, n)?[0][0],
            "sample_one" => model.sample(c, None, sampling, 1)?[0][0],
            "sample_given" => model.sample(c, Some(y), sampling, n)?[0][0],
            "own_score" => self.normal.sample(c, None, sampling, n)?[0][0],
            "impute" => model.impute(c, holes, missing, None, sampling, n)?[0][0],
            "log_density" => model.log_density(c, x, None, flow, New, None)?[0][0],
            "score" => model.score(c, x, None, 0.1, New)?[0][0],
            "encode" => model.encode(c, x, None, flow, New)?[0][0],
            "decode" => model.decode(c, y, None, flow, New)?[0][0],
            "budget" => {
                let times = [3.0, 1.0, 0.3, 0.1, 0.0];
                let budget = model.error_budget(c, x, None, &times, &Default::default(), None);
                budget?.known_total
            }
            "calibration" => {
                let report = model.calibration(c, x, Some(y), 10, sampling, None);
                report?.worst_distance
            }
            "to_bytes" => {
                self.bytes = model.to_bytes(c)?;
                self.bytes[0].into()
            }
            "from_bytes" => Model::from_bytes(c, &self.bytes, None)?.dimension() as f64,
            _ => self.of_solver(job)?,
        })
    }

    fn of_solver(&mut self, job: &str) -> Result<f64> {
        let (c, solver, [x, y, .., cost, images]) =
            (&mut self.context, &mut self.solver, &self.arrays);
        let (n, d, few) = (x.rows(), x.columns(), cost.columns());
        let clouds = [x, y];
        let (x, y, epsilon, side) = (x.view(), y.view(), 0.05 * d as f64, Side::Source);
        let (equal, defaults) = (Weights::default(), &Default::default());
        let cells = (n as f64).sqrt() as usize;
        let grid = [Axis {
            cells,
            spacing: 0.0,
        }; 2];
        match job {
            "solve" => solver.solve_points(c, x, y, equal, epsilon, defaults)?,
            "solve_cost" => solver.solve_cost(c, cost.view(), equal, epsilon, defaults)?,
            "own_cost" => {
                let own = with!(SinkhornOptions {
                    cost: Some(Cost::new(chebyshev))
                });
                solver.solve_points(c, x, runs(clouds[1], few)?[0], equal, epsilon, own)?
            }
            "grid" => {
                let [source, target] = [0, 1].map(|index| Some(Matrix::vector(&images[index])));
                solver.solve_grid(c, &grid, Weights { source, target }, GRID_EPSILON, defaults)?
            }
            "exact" => {
                solver.solve_points(c, x, y, equal, 0.0, with!(SinkhornOptions { gap: 0.001 }))?;
                return Ok(solver.result(c)?.upper_bound);
            }
            "partial" => solver.solve_points(
                c,
                x,
                y,
                equal,
                epsilon,
                with!(SinkhornOptions { mass: 0.7 }),
            )?,
            "many" => {
                let (sources, targets) = (&runs(clouds[0], PART)?, &runs(clouds[1], PART)?);
                let problems = Problems {
                    sources,
                    targets,
                    ..Default::default()
                };
                return Ok(solve_many(c, problems, epsilon, defaults)?[0].objective);
            }
            "align" => {
                let (source, target) = (runs(clouds[0], few)?[0], runs(clouds[1], few)?[0]);
                solver.align_points(c, source.into(), target.into(), 0.0, &Default::default())?;
                return Ok(solver.result(c)?.transport_cost);
            }
            "divergence" => {
                let mut fresh = Sinkhorn::new(c)?;
                fresh.solve_points(c, x, y, equal, epsilon, defaults)?;
                return fresh.divergence(c);
            }
            "barycentre" => {
                let (bins, options) = (Bins::Grid(&grid), &Default::default());
                return Ok(barycentre(c, bins, images.view(), GRID_EPSILON, options, New)?[0][0]);
            }
            "dense_plan" => return Ok(solver.plan(c, 0, few)?[0][0]),
            "entries" => return Ok(solver.entries(c, 0.001)?.len() as f64),
            "apply" => return Ok(solver.apply(c, side, y, New)?[0][0]),
            "draw_pairs" => return Ok(solver.draw_pairs(c, 0, n)?[0].1 as f64),
            "map" => return Ok(solver.extend(c, side, Some(y), New, None)?[0][0]),
            "best_partners" => {
                let mut shares = Array::zeros(n, 3)?;
                solver.best_partners(c, side, 3, Some(shares.view_mut()))?;
                return Ok(shares[0][0]);
            }
            "gradient" => {
                let mut gradient = Array::zeros(n, d)?;
                solver.gradient(c, side, Some(gradient.view_mut()), None)?;
                return Ok(gradient[0][0]);
            }
            _ => return self.of_the_rest(job),
        }
        Ok(solver.result(c)?.objective)
    }

    fn of_the_rest(&mut self, job: &str) -> Result<f64> {
        let (c, plan) = (&mut self.context, &mut self.plan);
        let [x, y, times, blurred] = [0, 1, 3, 4].map(|index| self.arrays[index].view());
        let training = with!(TrainingOptions { steps: 200 });
        Ok(match job {
            "fit_plan" => {
                plan.fit(c, x, y, Weights::default(), training)?;
                plan.report(c)?.partners
            }
            "fit_course" => {
                plan.fit_course(c, Course::new(x, times), training)?;
                plan.report(c)?.partners
            }
            "transport" => {
                plan.transport(c, x, with!(TransportOptions { seed: 0 }), New, None)?[0][0]
            }
            "drift" => plan.drift(c, Direction::Forward, 0.5, x, New)?[0][0],
            "refine" => {
                plan.refine(c, Round::Alternating, training)?;
                plan.report(c)?.rounds as f64
            }
            "fates" => {
                let mut shares = Array::zeros(x.rows(), 3)?;
                let wanted = Fates {
                    draws: 10,
                    probabilities: Some(shares.view_mut()),
                    ..Fates::new(y, times)
                };
                plan.fates(
                    c,
                    x,
                    Default::default(),
                    with!(TransportOptions { seed: 0 }),
                    wanted,
                )?;
                shares[0][0]
            }
            "fit_posterior" => {
                self.posterior.fit(c, x, blurred, None, training)?;
                self.posterior.report(c)?.prior_components as f64
            }
            "infer" => {
                let seen = Matrix::new(&self.arrays[4][0], 1, x.columns())?;
                self.posterior.sample(
                    c,
                    seen,
                    with!(InferenceOptions { seed: 0 }),
                    x.rows(),
                    None,
                )?[0][0]
            }
            "tempering" => {
                tempering(
                    c,
                    &heights,
                    None,
                    x,
                    &TemperingOptions { seed: 0 },
                    x.rows(),
                )?
                .1
                .log_evidence
            }
            "compare" => compare(c, x, blurred, &[])?.detection_auc,
            "fit_mixture" => {
                let mixture = Mixture::fit(c, x, with!(MixtureOptions { components: 5 }))?;
                self.mixture.insert(mixture).components() as f64
            }
            "mixture_density" => self.mixture.as_ref().unwrap().log_density(c, x, New)?[0][0],
            "langevin" => {
                let options = with!(LangevinOptions {
                    warm_up: 100,
                    seed: 0
                });
                langevin(c, bowl, x, options, 10 * x.rows())?.1.step_size
            }
            "paths" => {
                let times: Vec<f64> = (0..10).map(f64::from).collect();
                let options = with!(ProcessOptions {
                    keep: Keep::Path,
                    seed: 0
                });
                ornstein_uhlenbeck(c, x, &times, options, New)?[0][0]
            }
            "noise" => {
                normal_noise(c, with!(NoiseOptions { seed: 0 }), (x.rows(), x.columns()))?[0][0]
            }
            "energy" => energy_distance(c, x, y)?,
            "sliced" => sliced_wasserstein(c, x, y, 128, 0)?,
            _ => panic!("there is no job {job}"),
        })
    }
}

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().collect();
    let count = |word: &str| word.parse::<usize>().expect("a count");
    let mut jobs = Jobs::new(&words[1], count(&words[2]), count(&words[3]))?;
    for line in std::io::stdin().lines() {
        let line = line.expect("a request");
        let (job, repeats) = line.split_once(' ').expect("a job and its repeats");
        let (start, mut value) = (Instant::now(), 0.0);
        for _ in 0..count(repeats) {
            value = jobs.of_model(job)?;
        }
        let seconds = start.elapsed().as_secs_f64() / count(repeats) as f64;
        println!("{seconds} {value}");
    }
    Ok(())
}
