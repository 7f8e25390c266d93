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
