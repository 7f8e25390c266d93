# A pressure sensor that is calibrated from Home Assistant, and keeps that through reboots and updates.

esphome:
  name: device

# Put your own board and network here, such as `esp32:` and `wifi:`.
host:

logger:

api:

packages:
  pressure: !include pressure.yaml # from: picogp export model.json --learnable -o pressure.yaml

sensor:
  # Put your own sensors in place of these two, with the same ids.
  - { platform: template, id: input_counts, lambda: return 2000;, update_interval: 1s }
  - { platform: template, id: input_celsius, lambda: return 25;, update_interval: 1s }
