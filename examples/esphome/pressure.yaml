# A pressure sensor that is calibrated from Home Assistant, and keeps that through reboots and updates.

esphome:
  name: pressure
  includes:
    - pressure.h # from: picogp export model.json --learnable -o pressure.h
    - calibration.h
  on_boot:
    - lambda: calibration::load();

# Put your own board and network here, such as `esp32:` and `wifi:`.
host:

logger:

api:
  actions:
    - action: calibrate
      variables:
        reference: float
      then:
        - lambda: |-
            const float inputs[] = {id(counts).state, id(celsius).state};
            id(outcome).publish_state(calibration::observe(inputs, reference));
    - action: reset_calibration
      then:
        - lambda: calibration::clear();

sensor:
  # Put your own sensors in place of these two, with the same ids.
  - { platform: template, id: counts, lambda: return 2000;, update_interval: 1s }
  - { platform: template, id: celsius, lambda: return 25;, update_interval: 1s }

  - platform: template
    name: Pressure
    unit_of_measurement: kPa
    accuracy_decimals: 2
    update_interval: 1s
    lambda: |-
      const float inputs[] = {id(counts).state, id(celsius).state};
      return pressure_unit_predict_mean(&calibration::unit, inputs);

text_sensor:
  - { platform: template, id: outcome, name: Last calibration }
