//! Records of every version: their bytes, what they tell of themselves, and damage.

use super::*;
use picogp::tune::Workspace;
use picogp::{Error, ModelKind, RecordInfo};
use proptest::collection::vec;
use proptest::prelude::*;

/// The files are never rewritten: a new version gets new files.
fn opens_golden<M: Persist<Input: At> + Clone>(name: &str, fresh: M) {
    let [first, second] = [1, 2].map(|version| golden::<M::Scalar>(version, name));
    let (mut model, mut restored) = (taught(fresh.clone(), 20..22), fresh);
    restored.restore(&first).unwrap();
    for bytes in [&first, &second] {
        assert!(model.migrate(bytes).unwrap().is_exact(), "{name}");
        assert!(saved(&model) == saved(&restored), "{name}");
        model.restore(bytes).unwrap();
        assert!(saved(&model) == saved(&restored), "{name}");
    }
    let third = golden::<M::Scalar>(3, name);
    assert!(model.migrate(&third).unwrap().is_exact() && saved(&model) == third, "{name}");
    assert!(bytes_of(model.record()) == third && third.len() == M::RECORD_SIZE, "{name}");
    assert!(model.record().small().size() <= M::SMALL_RECORD_SIZE, "{name}");
}

#[test]
fn all_versions_come_back_bit_for_bit_into_the_same_model() {
    each_model!(f32, opens_golden);
    each_model!(f64, opens_golden);
}

#[test]
fn the_golden_small_tuned_record_opens() {
    let mut expected = taught(stock::gp::<f32>(), 0..9);
    expected.set_parameters(&[3.0, 7.0, 0.02], &mut Workspace::new()).unwrap();
    let mut model = stock::gp::<f32>();
    model.restore_tuned(&golden::<f32>(2, "small_tuned")).unwrap();
    assert!(model.parameters().eq(expected.parameters()));
    assert!(model.readings_with_noise().eq(expected.readings_with_noise()));
}

/// Builds a record by hand from `docs/formats.md`.
#[test]
fn the_format_is_as_specified() {
    let mut gp = Gp::<_, 5>::new(kernel::Linear::new(), Noise::variance(3.0_f32));
    gp.observe_all([(1.0, 2.0), (4.0, 0.5)]).unwrap();
    let crc =
        |parts: &[&[u8]]| crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(&parts.concat());
    let count = u32::to_le_bytes;
    let fingerprint = crc(&[&u64::from(3.0_f32.to_bits()).to_le_bytes(), &count(6), b"linear"]);
    let layout = crc(&[&count(6), b"inputs", &count(4), &count(1)]);
    let names = crc(&[&count(14), b"noise_variance"]);

    let header =
        [u32::from_le_bytes(*b"pcgp"), 76, 0, u32::from_le_bytes([3, 0, 1, 4]), 5, fingerprint];
    let description = [1, layout, 8, 0, names, 3.0_f32.to_bits()];
    let payload = [2, 0].into_iter().chain([1.0, 4.0, 2.0, 0.5].map(f32::to_bits));
    let words = header.into_iter().chain(description).chain(payload).chain([0]);
    let mut expected: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
    reseal(&mut expected);
    assert_eq!(bytes_of(gp.record().small().with_parameters()), expected);
}

#[test]
fn a_record_tells_its_kind_size_and_readings() {
    use ModelKind::*;
    // Nine readings that fade by 31/32 count as 32(1 − (31/32)⁹) = 7.95.
    let expected = [
        ("gp", Gp, 13, Some(9)),
        ("window", Window, 6, Some(6)),
        ("informative", InformativeWindow, 6, Some(6)),
        ("linear", Linear, 3, Some(7)),
        ("sparse", Sparse, 6, Some(7)),
        ("temporal", Temporal, 2, None),
        ("dynamic", Dynamic, 9, None),
    ];
    for (name, kind, capacity, readings) in expected {
        for (version, bytes) in [(1, golden::<f32>(1, name)), (2, golden::<f64>(2, name))] {
            let info = RecordInfo::of(&[&bytes[..], &[0xFF; 9]].concat()).unwrap();
            assert_eq!((info.kind, info.capacity, info.readings), (kind, capacity, readings));
            assert_eq!(
                (info.version, info.size, info.scalar_size),
                (version, bytes.len(), 4 * usize::from(version))
            );
            assert!(!info.is_robust && !info.has_parameters && info.outputs == 1);
        }
    }
    let robust = RecordInfo::of(&golden::<f32>(2, "robust")).unwrap();
    assert!(robust.is_robust && robust.kind == Linear);
    for count in [0, 1, 1000] {
        let mut model = quadratic::<f32>(0.01);
        model.observe_all(wave::<f32>(count)).unwrap();
        assert_eq!(RecordInfo::of(&saved(&model)).unwrap().readings, Some(count as u64));
    }
}

#[test]
fn a_model_can_gain_a_wrapper_but_not_lose_it() {
    let (plain, mut wrapped) =
        (taught(stock::linear::<f32>(), 0..9), taught(stock::robust::<f32>(), 0..20));
    assert!(wrapped.migrate(&saved(&plain)).unwrap().is_exact());
    assert!(saved(&wrapped) == saved(&Robust::new(plain.clone())));
    let bytes = bytes_of(wrapped.record());
    assert_refused(&mut { plain }, Error::DifferentModel, |model| model.migrate(&bytes));
}

fn refuses_others<M: Persist<Input: At>>(name: &str, fresh: M) {
    let mut model = taught(fresh, 0..4);
    let bytes = golden::<f32>(2, name);
    assert_refused(&mut model, Error::DifferentScalar, |model| {
        model.migrate(&golden::<f64>(2, name))
    });
    let other = golden::<f32>(1, if name == "temporal" { "gp" } else { "temporal" });
    assert_refused(&mut model, Error::DifferentModel, |model| model.migrate(&other));
    assert_refused(&mut model, Error::BufferTooSmall, |model| {
        model.migrate(&bytes[..bytes.len() - 1])
    });
    for (index, cause) in [(12, Error::UnsupportedVersion), (24, Error::UnsupportedVersion)] {
        let mut newer = bytes.clone();
        newer[index] = 4;
        assert_refused(&mut model, Error::Corrupt, |model| model.migrate(&newer));
        reseal(&mut newer);
        assert_refused(&mut model, cause, |model| model.migrate(&newer));
    }
}

#[test]
fn other_records_are_refused_by_their_cause() {
    each_model!(f32, refuses_others);
}

/// Even with a right checksum, altered bytes are refused or give a model that can be saved again.
fn survives_forgery<M: Persist<Input: At>>(
    name: &str,
    fresh: M,
    edits: &[(usize, u8)],
    is_small: bool,
) {
    let mut model = taught(fresh, 0..9);
    let mut bytes = if is_small { bytes_of(model.record().small()) } else { saved(&model) };
    // Another fingerprint, so that it is not simply restored.
    bytes[20] ^= 1;
    let (len, before) = (bytes.len(), saved(&model));
    edits.iter().for_each(|&(index, byte)| bytes[index % len] = byte);
    reseal(&mut bytes);
    let _ = RecordInfo::of(&bytes);
    assert!(model.migrate(&bytes).is_ok() || saved(&model) == before, "{name}");
    assert_eq!(model.restore(&saved(&model)), Ok(()), "{name}");
    assert!(model.predict(M::Input::at(21)).variance >= Real::ZERO, "{name}");
}

#[test]
fn forged_records_never_panic() {
    let byte = prop_oneof![any::<u8>(), Just(0), Just(0x7F), Just(0xFF)];
    let index = prop_oneof![0..48_usize, any::<usize>(), any::<usize>()];
    for_all(256, (vec((index, byte), 1..5), any::<bool>()), |(edits, is_small)| {
        each_model!(f32, survives_forgery, &edits, is_small);

        let mut tuned = taught(stock::gp::<f32>(), 0..9);
        let mut bytes = bytes_of(tuned.record().with_parameters());
        let (len, before) = (bytes.len(), saved(&tuned));
        edits.iter().for_each(|&(index, byte)| bytes[index % len] = byte);
        reseal(&mut bytes);
        assert!(tuned.restore_tuned(&bytes).is_ok() || saved(&tuned) == before);
        assert!(tuned.predict(2.1).variance >= 0.0);
    });
}

fn stays_sound_with_any_number_replaced<M: Persist<Input: At> + Clone>(name: &str, fresh: M) {
    let original = saved(&taught(fresh.clone(), 0..9));
    for (place, number) in
        (24..original.len() - 4).step_by(4).flat_map(|at| [(at, -1e8_f32), (at, 1e8)])
    {
        let (mut bytes, mut model) = (original.clone(), fresh.clone());
        bytes[place..place + 4].copy_from_slice(&number.to_le_bytes());
        reseal(&mut bytes);
        if model.restore(&bytes).is_ok() {
            for x in [9, 10].map(M::Input::at) {
                let _ = model.observe(x, Real::ONE);
                assert!(model.predict(x).variance >= Real::ZERO, "{name}, at byte {place}");
            }
        }
    }
}

#[test]
fn no_record_leads_to_a_negative_variance() {
    each_model!(f32, stays_sound_with_any_number_replaced);
}

#[test]
fn a_regression_with_an_impossible_number_is_corrupt() {
    let mut model = taught(stock::linear::<f32>(), 0..9);
    let original = saved(&model);
    // The three excesses come before three compensated sums and the checksum.
    let excesses = original.len() - 4 * (3 + 6 + 1);
    for place in (excesses..).step_by(4).take(3) {
        let mut bytes = original.clone();
        bytes[place..place + 4].copy_from_slice(&(-1.0_f32).to_le_bytes());
        reseal(&mut bytes);
        assert_refused(&mut model, Error::Corrupt, |model| model.restore(&bytes));
    }
}

#[test]
fn a_covariance_that_overflows_is_corrupt() {
    let (mut model, mut bytes) = (stock::dynamic::<f32>(), golden::<f32>(2, "dynamic"));
    // This is an entry of the factor above its diagonal.
    bytes[160..164].copy_from_slice(&(-5e35_f32).to_le_bytes());
    reseal(&mut bytes);
    assert_refused(&mut model, Error::Corrupt, |model| model.migrate(&bytes));
}
