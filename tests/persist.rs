//! Saving and restoring: the identity, every kind of wrong bytes, power cuts, and the golden files.

mod common;

use common::*;
use nalgebra::Vector1;
use picogp::Error;
use picogp::prelude::*;
use proptest::prelude::*;

type Rough<T> = kernel::WithMean<kernel::Scaled<kernel::Matern32<T>>>;

fn rough<T: Real>() -> Rough<T> {
    kernel::Matern32::new(real(4.0)).with_variance(real(2.0)).with_mean(real(0.5))
}

fn noise<T: Real>() -> Noise<T> {
    Noise::std_dev(real(0.25))
}

fn linear<T: Real>() -> LinearModel<features::Quadratic<T>, 3> {
    let mut model =
        LinearModel::new(features::Quadratic::new(), WeightPrior::variance(real(4.0)), noise());
    model.set_forgetting(real(0.96875)).unwrap();
    model
}

fn sparse<T: Real>() -> SparseGp<Rough<T>, 6> {
    let mut model = SparseGp::new(rough(), noise());
    model.place_on_grid([T::ZERO..=real(16.0)], [5]).unwrap();
    model.set_forgetting(real(0.96875)).unwrap();
    model
}

/// Either kind of input, from a count of steps.
trait At {
    fn at(step: u64) -> Self;
}

impl At for u64 {
    fn at(step: u64) -> Self {
        step
    }
}

impl<T: Real> At for Vector1<T> {
    fn at(step: u64) -> Self {
        Self::new(real((step * 5 % 17) as f64))
    }
}

/// Teaches these steps of one fixed stream, as far as the model has room.
fn taught<M: Model<Input: At>>(mut model: M, steps: std::ops::Range<u64>) -> M {
    for step in steps {
        let noise = if step % 3 == 0 { Noise::std_dev(real(0.5)) } else { model.noise() };
        let (x, y) = (M::Input::at(step), real((step % 4) as f64 - 1.25));
        let outcome =
            if step % 3 == 0 { model.observe_with_noise(x, y, noise) } else { model.observe(x, y) };
        assert!(matches!(outcome, Ok(()) | Err(Error::Full)));
    }
    model
}

/// Calls `$check(name, fresh model, …)` for each kind of model.
macro_rules! each_model {
    ($T:ty, $check:ident $(, $argument:expr)*) => {
        $check("gp", Gp::<_, 13>::new(rough::<$T>(), noise()) $(, $argument)*);
        $check("window", Window::<_, 6>::new(kernel::Matern32::<$T>::new(4.0).over_time(), noise()) $(, $argument)*);
        $check("informative", InformativeWindow::<_, 6>::new(rough::<$T>(), noise()) $(, $argument)*);
        $check("linear", linear::<$T>() $(, $argument)*);
        $check("sparse", sparse::<$T>() $(, $argument)*);
        $check("temporal", TemporalGp::new(rough::<$T>(), noise()) $(, $argument)*);
    };
}

fn carries_on<M: Persist<Input: At> + Clone>(name: &str, fresh: M, steps: u64, stale_steps: u64) {
    let original = taught(fresh.clone(), 0..steps);
    let mut bytes = vec![0xA5; M::SAVED_SIZE + 3];
    assert_eq!(original.save(&mut bytes), Ok(M::SAVED_SIZE));
    let mut restored = taught(fresh, 40..40 + stale_steps);
    restored.restore(&bytes).unwrap();
    assert!(bytes == [saved(&restored), vec![0xA5; 3]].concat(), "{name}");
    assert_eq!(original.predict(M::Input::at(99)), restored.predict(M::Input::at(99)), "{name}");
    let [original, restored] = [original, restored].map(|model| taught(model, steps..steps + 9));
    assert!(saved(&original) == saved(&restored), "{name}");
}

fn refuses<M: Persist<Input: At>>(name: &str, fresh: M, bytes: &[u8]) {
    let mut model = taught(fresh, 0..4);
    let before = saved(&model);
    assert!(
        model.restore(bytes).is_err() && model.restore_newest([bytes, bytes]).is_err(),
        "{name}"
    );
    assert!(saved(&model) == before, "{name}");
}

fn reseal(bytes: &mut [u8]) {
    let (body, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(body).to_le_bytes();
}

/// Even with a right checksum, altered bytes are refused or give a model that answers honestly.
fn survives_forgery<M: Persist<Input: At>>(_: &str, fresh: M, edits: &[(usize, u8)]) {
    let mut model = taught(fresh, 0..9);
    let mut bytes = saved(&model);
    edits.iter().for_each(|&(index, byte)| bytes[index % M::SAVED_SIZE] = byte);
    reseal(&mut bytes);
    let before = saved(&model);
    assert!(model.restore(&bytes).is_ok() || saved(&model) == before);
    let _ = model.observe(M::Input::at(20), Real::ONE);
    let prediction = model.predict(M::Input::at(21));
    assert!(prediction.variance >= Real::ZERO, "{prediction:?}");
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn restore_after_save_is_the_identity(steps in 0..20_u64, stale_steps in 0..20_u64) {
        each_model!(f32, carries_on, steps, stale_steps);
        each_model!(f64, carries_on, steps, stale_steps);
    }

    #[test]
    fn arbitrary_bytes_never_load(bytes in proptest::collection::vec(any::<u8>(), 0..900), size in 0..900_u32) {
        each_model!(f32, refuses, &bytes);
        each_model!(f32, refuses, &[b"pcgp", &size.to_le_bytes()[..], &bytes].concat());
    }

    #[test]
    fn forged_bytes_never_panic(edits in proptest::collection::vec((any::<usize>(), prop_oneof![any::<u8>(), Just(0x7F), Just(0xFF)]), 1..6)) {
        each_model!(f32, survives_forgery, &edits);
    }
}

fn notices_damage<M: Persist<Input: At>>(name: &str, fresh: M) {
    let mut model = taught(fresh, 0..9);
    let bytes = saved(&model);
    for index in 0..bytes.len() {
        assert_eq!(model.restore(&bytes[..index]), Err(Error::BufferTooSmall), "{name}");
        let mut flipped = bytes.clone();
        flipped[index] ^= 1 << (index % 8);
        let cause = model.restore(&flipped).unwrap_err();
        assert!(index < 8 || cause == Error::Corrupt, "{name} at {index}: {cause}");
    }
    for erased in [0x00, 0xFF] {
        assert_eq!(model.restore(&vec![erased; bytes.len()]), Err(Error::NotASavedModel));
    }
    assert_eq!(model.save(&mut vec![0; bytes.len() - 1]), Err(Error::BufferTooSmall));
    let mut newer = bytes.clone();
    newer[12] = 2;
    reseal(&mut newer);
    assert_eq!(model.restore(&newer), Err(Error::UnsupportedVersion));
    assert!(saved(&model) == bytes, "{name}");
}

#[test]
fn damage_is_noticed() {
    each_model!(f32, notices_damage);
}

#[derive(Clone, Copy)]
struct Own(f32);

impl Kernel for Own {
    type Scalar = f32;
    type Input = Vector1<f32>;

    fn eval(&self, a: &Self::Input, b: &Self::Input) -> f32 {
        (-(a.x - b.x).abs() / self.0).exp()
    }
}

#[test]
fn another_model_is_refused() {
    fn differs(from: impl Persist<Input: At>, mut to: impl Persist, cause: Error) {
        let bytes = saved(&taught(from, 0..5));
        assert_refused(&mut to, cause, |model| model.restore(&bytes));
    }
    fn gp<P: kernel::Process>(process: P) -> Gp<P, 5> {
        Gp::new(process, noise())
    }
    let ours = || gp(rough::<f32>());
    differs(ours(), gp(rough::<f64>()), Error::DifferentScalar);
    differs(ours(), Gp::<_, 6>::new(rough::<f32>(), noise()), Error::DifferentModel);
    differs(ours(), Window::<_, 5>::new(rough::<f32>(), noise()), Error::DifferentModel);
    differs(ours(), gp(kernel::Matern32::<f32, 2>::new(4.0)), Error::DifferentModel);
    differs(ours(), Gp::<_, 5>::new(rough::<f32>(), Noise::std_dev(0.3)), Error::DifferentPrior);
    differs(
        ours(),
        gp(kernel::Matern52::<f32>::new(4.0).with_variance(2.0).with_mean(0.5)),
        Error::DifferentPrior,
    );
    for [lengthscale, variance, mean] in
        [[4.000_001, 2.0, 0.5], [4.0, 2.000_001, 0.5], [4.0, 2.0, 0.500_001]]
    {
        differs(
            ours(),
            gp(kernel::Matern32::<f32>::new(lengthscale).with_variance(variance).with_mean(mean)),
            Error::DifferentPrior,
        );
    }
    differs(gp(Own(4.0)), gp(Own(4.01)), Error::DifferentPrior);
    differs(
        gp(Own(4.0).with_mean_fn(|x| x.x)),
        gp(Own(4.0).with_mean_fn(|x| -x.x)),
        Error::DifferentPrior,
    );

    let named = |name| {
        let map = features::FromFn::new(|x: [f32; 1]| x).named(name);
        LinearModel::new(map, WeightPrior::variance(1.0), noise())
    };
    differs(named("v1"), named("v2"), Error::DifferentPrior);

    let mut steady = linear::<f32>();
    steady.set_forgetting(1.0).unwrap();
    differs(linear::<f32>(), steady.clone(), Error::DifferentPrior);
    differs(
        steady.clone(),
        LinearModel::new(features::Quadratic::<f32>::new(), WeightPrior::variance(5.0), noise()),
        Error::DifferentPrior,
    );
    differs(
        steady,
        LinearModel::new(
            features::Monomials::<f32, 1, 2, 3>::new(),
            WeightPrior::variance(4.0),
            noise(),
        ),
        Error::DifferentPrior,
    );
}

#[test]
fn a_power_cut_at_any_byte_leaves_the_old_model_or_the_new() {
    type Tracker = Window<Rough<f32>, 4>;
    let fresh = Tracker::new(rough(), noise());
    let mut flash = [[0xFF; Tracker::SAVED_SIZE]; 2];
    let reboot = |flash: &[[u8; Tracker::SAVED_SIZE]; 2]| {
        let mut model = fresh.clone();
        model.restore_newest([&flash[0], &flash[1]]).map(|()| saved(&model)).ok()
    };
    let mut old = None;
    for generation in 1..5 {
        let model = taught(fresh.clone(), 0..3 * generation);
        let (new, mut buffer) = (Some(saved(&model)), [0; Tracker::SAVED_SIZE]);
        let slot = model.save_next([&flash[0], &flash[1]], &mut buffer).unwrap();
        // Flash is erased and then written; EEPROM is overwritten.
        let erasing = (0..buffer.len()).map(|index| (index, 0xFF)).filter(|_| generation % 2 == 0);
        for (index, byte) in erasing.chain(buffer.into_iter().enumerate()) {
            let found = reboot(&flash);
            assert!(found == old || found == new, "generation {generation}, byte {index}");
            flash[slot][index] = byte;
        }
        assert!(reboot(&flash) == new);
        old = new;
    }
}

/// The files hold the first nine steps. They are never rewritten: a new version gets new files.
fn opens_golden<M: Persist<Input: At> + Clone>(name: &str, fresh: M) {
    let path = format!(
        "{}/tests/golden/v1_{name}_{}.bin",
        env!("CARGO_MANIFEST_DIR"),
        std::any::type_name::<M::Scalar>()
    );
    let relearnt = taught(fresh.clone(), 0..9);
    let (bytes, mut restored) = (std::fs::read(&path).unwrap(), fresh);
    restored.restore(&bytes).unwrap_or_else(|cause| panic!("{path}: {cause}"));
    assert!(saved(&restored) == bytes, "{path}");
    let [restored, relearnt] = [restored, relearnt].map(|model| taught(model, 9..11));
    assert_agree(restored.predict(M::Input::at(12)), relearnt.predict(M::Input::at(12)), 1e-4);
    assert_close(restored.log_marginal_likelihood(), relearnt.log_marginal_likelihood(), 1e-4);
}

#[test]
fn version_1_still_opens() {
    each_model!(f32, opens_golden);
    each_model!(f64, opens_golden);
}

/// Builds a record by hand from `docs/formats.md`.
#[test]
fn the_format_is_as_specified() {
    let mut gp = Gp::<_, 2>::new(kernel::Linear::new(), Noise::variance(3.0_f32));
    gp.observe_all([(1.0, 2.0), (2.0, 1.0)]).unwrap();
    let identity =
        [&u64::from(3.0_f32.to_bits()).to_le_bytes()[..], &6_u32.to_le_bytes(), b"linear"].concat();
    let fingerprint = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(&identity);
    // K + noise = [4 2; 2 7], so L = [1 0; ½ 1] and D = [4, 6].
    let scalars =
        [5.0, 2.0, 0.0, 0.0, 1.0, 2.0, 0.25, 0.5, 1.0 / 6.0, 0.5, 0.0, 2.0, -1.0, 1.0, -1.0_f32];
    let words =
        [u32::from_le_bytes(*b"pcgp"), 92, 0, u32::from_le_bytes([1, 0, 1, 4]), 2, fingerprint, 2];
    let words = words.into_iter().chain(scalars.map(f32::to_bits)).chain([0]);
    let mut expected: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
    reseal(&mut expected);
    assert_eq!(saved(&gp), expected);
}

#[test]
fn every_built_in_fingerprint_is_pinned() {
    use {features as f, kernel::*};
    let stationary = SquaredExponential::per_input([1.0_f32, 2.0]) * Matern12::new(1.0)
        + Matern52::new(2.0) * RationalQuadratic::new(1.0).with_alpha(3.0)
        + Periodic::new(1.0).with_period(2.0).on_inputs([1])
        + Constant::new()
        + White::new();
    let trends = Linear::new()
        + LinearQuadratic::new()
        + Polynomial::<_, 2, 3>::new(0.5)
        + Monomials::<_, 2, 2>::without_constant();
    let one = WeightPrior::variance(1.0);
    let maps = FromFeatures::new(
        f::Normalized::new(f::Polynomial::<_, 2, 1, 3>::new(1.0), [0.0..=1.0, 2.0..=3.0]),
        one,
    ) + FromFeatures::new(f::Monomials::<_, 2, 1, 3>::new(), one)
        + FromFeatures::new(f::LinearQuadratic::<_, 2, 5>::new(), WeightPrior::variance(2.0))
        + FromFeatures::new(f::ExponentialSeries::<_, 3>::new(1.0), one)
            .plus(Own(1.0))
            .on_inputs([0]);
    let mut gp = Gp::<_, 1>::new((stationary + trends + maps).with_mean_fn(|_| 0.0), noise());
    gp.restore(include_bytes!("golden/v1_every_kernel.bin")).unwrap();
}
