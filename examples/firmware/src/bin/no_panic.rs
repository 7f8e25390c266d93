//! Links only if nothing that it calls can panic, because the panic handler is an undefined symbol.
//! `./prove-no-panic` builds it; it is never run.

#![no_std]
#![no_main]

use core::hint::black_box;
use embedded_storage::nor_flash;
use picogp::acquisition::{Acquisition, Goal};
use picogp::flash::Store;
use picogp::kernel::{Hyperparameters, Process};
use picogp::nalgebra::{SMatrix, SVector};
use picogp::policy::WhenFull;
use picogp::prelude::*;
use picogp::tune::{Tuner, Workspace};
use picogp::{
    Accuracy, Definiteness, ExactGp, Gaussian, RawUnits, RecordInfo, Scaling, Transform, Tunable,
    Unit,
};

#[cfg(not(feature = "double"))]
type T = f32;
#[cfg(feature = "double")]
type T = f64;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn a_panic_is_possible() -> !;
    }
    a_panic_is_possible()
}

/// A value of which the compiler knows nothing, so a model in any state and any argument.
fn any<X>() -> &'static mut X {
    // SAFETY: this program is only linked.
    unsafe { &mut *black_box(core::ptr::dangling_mut()) }
}

fn some<X: Copy + 'static>() -> X {
    *any()
}

macro_rules! call {
    ($($call:expr),* $(,)?) => { $(_ = black_box($call);)* };
}

#[inline(never)]
fn predictor<M: Predict<Scalar = T>>(model: &M) {
    let x = some::<M::Input>;
    call!(model.predict(x()), model.predict_mean(x()), model.score(x(), some()));
    call!(model.invert(some(), some()..=some(), |_| x()));
    call!(some::<Acquisition<T>>().choose(
        some::<Goal>(),
        model,
        some::<&[M::Input]>().iter().copied()
    ));
}

#[inline(never)]
fn model<M: Persist<Scalar = T> + 'static>() -> &'static mut M {
    let (model, x) = (any::<M>(), some::<M::Input>);
    predictor(model);
    call!(model.observe(x(), some()), model.observe_with_noise(x(), some(), some()));
    call!(model.observe_all(some::<&[(M::Input, T, Noise<T>)]>()), model.log_marginal_likelihood());
    call!(model.save(any::<&mut [u8]>()), model.restore(some()));
    call!(model.save_next(some(), any::<&mut [u8]>()), model.restore_newest(some()));
    model.clear();
    model
}

/// A flash that may answer anything.
struct Flash;

impl nor_flash::ErrorType for Flash {
    type Error = nor_flash::NorFlashErrorKind;
}

impl nor_flash::ReadNorFlash for Flash {
    const READ_SIZE: usize = 4;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        call!((offset, bytes));
        some()
    }

    fn capacity(&self) -> usize {
        some()
    }
}

impl nor_flash::NorFlash for Flash {
    const WRITE_SIZE: usize = 12;
    const ERASE_SIZE: usize = 264;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        call!((from, to));
        some()
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        call!((offset, bytes));
        some()
    }
}

#[inline(never)]
fn records<M: Persist + 'static>() -> &'static mut M {
    let model = any::<M>();
    call!(model.migrate(some()), black_box(model.record().small()).write(any::<&mut [u8]>()));
    model
}

#[inline(never)]
fn tuned_records<M: Persist + Tunable + 'static>() {
    let (model, store) = (records::<M>(), any::<Store<Flash>>());
    call!(model.restore_tuned(some()), store.save(model.record().with_parameters()));
    call!(store.migrate(model), store.restore_tuned(model));
}

#[inline(never)]
fn smooth<M: Joint<Scalar = T> + Slope>(model: &M) {
    let points = some::<[M::Input; 3]>();
    call!(
        model.slopes(points[0]),
        model.prior_joint(&points),
        model.predict_joint_observed(&points)
    );
}

#[inline(never)]
fn exact<P, const N: usize, W: WhenFull + 'static>() -> &'static mut ExactGp<P, N, W>
where
    P: Process<Scalar = T, Kernel: Hyperparameters> + 'static,
{
    let (gp, workspace) = (model::<ExactGp<P, N, W>>(), any::<Workspace<T, N>>());
    call!(gp.remove(some()), gp.leave_one_out_accuracy(), gp.set_parameters(some(), workspace));
    call!(gp.log_marginal_likelihood_gradient(any::<&mut [T]>()), Tuner::new(gp.parameters()));
    call!(any::<Tuner<T>>().run(gp, workspace), gp.noise());
    call!(any::<ExactGp<P, N, W>>().observe_all(gp.readings_with_noise()));
    gp
}

#[inline(never)]
fn linear<M, const D: usize, const F: usize>()
where
    M: features::DifferentiableMap<Scalar = T, Input = SVector<T, D>, Output = SVector<T, F>>
        + 'static,
{
    let model = model::<LinearModel<M, F>>();
    call!(model.set_forgetting(some()), model.weights(), model.estimate_noise());
    call!(model.leave_one_out_accuracy(some::<&[([T; D], T)]>()));
    smooth(model);
}

#[inline(never)]
fn dynamic<P: term::Term<Scalar = T> + Clone + 'static>() {
    let (model, x) = (model::<DynamicGp<P>>(), some::<P::Input>);
    call!(model.share(some(), x()), model.rate(x()), model.set_parameters(some()));
    call!(Tuner::new(model.parameters()));
    call!(any::<Tuner<T>>().run_on(model, some::<&[(P::Input, T)]>()));
    model.set_longest_gap(some());
    model.set_last_time(some());
}

#[inline(never)]
fn robust<M: Persist<Scalar = T> + 'static>() -> &'static mut Robust<M> {
    let (model, x) = (model::<Robust<M>>(), some::<M::Input>);
    call!(model.observe(x(), some()), model.band(x()), model.set_coverage(some()));
    model
}

#[inline(never)]
fn outputs<M: Persist<3, Scalar = T> + 'static>() -> &'static mut M {
    let (model, x) = (any::<M>(), some::<M::Input>);
    call!(
        model.predict(x()),
        model.predict_mean(x()),
        model.log_marginal_likelihood(),
        model.noise()
    );
    call!(model.observe(x(), some()), model.observe_all(some::<&[(M::Input, [T; 3], Noise<T>)]>()));
    call!(model.save_next(some(), any::<&mut [u8]>()), model.restore_newest(some()));
    call!(model.migrate(some()), model.score(x(), some()));
    model.clear();
    model
}

#[inline(never)]
fn gaussians() {
    let gaussian = any::<Gaussian<T, 3>>();
    call!(Gaussian::new(some::<[T; 3]>(), some()), Definiteness::of(any::<SMatrix<T, 3, 3>>()));
    call!(
        gaussian.log_density(some::<[T; 3]>()),
        gaussian.sample_with(some),
        gaussian.marginal::<2>(some())
    );
    call!(
        gaussian.conditional::<1, 2>(some(), some(), some::<[T; 2]>()),
        gaussian.sum_with_independent(any())
    );
    call!(
        gaussian.affine::<2>(any(), some::<[T; 2]>()),
        gaussian.sum_of_components::<2>(some(), some())
    );
    call!(WeightPrior::from_gaussian(gaussian), any::<Accuracy<T>>().add(any(), some()));
}

#[board::entry]
fn main() -> ! {
    use kernel::*;
    use picogp::frozen::*;
    use picogp::policy::*;

    if cfg!(feature = "control") {
        // A constructor for literals panics on a bad one, so this must break the proof.
        call!(Matern32::<T>::new(some()));
        board::exit(true)
    }
    type Plain = WithMean<Scaled<SquaredExponential<T, 3>>>;
    type Stationary = Product<
        Sum<Matern32<T, 2, PerInput>, RationalQuadratic<T, 2>>,
        OnInputs<Periodic<T>, 2, 1>,
    >;
    type Trends =
        Sum<Sum<Polynomial<T, 2, 3>, Monomials<T, 2, 3>>, Sum<LinearQuadratic<T, 2>, Linear<T, 2>>>;
    type Explicit = Sum<FromFeatures<features::LinearQuadratic<T, 2, 5>, 5>, Constant<T, 2>>;

    smooth(exact::<Sum<Stationary, Sum<Trends, Explicit>>, 7, Refuse>());
    exact::<Plain, 32, DropOldest>().freeze_into(any());
    type InTime = Sum<Product<Matern12<T>, Periodic<T>>, Sum<Matern52<T>, White<T>>>;
    exact::<OverTime<InTime>, 10, DropLeastInformative>();
    let tuner = any::<Tuner<T>>();
    call!(tuner.fix(some()).is_ok(), tuner.bound(some(), some()..=some()).is_ok());

    linear::<features::Quadratic<T>, 1, 3>();
    // Too large to copy for a batch.
    model::<SparseGp<Plain, 24>>();
    linear::<features::Normalized<features::Polynomial<T, 2, 2, 6>, 2>, 2, 6>();
    linear::<features::ExponentialSeries<T, 5>, 1, 5>();
    linear::<features::Splines<T, 7>, 1, 7>();
    type WithWaves = features::Waves<features::Splines<T, 7>, 2, 11>;
    linear::<WithWaves, 1, 11>();
    call!(WithWaves::try_new(some(), some(), some()));
    call!(features::Splines::<T, 7>::try_new(some()..=some()));
    call!(some::<Transform>().apply::<T>(some()), some::<Transform>().undo_prediction::<T>(some()));

    let sparse = model::<SparseGp<Plain, 9>>();
    call!(sparse.place_at(some::<&[[T; 3]]>()), sparse.place_among(some::<&[[T; 3]]>()));
    call!(
        sparse.place_on_grid([(); 3].map(|()| some()..=some()), some()),
        sparse.set_jitter(some())
    );
    call!(sparse.set_forgetting(some()), sparse.estimate_noise());
    let readings = some::<&[([T; 3], T, Noise<T>)]>();
    call!(sparse.leave_one_out_accuracy(readings), sparse.variational_bound(readings));
    call!(sparse.place_among_up_to(some(), some(), some::<&[[T; 3]]>(), any::<&mut [T]>()));
    sparse.freeze_into(any());
    smooth(sparse);

    let temporal = model::<TemporalGp<Matern12<T>>>();
    temporal.set_longest_gap(some());
    temporal.set_last_time(some());
    call!(model::<TemporalGp<Scaled<Matern32<T>>>>().rate(some::<u64>()));
    call!(model::<TemporalGp<WithMean<Matern52<T>>>>().rate(some::<u64>()));

    type Curve = term::Weights<OnInputs<features::Splines<T, 6>, 2, 1>, 6>;
    type Drifts = term::Sum<term::RandomWalk<T>, term::WithMean<term::Trend<T>>>;
    type Waves = term::Sum<term::Matern<Scaled<Matern52<T>>>, term::Cycle<T, 2>>;
    type Terms = term::Sum<Curve, term::Sum<Drifts, Waves>>;
    dynamic::<Terms>();
    dynamic::<term::Sum<term::Matern<Matern12<T>>, term::Matern<Matern32<T>>>>();
    call!(term::Trend::<T>::try_new(some(), some()), term::Cycle::<T, 2>::try_new(some()));
    call!(some::<Curve>().try_with_drifts(some(), some()));
    model::<Gp<term::AsKernel<Terms>, 5>>();
    exact::<
        Product<IgnoringTime<Matern32<T, 2>>, IgnoringInputs<OverTime<Matern12<T>>, 2>>,
        5,
        Refuse,
    >();

    smooth(robust::<LinearModel<features::Quadratic<T>, 3>>());
    robust::<InformativeWindow<Plain, 9>>();
    robust::<SparseGp<Plain, 9>>();
    robust::<TemporalGp<Matern12<T>>>();
    robust::<DynamicGp<Terms>>();

    outputs::<WithOutputs<InformativeWindow<Plain, 9>, 3>>().freeze_into(any());
    outputs::<WithOutputs<SparseGp<Plain, 9>, 3>>().freeze_into(any());
    call!(outputs::<LinearModel<features::Quadratic<T>, 3, 3>>().estimate_noise());
    let x = some::<[T; 3]>;
    call!(
        any::<FrozenGp<Plain, 9, 3>>().predict(x()),
        any::<FrozenSparse<Plain, 9, 3>>().predict(x())
    );

    tuned_records::<Robust<InformativeWindow<Plain, 9>>>();
    tuned_records::<DynamicGp<Terms>>();
    records::<SparseGp<Plain, 9>>().freeze_mean_into(any());
    records::<LinearModel<features::Quadratic<T>, 3>>().freeze_mean_into(any());
    records::<TemporalGp<WithMean<Matern52<T>>>>();
    records::<picogp::Tracker<Terms>>();
    call!(
        model::<picogp::Tracker<Terms>>().observe(some::<<Terms as term::Term>::Input>(), some())
    );
    type Exported = Unit<T, 2>;
    robust::<Exported>();
    records::<Exported>();
    records::<RawUnits<Gp<Plain, 9>, T, 3>>();
    outputs::<RawUnits<LinearModel<features::Quadratic<T>, 3, 3>, T, 1, 3>>();
    call!(any::<RawUnits<FrozenMean<Plain, 9>, T, 3>>().predict_mean(x()));
    call!(any::<picogp::frozen::IntegerCurve>().predict(some()));
    call!(Scaling::<T>::try_new(some(), some()));
    call!(any::<Scaling<T>>().invert(some(), some()..=some(), |_| some(), |_| some()));
    call!(RecordInfo::of(some()), Store::new(Flash, some()..some()), any::<Store<Flash>>().info());
    call!(any::<Store<Flash>>().restore(any::<LinearModel<features::Quadratic<T>, 3>>()));
    // The critical section is the Cortex-M4F's.
    #[cfg(target_abi = "eabihf")]
    {
        let snapshot = any::<picogp::Snapshot<T>>();
        call!(snapshot.publish(|value| *value = some()), snapshot.read(|value| *value));
    }

    // A user's own functions, whose slopes come from differences.
    let mut own = const {
        let map = features::FromFn::new(|[x, z]: [T; 2]| [x, x * z]);
        LinearModel::new(map, WeightPrior::variance(1.0), Noise::variance(1.0))
    };
    call!(black_box(&mut own).slopes(some::<[T; 2]>()));
    let mut corrected = const {
        let process = WithMeanOf::new(Matern32::<T, 3>::new(1.0), |[x, y, z]: [T; 3]| x * y + z);
        Gp::<_, 4>::new(process, Noise::variance(1.0))
    };
    call!(black_box(&mut corrected).slopes(x()));
    call!(some::<Transform>().undo_inverse::<T>(some()));
    call!(any::<FrozenGp<Plain, 9>>().slopes(x()), any::<FrozenMean<Plain, 9>>().mean_slope(x()));
    call!(picogp::invert::<T>(some(), some()..=some(), |_| some(), |_| some()));

    predictor(any::<FrozenGp<Plain, 9>>());
    predictor(any::<FrozenSparse<Plain, 9>>());
    predictor(any::<FrozenLinear<features::Monomials<T, 2, 3, 10>, 10>>());
    call!(any::<FrozenMean<Plain, 9>>().predict_mean(some::<[T; 3]>()));
    call!(any::<FrozenLinearMean<features::Quadratic<T>, 3>>().predict_mean(some::<T>()));
    let fixed = any::<FixedGp<3, 9>>();
    call!(fixed.predict(some::<[f32; 3]>()), fixed.predict_mean(some::<[f32; 3]>()));
    predictor(any::<Table<T, 2>>());
    call!(
        any::<Table<i32, 2>>().predict(some::<[f32; 2]>()),
        any::<Table<f32, 2>>().to_fixed(any::<&mut [_]>())
    );
    call!(Table::<T, 1, 1>::build(any::<&mut [_]>(), [some::<T>()..=some()], some(), |_| some()));
    call!(Table::<T, 2>::build(
        any::<&mut [_]>(),
        [some::<T>()..=some(), some()..=some()],
        some(),
        |_| some()
    ));
    // Conversion checks in `f64` whatever it converts from.
    #[cfg(feature = "double")]
    {
        type Normalized = features::Normalized<features::Monomials<T, 2, 2, 6>, 2>;
        call!(any::<FrozenGp<Plain, 9>>().to_f32(), any::<FrozenSparse<Plain, 9>>().to_f32());
        call!(any::<FrozenMean<Plain, 9>>().to_f32(), any::<FrozenMean<Plain, 9>>().to_fixed());
        call!(any::<FrozenGp<Plain, 9>>().to_fixed(), any::<FrozenSparse<Plain, 9>>().to_fixed());
        call!(any::<LinearModel<Normalized, 6>>().freeze().to_f32());
    }
    gaussians();
    board::exit(true)
}
