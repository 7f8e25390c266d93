//! The bytes of a record: the specification, and the golden files.

use crate::common::*;
use picogp::prelude::*;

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
    // Later versions have more numbers, and still end with those of the model's first payload.
    let (first, now) = (&bytes[24..bytes.len() - 4], saved(&restored));
    let wrapper = if name == "robust" { 13 * size_of::<M::Scalar>() } else { 0 };
    // The filters now have their states in other forms.
    let is_converted = matches!(name, "temporal" | "dynamic");
    assert!(is_converted || now[..now.len() - 4].ends_with(&first[wrapper..]), "{path}");
    if name == "sparse" {
        // Its points are coarse, and it was written before such readings counted for less.
        return predicts_by_its_numbers(&restored, &bytes);
    }
    if name == "robust" {
        // It was taught by a wrapper with other rules, so only its numbers can say what it knows.
        let noise = first.chunks(size_of::<M::Scalar>()).map(read_scalar).nth(7);
        return assert_eq!(Some(restored.noise().to_variance().to_f64()), noise);
    }
    let [restored, relearnt] = [restored, relearnt].map(|model| taught(model, 9..11));
    assert_agree(restored.predict(M::Input::at(12)), relearnt.predict(M::Input::at(12)), 1e-4);
    assert_close(restored.log_marginal_likelihood(), relearnt.log_marginal_likelihood(), 1e-4);
}

fn read_scalar(bytes: &[u8]) -> f64 {
    match bytes.try_into() {
        Ok(single) => f32::from_le_bytes(single).into(),
        Err(_) => f64::from_le_bytes(bytes.try_into().unwrap()),
    }
}

/// For the stock sparse model, which has five points in room for six.
fn predicts_by_its_numbers<M: Persist<Input: At>>(model: &M, bytes: &[u8]) {
    let size = size_of::<M::Scalar>();
    // After the header come a count; four probes, the points and their factor; a phase; and the weights.
    let (basis, weights) = bytes[28..].split_at((4 + 6 + 21) * size);
    let [basis, weights]: [Vec<f64>; 2] =
        [basis, &weights[4..]].map(|part| part.chunks_exact(size).map(read_scalar).collect());
    let kernel = kernel::Matern32::new(4.0).with_variance(2.0);
    for step in 0..17 {
        let x = nalgebra::Vector1::<f64>::at(step);
        let cross: Vec<_> =
            basis[4..9].iter().map(|&point| kernel.eval(&x, &[point].into())).collect();
        let [mean, variance] =
            sparse_by_formula([&basis[10..], &weights[21..], &weights], &cross, 2.0);
        let prediction = model.predict(M::Input::at(step));
        assert_all_close(&[prediction.mean, prediction.variance], &[0.5 + mean, variance], 1e-5);
    }
}

/// Its writer rounded long gaps before it took the periods out, so its probes are not today's.
#[test]
fn a_periodic_record_with_long_gaps_still_opens() {
    let kernel = kernel::Periodic::new(1.0_f32).with_period(1000.0).over_time();
    let (mut window, bytes) = (
        Window::<_, 4>::new(kernel, Noise::std_dev(0.5)),
        include_bytes!("../../golden/v1_periodic_f32.bin"),
    );
    window.restore(bytes).unwrap();
    assert!(window.readings_with_noise().map(|(time, y, _)| (time, y)).eq([
        (0, 0.0),
        (86_400_253, 1.0),
        (950_400_750, -1.0)
    ]));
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
    let inputs = [&6_u32.to_le_bytes(), &b"inputs"[..], &4_u32.to_le_bytes(), &1_u32.to_le_bytes()];
    let layout = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(&inputs.concat());
    let header =
        [u32::from_le_bytes(*b"pcgp"), 108, 0, u32::from_le_bytes([3, 0, 1, 4]), 2, fingerprint];
    let words =
        header.into_iter().chain([0, layout, 0, 0, 2]).chain(scalars.map(f32::to_bits)).chain([0]);
    let mut expected: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
    reseal(&mut expected);
    assert_eq!(saved(&gp), expected);
}
